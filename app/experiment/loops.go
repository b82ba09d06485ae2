package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// LoopsParams choose where to look for Wilson loops.
type LoopsParams struct {
	Sites     string `json:"sites" help:"Columns to search, such as 0,1,4-7. All by default. Up to 6 in random bases also get a machine for each basis."`
	MaxWeight *int   `json:"max_weight,omitempty" help:"The most sites in a loop, up to 6. By default 6 among up to 24 sites, and 4 beyond."`
	Seed      int    `json:"seed" default:"1" help:"Seed of the random numbers."`
}

// Validate checks what can be checked without the data.
func (p LoopsParams) Validate() error {
	return errors.Join(input.Optional("max-weight", p.MaxWeight, 2, info.MaxWeight), input.Seed(p.Seed))
}

// Ranked is one basis of a region, with the top-order coupling of a machine trained on it.
type Ranked struct {
	Basis    string
	Shots    int
	Coupling float64
	Parity   stats.Estimate
}

// Loops is what a search found. Sites are columns of the data.
type Loops struct {
	Layout   spins.Layout
	Loops    []info.Loop
	Measured bool // whether the bases are known
	Tried    float64
	Ranking  []Ranked
}

// Run searches for loops, and ranks the bases of a small region (Paper T, section V).
func (p LoopsParams) Run(ctx context.Context, crew work.Crew, d *Dataset) (*Loops, error) {
	if err := errors.Join(p.Validate(), d.Doubt); err != nil {
		return nil, err
	}
	sites, err := input.Sites(p.Sites, d.Layout)
	if err != nil {
		return nil, err
	}
	s, weight := d.Select(sites), orElse(p.MaxWeight, 4)
	if len(sites) <= 24 {
		weight = orElse(p.MaxWeight, info.MaxWeight)
	}
	found := &Loops{Layout: s.Layout, Measured: s.Bases != nil}
	if found.Tried, err = info.LoopWork(s, weight); err != nil {
		return nil, input.Bad("max-weight", err)
	}
	if s.Mixed() && len(sites) <= info.MaxWeight {
		if found.Ranking, err = rank(ctx, crew, s, p.Seed); err != nil {
			return nil, err
		}
		crew = crew.Silent()
	}
	if found.Loops, err = info.FindLoops(ctx, crew, s, weight); errors.Is(err, info.ErrTooMany) {
		return nil, input.Bad("max-weight", err)
	} else if err != nil {
		return nil, err
	}
	for i := range found.Loops {
		found.Loops[i].Sites = s.ColumnsOf(found.Loops[i].Sites)
	}
	return found, nil
}

func rank(ctx context.Context, crew work.Crew, s *spins.Samples, seed int) ([]Ranked, error) {
	all, rows := spins.Range(s.Sites()), map[string][]int{}
	for row := range s.Rows {
		letters := spins.Letters(s.Bases.Of(row, all))
		rows[letters] = append(rows[letters], row)
	}
	bases := slices.Sorted(maps.Keys(rows))
	ranking := make([]Ranked, len(bases))
	err := crew.Each(ctx, len(bases), func(i int) error {
		own, settings := rows[bases[i]], exactSettings(len(all), seed)
		// A fifth of a count more of every outcome keeps those that scarce shots happen to miss from
		// looking forbidden.
		counts := s.Histogram(own)
		for state := range counts {
			counts[state] += 0.2
		}
		settings.Starts, settings.Updates = 2, 300
		m, err := rbm.FitCounts(ctx, len(all), counts, settings)
		if err == nil {
			ranking[i] = Ranked{bases[i], len(own), m.AllCouplings(rbm.Spin)[len(counts)-1], info.Parity(s.Keep(own), all)}
		}
		return err
	})
	slices.SortStableFunc(ranking, func(a, b Ranked) int { return cmp.Compare(math.Abs(b.Coupling), math.Abs(a.Coupling)) })
	return ranking, err
}

// Summary counts the loops by weight.
func (l *Loops) Summary() string {
	text := fmt.Sprintf("Among %s, no set has a parity that smaller sets do not explain.", Count(int(l.Tried), "set"))
	if n := len(l.Loops); n > 0 {
		weights := fmt.Sprint(len(l.Loops[0].Sites))
		if last := len(l.Loops[n-1].Sites); last != len(l.Loops[0].Sites) {
			weights += fmt.Sprint(" to ", last)
		}
		text = fmt.Sprintf("Found %s of %s sites among %s, with a chance of 1 in 1000 that any is false.", Count(n, "loop"), weights, Count(int(l.Tried), "set"))
	}
	if len(l.Ranking) > 1 {
		text += fmt.Sprintf(" Of %d bases, %s gives the strongest top-order coupling, %s, and the next %s.",
			len(l.Ranking), l.Ranking[0].Basis, Fixed(l.Ranking[0].Coupling, 2), Fixed(l.Ranking[1].Coupling, 2))
	}
	return text
}
