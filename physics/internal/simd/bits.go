package simd

import "spinscope/physics/gf2"

// ReplicaWords is the number of words at each site of a multi-spin lattice, in
// which every bit belongs to a different configuration.
const ReplicaWords = 8

// Acceptance holds the 32 binary digits, highest first, of every
// configuration's probability to flip: [0] at ΔE = 8, and [1] that XOR the one
// at ΔE = 4.
type Acceptance = [32][2][ReplicaWords]uint64

// Generators is a xoshiro256++ state for each word.
type Generators = [4][ReplicaWords]uint64

// NewLattice returns a multi-spin lattice with every spin up.
func NewLattice(sites int) []uint64 { return aligned[uint64](sites * ReplicaWords) }

// Metropolis attempts a flip at each site in order, in every configuration, with
// separate random bits for each. neighbours lists four sites for every site.
func Metropolis(lattice []uint64, neighbours, order []uint32, acceptance *Acceptance, state *Generators) {
	active.metropolis(lattice, neighbours, order, acceptance, state)
}

// NewBits returns rows × columns zeros, with rows padded for Distances.
func NewBits(rows, columns int) gf2.Matrix {
	stride := Pad(gf2.Words(columns), 8)
	return gf2.Matrix{Words: aligned[uint64](rows * stride), Stride: stride}
}

// Distances counts the bits in which x differs from each of the first rows of m. Both come
// from NewBits.
func Distances(counts []uint64, x gf2.Vector, m gf2.Matrix) {
	active.distances(counts, x[:m.Stride], m.Words[:len(counts)*m.Stride])
}
