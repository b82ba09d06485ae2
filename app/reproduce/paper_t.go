package reproduce

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/stats"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

func (r *Report) paperT(ctx context.Context, crew work.Crew) error {
	preset := experiment.PaperT()
	preset.Data.Toric.Seed, preset.Train.Seed = r.Seed, r.Seed
	q, err := preset.Data.Measure(ctx, crew.Silent())
	if err != nil {
		return err
	}
	code := toric.Code{Geometry: q.Geometry}
	for _, step := range []func() error{
		func() error { return r.equations(ctx, crew.Silent(), q, code) },
		func() error { return r.figureFour(ctx, crew.Silent(), q, preset.Train) },
		func() error { return r.hiddenUnitsNeeded(ctx, crew) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func inLn2(e stats.Estimate) string {
	return experiment.WithError(stats.Estimate{Value: e.Value / math.Ln2, Error: e.Error / math.Ln2})
}

func (r *Report) equations(ctx context.Context, crew work.Crew, q *experiment.Quantum, code toric.Code) error {
	var measured []string
	var checks []bool
	try := func(label string, p experiment.RegionParams) error {
		region, err := q.Information(ctx, crew, p, "", r.Seed)
		if err == nil {
			e := region.Columns[0].SampledValue(info.Entropies.Topological)
			measured, checks = append(measured, label+": "+inLn2(e)), append(checks, math.Abs(e.Value+math.Ln2) < 4*e.Error)
		}
		return err
	}
	claim := func(text string) {
		r.Claims = append(r.Claims, Claim{text, "−1 ln 2", strings.Join(measured, "; "), judge(checks...), "Each value from 5000 z shots, in ln 2, lies within four errors of −1."})
		measured, checks = nil, nil
	}
	loop := slices.Concat(code.Loop(4, 4, 2, 2)...)
	for n := 3; n <= len(loop); n++ {
		parts := append(info.Singles(loop[:n-1]), loop[n-1:])
		if err := try(fmt.Sprint("n = ", n), experiment.RegionParams{Parts: input.FormatParts(parts), GivenValue: 1}); err != nil {
			return err
		}
	}
	claim("Paper T, Eq. 15: (−1)ⁿ⁻¹Iₙ is the same S_topo however a loop is cut into n parts")
	plaquette := code.Plaquette(5, 5)
	for _, value := range []int{1, -1} {
		if err := try(fmt.Sprintf("σ₄ = %+d", value), experiment.RegionParams{Parts: input.FormatParts(info.Singles(plaquette[:3])), Given: &plaquette[3], GivenValue: value}); err != nil {
			return err
		}
	}
	claim("Paper T, Eq. 34: I₃ of three spins of a plaquette, given the fourth")

	for i, parts := range [][][]int{code.Disk(5.5, 5.5), code.Disk(6, 6), code.LevinWen(6, 6), code.Annulus(6, 6, 4)} {
		quantum, z, x := code.Entropies(parts)
		name := []string{"Kitaev–Preskill at a plaquette", "at a vertex", "Levin–Wen", "annulus in four"}[i]
		whole := func(h info.Entropies) string { return experiment.Fixed(h.Topological()/math.Ln2, 0) }
		measured = append(measured, fmt.Sprintf("%s: %s (z %s, x %s)", name, whole(quantum), whole(z), whole(x)))
		checks = append(checks, math.Abs(quantum.Topological()+math.Ln2) < 1e-9)
	}
	r.Claims = append(r.Claims, Claim{"Paper T: its constructions all give the same S_topo", "−1 ln 2", strings.Join(measured, "; "), judge(checks...), "Each exact quantum value, in ln 2, is −1."})
	return nil
}

func (r *Report) figureFour(ctx context.Context, crew work.Crew, q *experiment.Quantum, train experiment.TrainParams) error {
	var tops, ratios, evens []float64
	for i := range 5 {
		train.Seed = r.Seed + i
		m, err := train.Begin(ctx, crew, q.Dataset)
		if err != nil {
			return err
		}
		if m, err = m.Train(ctx, crew, q.Dataset, experiment.Watch{}); err != nil {
			return err
		}
		look, err := m.Look(ctx, crew)
		if err != nil {
			return err
		}
		c := look.Couplings
		last, even := len(c.Values)-1, 0.0
		logP, _ := m.LogProbabilities()
		for state := range logP {
			even += math.Exp(logP[state]) * float64(1-bits.OnesCount(uint(state))%2)
		}
		others := max(slices.Max(c.Values[:last]), -slices.Min(c.Values[:last]))
		tops, ratios, evens = append(tops, c.Values[last]), append(ratios, c.Values[last]/others), append(evens, 100*even)
		if i == 0 {
			r.add("T", "4a", figure.MachineOutcomes(look))
			r.add("T", "4b", figure.Weights(m))
			r.add("T", "4c", figure.Orders(c, -1))
		}
	}
	r.Claims = append(r.Claims, Claim{
		"Paper T, Fig. 4: six hidden units learn a plaquette as one fourth-order coupling", "J₄ dominates, and the eight even states",
		fmt.Sprintf("J₄ = %s, at least %.0f times any other; %s %% even states", experiment.WithError(stats.Mean(tops)), slices.Min(ratios), experiment.WithError(stats.Mean(evens))),
		judge(slices.Min(ratios) > 10, slices.Min(evens) > 99), "On five seeds, J₄ is over ten times any other coupling, and over 99 % of the machine's states are even.",
	})
	return nil
}

// hiddenUnitsNeeded fits the exact distribution of an n-spin loop with ever more hidden units.
func (r *Report) hiddenUnitsNeeded(ctx context.Context, crew work.Crew) error {
	const first, orders = 3, 4
	measured, checks := make([]string, orders), make([]bool, orders)
	err := crew.Each(ctx, orders, func(i int) error {
		n := first + i
		counts := make([]float64, 1<<n)
		for state := range counts {
			counts[state] = float64(1 - bits.OnesCount(uint(state))%2)
		}
		measured[i], checks[i] = fmt.Sprintf("n = %d: more than %d", n, 2*n), true
		for hidden := 1; hidden <= 2*n; hidden++ {
			m, err := rbm.FitCounts(ctx, n, counts, rbm.Settings{Hidden: hidden, Starts: 40, Updates: 40 * 500, Spread: 1, Penalty: 1e-6, Seed: uint64(r.Seed)})
			if err != nil {
				return err
			}
			logP, _ := m.LogProbabilities()
			divergence := -float64(n-1) * math.Ln2
			for state, count := range counts {
				divergence -= count / float64(len(counts)/2) * logP[state]
			}
			if divergence < 0.01 {
				measured[i], checks[i] = fmt.Sprintf("n = %d: %d", n, hidden), hidden >= n
				break
			}
		}
		return nil
	})
	verdict := Reproduced
	if slices.Contains(checks, false) {
		verdict = NotReproduced
	}
	r.Claims = append(r.Claims, Claim{
		"Paper T: an interaction of order n needs at least n hidden units", "n or more", "fewest that fit: " + strings.Join(measured, "; "), verdict,
		"One machine with fewer, within a KL divergence of 0.01 of the n-spin loop, refutes it. The best of 40 starts is taken; failing to find one proves nothing.",
	})
	return err
}
