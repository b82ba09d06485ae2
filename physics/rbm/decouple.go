package rbm

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"spinscope/physics/spins"
)

// MaxDecoupled is the most sites in a term that Decouple takes.
const MaxDecoupled = 8

// InSpins rewrites terms as spin couplings, one for each set, by size and then in
// dictionary order. ∏(1 − σ)/2 has every subset of its sites.
func InSpins(terms []Coupling, v Variables) (merged []Coupling) {
	var all []Coupling
	for _, term := range terms {
		sites := slices.Sorted(slices.Values(term.Sites))
		if v == Spin {
			all = append(all, Coupling{sites, term.Value})
			continue
		}
		for _, subset := range Sets(len(sites), len(sites)) {
			all = append(all, Coupling{pick(sites, subset), math.Ldexp(term.Value, -len(sites)) * float64(1-len(subset)%2*2)})
		}
	}
	slices.SortStableFunc(all, func(a, b Coupling) int {
		if len(a.Sites) != len(b.Sites) {
			return len(a.Sites) - len(b.Sites)
		}
		return slices.Compare(a.Sites, b.Sites)
	})
	for _, term := range all {
		if n := len(merged); n > 0 && slices.Equal(merged[n-1].Sites, term.Sites) {
			merged[n-1].Value += term.Value
		} else {
			merged = append(merged, term)
		}
	}
	return slices.DeleteFunc(merged, func(c Coupling) bool { return c.Value == 0 })
}

// Decouple builds a machine with exactly these spin couplings and no others. A term J
// on k spins takes a hidden unit for each sign pattern η with ∏η = sign J, with
// weights w·η and bias −(k − 1)w. Their symmetry cancels every other coupling.
func Decouple(visible int, terms []Coupling, mostHidden int) (*Machine, error) {
	hidden := 0
	for _, term := range terms {
		if k := len(term.Sites); k > 1 {
			hidden += 1 << (k - 1)
		}
	}
	if hidden > mostHidden {
		return nil, fmt.Errorf("these terms need %d hidden units, and the limit is %d", hidden, mostHidden)
	}
	m, unit := New(visible, max(hidden, 1)), 0
	for _, term := range terms {
		k := len(term.Sites)
		if k == 1 {
			m.A()[term.Sites[0]] += term.Value
			continue
		}
		w := auxiliaryWeight(k, math.Abs(term.Value))
		for pattern := range 1 << k {
			if (bits.OnesCount(uint(pattern))%2 == 1) != (term.Value < 0) {
				continue
			}
			for i, site := range term.Sites {
				m.Row(site)[unit] = w * float64(1-2*(pattern>>i&1))
			}
			m.B()[unit] = -float64(k-1) * w
			unit++
		}
	}
	return m, nil
}

// auxiliaryWeight finds w by bisection on J = ½ Σ_d (−1)ᵈ C(k, d) ln 2cosh w(1 − 2d).
func auxiliaryWeight(k int, target float64) float64 {
	// A pattern at distance d from the state feels the field w(1 − 2d).
	coupling := func(w float64) (j float64) {
		for d := range k + 1 {
			j += float64((1-d%2*2)*combin.Binomial(k, d)) * math.Log1p(math.Exp(-2*w*math.Abs(float64(1-2*d)))) / 2
		}
		return j + w // the part that is linear in the fields
	}
	low, high := 0.0, target+4
	for range 100 {
		if w := (low + high) / 2; coupling(w) < target {
			low = w
		} else {
			high = w
		}
	}
	return high
}

// Residual is the largest difference between the spin couplings of m and the terms. It
// traces each hidden unit over the few spins that it touches, so it suits what Decouple builds.
func (m *Machine) Residual(terms []Coupling) (largest float64) {
	var differences []Coupling
	for _, term := range terms {
		differences = append(differences, Coupling{term.Sites, -term.Value})
	}
	for site, a := range m.A() {
		differences = append(differences, Coupling{[]int{site}, a})
	}
	for j, b := range m.B() {
		var sites []int
		var weights []float64
		for site, w := range m.Unit(j) {
			if w != 0 {
				sites, weights = append(sites, site), append(weights, w)
			}
		}
		alone := &Machine{len(sites), 1, slices.Concat(weights, make([]float64, len(sites)), []float64{b})}
		all := alone.AllCouplings(Spin)
		for _, subset := range Sets(len(sites), len(sites)) {
			differences = append(differences, Coupling{pick(sites, subset), all[SetIndex(subset)]})
		}
	}
	for _, difference := range InSpins(differences, Spin) {
		largest = max(largest, math.Abs(difference.Value))
	}
	return largest
}

func pick(sites, places []int) []int { return spins.Layout{Columns: sites}.ColumnsOf(places) }
