package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/stats"
)

func TestJackknifeAllowsForAutocorrelation(t *testing.T) {
	const n, rho = 200_000, 0.9
	rng, x := rand.New(rand.NewPCG(1, 1)), make([]float64, n)
	for i := 1; i < n; i++ {
		x[i] = rho*x[i-1] + math.Sqrt(1-rho*rho)*rng.NormFloat64()
	}
	want := math.Sqrt((1 + rho) / (1 - rho) / n)
	check.Near(t, "error", stats.Jackknife(func(m []float64) float64 { return m[0] }, 100, x).Error, want, 0.2*want)
}
