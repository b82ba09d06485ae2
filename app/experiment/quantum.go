package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/honeycomb"
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

// Readout says how often and how well a state is measured.
type Readout struct {
	Shots int     `json:"shots" default:"5000" help:"Number of measurements of all qubits."`
	Noise float64 `json:"noise" default:"0" help:"Probability that a qubit is read wrongly."`
	Seed  int     `json:"seed" default:"1" help:"Seed of the random numbers."`
}

func (r Readout) check(basis string, qubits int) error {
	err := errors.Join(input.Within("shots", r.Shots, 1, spins.MaxRows), input.Within("noise", r.Noise, 0, 0.5), input.Seed(r.Seed))
	if err != nil {
		return err
	}
	if _, err := spins.ParseBases(basis, qubits); basis != "random" && err != nil {
		return input.Refuse("basis", "must be x, y, z, random, or a letter for each qubit: "+err.Error())
	}
	return store.CheckSize("shots", float64(r.Shots), float64(qubits))
}

// ToricParams choose a state of the toric code and how it is measured.
type ToricParams struct {
	Size    int     `json:"size" default:"12" help:"Side L of the lattice, which has 2L² qubits."`
	Basis   string  `json:"basis" default:"z" help:"z, x, y, random, or a letter for each qubit."`
	Hx      float64 `json:"hx" default:"0" help:"Field along x, for L of 2 or 3."`
	Hz      float64 `json:"hz" default:"0" help:"Field along z, for L of 2 or 3."`
	Beta    float64 `json:"beta" default:"0" help:"Deformation exp(β/2·Σσᶻ), for z shots. Order is lost at 0.4407."`
	Readout `embed:""`
}

func (p ToricParams) inField() bool { return p.Hx != 0 || p.Hz != 0 }

// Validate checks every parameter.
func (p ToricParams) Validate() error {
	err := errors.Join(input.Within("size", p.Size, 2, 256), input.Within("hx", p.Hx, 0, 100), input.Within("hz", p.Hz, 0, 100), input.Within("beta", p.Beta, 0, 100))
	switch {
	case err != nil:
		return errors.Join(err, p.check("z", 1))
	case p.inField() && p.Size > 3:
		return input.Refuse("size", "must be 2 or 3 in a field, which is diagonalised exactly")
	case p.inField() && p.Beta != 0:
		return input.Refuse("beta", "cannot go with a field")
	case p.Beta != 0 && p.Basis != "z":
		return input.Refuse("basis", "must be z for the deformed state")
	case p.Size > 64 && p.Basis != "z" && p.Basis != "x":
		return input.Refuse("size", "must be from 2 to 64 for bases other than z and x")
	}
	return p.check(p.Basis, 2*p.Size*p.Size)
}

// HoneycombParams choose a ground state of Kitaev's honeycomb and how it is measured.
type HoneycombParams struct {
	Size    int     `json:"size" default:"3" help:"Side L of the lattice, 2 or 3, which has 2L² qubits."`
	Basis   string  `json:"basis" default:"hexagon" help:"hexagon (the first one's outward bonds), z, x, y, random, or a letter for each qubit."`
	Jx      float64 `json:"jx" default:"1" help:"Coupling on x bonds."`
	Jy      float64 `json:"jy" default:"1" help:"Coupling on y bonds."`
	Jz      float64 `json:"jz" default:"1" help:"Coupling on z bonds."`
	Readout `embed:""`
}

// Validate checks every parameter.
func (p HoneycombParams) Validate() error {
	err := errors.Join(input.Within("size", p.Size, 2, 3), input.Within("jx", p.Jx, -100, 100), input.Within("jy", p.Jy, -100, 100), input.Within("jz", p.Jz, -100, 100))
	if err != nil {
		return errors.Join(err, p.check("z", 1))
	}
	return p.check(p.letters(), 2*p.Size*p.Size)
}

func (p HoneycombParams) letters() string {
	if p.Basis == "hexagon" {
		return HexagonBasis(p.Size, 0, 0)
	}
	return p.Basis
}

// HexagonBasis measures one hexagon along its outward bonds, and the rest in z.
func HexagonBasis(size, x, y int) string {
	lattice := honeycomb.New(size)
	all, _ := spins.ParseBases("z", lattice.Sites())
	sites, bases := lattice.Hexagon(x, y)
	for i, site := range sites {
		all[site] = bases[i]
	}
	return spins.Letters(all)
}

// Quantum is a state with its shots. Values that are not known are NaN.
type Quantum struct {
	*Dataset
	State                            *State
	Readout                          Readout
	Basis                            string
	Energy, Star, Plaquette, Hexagon float64
}

// Measure prepares the toric code or honeycomb of a recipe, and measures it.
func (o Origin) Measure(ctx context.Context, crew work.Crew) (*Quantum, error) {
	state, err := o.prepare(ctx, crew.Stage(0, 0.5))
	if err != nil {
		return nil, err
	}
	nan := math.NaN()
	q := &Quantum{State: state, Energy: nan, Star: nan, Plaquette: nan, Hexagon: nan}
	if state.Ground != nil {
		q.Energy, crew = state.Ground.Energy, crew.Stage(0.5, 1)
	}
	if p := o.Honeycomb; p != nil {
		q.Readout, q.Basis = p.Readout, p.letters()
		q.Hexagon = state.Ground.Expectation(pauli.Product(honeycomb.New(p.Size).Hexagon(0, 0)))
	} else {
		q.Readout, q.Basis = o.Toric.Readout, o.Toric.Basis
		switch code := toric.New(o.Toric.Size); {
		case state.Ground != nil:
			q.Star = state.Ground.Expectation(pauli.All(spins.X, code.Star(0, 0)...))
			q.Plaquette = state.Ground.Expectation(pauli.All(spins.Z, code.Plaquette(0, 0)...))
		case state.Beta != 0:
			q.Plaquette = 1
		default:
			q.Energy, q.Star, q.Plaquette = -float64(code.Sites()), 1, 1
		}
	}
	samples, err := state.shots(ctx, crew, q.Basis, q.Readout)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%v, %s", state.Geometry, Count(q.Readout.Shots, basisName(q.Basis)+" shot"))
	q.Dataset = &Dataset{Samples: samples, Name: name, Origin: o}
	return q, nil
}

func basisName(letters string) string {
	if len(letters) == 1 {
		return letters
	} else if letters == "random" {
		return "random-basis"
	}
	return "own-basis"
}

// Summary gives the state's exact values.
func (q *Quantum) Summary() string {
	var text string
	switch {
	case q.Origin.Honeycomb != nil:
		text = fmt.Sprintf("The ground state has energy %s and hexagon parity %s.", Fixed(q.Energy, 6), Fixed(q.Hexagon, 3))
	case q.State.Beta != 0:
		side := "below"
		if q.State.Beta > toric.CriticalBeta {
			side = "past"
		}
		text = fmt.Sprintf("At β = %g the state is %s the loss of topological order at 0.4407. Only its z shots are known.", q.State.Beta, side)
	default:
		text = fmt.Sprintf("The ground state has energy %s, ⟨star⟩ = %s and ⟨plaquette⟩ = %s.", Fixed(q.Energy, 4), Fixed(q.Star, 4), Fixed(q.Plaquette, 4))
	}
	return text + q.State.caveat()
}

// Violated lists the cells whose star, and whose plaquette, was measured as −1 in one shot.
func Violated(s *spins.Samples, row int) (stars, plaquettes []int) {
	if s.Geometry.Kind != spins.Toric || s.Columns != nil {
		return nil, nil
	}
	code := toric.Code{Geometry: s.Geometry}
	find := func(sets [][]int, basis spins.Basis) (cells []int) {
		for cell, set := range sets {
			measured, odd := true, uint64(0)
			for _, q := range set {
				measured = measured && (s.Bases == nil && basis == spins.Z || s.Bases != nil && s.Bases.At(row, q) == basis)
				odd ^= s.Bits.Row(row).Bit(q)
			}
			if measured && odd == 1 {
				cells = append(cells, cell)
			}
		}
		return cells
	}
	return find(code.Stars(), spins.X), find(code.Plaquettes(), spins.Z)
}

func (o Origin) readout() Readout {
	if o.Honeycomb != nil {
		return o.Honeycomb.Readout
	}
	return o.Toric.Readout
}
