package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"spinscope/app/experiment"
)

func couplingName(c *experiment.Couplings) func(int) string {
	return func(i int) string { return "sites " + spaced(c.Columns(i)).Text }
}

// Orders is a bar for each coupling, by order (Paper T, Fig. 4c). Of many it shows the
// strongest in each order.
func Orders(c *experiment.Couplings, selected int) Figure {
	title := "Couplings by order"
	if len(c.Sets) > mostBars {
		title = "The strongest couplings of each order"
	}
	return Figure{"couplings", title, 0.7, CouplingTable(c), func(on canvas) Drawn { return orderChart(c, selected).draw(on) }}
}

const mostBars = 260

func orderChart(c *experiment.Couplings, selected int) chart {
	byOrder := make([][]int, len(c.Sets[len(c.Sets)-1])+1)
	for i, set := range c.Sets {
		byOrder[len(set)] = append(byOrder[len(set)], i)
	}
	byOrder = slices.DeleteFunc(byOrder, func(members []int) bool { return members == nil })
	ch := chart{y: axis{label: "coupling J", includes: []float64{0}}, describe: couplingName(c)}
	exact, chosen, placed := series{name: "exact", mark: points, colour: ink}, series{mark: ring}, 0
	for _, members := range byOrder {
		order := len(c.Sets[members[0]])
		if most := mostBars / len(byOrder); len(c.Sets) > mostBars && len(members) > most {
			slices.SortFunc(members, func(a, b int) int { return cmp.Compare(math.Abs(c.Values[b]), math.Abs(c.Values[a])) })
			members = members[:most]
		}
		s := series{name: fmt.Sprint("order ", order), mark: bars, colour: order - 1}
		for _, i := range members {
			placed++
			x := float64(placed)
			s.add(x, c.Values[i], i)
			s.errors = append(s.errors, c.Estimate(i).Error)
			if c.Exact != nil {
				exact.add(x, c.Exact[i], i)
			}
			if i == selected {
				chosen.add(x, c.Values[i], i)
			}
		}
		ch.series = append(ch.series, s)
	}
	ch.x, ch.series = cellAxis("set of sites, by order", 1, placed), append(ch.series, exact, chosen)
	return ch
}

// CouplingTable lists every coupling.
func CouplingTable(c *experiment.Couplings) Table {
	header := []string{"sites", "order", "J", "|J|"}
	if c.Errors != nil {
		header = append(header, "error")
	}
	if c.Exact != nil {
		header = append(header, "exact")
	}
	return Table{header, len(c.Sets), func(i int) []Cell {
		cells := []Cell{spaced(c.Columns(i)), Number(float64(len(c.Sets[i]))), Number(c.Values[i]), Number(math.Abs(c.Values[i]))}
		if c.Errors != nil {
			cells = append(cells, Uncertainty(c.Errors[i]))
		}
		if c.Exact != nil {
			cells = append(cells, Number(c.Exact[i]))
		}
		return cells
	}}
}

// Highlight marks one coupling's sites on the lattice.
func Highlight(c *experiment.Couplings, i int) Figure {
	layout := c.Model.Layout
	if layout.Geometry.Sites() <= 1<<13 {
		layout.Columns = nil
	}
	f := Board{Title: fmt.Sprintf("J = %s on %s", experiment.WithError(c.Estimate(i)), couplingName(c)(i)), Layout: layout, Parts: [][]int{c.Columns(i)}}.Figure()
	f.Name = "coupling-sites"
	return f
}

// Pairs is all pair couplings around one site, as a matrix, and against distance.
func Pairs(p *experiment.PairMatrix, centre int) []Figure {
	if p == nil {
		return nil
	}
	layout, n := p.Layout, p.Layout.Sites()
	profile := chart{x: axis{label: "distance", includes: []float64{0}}, y: axis{label: "coupling J"}, series: []series{estimated("mean and spread", joined, 0, p.Distances, p.Profile)}}
	if p.Bond > 0 {
		profile.rules = []rule{{false, p.Bond, "1/T"}}
	}
	return []Figure{
		field("pair-map", fmt.Sprint("Pairs with site ", layout.Column(centre)), "coupling J", layout, p.Values[centre*n:][:n]),
		heat{
			x: cellAxis("visible unit", 0, n), y: cellAxis("visible unit", 0, n), columns: n, rows: n, values: p.Values, scale: signed(p.Values), label: "coupling J", square: true,
			describe: func(j, i int) string { return fmt.Sprintf("sites %d and %d", layout.Column(i), layout.Column(j)) },
		}.figure("pair-matrix", "All pairs"),
		profile.figure("pair-distance", "Pairs against distance"),
	}
}
