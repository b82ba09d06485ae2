package honeycomb

import (
	"math"
	"slices"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/info"
	"spinscope/physics/internal/reference"
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

func TestGroundStatesMatchTheReference(t *testing.T) {
	for _, want := range reference.Load(t).Honeycomb {
		l := New(want.Size)
		g, err := l.Hamiltonian(want.Jx, want.Jy, want.Jz).Ground(t.Context(), work.Crew{Workers: 2})
		check.OK(t, err)
		sites, bases := l.Hexagon(0, 0)
		if !slices.Equal(sites, want.Sites) || spins.Letters(bases) != want.Basis {
			t.Errorf("the hexagon is %v in %v", sites, bases)
		}
		check.Near(t, "energy", g.Energy, want.Energy, 1e-8)
		check.Near(t, "hexagon", g.Expectation(pauli.Product(sites, bases)), want.Hexagon, 1e-8)
		check.Near(t, "I₆", info.OfDistribution(g.Probabilities(sites, bases), info.Singles(sites)).Information(), math.Ln2, 1e-6)
		if isotropic := want.Jx == want.Jz; g.Degenerate != isotropic {
			t.Errorf("degenerate is %v at J = %g, %g, %g", g.Degenerate, want.Jx, want.Jy, want.Jz)
		}
	}
}
