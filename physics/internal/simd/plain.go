package simd

import (
	"math/bits"

	"spinscope/physics/gf2"
)

const plainLanes = 16

var plain = kernelSet{
	name: "go", lanes: plainLanes,
	product:     []productStrip{productPlain},
	signProduct: []signStrip{signProductPlain},
	tanh:        tanhPlain, sample: samplePlain, step: stepPlain, addRows: addRowsPlain, transpose: transposePlain, metropolis: metropolisPlain, distances: distancesPlain,
}

func productPlain(c, start, a, b []float32, cStride, startStride, aRow, aColumn, bStride, rows, depth int) {
	for r := range rows {
		for j := 0; j < plainLanes; j += 8 {
			s := (*[8]float32)(start[r*startStride+j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for k := range depth {
				x, y := a[r*aRow+k*aColumn], (*[8]float32)(b[k*bStride+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			*(*[8]float32)(c[r*cStride+j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

func signProductPlain(c, start []float32, signs []uint64, b, tables []float32, cStride, startStride, signStride, half, bStride, rows, groups int) {
	for g := range groups {
		for j := range plainLanes {
			at := 4*g*bStride + j
			b0, b1, b2, b3 := b[at], b[at+bStride], b[at+2*bStride], b[at+3*bStride]
			low := [4]float32{b0 + b1, b1 - b0, b0 - b1, -(b0 + b1)}
			high := [4]float32{b2 + b3, b3 - b2, b2 - b3, -(b2 + b3)}
			for n := range 16 {
				tables[(16*g+n)*plainLanes+j] = low[n&3] + high[n>>2]
			}
		}
	}
	for r := range rows {
		for j := 0; j < plainLanes; j += 8 {
			s := (*[8]float32)(start[r*startStride+j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			nibbles := signs[r*signStride] >> (32 * half)
			for g := range groups {
				y := (*[8]float32)(tables[(16*g+int(nibbles&15))*plainLanes+j:])
				s0, s1, s2, s3, s4, s5, s6, s7 = s0+y[0], s1+y[1], s2+y[2], s3+y[3], s4+y[4], s5+y[5], s6+y[6], s7+y[7]
				nibbles >>= 4
			}
			*(*[8]float32)(c[r*cStride+j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// tanh x ≈ x·P(x²)/Q(x²), a minimax fit on [−7, 7].
const (
	tanhLimit  = 7
	p1, p2, p3 = 0.123216936, 0.00229266424, 3.99369039e-06
	q1, q2, q3 = 0.456543558, 0.021149831, 0.00014393554
)

func tanhRatio(x float32) (p, q float32) {
	if x > tanhLimit {
		x = tanhLimit
	} else if x < -tanhLimit {
		x = -tanhLimit
	}
	s := x * x
	return x * (((p3*s+p2)*s+p1)*s + 1), ((q3*s+q2)*s+q1)*s + 1
}

func tanhPlain(x []float32, scale float32) {
	for i, v := range x {
		p, q := tanhRatio(v)
		x[i] = scale * p / q
	}
}

// The multipliers of Wellons's lowbias32 hash.
const hashFirst, hashSecond = 0x7feb352d, 0x846ca68b

func samplePlain(signs []uint64, field []float32, key uint64) {
	clear(signs[:(len(field)+63)/64])
	for i, v := range field {
		x := uint32(key) + uint32(i)
		x = (x^x>>16)*hashFirst ^ uint32(key>>32)
		x = (x ^ x>>15) * hashSecond
		p, q := tanhRatio(v)
		var down uint64
		if p < float32(int32(x))*0x1p-31*q {
			down = 1
		}
		signs[i/64] |= down << (i % 64)
	}
}

func stepPlain(x, velocity, gradient []float32, momentum, rate float32) {
	for i := range x {
		velocity[i] = momentum*velocity[i] + rate*gradient[i]
		x[i] += velocity[i]
	}
}

func addRowsPlain(x, rows []float32, stride, count int) {
	for r := range count {
		for i, value := range rows[r*stride:][:len(x)] {
			x[i] += value
		}
	}
}

func transposePlain(dst, src []float32, dstStride, srcStride, columns int) {
	for j := range columns {
		for i := range 8 {
			dst[j*dstStride+i] = src[i*srcStride+j]
		}
	}
}

func metropolisPlain(lattice []uint64, neighbours, order []uint32, acceptance *Acceptance, state *Generators) {
	at := func(site uint32) *[ReplicaWords]uint64 { return (*[ReplicaWords]uint64)(lattice[site*ReplicaWords:]) }
	for _, site := range order {
		var open, single [ReplicaWords]uint64
		own, n := at(site), neighbours[4*site:][:4]
		left, right, up, down := at(n[0]), at(n[1]), at(n[2]), at(n[3])
		for w, s := range own {
			a, b, c, d := s^left[w], s^right[w], s^up[w], s^down[w]
			downhill := a&b | c&d | (a|b)&(c|d) // two or more opposite neighbours
			single[w], open[w] = a|b|c|d, ^downhill
			own[w] ^= downhill
		}
		// A configuration takes digit k of its probability with chance 2⁻ᵏ. Twelve
		// digits nearly always decide all 512, so the check starts there.
		for from, to := 0, 12; from < 32; from, to = to, to+4 {
			var undecided uint64
			for w := range own {
				s0, s1, s2, s3 := state[0][w], state[1][w], state[2][w], state[3][w]
				spins, waiting := own[w], open[w]
				for k := from; k < to; k++ {
					decided := waiting & (bits.RotateLeft64(s0+s3, 23) + s0)
					s0, s1, s2, s3 = s0^s3^s1, s1^s2^s0, s2^s0^s1<<17, bits.RotateLeft64(s3^s1, 45)
					waiting ^= decided
					spins ^= decided & (acceptance[k][0][w] ^ single[w]&acceptance[k][1][w])
				}
				state[0][w], state[1][w], state[2][w], state[3][w] = s0, s1, s2, s3
				own[w], open[w] = spins, waiting
				undecided |= waiting
			}
			if undecided == 0 {
				break
			}
		}
	}
}

func distancesPlain(counts, x, rows []uint64) {
	for r := range counts {
		counts[r] = uint64(gf2.Vector(x).Distance(rows[r*len(x):][:len(x)]))
	}
}
