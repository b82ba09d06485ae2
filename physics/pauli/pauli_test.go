package pauli

import (
	"math"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/internal/reference"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// ring is the transverse-field Ising ring, with its bonds along any axis.
func ring(n int, bond spins.Basis, field float64) Sum {
	h := Sum{Qubits: n}
	for q := range n {
		h.Add(-1, All(bond, q, (q+1)%n))
		h.Add(-field, All(spins.Z, q))
	}
	return h
}

func TestRingHasTheFreeFermionEnergy(t *testing.T) {
	const n, field = 12, 0.8
	want := 0.0
	for k := range n {
		want -= math.Sqrt(1 + field*field - 2*field*math.Cos(math.Pi*float64(2*k+1)/n))
	}
	for _, bond := range []spins.Basis{spins.X, spins.Y} {
		g, err := ring(n, bond, field).Ground(t.Context(), work.Crew{})
		check.OK(t, err)
		check.Near(t, "energy", g.Energy, want, 1e-10)
		if g.Degenerate {
			t.Error("the field splits the two ordered states")
		}
	}
	if g, err := ring(n, spins.Y, 0).Ground(t.Context(), work.Crew{}); err != nil || !g.Degenerate {
		t.Errorf("without a field: degenerate %v, error %v", g.Degenerate, err)
	}
}

func TestShotsFollowTheBornRule(t *testing.T) {
	const n, shots = 4, 200_000
	g, err := ring(n, spins.Y, 0.8).Ground(t.Context(), work.Crew{})
	check.OK(t, err)
	s, err := g.Shots(t.Context(), work.Crew{Workers: 2}, spins.NewLine(n), shots, spins.RandomBases(shots, n, 1), 1)
	check.OK(t, err)
	for _, letters := range []string{"zzzz", "yyyy", "xxyy", "yzyx"} {
		bases, err := spins.ParseBases(letters, n)
		check.OK(t, err)
		p, some := g.Probabilities(spins.Range(n), bases), s.InBasis(spins.Range(n), bases)
		reference.ChiSquared(t, letters, some.Histogram(spins.Range(some.Rows)), p)
	}
	pair := g.Probabilities([]int{0, 1}, []spins.Basis{spins.Y, spins.Y})
	check.Near(t, "⟨yy⟩", pair[0]+pair[3]-pair[1]-pair[2], g.Expectation(All(spins.Y, 0, 1)), 1e-12)
}
