package figure

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/app/experiment"
	"spinscope/physics/ising"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

func startName(s experiment.Start) string {
	if math.IsNaN(s.Temperature) {
		return "test rows"
	}
	return "T = " + short(s.Temperature, 3)
}

// Film is configurations along the flow, each above the ⟨ṽ⟩ that it was drawn from (Paper I, Fig. 5).
func Film(f *experiment.Flow) Figure {
	starts, m := spins.Spread(f.Starts, 3), newMosaic(f.Last.Layout)
	columns := len(starts[0].Film)
	var names []string
	var values [][]float64
	for _, start := range starts {
		for _, still := range start.Film {
			name := fmt.Sprintf("%s, step %d", startName(start), still.Step)
			if names, values = append(names, name), append(values, still.Spins); still.Expectation != nil {
				names, values = append(names, name+", expectation"), append(values, still.Expectation)
			}
		}
	}
	still := func(tile int) experiment.Still { return starts[tile/columns/2].Film[tile%columns] }
	shown := func(tile int) []float64 {
		return [2][]float64{still(tile).Spins, still(tile).Expectation}[tile/columns%2]
	}
	return Figure{"flow-film", "Configurations along the flow, and their expectation values", 0.3 + 0.17*float64(len(starts)), patterns(f.Last.Layout, names, values), func(c canvas) Drawn {
		c = c.legend(c.spinKeys())
		colours, tiles := scale{signedScale, -1, 1}, 2*len(starts)*columns
		t := newTiling(c.inset(3.8*c.Font, barRoom*c.Font, 0, 1.2*c.Font).Rectangle, columns, 2*len(starts), m.aspect(), 0.3*c.Font, 0)
		for tile := range tiles {
			rect, label, colour := t.at(tile), startName(starts[tile/columns/2]), c.spin
			if tile/columns%2 == 1 {
				label, colour = "⟨ṽ⟩", colours.at
			}
			if shown(tile) != nil {
				m.paint(c, rect, shown(tile), colour)
			}
			if tile%columns == 0 {
				c.write(label, vg.Point{X: rect.Min.X - 0.3*c.Font, Y: rect.Min.Y + t.tile.Y/2}, 0.85, c.Muted, draw.XRight, draw.YCenter)
			}
			if heading := fmt.Sprint(still(tile).Step); tile < columns {
				if tile == 0 {
					heading = "step 0"
				}
				c.write(heading, vg.Point{X: rect.Min.X + t.tile.X/2, Y: rect.Max.Y + 0.2*c.Font}, 0.85, c.Muted, draw.XCenter, draw.YBottom)
			}
		}
		c.colourBar(t.bounds(), colours, "⟨ṽ⟩")
		return Drawn{At: func(at vg.Point) (Hit, bool) {
			if tile, found := t.under(at, tiles); found {
				return m.hit(t.at(tile), shown(tile), at)
			}
			return Hit{}, false
		}}
	}}
}

// Flow is the film, and energy and temperature against step.
func Flow(f *experiment.Flow) []Figure {
	steps := axis{label: "step + 1", log: true}
	energy := chart{x: steps, y: axis{label: "E per site"}}
	if f.Last.IsGrid() {
		energy.rules = []rule{{false, ising.CriticalEnergy, "critical"}}
	}
	temperature := chart{x: steps, y: axis{label: "temperature T"}, rules: []rule{{false, ising.Critical, "T_{c}"}}}
	x := counting(1, len(f.Energy))
	for i, start := range f.Starts {
		energy.series = append(energy.series, estimated(startName(start), line, i, x, start.Energy))
		if f.Thermometer != nil {
			temperature.series = append(temperature.series, series{name: startName(start), colour: i, x: x, y: each(start.Energy, func(e stats.Estimate) float64 {
				if t, bound := f.Thermometer.Read(e.Value); bound == ising.Within {
					return t
				}
				return math.NaN()
			})})
		}
	}
	figures := []Figure{Film(f), energy.figure("flow-energy", "Energy along the flow")}
	if f.Thermometer != nil {
		figures = append(figures, temperature.figure("flow-temperature", "Temperature along the flow, where E(T) can read it"))
	}
	return figures
}

// FlowChecks is the two thermometers, and the fixed point beside equilibrium.
func FlowChecks(c *experiment.FlowChecks) (figures []Figure) {
	if c.Readings != nil {
		x := each(c.Readings, func(r experiment.Reading) float64 { return r.Temperature })
		figures = append(figures, chart{x: axis{label: "true temperature"}, y: axis{label: "reading"}, series: []series{
			{mark: dashed, colour: muted, x: x, y: x},
			estimated("E(T) curve", points, 0, x, each(c.Readings, func(r experiment.Reading) stats.Estimate { return r.Curve })),
			estimated("network", points, 1, x, each(c.Readings, func(r experiment.Reading) stats.Estimate { return r.Network })),
		}}.figure("thermometers", "Both thermometers on single test configurations: median and middle 68 %"))
	}
	if c.Ensembles == nil {
		return figures
	}
	correlation := chart{x: axis{label: "distance r", whole: true}, y: axis{label: "⟨σ_{0}σ_{r}⟩", includes: []float64{0}}}
	size := chart{x: axis{label: "ensemble", names: []string{"fixed point", "same energy", "critical"}}, y: axis{label: "⟨|m|⟩", low: 0, high: 1}}
	for i, e := range c.Ensembles {
		correlation.series = append(correlation.series, estimated(e.Name, joined, i, counting(0, len(e.Correlation)), e.Correlation))
		size.series = append(size.series, estimated("", bars, i, []float64{float64(i)}, []stats.Estimate{e.Magnetisation}))
	}
	return append(figures, correlation.figure("flow-correlation", "Is it really critical? Correlation function"), size.figure("flow-magnetisation", "Is it really critical? Magnetisation"))
}
