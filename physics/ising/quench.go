// Package ising samples and solves the periodic square-lattice Ising model,
// H = −Σ⟨ij⟩ σᵢσⱼ.
package ising

import (
	"context"
	"math"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Critical is the infinite lattice's critical temperature, 2/ln(1 + √2), and
// CriticalEnergy its energy per site there.
const (
	Critical       = 2.269185314213022
	CriticalEnergy = -math.Sqrt2
)

// QuenchSweeps is the number of attempts per site in a quench.
const QuenchSweeps = 100

// Plan says which configurations to make.
type Plan struct {
	Size           int
	Temperatures   []float64
	PerTemperature int
	Seed           uint64
}

// Ladder returns Paper I's temperatures 0, 0.1, …, 0.1(n − 1).
func Ladder(n int) []float64 {
	temperatures := make([]float64, n)
	for i := range temperatures {
		temperatures[i] = float64(i) / 10
	}
	return temperatures
}

func (p Plan) blank() *spins.Samples {
	s := spins.New(spins.NewSquare(spins.Grid, p.Size), len(p.Temperatures)*p.PerTemperature)
	s.Temperatures = make([]float64, s.Rows)
	for row := range s.Temperatures {
		s.Temperatures[row] = p.Temperatures[row/p.PerTemperature]
	}
	return s
}

// boltzmann is exp(−cost/T), with T = 0 run as 10⁻⁶.
func boltzmann(cost, temperature float64) float64 { return math.Exp(-cost / max(temperature, 1e-6)) }

// neighbours lists the sites right of, below, left of and above each site.
func neighbours(size int) []uint32 {
	g := spins.NewSquare(spins.Grid, size)
	table := make([]uint32, 0, 4*g.Sites())
	for site := range g.Sites() {
		for _, step := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			table = append(table, uint32(g.Shift(site, step[0], step[1])))
		}
	}
	return table
}

// Quench starts each configuration at random and gives it 100·L² Metropolis
// attempts at random sites, which is not equilibrium at low T. Blocks of 512
// share their order of sites, and each has its own acceptance draws.
func Quench(ctx context.Context, crew work.Crew, p Plan) (*spins.Samples, error) {
	s, near := p.blank(), neighbours(p.Size)
	sites := s.Sites()
	const block = 64 * simd.ReplicaWords
	return s, crew.Blocks(ctx, s.Rows, block, func(from, to int) error {
		rng := random.New(p.Seed, random.Quench).At(from).Stream()
		lattice, acceptance := simd.NewLattice(sites), acceptanceAt(s.Temperatures[from:to])
		for i := range lattice {
			lattice[i] = rng.Uint64()
		}
		var generators simd.Generators
		for i := range 4 * simd.ReplicaWords {
			generators[i%4][i/4] = rng.Uint64()
		}
		order := make([]uint32, sites)
		for range QuenchSweeps {
			for i := range order {
				order[i] = uint32(rng.Below(sites))
			}
			simd.Metropolis(lattice, near, order, acceptance, &generators)
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		gf2.Matrix{Words: lattice, Stride: simd.ReplicaWords}.TransposeInto(s.Bits.From(from), sites, to-from)
		return nil
	})
}

func acceptanceAt(temperatures []float64) *simd.Acceptance {
	var acceptance simd.Acceptance
	for i, t := range temperatures {
		steep, gentle := random.Threshold(boltzmann(8, t)), random.Threshold(boltzmann(4, t))
		for k := range acceptance {
			acceptance[k][0][i/64] |= uint64(steep>>(31-k)&1) << (i % 64)
			acceptance[k][1][i/64] |= uint64((steep^gentle)>>(31-k)&1) << (i % 64)
		}
	}
	return &acceptance
}
