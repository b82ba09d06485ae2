package info

import (
	"math"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

// Parity estimates the mean product of some spins.
func Parity(s *spins.Samples, sites []int) stats.Estimate {
	mask, odd := gf2.NewVector(s.Sites(), sites...), 0
	for row := range s.Rows {
		odd += s.Bits.Row(row).Common(mask) % 2
	}
	mean := 1 - 2*float64(odd)/float64(s.Rows)
	return stats.Estimate{Value: mean, Error: parityError(mean, s.Rows)}
}

// parityError adds one shot of each sign, so that unanimous shots still have an error.
func parityError(mean float64, shots int) float64 {
	n := float64(shots)
	shrunk := mean * n / (n + 2)
	return math.Sqrt((1 - shrunk*shrunk) / (n + 2))
}
