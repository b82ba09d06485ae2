package ising

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"spinscope/physics/check"
	"spinscope/physics/gf2"
	"spinscope/physics/internal/reference"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

var crew = work.Crew{Workers: 2}

func TestKaufman(t *testing.T) {
	for _, row := range reference.Load(t).Ising {
		energy, heat := Exact(row.Size, row.Temperature)
		check.Near(t, fmt.Sprint(row), energy, row.Energy, 1e-5)
		check.Near(t, fmt.Sprint(row), heat, row.SpecificHeat, 2e-5)
	}
	energy, _ := Exact(512, Critical)
	check.Near(t, "critical energy", energy, CriticalEnergy, 2e-3)
	check.Near(t, "inverse", ExactTemperature(20, -0.81736), 3, 1e-4)
}

func TestCorrelatorAgainstAPlainSum(t *testing.T) {
	for _, g := range []spins.Geometry{{Kind: spins.Grid, Width: 70, Height: 5}, {Kind: spins.Grid, Width: 4, Height: 16}, spins.NewSquare(spins.Grid, 2)} {
		s := spins.New(g, 1)
		s.AddReadoutNoise(0.3, 1)
		v := s.Values(0)
		for distance := range min(g.Width, g.Height) {
			want := 0.0
			for i := range v {
				want += v[i] * (v[g.Shift(i, distance, 0)] + v[g.Shift(i, 0, distance)]) / float64(2*len(v))
			}
			check.Near(t, fmt.Sprint(g, distance), NewCorrelator(g, distance).Mean(s.Bits.Row(0)), want, 1e-12)
		}
	}
}

func TestSamplersAgainstEnumeration(t *testing.T) {
	const temperature, rows = 3.5, 60000
	plan, g := Plan{3, []float64{temperature}, rows, 1}, spins.NewSquare(spins.Grid, 3)
	weights, energy := make([]float64, 512), EnergyOn(spins.Layout{Geometry: g})
	for state := range weights {
		weights[state] = math.Exp(-9 * energy(gf2.Vector{uint64(state)}) / temperature)
	}
	quenched, err := Quench(t.Context(), crew, plan)
	check.OK(t, err)
	reference.ChiSquared(t, "quench", quenched.Histogram(spins.Range(rows)), weights)
	clustered, err := Equilibrium(t.Context(), crew, plan)
	check.OK(t, err)
	reference.ChiSquared(t, "equilibrium", clustered.Histogram(spins.Spread(spins.Range(rows), rows/4)), weights)
	live, s := NewLattice(3, 1), spins.New(g, rows/3)
	for row := range s.Rows {
		for range 60 {
			live.Metropolis(temperature)
		}
		live.Pack(s.Bits.Row(row))
	}
	reference.ChiSquared(t, "Metropolis", s.Histogram(spins.Range(s.Rows)), weights)
}

func TestQuenchEnergies(t *testing.T) {
	s, err := Quench(t.Context(), crew, Plan{20, []float64{0, 1, 1.5, 2, 2.3, 3, 5}, 2000, 1})
	check.OK(t, err)
	measured, err := Measure(t.Context(), crew, s)
	check.OK(t, err)
	for i, want := range []float64{-1.930, -1.919, -1.870, -1.648, -1.336, -0.817, -0.430} {
		check.Near(t, fmt.Sprint("T = ", measured[i].Temperature), measured[i].Energy.Value, want, 0.015)
	}
}

func TestConfigurationsInAWordAreIndependent(t *testing.T) {
	const rows = 64 * 512
	for _, temperature := range []float64{0.5, Critical, 30} {
		s, err := Quench(t.Context(), crew, Plan{8, []float64{temperature}, rows, 1})
		check.OK(t, err)
		energy := EnergyOn(s.Layout)
		pairs := func(gap int) (a, b, overlapSquared []float64) {
			for row := range rows {
				if row&gap == 0 {
					x, y := s.Bits.Row(row), s.Bits.Row(row|gap)
					q := 1 - float64(x.Distance(y))/32
					a, b, overlapSquared = append(a, energy(x)), append(b, energy(y)), append(overlapSquared, q*q)
				}
			}
			return a, b, overlapSquared
		}
		_, _, apart := pairs(512) // in different blocks
		want, spread := stat.MeanStdDev(apart, nil)
		for _, gap := range []int{1, 2, 32, 64} {
			a, b, near := pairs(gap)
			what := fmt.Sprintf("T = %g, %d bits apart: ", temperature, gap)
			check.Near(t, what+"energy correlation", stat.Correlation(a, b, nil), 0, 4/math.Sqrt(rows/2))
			check.Near(t, what+"squared overlap", stat.Mean(near, nil), want, 4*spread*math.Sqrt(4.0/rows))
		}
	}
}

func TestEquilibriumMatchesKaufman(t *testing.T) {
	const sigmas = 4 // three errors for one value, widened for forty (Šidák)
	for i, row := range reference.Load(t).Ising {
		s, err := Equilibrium(t.Context(), crew, Plan{row.Size, []float64{row.Temperature}, 6000, uint64(i)})
		check.OK(t, err)
		m, err := Measure(t.Context(), crew, s)
		check.OK(t, err)
		check.Near(t, fmt.Sprint("energy of ", row), m[0].Energy.Value, row.Energy, sigmas*m[0].Energy.Error)
		check.Near(t, fmt.Sprint("specific heat of ", row), m[0].SpecificHeat.Value, row.SpecificHeat, sigmas*m[0].SpecificHeat.Error)
	}
}

func TestWorkersDoNotChangeSamples(t *testing.T) {
	plan := Plan{7, Ladder(30), 70, 3}
	for i, sampler := range []func(context.Context, work.Crew, Plan) (*spins.Samples, error){Quench, Equilibrium} {
		one, err := sampler(t.Context(), work.Crew{}, plan)
		check.OK(t, err)
		many, err := sampler(t.Context(), work.Crew{Workers: 5}, plan)
		check.OK(t, err)
		if one.Hash() != many.Hash() {
			t.Errorf("sampler %d depends on the workers", i)
		}
	}
}

func TestThermometersAgree(t *testing.T) {
	s, err := Quench(t.Context(), crew, Plan{20, Ladder(100), 200, 1})
	check.OK(t, err)
	measured, err := Measure(t.Context(), crew, s)
	check.OK(t, err)
	curve, energy := NewThermometer(measured), EnergyOn(s.Layout)
	if _, low := curve.Read(-2); low != AtMost || !slices.IsSorted(curve.Energies) {
		t.Errorf("below the range reads %q; energies %v", low, curve.Energies)
	}
	if _, high := curve.Read(0); high != AtLeast {
		t.Errorf("above the range reads %q", high)
	}
	train, test := s.Split()
	network, err := TrainNetwork(t.Context(), s, train, curve, 1)
	check.OK(t, err)
	var gaps []float64
	for _, row := range test {
		if s.Temperatures[row] >= 2 && s.Temperatures[row] <= 4 {
			byCurve, _ := curve.Read(energy(s.Bits.Row(row)))
			gaps = append(gaps, math.Abs(byCurve-network.Read(s.Bits.Row(row))))
		}
	}
	slices.Sort(gaps)
	t.Log("median difference", gaps[len(gaps)/2])
	check.Near(t, "median difference", gaps[len(gaps)/2], 0, 0.3)
}
