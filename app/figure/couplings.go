package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spinscope/app/experiment"
	"spinscope/physics/stats"
)

func couplingName(c *experiment.Couplings) func(int) string {
	return func(i int) string { return "sites " + spaced(c.Columns(i)).Text }
}

// Orders is a bar for each coupling, by order (Paper T, Fig. 4c). Of many it shows the
// strongest in each order.
func Orders(c *experiment.Couplings, selected int) Figure {
	const mostBars = 260
	byOrder := make([][]int, len(c.Sets[len(c.Sets)-1])+1)
	for i, set := range c.Sets {
		byOrder[len(set)] = append(byOrder[len(set)], i)
	}
	byOrder = slices.DeleteFunc(byOrder, func(members []int) bool { return members == nil })
	ch := chart{y: axis{label: "coupling J", includes: []float64{0}}, describe: couplingName(c)}
	exact, chosen, title := series{name: "exact", mark: points, colour: ink}, series{mark: ring}, "Couplings by order"
	for _, members := range byOrder {
		order := len(c.Sets[members[0]])
		if most := mostBars / len(byOrder); len(c.Sets) > mostBars && len(members) > most {
			slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(math.Abs(c.Values[b]), math.Abs(c.Values[a])) })
			members, title = members[:most], "The strongest couplings of each order"
		}
		s := series{name: fmt.Sprint("order ", order), mark: bars, colour: order - 1}
		for _, i := range members {
			x := float64(len(ch.x.names))
			ch.x.names = append(ch.x.names, spaced(c.Columns(i)).Text)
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
	ch.x, ch.series = cellAxis("set of sites", 0, len(ch.x.names)), append(ch.series, exact, chosen)
	f := ch.figure("couplings", title)
	f.Table = CouplingTable(c)
	return f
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
		for _, column := range [][]float64{c.Errors, c.Exact} {
			if column != nil {
				cells = append(cells, Number(column[i]))
			}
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

// Pairs is all pair couplings as a matrix, against distance, and around one site. It is nil
// unless they were all computed.
func Pairs(c *experiment.Couplings, centre int) []Figure {
	layout, n := c.Model.Layout, c.Model.Visible
	if n < 2 || len(c.Sets) < n+n*(n-1)/2 {
		return nil
	}
	matrix, byDistance := make([]float64, n*n), map[float64][]float64{}
	for i, set := range c.Sets[n:][:n*(n-1)/2] {
		matrix[set[0]*n+set[1]], matrix[set[1]*n+set[0]] = c.Values[n+i], c.Values[n+i]
		distance := math.Round(1e6*layout.Geometry.Distance(layout.Column(set[0]), layout.Column(set[1]))) / 1e6
		byDistance[distance] = append(byDistance[distance], c.Values[n+i])
	}
	distances := slices.Sorted(maps.Keys(byDistance))
	profile := chart{x: axis{label: "distance", includes: []float64{0}}, y: axis{label: "coupling J"}, series: []series{
		estimated("mean and spread", joined, 0, distances, each(distances, func(d float64) stats.Estimate {
			mean, spread := stat.MeanStdDev(byDistance[d], nil)
			return stats.Estimate{Value: mean, Error: spread}
		})),
	}}
	if c.Exact != nil && c.Model.Origin.Ising != nil {
		profile.rules = []rule{{false, slices.Max(c.Exact), "1/T"}}
	}
	return []Figure{
		heat{
			x: cellAxis("visible unit", 0, n), y: cellAxis("visible unit", 0, n), columns: n, rows: n, values: matrix, scale: signed(matrix), label: "coupling J", square: true,
			describe: func(j, i int) string { return fmt.Sprintf("sites %d and %d", layout.Column(i), layout.Column(j)) },
		}.figure("pair-matrix", "All pairs"),
		profile.figure("pair-distance", "Pairs against distance"),
		field("pair-map", fmt.Sprint("Pairs with site ", layout.Column(centre)), "coupling J", layout, matrix[centre*n:][:n]),
	}
}
