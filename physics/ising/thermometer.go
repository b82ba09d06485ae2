package ising

import "sort"

// Bound says whether a reading is a value or only a limit.
type Bound string

// The kinds of reading.
const (
	Within  Bound = ""
	AtMost  Bound = "at most"
	AtLeast Bound = "at least"
)

// Thermometer inverts a dataset's own E(T), made monotonic.
type Thermometer struct{ Temperatures, Energies []float64 }

// NewThermometer pools adjacent temperatures until their energies rise.
func NewThermometer(curve []Observables) Thermometer {
	type pool struct{ temperature, energy, count float64 } // sums
	var pools []pool
	for _, point := range curve {
		p := pool{point.Temperature, point.Energy.Value, 1}
		for n := len(pools); n > 0 && pools[n-1].energy/pools[n-1].count >= p.energy/p.count; n-- {
			q := pools[n-1]
			p, pools = pool{p.temperature + q.temperature, p.energy + q.energy, p.count + q.count}, pools[:n-1]
		}
		pools = append(pools, p)
	}
	var t Thermometer
	for _, p := range pools {
		t.Temperatures, t.Energies = append(t.Temperatures, p.temperature/p.count), append(t.Energies, p.energy/p.count)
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
