package spins

import "spinscope/physics/internal/random"

// AddReadoutNoise flips each spin with probability p, before s is handed on.
func (s *Samples) AddReadoutNoise(p float64, seed uint64) {
	if p == 0 {
		return
	}
	rng, threshold := random.New(seed, random.Noise).Stream(), random.Threshold(p)
	for row := range s.Rows {
		bits := s.Bits.Row(row)
		for w := range bits {
			bits[w] ^= rng.Mask(threshold)
		}
		bits.Trim(s.Sites())
	}
}

// Blur applies readout noise p to a distribution over 2ᴺ states, in place.
func Blur(probabilities []float64, p float64) {
	for bit := 1; bit < len(probabilities); bit *= 2 {
		for state := range probabilities {
			if state&bit == 0 {
				moved := p * (probabilities[state] - probabilities[state|bit])
				probabilities[state] -= moved
				probabilities[state|bit] += moved
			}
		}
	}
}

// RandomBases draws x, y or z uniformly for each qubit of each shot.
func RandomBases(rows, sites int, seed uint64) *Bases {
	b, rng := NewBases(rows, sites), random.New(seed, random.Bases).Stream()
	for row := range rows {
		x, y := b.X.Row(row), b.Y.Row(row)
		for w := range x {
			x[w] = rng.Mask(random.Threshold(1.0 / 3))
			y[w] = rng.Uint64() &^ x[w]
		}
		x.Trim(sites)
		y.Trim(sites)
	}
	return b
}
