package rbm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"spinscope/physics/internal/random"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// CouplingErrors returns, for every coupling, the root mean square distance from m's value to
// those of fresh fits to Poisson-resampled counts. Fits that began at m would share its local
// optimum, and a spread about their own mean would hide its misfit. Unbounded couplings get NaN.
func (m *Machine) CouplingErrors(ctx context.Context, crew work.Crew, counts []float64, s Settings, v Variables) ([]float64, error) {
	const refits = 24
	misses, own := make([][]float64, refits), m.AllCouplings(v)
	err := crew.Each(ctx, refits, func(i int) error {
		rng, resampled := random.New(s.Seed, random.Bootstrap).At(i).Rand(), make([]float64, len(counts))
		for floats.Sum(resampled) == 0 {
			for state, count := range counts {
				if count > 0 {
					resampled[state] = distuv.Poisson{Lambda: count, Src: rng}.Rand()
				}
			}
		}
		once := s
		once.Starts, once.Updates, once.Seed = 1, 200, rng.Uint64()
		refit, err := FitCounts(ctx, m.Visible, resampled, once)
		if err == nil {
			misses[i] = Expand(refit.corrected(resampled), v)
			floats.Sub(misses[i], own)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	distances := make([]float64, len(counts))
	for set := range distances {
		for _, miss := range misses {
			distances[set] += miss[set] * miss[set] / refits
		}
		distances[set] = math.Sqrt(distances[set])
	}
	for set, infinite := range Unbounded(counts, v) {
		if infinite {
			distances[set] = math.NaN()
		}
	}
	return distances, nil
}

// Unbounded marks the couplings that the counts would make infinite: those of a set whose
// parity never varies, and for occupations those of its subsets too.
func Unbounded(counts []float64, v Variables) []bool {
	sums, marked := slices.Clone(counts), make([]bool, len(counts))
	stats.Walsh(sums)
	for set, sum := range slices.Backward(sums) {
		marked[set] = math.Abs(sum) == sums[0]
		for bit := 1; v == Occupation && bit < len(sums); bit *= 2 {
			marked[set] = marked[set] || marked[set|bit]
		}
	}
	return marked
}

// corrected returns ln p, up to a constant, with each spin coupling moved to where it alone
// would match the counts: by atanh ⟨σ_S⟩ of the data less that of the machine. This restores
// a weak coupling of high order, which descent seldom finds.
func (m *Machine) corrected(counts []float64) []float64 {
	logP, _ := m.LogProbabilities()
	seen, expected, total := slices.Clone(counts), make([]float64, len(counts)), floats.Sum(counts)
	for state := range expected {
		expected[state] = total * math.Exp(logP[state])
	}
	stats.Walsh(seen)
	stats.Walsh(expected)
	shifts := make([]float64, len(counts))
	for set := range shifts { // half a count of each parity keeps them finite
		shifts[set] = math.Atanh(seen[set]/(total+1)) - math.Atanh(expected[set]/(total+1))
	}
	stats.Walsh(shifts)
	floats.Add(logP, shifts)
	return logP
}
