package info

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

const (
	fewestShots = 30
	// mostUnseen is the share of the probability that may lie in outcomes never seen,
	// estimated by the share of shots whose outcome came up once (Good–Turing).
	mostUnseen = 0.05
	mostPooled = 4_000_000
)

// TooFewError stands in for an estimate that would mean nothing.
type TooFewError struct {
	Shots  int
	Needed float64
	// Ceiling says that hardly any outcome repeated, so that Needed is only what all
	// outcomes of these spins would take.
	Ceiling bool
}

func (e *TooFewError) Error() string {
	about, needed := "about", fmt.Sprintf("%.0e", e.Needed)
	if e.Ceiling {
		about = "up to about"
	}
	if e.Needed < 1e7 {
		unit := math.Pow(10, math.Floor(math.Log10(e.Needed))-1)
		needed = fmt.Sprintf("%.0f", math.Ceil(e.Needed/unit)*unit)
	}
	return fmt.Sprintf("too few shots: %d do not cover this region's outcomes, which needs %s %s", e.Shots, about, needed)
}

// Options choose how to estimate.
type Options struct {
	// Pool counts the region at every translation of the lattice.
	Pool bool
	// NoErrors skips the bootstrap.
	NoErrors bool
	Seed     uint64
}

// Sampled is entropies estimated from shots, with their bootstrap replicas.
type Sampled struct {
	Entropies
	Placements int
	replicas   []Entropies
	unseen     float64
}

// Estimate returns a combination of entropies, such as Entropies.Information. Its error
// is the bootstrap's, with an allowance of half a nat on the unseen share.
func (s *Sampled) Estimate(of func(Entropies) float64) stats.Estimate {
	values := make([]float64, len(s.replicas))
	for i, replica := range s.replicas {
		values[i] = of(replica)
	}
	if len(values) == 0 {
		return stats.Estimate{Value: of(s.Entropies), Error: math.NaN()}
	}
	return stats.Estimate{Value: of(s.Entropies), Error: math.Hypot(stat.StdDev(values, nil), s.unseen/2)}
}

// FromShots estimates the entropy of every union of parts with Grassberger's
// bias-corrected estimator, or returns a *TooFewError.
func FromShots(ctx context.Context, crew work.Crew, s *spins.Samples, parts [][]int, o Options) (*Sampled, error) {
	placements := [][]int{slices.Concat(parts...)}
	if o.Pool {
		placements = translations(s, placements[0])
	}
	t := count(s, parts, placements)
	unseen, err := t.coverage()
	if err != nil {
		return nil, err
	}
	// The two ways differ only in cost: tables of every outcome, or groups of those seen.
	denseCost, sparseCost := 1.0, math.Ldexp(float64(len(t.keys)), len(parts)+1)
	for _, part := range parts {
		denseCost *= 1 + math.Ldexp(1, len(part))
	}
	evaluate, cost := t.sparse, sparseCost
	if t.sites <= mostDense && denseCost < sparseCost {
		evaluate, cost = t.dense, denseCost
	}
	replicas := 0
	if !o.NoErrors {
		replicas = int(max(30, min(200, 2e8/(cost+float64(len(t.cells)+40*len(t.keys))))))
	}
	counts := make([][]int32, 1+replicas)
	counts[0] = t.counts
	err = crew.Stage(0, 0.1).Each(ctx, replicas, func(i int) error {
		counts[i+1] = t.resample(random.New(o.Seed, random.Bootstrap).At(i))
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := make([]Entropies, len(counts))
	for i := range all {
		all[i] = make(Entropies, 1<<len(parts))
	}
	if err := evaluate(ctx, crew.Stage(0.1, 1), counts, all); err != nil {
		return nil, err
	}
	for i, h := range all { // so far Σ n·G(n), which is N·G(N) for the empty set
		empty, total := h[0], 0.0
		for _, n := range counts[i] {
			total += float64(n)
		}
		for set := range h {
			h[set] = (empty - h[set]) / max(total, 1)
		}
	}
	return &Sampled{all[0], len(placements), all[1:], unseen}, nil
}

func translations(s *spins.Samples, sites []int) (placements [][]int) {
	g := s.Geometry
	for _, cell := range spins.Spread(spins.Range(g.Width*g.Height), max(1, mostPooled/s.Rows)) {
		moved := make([]int, len(sites))
		for i, site := range sites {
			moved[i] = g.Shift(site, cell%g.Width, cell/g.Width)
		}
		placements = append(placements, moved)
	}
	return placements
}

// coverage returns the unseen share, or how many shots are needed: three for each
// outcome, with their number from Chao's estimator.
func (t *tally) coverage() (float64, error) {
	var once, twice float64
	for _, n := range t.counts {
		switch n {
		case 1:
			once++
		case 2:
			twice++
		}
	}
	unseen := once / float64(max(t.total, 1))
	if t.shots >= fewestShots && unseen <= mostUnseen {
		return unseen, nil
	}
	outcomes, ceiling := math.Ldexp(1, min(t.sites, 1000)), twice < 5 && once > 0
	if !ceiling {
		outcomes = min(outcomes, float64(len(t.keys))+once*once/(2*max(twice, 1)))
	}
	needed := 3 * outcomes * float64(max(t.shots, 1)) / float64(max(t.total, 1))
	return 0, &TooFewError{t.shots, max(needed, 1.5*float64(t.shots), fewestShots), ceiling}
}

// resample draws the counts again. Pooled placements overlap, so there whole shots are drawn.
func (t *tally) resample(key random.Key) []int32 {
	counts, rng := make([]int32, len(t.counts)), key.Rand()
	if t.cells == nil {
		for cell, n := range t.counts {
			counts[cell] = int32(distuv.Poisson{Lambda: float64(n), Src: rng}.Rand())
		}
		return counts
	}
	placements := t.total / t.shots
	for range t.shots {
		for _, cell := range t.cells[rng.IntN(t.shots)*placements:][:placements] {
			counts[cell]++
		}
	}
	return counts
}

func (t *tally) dense(ctx context.Context, crew work.Crew, counts [][]int32, sums []Entropies) error {
	n := len(t.parts)
	return crew.Each(ctx, len(counts)*n, func(task int) error {
		replica, part := task/n, task%n
		table := make([]int32, 1<<t.sites)
		for cell, key := range t.keys {
			table[key] = counts[replica][cell]
		}
		walk := newMarginals(t.parts, func(set int, table []int32) { sums[replica][set] = weigh(table) })
		if part == n-1 {
			walk.visit(1<<n-1, table)
		}
		walk.without(table, 1<<n-1, part, len(slices.Concat(t.parts[:part]...)), 0)
		return nil
	})
}

func (t *tally) sparse(ctx context.Context, crew work.Crew, counts [][]int32, sums []Entropies) error {
	return crew.Each(ctx, 1<<len(t.parts), func(set int) error {
		groups, group := map[uint64]int32{}, make([]int32, len(t.keys))
		for cell := range group {
			var key uint64
			for part := range gf2.Ones(uint64(set)) {
				key ^= t.partKey(part, cell)
			}
			id, seen := groups[key]
			if !seen {
				id = int32(len(groups))
				groups[key] = id
			}
			group[cell] = id
		}
		table := make([]int32, len(groups))
		for replica := range counts {
			clear(table)
			for cell, n := range counts[replica] {
				table[group[cell]] += n
			}
			sums[replica][set] = weigh(table)
		}
		return nil
	})
}

const tabulated = 1 << 14

// grassberger tabulates n·G(n), with G(1) = −γ − ln 2, G(2m) = G(2m − 1) + 2/(2m − 1)
// and G(2m + 1) = G(2m). Then H = G(N) − Σ n·G(n)/N.
var grassberger = sync.OnceValue(func() *[tabulated]float64 {
	const euler = 0.5772156649015329
	var table [tabulated]float64
	for n, g := 1, -euler-math.Ln2; n < tabulated; n++ {
		if n%2 == 0 {
			g += 2 / float64(n-1)
		}
		table[n] = float64(n) * g
	}
	return &table
})

// weigh is Σ n·G(n), where for large n G(n) = ln(n rounded down to even).
func weigh(counts []int32) float64 {
	table := grassberger()
	term := func(n int32) float64 {
		if uint32(n) < tabulated {
			return table[n]
		}
		return float64(n) * math.Log(float64(n&^1))
	}
	var even, odd float64
	for ; len(counts) >= 2; counts = counts[2:] {
		even += term(counts[0])
		odd += term(counts[1])
	}
	if len(counts) == 1 {
		even += term(counts[0])
	}
	return even + odd
}
