package toric

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/gf2"
	"spinscope/physics/info"
	"spinscope/physics/internal/reference"
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

var crew = work.Crew{Workers: 2}

func TestRegionsMatchTheReference(t *testing.T) {
	c := New(12)
	plaquette := c.Plaquette(2, 2)
	presets := [][][]int{
		info.Singles(plaquette), {plaquette[:1], plaquette[1:2], plaquette[2:]}, info.Singles(c.Star(2, 2)),
		c.Collinear(0, 0), c.Loop(2, 2, 2, 1), c.Disk(5.5, 5.5), c.Disk(6, 6), c.LevinWen(6, 6),
	}
	for i, want := range reference.Load(t).Regions {
		if !reflect.DeepEqual(presets[i], want.Parts) {
			t.Errorf("%s is %v, want %v", want.Name, presets[i], want.Parts)
		}
		quantum, z, x := c.Entropies(want.Parts)
		check.Near(t, want.Name+", quantum", quantum.Information(), want.Quantum, 1e-9)
		check.Near(t, want.Name+", z", z.Information(), want.Z, 1e-9)
		check.Near(t, want.Name+", x", x.Information(), want.X, 1e-9)
	}
}

// ideal builds ∏(1 + A_s)|↑…↑⟩ by enumeration.
func ideal(c Code) pauli.State {
	psi, stars := make([]float64, 1<<c.Sites()), c.Stars()[1:]
	for set := range 1 << len(stars) {
		psi[gf2.NewVector(64, info.Union(stars, set)...)[0]] = 1 / math.Sqrt(float64(int(1)<<len(stars)))
	}
	return pauli.State{Qubits: c.Sites(), Amplitudes: psi}
}

func randomParts(rng *rand.Rand, sites, parts, most int) (region [][]int) {
	order := rng.Perm(sites)
	for range parts {
		size := 1 + rng.IntN(most)
		region, order = append(region, order[:size]), order[size:]
	}
	return region
}

func TestQuantumEntropyIsZPlusXMinusTheRegion(t *testing.T) {
	c, rng := New(3), rand.New(rand.NewPCG(1, 1))
	state := ideal(c)
	for range 15 {
		region := randomParts(rng, c.Sites(), 1, 14)
		quantum, z, x := c.Entropies(region)
		want, err := state.Entropy(region[0])
		check.OK(t, err)
		shannon := func(b spins.Basis) float64 {
			return info.Shannon(state.Probabilities(region[0], slices.Repeat([]spins.Basis{b}, len(region[0]))))
		}
		check.Near(t, "quantum", quantum[1], want, 1e-9)
		check.Near(t, "z", z[1], shannon(spins.Z), 1e-9)
		check.Near(t, "x", x[1], shannon(spins.X), 1e-9)
		check.Near(t, "identity", want, z[1]+x[1]-float64(len(region[0]))*math.Ln2, 1e-9)
	}
}

func TestStrongSubadditivity(t *testing.T) {
	c, rng := New(6), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		region := randomParts(rng, c.Sites(), 3, 24)
		quantum, z, x := c.Entropies(region)
		if least := min(quantum.Conditional(), z.Conditional(), x.Conditional()); least < -1e-9 {
			t.Fatalf("I(A:B|C) = %g on %v", least, region)
		}
	}
}

func TestShotsInAnyBasisMatchTheWaveFunction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for trial := range 24 {
		c := New(2 + trial%2)
		bases := make([]spins.Basis, c.Sites())
		for q := range bases {
			bases[q] = []spins.Basis{spins.X, spins.Z, spins.Y, spins.Y, spins.Basis(rng.IntN(3))}[min(trial, 4)]
		}
		all := spins.Range(c.Sites())
		want := ideal(c).Probabilities(all, bases)
		for state, p := range c.Probabilities(all, bases) {
			if math.Abs(p-want[state]) > 1e-12 {
				t.Fatalf("%s: state %d has probability %g, want %g", spins.Letters(bases), state, p, want[state])
			}
		}
		s, err := c.Shots(t.Context(), crew, 10000, spins.Fixed(bases), uint64(trial))
		check.OK(t, err)
		reference.ChiSquared(t, spins.Letters(bases), s.Histogram(spins.Range(s.Rows)), want)
	}
}

func TestRandomBasisShotsArePossible(t *testing.T) {
	c := New(2)
	state, all := ideal(c), spins.Range(8)
	s, err := c.Shots(t.Context(), crew, 3000, spins.RandomBases(3000, 8, 1), 1)
	check.OK(t, err)
	for row := range s.Rows {
		if bases := s.Bases.Of(row, all); state.Probabilities(all, bases)[s.Bits.Words[row]] < 1e-12 {
			t.Fatalf("shot %08b cannot occur in %s", s.Bits.Words[row], spins.Letters(bases))
		}
	}
}

func TestDeformedShots(t *testing.T) {
	const beta = 0.25
	c := New(3)
	weights := ideal(c).Amplitudes
	for state := range weights {
		weights[state] *= math.Exp(-2 * beta * float64(gf2.Vector{uint64(state)}.Weight()))
	}
	s, err := c.DeformedShots(t.Context(), crew, 60000, beta, 1)
	check.OK(t, err)
	reference.ChiSquared(t, "deformed", s.Histogram(spins.Spread(spins.Range(s.Rows), 20000)), weights)
}

func TestFieldsMatchTheReference(t *testing.T) {
	for _, want := range reference.Load(t).InField {
		c, what := New(want.Size), fmt.Sprint(want.Hx, want.Hz)
		g, err := c.Hamiltonian(want.Hx, want.Hz).Ground(t.Context(), crew)
		check.OK(t, err)
		quantum, err := g.Entropies(t.Context(), crew, want.Parts)
		check.OK(t, err)
		z := info.OfDistribution(g.Probabilities(slices.Concat(want.Parts...), []spins.Basis{spins.Z, spins.Z, spins.Z, spins.Z}), want.Parts)
		check.Near(t, what+" energy", g.Energy, want.Energy, 1e-8)
		check.Near(t, what+" star", g.Expectation(pauli.All(spins.X, c.Star(0, 0)...)), want.Star, 1e-7)
		check.Near(t, what+" plaquette", g.Expectation(pauli.All(spins.Z, c.Plaquette(0, 0)...)), want.Plaquette, 1e-7)
		check.Near(t, what+" quantum", quantum.Information(), want.Quantum, 1e-7)
		check.Near(t, what+" z", z.Information(), want.Z, 1e-7)
		if g.Degenerate {
			t.Error(what, "has one ground state")
		}
	}
}
