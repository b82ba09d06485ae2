package experiment

import (
	"errors"
	"slices"

	"spinscope/app/input"
	"spinscope/physics/gf2"
	"spinscope/physics/ising"
	"spinscope/physics/spins"
)

// LiveParams steer a lattice that evolves on screen.
type LiveParams struct {
	Size        int     `json:"size" default:"128" help:"Side L of the periodic lattice."`
	Temperature float64 `json:"temperature" default:"2.27" help:"Temperature; the transition is at 2.269."`
	Updates     string  `json:"updates" default:"Metropolis" help:"Metropolis flips single spins; cluster updates do not slow down at the transition."`
	Seed        int     `json:"seed" default:"1" help:"Seed of the random numbers."`
}

// Validate checks every parameter.
func (p LiveParams) Validate() error {
	return errors.Join(input.Within("size", p.Size, 2, 512), input.Within("temperature", p.Temperature, 0, hottest),
		input.OneOf("updates", p.Updates, "Metropolis", "cluster"), input.Seed(p.Seed))
}

// Live is the evolving lattice.
type Live struct {
	lattice *ising.Lattice
	energy  func(gf2.Vector) float64
	frame   Frame
}

// Frame is the lattice after some sweeps, with its recent past. It is never changed.
type Frame struct {
	*spins.Samples
	Params                LiveParams
	Sweep                 int
	Energy, Magnetisation []float64
}

// NewLive starts from a random configuration.
func NewLive(p LiveParams) *Live {
	layout := spins.Layout{Geometry: spins.NewSquare(spins.Grid, p.Size)}
	return &Live{ising.NewLattice(p.Size, uint64(p.Seed)), ising.EnergyOn(layout), Frame{Samples: spins.New(layout.Geometry, 1)}}
}

// Advance makes some sweeps.
func (l *Live) Advance(p LiveParams, sweeps int) Frame {
	const remembered = 600
	f := l.frame
	f.Samples, f.Params, f.Energy, f.Magnetisation = spins.New(f.Geometry, 1), p, slices.Clone(f.Energy), slices.Clone(f.Magnetisation)
	for range sweeps {
		if p.Updates == "cluster" {
			l.lattice.Cluster(p.Temperature)
		} else {
			l.lattice.Metropolis(p.Temperature)
		}
		l.lattice.Pack(f.Bits.Row(0))
		f.Energy = append(f.Energy, l.energy(f.Bits.Row(0)))
		f.Magnetisation = append(f.Magnetisation, ising.Magnetisation(f.Bits.Row(0), f.Sites()))
	}
	forgotten := max(0, len(f.Energy)-remembered)
	f.Sweep, f.Energy, f.Magnetisation = f.Sweep+sweeps, f.Energy[forgotten:], f.Magnetisation[forgotten:]
	l.frame = f
	return f
}

// Summary compares the last sweep with equilibrium.
func (f Frame) Summary() string {
	exact, _ := ising.Exact(f.Geometry.Width, f.Params.Temperature)
	last := len(f.Energy) - 1
	return "After " + Count(f.Sweep, "sweep") + " the energy is " + Fixed(f.Energy[last], 3) + " per site and m = " + Fixed(f.Magnetisation[last], 2) +
		"; equilibrium at T = " + Fixed(f.Params.Temperature, 2) + " has " + Fixed(exact, 3) + "."
}
