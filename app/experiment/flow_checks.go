package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spinscope/physics/ising"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// FlowChecks is the second thermometer, and the fixed point beside equilibrium.
type FlowChecks struct {
	Readings []Reading
	// Disagreement is the median difference of the thermometers on single test
	// configurations with T from 2 to 4, and ByNetwork their mean reading of the flow's end.
	Disagreement float64
	ByNetwork    stats.Estimate
	Ensembles    []Ensemble
}

// Reading is both thermometers on the test configurations of one temperature: their
// median, and half the range of the middle 68 %.
type Reading struct {
	Temperature    float64
	Curve, Network stats.Estimate
}

// Ensemble describes some configurations.
type Ensemble struct {
	Name          string
	Magnetisation stats.Estimate
	Correlation   []stats.Estimate
}

// Checked returns the flow with the checks that its data allow.
func (f *Flow) Checked(ctx context.Context, crew work.Crew, seed int) (*Flow, error) {
	checked := *f
	checked.Checks = &FlowChecks{Disagreement: math.NaN()}
	if !f.data.IsGrid() {
		return &checked, nil
	}
	if f.Thermometer != nil {
		if err := checked.compareThermometers(ctx, uint64(seed)); err != nil {
			return nil, err
		}
	}
	size := f.data.Geometry.Width
	if f.Unsettled != "" || size != f.data.Geometry.Height {
		return &checked, nil
	}
	describe := func(name string, s *spins.Samples) {
		sizes := make([]float64, s.Rows)
		for row := range sizes {
			sizes[row] = math.Abs(ising.Magnetisation(s.Bits.Row(row), s.Sites()))
		}
		mean := stats.Jackknife(func(means []float64) float64 { return means[0] }, 40, sizes)
		checked.Checks.Ensembles = append(checked.Checks.Ensembles, Ensemble{name, mean, ising.Correlation(s)})
	}
	describe("fixed point", f.Last)
	same := ising.ExactTemperature(size, f.Fixed.Value)
	for i, t := range []float64{same, ising.Critical} {
		plan := ising.Plan{Size: size, Temperatures: []float64{t}, PerTemperature: max(100, min(2000, 1<<21/(size*size))), Seed: uint64(seed)}
		s, err := ising.Equilibrium(ctx, crew.Stage(float64(i)/2, float64(i+1)/2), plan)
		if err != nil {
			return nil, err
		}
		describe([]string{fmt.Sprintf("same energy, T = %.3g", same), "critical"}[i], s)
	}
	return &checked, nil
}

func (f *Flow) compareThermometers(ctx context.Context, seed uint64) error {
	network, err := ising.TrainNetwork(ctx, f.data, f.train, *f.Thermometer, seed)
	if err != nil {
		return err
	}
	energy := ising.EnergyOn(f.data.Layout)
	middle := func(x []float64) stats.Estimate {
		slices.Sort(x)
		at := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, x, nil) }
		return stats.Estimate{Value: at(0.5), Error: (at(0.84) - at(0.16)) / 2}
	}
	var differences []float64
	for _, group := range f.Thermometer.Spread(f.data.ByTemperature(f.test), 40) {
		var byCurve, byNetwork []float64
		for _, row := range spins.Spread(group.Rows, 200) {
			curve, _ := f.Thermometer.Read(energy(f.data.Bits.Row(row)))
			learned := network.Read(f.data.Bits.Row(row))
			byCurve, byNetwork = append(byCurve, curve), append(byNetwork, learned)
			if group.Temperature >= 2 && group.Temperature <= 4 {
				differences = append(differences, math.Abs(curve-learned))
			}
		}
		f.Checks.Readings = append(f.Checks.Readings, Reading{group.Temperature, middle(byCurve), middle(byNetwork)})
	}
	if differences != nil {
		f.Checks.Disagreement = middle(differences).Value
	}
	ends := make([]float64, f.Last.Rows)
	for row := range ends {
		ends[row] = network.Read(f.Last.Bits.Row(row))
	}
	f.Checks.ByNetwork = stats.Mean(ends)
	return nil
}

// Summary says whether the thermometers agree and whether the fixed point is critical.
func (c *FlowChecks) Summary() (text string) {
	if c.Readings != nil {
		text = "The network reads the flow's end as T = " + WithError(c.ByNetwork)
		if !math.IsNaN(c.Disagreement) {
			text += fmt.Sprintf("; on single test configurations from T = 2 to 4 the thermometers differ by %.2f in the median", c.Disagreement)
		}
		text += ". "
	}
	if c.Ensembles == nil {
		return text + "Comparing with equilibrium needs a settled flow on a square lattice."
	}
	fixed, same, critical := c.Ensembles[0], c.Ensembles[1], c.Ensembles[2]
	verdict := "it passes for a critical ensemble"
	for r, own := range fixed.Correlation {
		if other := critical.Correlation[r]; math.Abs(own.Value-other.Value) > max(0.03, 4*math.Hypot(own.Error, other.Error)) {
			verdict = "its correlations are not the critical ones"
		}
	}
	return text + fmt.Sprintf("The fixed point has |m| = %s, against %s in equilibrium at the same energy and %s at Tc: %s.",
		WithError(fixed.Magnetisation), WithError(same.Magnetisation), WithError(critical.Magnetisation), verdict)
}
