package reproduce

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"spinscope/app/experiment"
	"spinscope/app/study"
	"spinscope/physics/ising"
	"spinscope/physics/stats"
)

// evidence collects the checks of one claim with their numbers.
type evidence struct {
	checks []bool
	words  []string
}

func (e *evidence) add(passed bool, label string, value stats.Estimate) {
	e.checks, e.words = append(e.checks, passed), append(e.words, label+": "+experiment.WithError(value))
}

func (e *evidence) claim(claim, paper, rule string) Claim {
	return Claim{claim, paper, strings.Join(e.words, "; "), judge(e.checks...), rule}
}

func label(row study.Row) string { return fmt.Sprintf("L = %d, N_temp = %d", row.Size, row.Temps) }

func gridClaims(rows []study.Row) []Claim {
	var shape, lowest, critical evidence
	var depths []float64
	for _, row := range rows {
		depth := min(row.Points[0].Energy.Value, row.Points[len(row.Points)-1].Energy.Value) - row.Lowest.Value
		shape.checks, depths = append(shape.checks, depth >= 0.2), append(depths, depth)
		if row.Temps < 100 && row.Size >= 10 {
			lowest.add(math.Abs(row.Lowest.Value+1.7) <= 0.1, label(row), row.Lowest)
			critical.add(math.Abs(row.Temperature.Value-ising.Critical) <= 0.1, label(row), row.Temperature)
		}
	}
	deep := len(slices.DeleteFunc(slices.Clone(depths), func(d float64) bool { return d < 0.2 }))
	shape.words = []string{fmt.Sprintf("%d of %d datasets; the lower end is %s above the minimum on average", deep, len(depths), experiment.WithError(stats.Mean(depths)))}
	return []Claim{
		shape.claim("Paper I, Figs. 4 and 6: the fixed point is U-shaped in N_h", "a minimum between both ends", "In each dataset both ends lie at least 0.2 above the lowest energy."),
		lowest.claim("Paper I, Fig. 8: E_min for N_temp < 100 and L ≥ 10", "≈ −1.7", "Each lies within 0.1 of −1.7."),
		critical.claim("Paper I: that energy is the critical point", "T ∼ 2.27", "Each temperature lies within 0.1 of 2.269."),
	}
}

func eigenvectorClaims(ordered, hot []*experiment.Patterns) []Claim {
	var five, nine evidence
	var gaps, all, counts, atEnd []float64
	for i := range ordered {
		gaps = append(gaps, ordered[i].Values[4]/ordered[i].Values[5])
		all = append(all, float64(len(ordered[i].Structured(threshold()))))
		structured := hot[i].Structured(threshold())
		counts = append(counts, float64(len(structured)))
		last := slices.DeleteFunc(slices.Clone(structured), func(k int) bool { return k < len(hot[i].Values)-len(structured) })
		atEnd = append(atEnd, float64(len(last))/float64(max(1, len(structured))))
	}
	five.add(slices.Min(gaps) > 1.15, "λ₅/λ₆", stats.Mean(gaps))
	five.add(slices.Min(all) == float64(len(ordered[0].Values)), "structured", stats.Mean(all))
	nine.add(math.Abs(stats.Mean(counts).Value-9) <= 3, "structured", stats.Mean(counts))
	nine.add(slices.Min(atEnd) >= 0.9, "share of them at the end", stats.Mean(atEnd))
	return []Claim{
		five.claim("Paper I, Figs. 10 and 11: at N_temp = 100 all eigenvectors are structured, and the first five stand apart", "64 structured, five apart", "On every seed λ₅/λ₆ > 1.15, and all are structured."),
		nine.claim("Paper I, Figs. 10 and 11: at N_temp = 700 only the last nine are structured", "the last 9 of 64", "The mean count is within 3 of 9, and on every seed nine tenths of them are the last ones."),
	}
}

func conjectures(rows []study.Row) []Claim {
	var ratio, vanishing, growing evidence
	ratios, byTemps := map[int][]float64{}, map[int][]study.Row{}
	for _, row := range rows {
		if byTemps[row.Temps] = append(byTemps[row.Temps], row); row.Temps >= 300 {
			ratios[row.Size] = append(ratios[row.Size], row.Ratio.Value)
		}
	}
	for _, size := range slices.Sorted(maps.Keys(ratios)) {
		mean := stats.Mean(ratios[size])
		ratio.add(math.Abs(mean.Value-0.4) <= 0.05, fmt.Sprint("L = ", size), mean)
	}
	for _, fit := range study.Fits(rows) {
		if !math.IsNaN(fit.B.Error) {
			vanishing.add(fit.B.Value > 3*fit.B.Error, fmt.Sprint("b for L = ", fit.Size), fit.B)
		}
	}
	for _, temps := range slices.Sorted(maps.Keys(byTemps)) {
		if sizes := byTemps[temps]; len(sizes) > 1 {
			first, last := sizes[0], sizes[len(sizes)-1]
			growing.add(math.Abs(last.Lowest.Value+1.7) < math.Abs(first.Lowest.Value+1.7), fmt.Sprintf("N_temp = %d: from %s at L = %d to L = %d", temps, experiment.Fixed(first.Lowest.Value, 2), first.Size, last.Size), last.Lowest)
			growing.checks = append(growing.checks, math.Abs(last.Lowest.Value+1.7) <= 0.1)
		}
	}
	return []Claim{
		ratio.claim("Paper I, conjecture 1: for N_temp ≥ 300 the best √(N_h/N_v) is the same at every size", "0.4", "Its mean over those datasets is within 0.05 of 0.4, for each size."),
		vanishing.claim("Paper I, conjecture 2: E_min tends to 0 as N_temp grows", "b > 0 in its fit", "The fitted b is over three errors above 0, for each size. The limit itself is the fit's extrapolation."),
		growing.claim("Paper I, conjecture 3: E_min tends to −1.7 as the lattice grows", "−1.7", "Two checks for each N_temp: the largest lattice is nearer −1.7 than the smallest, and is within 0.1 of it."),
	}
}
