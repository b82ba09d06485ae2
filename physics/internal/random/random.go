// Package random derives independent streams from a seed, a purpose and a
// position in the work, so that no result depends on which worker drew it.
package random

import (
	"math"
	"math/rand/v2"
)

// Purpose separates the streams that share a seed. Saved training resumes on
// these values: append to the list, never reorder it.
type Purpose uint64

// The purposes.
const (
	Quench Purpose = iota + 1
	Cluster
	Live
	Shots
	Noise
	Bases
	Split
	Weights
	Batch
	Gibbs
	Monitor
	Flow
	Anneal
	Bootstrap
	Lanczos
	Network
)

const golden = 0x9e3779b97f4a7c15

// Key names one stream.
type Key uint64

// New returns the key for one use of a seed.
func New(seed uint64, purpose Purpose) Key {
	return Key(Mix(Mix(seed+golden) ^ uint64(purpose)))
}

// At returns the key of a block, update or row within k.
func (k Key) At(index int) Key { return Key(Mix(uint64(k) + golden*uint64(index+1))) }

// Stream returns the generator for hot loops.
func (k Key) Stream() Stream { return Stream(k) }

// Rand returns a generator with the standard library's distributions.
func (k Key) Rand() *rand.Rand { return rand.New(rand.NewPCG(uint64(k), Mix(uint64(k)))) }

// Mix is SplitMix64's finaliser, a bijection that scrambles every bit.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Stream is the SplitMix64 generator.
type Stream uint64

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	*s += golden
	return Mix(uint64(*s))
}

// Below returns an integer in [0, n) for n < 2³², biased by at most n/2³².
func (s *Stream) Below(n int) int { return int(s.Uint64() >> 32 * uint64(n) >> 32) }

// Float64 returns a number in [0, 1).
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// Mask returns 64 bits, each set with probability threshold/2³². A bit copies
// the threshold's k-th binary digit with probability 2⁻ᵏ.
func (s *Stream) Mask(threshold uint32) uint64 {
	var mask uint64
	for open := ^uint64(0); open != 0 && threshold != 0; threshold <<= 1 {
		decided := open & s.Uint64()
		mask |= decided & -uint64(threshold>>31)
		open ^= decided
	}
	return mask
}

// Threshold returns a probability in units of 2⁻³².
func Threshold(p float64) uint32 { return uint32(math.Min(math.Round(p*(1<<32)), math.MaxUint32)) }
