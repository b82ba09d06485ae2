package experiment

import (
	"context"
	"errors"
	"slices"
	"sync"

	"spinscope/physics/honeycomb"
	"spinscope/physics/info"
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

// State is a ground state found by Lanczos, or else the toric code, deformed by Beta.
type State struct {
	Geometry spins.Geometry
	Ground   *pauli.Ground
	Beta     float64
}

// hamiltonian names a ground state.
type hamiltonian struct {
	geometry  spins.Geometry
	couplings [3]float64
}

// lastGround spares Lanczos when only the readout or the region changes.
var lastGround struct {
	sync.Mutex
	of    hamiltonian
	state *pauli.Ground
}

func (o Origin) prepare(ctx context.Context, crew work.Crew) (*State, error) {
	if p := o.Honeycomb; p != nil {
		if err := p.Validate(); err != nil {
			return nil, err
		}
		lattice := honeycomb.New(p.Size)
		return diagonalise(ctx, crew, hamiltonian{lattice.Geometry, [3]float64{p.Jx, p.Jy, p.Jz}}, lattice.Hamiltonian(p.Jx, p.Jy, p.Jz))
	}
	p := o.Toric
	if p == nil {
		return nil, errors.New("these samples come from no known state")
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	code := toric.New(p.Size)
	if p.inField() {
		return diagonalise(ctx, crew, hamiltonian{code.Geometry, [3]float64{p.Hx, p.Hz}}, code.Hamiltonian(p.Hx, p.Hz))
	}
	return &State{Geometry: code.Geometry, Beta: p.Beta}, nil
}

func diagonalise(ctx context.Context, crew work.Crew, name hamiltonian, h pauli.Sum) (*State, error) {
	lastGround.Lock()
	of, state := lastGround.of, lastGround.state
	lastGround.Unlock()
	if of != name {
		ground, err := h.Ground(ctx, crew)
		if err != nil {
			return nil, err
		}
		state = &ground
		lastGround.Lock()
		lastGround.of, lastGround.state = name, state
		lastGround.Unlock()
	}
	return &State{Geometry: name.geometry, Ground: state}, nil
}

// Degenerate reports whether the state is one choice among several of the same energy.
func (s *State) Degenerate() bool { return s.Ground != nil && s.Ground.Degenerate }

func (s *State) caveat() string {
	if s.Degenerate() {
		return " The ground state is degenerate, so its entropies belong to one choice among several."
	}
	return ""
}

func (s *State) shots(ctx context.Context, crew work.Crew, letters string, r Readout) (samples *spins.Samples, err error) {
	qubits, seed, code := s.Geometry.Sites(), uint64(r.Seed), toric.Code{Geometry: s.Geometry}
	var bases *spins.Bases
	if letters == "random" {
		bases = spins.RandomBases(r.Shots, qubits, seed)
	} else {
		each, err := spins.ParseBases(letters, qubits)
		if err != nil {
			return nil, err
		}
		bases = spins.Fixed(each)
	}
	switch {
	case s.Ground != nil:
		samples, err = s.Ground.Shots(ctx, crew, s.Geometry, r.Shots, bases, seed)
	case s.Beta != 0:
		samples, err = code.DeformedShots(ctx, crew, r.Shots, s.Beta, seed)
	default:
		samples, err = code.Shots(ctx, crew, r.Shots, bases, seed)
	}
	if err != nil {
		return nil, err
	}
	samples.AddReadoutNoise(r.Noise, seed)
	return samples, nil
}

// probabilities returns the exact distribution of a few qubits as they are read, or nil.
func (s *State) probabilities(qubits []int, bases []spins.Basis, noise float64) (p []float64) {
	switch {
	case s.Ground != nil:
		p = s.Ground.Probabilities(qubits, bases)
	case s.Beta == 0 && len(qubits) <= pauli.MaxQubits:
		p = toric.Code{Geometry: s.Geometry}.Probabilities(qubits, bases)
	}
	spins.Blur(p, noise)
	return p
}

const (
	onlyShots = "the deformed state is known only through its z shots"
	tooLarge  = "there is no closed form for more than 18 qubits with readout noise or in this basis"
)

// withGiven adds the spin that is conditioned on as a last part.
func withGiven(parts [][]int, given *Given) [][]int {
	if given == nil {
		return parts
	}
	return append(slices.Clip(parts), []int{given.Site})
}

func conditioned(h info.Entropies, given *Given) info.Entropies {
	if given == nil {
		return h
	}
	return h.GivenLast()
}

// quantum returns the von Neumann entropies, given a spin if there is one.
func (s *State) quantum(ctx context.Context, crew work.Crew, parts [][]int, given *Given) (c Column, err error) {
	c.Name = "quantum"
	switch {
	case s.Ground != nil:
		c.Exact, err = s.Ground.Entropies(ctx, crew, withGiven(parts, given))
	case s.Beta != 0:
		c.NoExact = onlyShots
		return c, nil
	default:
		c.Exact, _, _ = toric.Code{Geometry: s.Geometry}.Entropies(withGiven(parts, given))
	}
	c.Exact = conditioned(c.Exact, given)
	return c, err
}

// measured returns the Shannon entropies that endless shots in a basis would give.
func (s *State) measured(parts [][]int, given *Given, letters string, noise float64) Column {
	c, all := Column{Name: basisName(letters), Letters: letters}, withGiven(parts, given)
	if s.Beta != 0 {
		c.NoExact = onlyShots
		return c
	}
	if s.Ground == nil && noise == 0 && (letters == "z" || letters == "x") {
		_, z, x := toric.Code{Geometry: s.Geometry}.Entropies(all)
		if c.Exact = conditioned(z, given); letters == "x" {
			c.Exact = conditioned(x, given)
		}
		return c
	}
	qubits := slices.Concat(all...)
	p := s.probabilities(qubits, basesOf(letters, s.Geometry, qubits), noise)
	if p == nil {
		c.NoExact = tooLarge
	} else if p = given.slice(p); p == nil {
		c.NoExact = "that value never occurs"
	} else {
		c.Exact = info.OfDistribution(p, parts)
	}
	return c
}

func basesOf(letters string, g spins.Geometry, qubits []int) []spins.Basis {
	all, _ := spins.ParseBases(letters, g.Sites()) // validated with the state
	return spins.Fixed(all).Of(0, qubits)
}
