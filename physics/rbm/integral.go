package rbm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/work"
)

// node is one point of one hidden unit's integral
//
//	J_S = −Σ_j ∫₀^∞ dk Re[e^(ikb_j) ∏_{m∈S} i·tan(kW_mj)] ∏_m cos(kW_mj) / (k·sinh(πk/2)),
//
// which follows from ln cosh x = ∫₀^∞ (1 − cos kx)/(k·sinh(πk/2)) dk.
type node struct {
	unit    int
	k, step float64
}

// nodes places the midpoint rule. The integrand is even and analytic for |Im k| < 2,
// so the error is about exp(−2(2π/step − Ω)), where Ω bounds the unit's field: by
// the sum of its weights, or by eight standard deviations.
func (m *Machine) nodes() (nodes []node) {
	const cutoff = 18 // e^(−πk/2)/k < 10⁻¹³
	for j, b := range m.B() {
		weights := m.Unit(j)
		step := 2 * math.Pi / (math.Abs(b) + min(floats.Norm(weights, 1), 8*floats.Norm(weights, 2)) + 15)
		for k := step / 2; k < cutoff; k += step {
			nodes = append(nodes, node{j, k, step})
		}
	}
	return nodes
}

// integrate adds the spin coupling of each set to values, a batch of nodes at a time.
func (m *Machine) integrate(ctx context.Context, crew work.Crew, sets [][]int, values []float64) error {
	const batch = 256
	nodes := m.nodes()
	for i, set := range sets {
		if len(set) == 1 {
			values[i] = m.A()[set[0]]
		}
	}
	tangents := make([]float64, m.Visible*batch)
	for first := 0; first < len(nodes); first += batch {
		some := nodes[first:min(first+batch, len(nodes))]
		n := len(some)
		even, odd := make([]float64, n), make([]float64, n) // the factors outside S, by the parity of |S|
		err := crew.Silent().Blocks(ctx, n, 32, func(from, to int) error {
			for q := from; q < to; q++ {
				at := some[q]
				product := at.step / (at.k * math.Sinh(math.Pi*at.k/2))
				for i := range m.Visible {
					sin, cos := math.Sincos(at.k * m.Row(i)[at.unit])
					tangents[i*batch+q] = sin / cos
					product *= cos
				}
				if math.Abs(product) < 1e-200 { // denormal numbers are slow
					product = 0
				}
				sin, cos := math.Sincos(at.k * m.B()[at.unit])
				even[q], odd[q] = -product*cos, product*sin
			}
			return nil
		})
		if err != nil {
			return err
		}
		err = crew.Silent().Blocks(ctx, len(sets), 4096, func(from, to int) error {
			partial := make([]float64, n)
			var prefix []int
			for i, set := range sets[from:to] {
				last := len(set) - 1
				if i == 0 || !slices.Equal(prefix, set[:last]) {
					prefix = set[:last]
					floats.ScaleTo(partial, float64(1-len(set)&2), [2][]float64{even, odd}[len(set)%2]) // i^|S|
					for _, site := range prefix {
						floats.Mul(partial, tangents[site*batch:][:n])
					}
				}
				values[from+i] += floats.Dot(partial, tangents[set[last]*batch:][:n])
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := crew.Report(ctx, float64(first+n)/float64(len(nodes))); err != nil {
			return err
		}
	}
	return nil
}
