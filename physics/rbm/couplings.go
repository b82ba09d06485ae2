package rbm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"spinscope/physics/gf2"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// Variables is what ln p is expanded in.
type Variables string

// The expansions.
const (
	Spin       Variables = "spin"       // σ = ±1
	Occupation Variables = "occupation" // n = (1 − σ)/2
)

// Coupling is J_S in ln p = const + Σ_S J_S ∏_{i∈S} xᵢ.
type Coupling struct {
	Sites []int   `json:"sites"`
	Value float64 `json:"value"`
}

// Expand turns ln p, indexed by state, into couplings indexed by set, in place:
// the Walsh–Hadamard transform for spins, and the Möbius transform for occupations.
func Expand(logP []float64, v Variables) []float64 {
	if v == Spin {
		stats.Walsh(logP)
		floats.Scale(1/float64(len(logP)), logP)
		return logP
	}
	for bit := 1; bit < len(logP); bit *= 2 {
		for set := range logP {
			if set&bit != 0 {
				logP[set] -= logP[set^bit]
			}
		}
	}
	return logP
}

// AllCouplings returns every coupling of a machine with few visible units, at the
// index whose bits are its sites.
func (m *Machine) AllCouplings(v Variables) []float64 {
	logP, _ := m.LogProbabilities()
	return Expand(logP, v)
}

// SetIndex is the index of a set in AllCouplings.
func SetIndex(sites []int) int { return int(gf2.NewVector(64, sites...)[0]) }

// CountSets is the number of sets of 1 to order sites.
func CountSets(sites, order int) (count float64) {
	for r := 1; r <= min(order, sites); r++ {
		count += math.Round(combin.GeneralizedBinomial(float64(sites), float64(r)))
	}
	return count
}

// Sets lists the sets of 1 to order sites, by size and then in dictionary order.
func Sets(sites, order int) (sets [][]int) {
	for r := 1; r <= min(order, sites); r++ {
		sets = append(sets, combin.Combinations(sites, r)...)
	}
	return sets
}

// Couplings returns the coupling of each set, for any number of visible units.
// Sets of occupations have at most MaxFew sites.
func (m *Machine) Couplings(ctx context.Context, crew work.Crew, sets [][]int, v Variables) ([]float64, error) {
	values := make([]float64, len(sets))
	switch {
	case m.Visible <= MaxFew:
		all := m.AllCouplings(v)
		for i, set := range sets {
			values[i] = all[SetIndex(set)]
		}
		return values, nil
	case v == Spin:
		return values, m.integrate(ctx, crew, sets, values)
	}
	// An occupation's coupling sees only states with every other site empty.
	empty := slices.Clone(m.B())
	for i := range m.Visible {
		floats.Add(empty, m.Row(i))
	}
	return values, crew.Blocks(ctx, len(sets), 256, func(from, to int) error {
		for i, set := range sets[from:to] {
			part := New(len(set), m.Hidden)
			copy(part.B(), empty)
			for k, site := range set {
				copy(part.Row(k), m.Row(site))
				part.A()[k] = m.A()[site]
				floats.Sub(part.B(), m.Row(site))
			}
			values[from+i] = part.AllCouplings(Occupation)[1<<len(set)-1]
		}
		return nil
	})
}
