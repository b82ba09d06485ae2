package figure

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/experiment"
	"spinscope/physics/ising"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

var criticalRule = rule{true, ising.Critical, "T_{c}"}

// Rows is the first few rows of any samples.
func Rows(s *spins.Samples) Figure {
	rows := spins.Range(min(s.Rows, 8))
	return gallery("rows", "The first rows", s.Layout, each(rows, func(row int) string { return fmt.Sprint("row ", row) }), each(rows, s.Values))
}

// Gallery is configurations across temperature (Paper I, Fig. 1).
func Gallery(t *experiment.Thermal) Figure {
	groups := t.ByTemperature(spins.Spread(spins.Range(t.Rows), 100_000))
	if len(groups) == 1 {
		return Rows(t.Samples)
	}
	groups = ising.NewThermometer(t.Curve).Spread(groups, 16)
	groups = spins.Spread(groups, 12)
	return gallery("gallery", "Configurations across temperature", t.Layout,
		each(groups, func(g spins.Group) string { return "T = " + short(g.Temperature, 4) }),
		each(groups, func(g spins.Group) []float64 { return t.Values(g.Rows[0]) }))
}

// Observables is the energy (Paper I, Fig. 2), magnetisation, specific heat, susceptibility
// and Binder cumulant against temperature.
func Observables(t *experiment.Thermal) []Figure {
	temperatures := each(t.Curve, func(o ising.Observables) float64 { return o.Temperature })
	if t.Temperatures == nil {
		return nil
	}
	fine := floats.Span(make([]float64, 240), 0, 1)
	low, high := temperatures[0], temperatures[len(temperatures)-1]
	if low == high {
		low, high = max(0, low-1), high+1
	}
	energy, specificHeat := series{name: "exact equilibrium", colour: 1}, series{name: "exact equilibrium", colour: 1}
	for _, share := range fine {
		if at := low + (high-low)*share*share; t.ExactSize() > 0 {
			e, c := ising.Exact(t.ExactSize(), at)
			energy.add(at, e, 0)
			specificHeat.add(at, c, 0)
		}
	}
	// Frozen domain walls make the fluctuation formulas blow up as T falls.
	quenched, caveat := t.Origin.Ising != nil && t.Origin.Ising.Quenched(), ""
	if quenched {
		caveat = " (from T = 2, as the quench is frozen below)"
	}
	plot := func(name, title, label string, fluctuation bool, of func(ising.Observables) stats.Estimate, exact ...series) Figure {
		values := each(t.Curve, func(o ising.Observables) stats.Estimate {
			if fluctuation && quenched && o.Temperature < 2 {
				return stats.Estimate{Value: math.NaN()}
			}
			return of(o)
		})
		sampled := estimated("samples", points, 0, temperatures, values)
		return chart{x: axis{label: "temperature T"}, y: axis{label: label}, series: append(exact, sampled), rules: []rule{criticalRule}}.figure(name, title)
	}
	return []Figure{
		plot("energy", "Energy", "E per site", false, func(o ising.Observables) stats.Estimate { return o.Energy }, energy),
		plot("magnetisation", "Magnetisation", "⟨|m|⟩", false, func(o ising.Observables) stats.Estimate { return o.Magnetisation }),
		plot("specific-heat", "Specific heat"+caveat, "C per site", true, func(o ising.Observables) stats.Estimate { return o.SpecificHeat }, specificHeat),
		plot("susceptibility", "Susceptibility"+caveat, "χ per site", true, func(o ising.Observables) stats.Estimate { return o.Susceptibility }),
		plot("binder", "Binder cumulant", "1 − ⟨m⁴⟩/3⟨m²⟩²", false, func(o ising.Observables) stats.Estimate { return o.Binder }),
	}
}

// Live is the evolving lattice, and its recent energy and magnetisation.
func Live(f experiment.Frame) []Figure {
	sweeps := counting(f.Sweep-len(f.Energy)+1, len(f.Energy))
	exact, _ := ising.Exact(f.Geometry.Width, f.Params.Temperature)
	lattice := gallery("live-lattice", f.Geometry.String(), f.Layout, []string{"T = " + experiment.Fixed(f.Params.Temperature, 2)}, [][]float64{f.Values(0)})
	lattice.Aspect = 1.1
	time := axis{label: "sweep", whole: true}
	return []Figure{
		lattice,
		chart{x: time, y: axis{label: "E per site"}, series: []series{{x: sweeps, y: f.Energy}}, rules: []rule{{false, exact, "equilibrium"}}}.figure("live-energy", "Energy"),
		chart{x: time, y: axis{label: "m", low: -1.05, high: 1.05}, series: []series{{colour: 1, x: sweeps, y: f.Magnetisation}}}.figure("live-magnetisation", "Magnetisation"),
	}
}
