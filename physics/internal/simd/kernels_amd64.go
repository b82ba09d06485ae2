package simd

import (
	"math"

	"golang.org/x/sys/cpu"
)

func accelerated() []*kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI2 {
		return nil
	}
	sets := []*kernelSet{{
		name: "avx2", lanes: 8,
		product:     []productStrip{product8AVX2, product16AVX2, product24AVX2},
		signProduct: []signStrip{signProduct8AVX2, signProduct16AVX2, signProduct24AVX2, signProduct32AVX2},
		tanh:        tanhAVX2, sample: sampleAVX2, step: stepAVX2, addRows: addRowsAVX2, transpose: transposeAVX2, metropolis: metropolisAVX2, distances: distancesAVX2,
	}}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW {
		sets = append(sets, &kernelSet{
			name: "avx512", lanes: 16,
			product:     []productStrip{product16AVX512, product32AVX512, product48AVX512, product64AVX512},
			signProduct: []signStrip{signProduct16AVX512, signProduct32AVX512, signProduct48AVX512, signProduct64AVX512},
			tanh:        tanhAVX512, sample: sampleAVX512, step: stepAVX512, addRows: addRowsAVX512, transpose: transposeAVX2, metropolis: metropolisAVX512, distances: distancesAVX512,
		})
	}
	return sets
}

// constants has a vector for each name in gen/activation.go, in that order.
//
//nolint:unused // the assembly reads it
var constants = func() []float32 {
	values := []float32{
		tanhLimit, -tanhLimit, 1 / q3, p1 / q3, p2 / q3, p3 / q3, 1 / q3, q1 / q3, q2 / q3, 0x1p-31,
		math.Float32frombits(hashFirst), math.Float32frombits(hashSecond), math.Float32frombits(8), math.Float32frombits(16),
	}
	table := aligned[float32](mostLanes * (len(values) + 1))
	for lane := range mostLanes {
		for i, value := range values {
			table[i*mostLanes+lane] = value
		}
		table[len(values)*mostLanes+lane] = math.Float32frombits(uint32(lane))
	}
	return table
}()
