package toric

import (
	"context"
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/ising"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Shots measures every qubit. A shot is one possible outcome, flipped by a random
// stabiliser: its X part flips z and y results, and its Z part flips x and y results.
func (c Code) Shots(ctx context.Context, crew work.Crew, shots int, bases *spins.Bases, seed uint64) (*spins.Samples, error) {
	s, n := spins.New(c.Geometry, shots), c.Sites()
	s.Bases = bases
	generators := [2][][]int{c.Stars(), c.zStabilisers()}
	firstX, firstY := bases.Row(0)
	first := c.outcome(generators, firstX, firstY)
	onlyZ := bases.Shared() && firstX.Weight()+firstY.Weight() == 0
	return s, crew.Blocks(ctx, shots, 64, func(from, to int) error {
		rng := random.New(seed, random.Shots).At(from).Stream()
		draw := func(rows gf2.Matrix, generators [][]int) {
			byQubit := gf2.NewMatrix(n, 64)
			for _, generator := range generators {
				included := rng.Uint64()
				for _, q := range generator {
					byQubit.Words[q] ^= included
				}
			}
			byQubit.TransposeInto(rows, n, to-from)
		}
		draw(s.Bits.From(from), generators[0])
		if onlyZ {
			return nil
		}
		zPart := gf2.NewMatrix(64, n)
		draw(zPart, generators[1])
		for row := from; row < to && ctx.Err() == nil; row++ {
			x, y := bases.Row(row)
			outcome, bits := first, s.Bits.Row(row)
			if !bases.Shared() {
				outcome = c.outcome(generators, x, y)
			}
			for w, z := range zPart.Row(row - from) {
				bits[w] = bits[w]&^x[w] ^ z&(x[w]|y[w]) ^ outcome[w]
			}
		}
		return ctx.Err()
	})
}

// outcome returns one result that can occur when the qubits in x and y are measured
// in those bases and the rest in z. The stabilisers XᵃZᵇ that commute with every
// measurement fix the parity of their support to (−1)^(|a∩b|/2).
func (c Code) outcome(generators [2][][]int, x, y gf2.Vector) gf2.Vector {
	n, words := c.Sites(), len(x)
	result := gf2.NewVector(n)
	if y.Weight() == 0 {
		return result
	}
	clashes, parities := gf2.NewEchelon(n), gf2.NewEchelon(n)
	memory := gf2.NewMatrix(len(generators[0])+len(generators[1]), 3*64*words)
	for i := range len(generators[0]) + len(generators[1]) {
		kind, index := i%2, i/2 // alternating keeps the elimination banded
		if index >= len(generators[0]) {
			kind, index = 1, i-len(generators[0])
		}
		row := memory.Row(i) // the measurements it anticommutes with, then a, then b
		for _, q := range generators[kind][index] {
			row[(1+kind)*words:].Flip(q)
			if kind == 0 && x.Bit(q) == 0 || kind == 1 && x.Bit(q)|y.Bit(q) == 1 {
				row.Flip(q)
			}
		}
		if clashes.Insert(row) {
			continue
		}
		a, b := row[words:2*words], row[2*words:]
		parity := uint64(a.Common(b) / 2 % 2)
		for w := range words {
			row[w] = a[w] | b[w]
		}
		row[words] = parity
		parities.Insert(row[:words+1])
	}
	for pivot, equation := range slices.Backward(parities) {
		if equation != nil && uint64(result.Common(equation[:words])%2) != equation[words] {
			result.Flip(pivot)
		}
	}
	return result
}

// Probabilities returns the distribution of a few qubits in the given bases: uniform
// over one outcome's flips by the stabilisers.
func (c Code) Probabilities(qubits []int, bases []spins.Basis) []float64 {
	all, bit := spins.NewBases(1, c.Sites()), make([]int, c.Sites())
	for i, q := range qubits {
		all.Set(0, q, bases[i])
		bit[q] = 1 << i
	}
	generators := [2][][]int{c.Stars(), c.zStabilisers()}
	x, y := all.Row(0)
	states, outcome := []int{0}, c.outcome(generators, x, y)
	for _, q := range qubits {
		states[0] |= bit[q] * int(outcome.Bit(q))
	}
	p := make([]float64, 1<<len(qubits))
	p[states[0]] = 1
	for kind, unmoved := range [2]spins.Basis{spins.X, spins.Z} {
		for _, generator := range generators[kind] {
			flips := 0
			for _, q := range generator {
				if all.At(0, q) != unmoved {
					flips ^= bit[q]
				}
			}
			if p[states[0]^flips] == 0 {
				for _, state := range states {
					states = append(states, state^flips)
					p[state^flips] = 1
				}
			}
		}
	}
	for _, state := range states {
		p[state] /= float64(len(states))
	}
	return p
}

// CriticalBeta is where the deformed state loses topological order.
const CriticalBeta = 1 / ising.Critical

// DeformedShots measures exp(β/2·Σσᶻ)|toric code⟩ in z. Each edge is the product of
// its ends' spins in an Ising sample at T = 1/β.
func (c Code) DeformedShots(ctx context.Context, crew work.Crew, shots int, beta float64, seed uint64) (*spins.Samples, error) {
	vertices, err := ising.Equilibrium(ctx, crew, ising.Plan{Size: c.Width, Temperatures: []float64{1 / beta}, PerTemperature: shots, Seed: seed})
	if err != nil {
		return nil, err
	}
	s := spins.New(c.Geometry, shots)
	s.Bases = spins.NewBases(1, c.Sites())
	ends := make([][2]int, c.Sites())
	for q := range ends {
		ends[q][0], ends[q][1] = c.ends(q)
	}
	for row := range shots {
		from, to := vertices.Bits.Row(row), s.Bits.Row(row)
		for q, edge := range ends {
			to[q>>6] |= (from.Bit(edge[0]) ^ from.Bit(edge[1])) << (q & 63)
		}
	}
	return s, nil
}
