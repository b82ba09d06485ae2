package ising

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

// Bound says whether a reading is a value or only a limit.
type Bound string

// The kinds of reading.
const (
	Within  Bound = ""
	AtMost  Bound = "at most"
	AtLeast Bound = "at least"
)

// Thermometer inverts a dataset's own E(T), made monotonic.
type Thermometer struct{ Temperatures, Energies, Errors []float64 }

// NewThermometer pools adjacent temperatures until their energies rise.
func NewThermometer(curve []Observables) Thermometer {
	type pool struct{ temperature, energy, variance, count float64 } // sums
	var pools []pool
	for _, point := range curve {
		p := pool{point.Temperature, point.Energy.Value, point.Energy.Error * point.Energy.Error, 1}
		for n := len(pools); n > 0 && pools[n-1].energy/pools[n-1].count >= p.energy/p.count; n-- {
			q := pools[n-1]
			p, pools = pool{p.temperature + q.temperature, p.energy + q.energy, p.variance + q.variance, p.count + q.count}, pools[:n-1]
		}
		pools = append(pools, p)
	}
	var t Thermometer
	for _, p := range pools {
		t.Temperatures, t.Energies = append(t.Temperatures, p.temperature/p.count), append(t.Energies, p.energy/p.count)
		t.Errors = append(t.Errors, math.Sqrt(p.variance)/p.count)
	}
	return t
}

// Read returns the temperature with this energy, or the end of the calibrated range.
func (t Thermometer) Read(energy float64) (float64, Bound) {
	switch i := sort.SearchFloat64s(t.Energies, energy); i {
	case 0:
		return t.Temperatures[0], AtMost
	case len(t.Energies):
		return t.Temperatures[i-1], AtLeast
	default:
		share := (energy - t.Energies[i-1]) / (t.Energies[i] - t.Energies[i-1])
		return t.Temperatures[i-1] + share*(t.Temperatures[i]-t.Temperatures[i-1]), Within
	}
}

// Estimate is Read with an error, which includes that of the curve itself.
func (t Thermometer) Estimate(energy stats.Estimate) (stats.Estimate, Bound) {
	spread := math.Hypot(energy.Error, t.Errors[min(sort.SearchFloat64s(t.Energies, energy.Value), len(t.Errors)-1)])
	value, bound := t.Read(energy.Value)
	low, _ := t.Read(energy.Value - spread)
	high, _ := t.Read(energy.Value + spread)
	return stats.Estimate{Value: value, Error: (high - low) / 2}, bound
}

// Spread picks at most n of the groups, evenly spaced in energy.
func (t Thermometer) Spread(groups []spins.Group, n int) (picked []spins.Group) {
	if len(groups) <= n {
		return groups
	}
	next := 0
	for _, energy := range floats.Span(make([]float64, n), t.Energies[0], t.Energies[len(t.Energies)-1]) {
		temperature, _ := t.Read(energy)
		for next < len(groups)-1 && groups[next].Temperature < temperature {
			next++
		}
		if len(picked) == 0 || picked[len(picked)-1].Temperature != groups[next].Temperature {
			picked = append(picked, groups[next])
		}
	}
	return picked
}
