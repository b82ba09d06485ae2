// Package simd holds the few float32 and bit primitives that training and
// sampling spend their time in. Each has a plain Go twin (plain.go) and, on
// amd64, AVX2 and AVX-512 forms generated from one description (gen).
package simd

import (
	"os"
	"slices"
)

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../stubs_amd64.go -pkg simd

// Strides are in elements. The products work on a strip of columns, whose width
// belongs to the function.
type (
	productStrip func(c, start, a, b []float32, cStride, startStride, aRow, aColumn, bStride, rows, depth int)
	signStrip    func(c, start []float32, signs []uint64, b, tables []float32, cStride, startStride, signStride, half, bStride, rows, groups int)
)

type kernelSet struct {
	name        string
	lanes       int            // strip i is (i+1)·lanes wide
	product     []productStrip // by width
	signProduct []signStrip
	tanh        func(x []float32, scale float32)
	sample      func(signs []uint64, field []float32, key uint64)
	step        func(x, velocity, gradient []float32, momentum, rate float32)
	addRows     func(x, rows []float32, stride, count int)
	transpose   func(dst, src []float32, dstStride, srcStride, columns int)
	distances   func(counts, x, rows []uint64)
	metropolis  func(lattice []uint64, neighbours, order []uint32, acceptance *Acceptance, state *Generators)
}

// available runs from slowest to fastest.
var (
	available = append([]*kernelSet{&plain}, accelerated()...)
	active    = choose(os.Getenv("SPINSCOPE_KERNEL"))
)

func choose(name string) *kernelSet {
	if i := slices.IndexFunc(available, func(k *kernelSet) bool { return k.name == name }); i >= 0 {
		return available[i]
	}
	return available[len(available)-1]
}
