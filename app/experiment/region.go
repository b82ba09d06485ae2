package experiment

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// RegionParams choose a region and how its entropies are estimated.
type RegionParams struct {
	Parts      string `json:"parts" help:"Parts of a region, such as 52/55/76,53."`
	Given      *int   `json:"given,omitempty" placeholder:"SITE" help:"Condition on this spin, outside the parts (Paper T, Eq. 34)."`
	GivenValue int    `json:"given_value" default:"1" help:"The value of that spin: 1 or -1."`
	Pool       bool   `json:"pool" help:"For scarce shots: count the region at every translation of the lattice."`
}

// Validate checks what can be checked without the lattice.
func (p RegionParams) Validate() error {
	if p.GivenValue != 1 && p.GivenValue != -1 {
		return input.Refuse("given-value", "must be 1 or -1")
	}
	if p.Given != nil && p.Pool {
		return input.Refuse("pool", "cannot go with a given spin")
	}
	return input.Optional("given", p.Given, 0, spins.MaxSites)
}

// Given is a spin that is conditioned on.
type Given struct {
	Site int
	Down uint64
}

// slice conditions a distribution on its top bit, or returns nil if that cannot occur.
func (g *Given) slice(p []float64) []float64 {
	if g == nil {
		return p
	}
	half := p[int(g.Down)*len(p)/2:][:len(p)/2]
	if floats.Sum(half) < 1e-12 {
		return nil
	}
	floats.Scale(1/floats.Sum(half), half)
	return half
}

// Column is a region's entropies in one basis, or the quantum ones.
type Column struct {
	Name, Letters     string
	Exact             info.Entropies
	Sampled           *info.Sampled
	NoExact, NoSample string // why one is missing
}

// ExactValue is a combination of the exact entropies, or NaN.
func (c Column) ExactValue(of func(info.Entropies) float64) float64 {
	if c.Exact == nil {
		return math.NaN()
	}
	return of(c.Exact)
}

// SampledValue is a combination of the sampled entropies, or NaN.
func (c Column) SampledValue(of func(info.Entropies) float64) stats.Estimate {
	if c.Sampled == nil {
		return stats.Estimate{Value: math.NaN(), Error: math.NaN()}
	}
	return c.Sampled.Estimate(of)
}

// Region is what is known about some parts.
type Region struct {
	Params  RegionParams
	Layout  spins.Layout
	Parts   [][]int
	Given   *Given
	Quantum Column
	Columns []Column
	// Main is the column of the samples at hand, which the rest describes.
	Main     int
	Shots    int
	Parity   stats.Estimate
	Counts   []float64 // of each outcome, for up to mostDrawn sites
	Expected []float64 // their probabilities, if the state is known
	Growth   []Growth
	main     *spins.Samples
	seed     int
}

// Growth is the estimate from some of the shots.
type Growth struct {
	Shots int
	stats.Estimate
}

const mostDrawn = 8

func (p RegionParams) locate(layout spins.Layout, seed int) (r *Region, err error) {
	if err := errors.Join(p.Validate(), input.Seed(seed)); err != nil {
		return nil, err
	}
	r = &Region{Params: p, Layout: layout, seed: seed}
	if r.Parts, err = input.Parts(p.Parts, layout); err != nil {
		return nil, err
	}
	if p.Pool && layout.Columns != nil {
		return nil, input.Refuse("pool", "needs the whole lattice")
	}
	if p.Given != nil {
		site, err := layout.Locate([]int{*p.Given})
		if err != nil {
			return nil, input.Bad("given", err)
		}
		if slices.Contains(slices.Concat(r.Parts...), site[0]) {
			return nil, input.Refuse("given", "must lie outside the parts")
		}
		r.Given = &Given{site[0], uint64(1-p.GivenValue) / 2}
	}
	return r, nil
}

// Exact returns a region's exact values: quantum, in z, in x and in the shots' own basis.
func (q *Quantum) Exact(ctx context.Context, crew work.Crew, p RegionParams) (*Region, error) {
	r, err := p.locate(q.Layout, q.Readout.Seed)
	if err != nil {
		return nil, err
	}
	if r.Quantum, err = q.State.quantum(ctx, crew, r.Parts, r.Given); err != nil {
		return nil, err
	}
	bases := []string{"z", "x"}
	if !slices.Contains([]string{"z", "x", "random"}, q.Basis) {
		bases = append(bases, q.Basis)
	}
	for _, letters := range bases {
		r.Columns = append(r.Columns, q.State.measured(r.Parts, r.Given, letters, q.Readout.Noise))
	}
	r.Main = max(0, slices.Index(bases, q.Basis))
	return r, nil
}

// Sample returns the region with estimates from shots in each basis beside the exact values.
func (q *Quantum) Sample(ctx context.Context, crew work.Crew, exact *Region) (*Region, error) {
	r := *exact
	r.Columns = slices.Clone(r.Columns)
	for i := range r.Columns {
		c, samples := &r.Columns[i], q.Samples
		if q.State.Beta != 0 && c.Letters != "z" {
			c.NoSample = onlyShots
			continue
		}
		var err error
		if c.Letters != q.Basis {
			if samples, err = q.State.shots(ctx, crew.Silent(), c.Letters, q.Readout); err != nil {
				return nil, err
			}
		}
		if err := r.estimate(ctx, crew.Stage(float64(i)/float64(len(r.Columns)), float64(i+1)/float64(len(r.Columns))), i, samples); err != nil {
			return nil, err
		}
	}
	if qubits := slices.Concat(withGiven(r.Parts, r.Given)...); r.Counts != nil {
		if p := q.State.probabilities(qubits, basesOf(r.Columns[r.Main].Letters, q.Geometry, qubits), q.Readout.Noise); p != nil {
			r.Expected = r.Given.slice(p)
		}
	}
	return &r, nil
}

// Information estimates a region's entropies in any dataset. basis picks among shots of mixed bases.
func (d *Dataset) Information(ctx context.Context, crew work.Crew, p RegionParams, basis string, seed int) (*Region, error) {
	r, err := p.locate(d.Layout, seed)
	if err != nil {
		return nil, err
	}
	samples, letters, err := d.inBasis(slices.Concat(withGiven(r.Parts, r.Given)...), basis)
	if err != nil {
		return nil, err
	}
	r.Columns = []Column{{Name: "sampled", Letters: letters}}
	return r, r.estimate(ctx, crew, 0, samples)
}

// inBasis returns the shots in which some sites were measured in one basis, and its letters.
// Shots of different bases are never pooled.
func (d *Dataset) inBasis(sites []int, letters string) (*spins.Samples, string, error) {
	switch {
	case d.Doubt != nil:
		return nil, "", d.Doubt
	case d.Bases == nil && letters != "":
		return nil, "", input.Refuse("basis", d.Name+" records no bases")
	case d.Bases == nil:
		return d.Samples, "", nil
	}
	wanted := d.Bases.Of(0, sites)
	if letters != "" {
		var err error
		if wanted, err = spins.ParseBases(letters, len(sites)); err != nil {
			all, other := spins.ParseBases(letters, d.Sites())
			if other != nil {
				return nil, "", input.Bad("basis", err)
			}
			wanted = spins.Fixed(all).Of(0, sites)
		}
	}
	switch matching := d.InBasis(sites, wanted); {
	case letters == "" && matching.Rows < d.Rows:
		return nil, "", input.Refuse("basis", "these shots were measured in different bases: choose one, such as "+spins.Letters(wanted[:min(len(wanted), 24)]))
	case matching.Rows == 0:
		return nil, "", input.Refuse("basis", "no shot was measured in "+letters)
	default:
		return matching, spins.Letters(wanted), nil
	}
}

func (r *Region) estimate(ctx context.Context, crew work.Crew, column int, s *spins.Samples) error {
	if r.Params.Pool && s.Bases != nil && !s.Uniform() {
		return input.Refuse("pool", "needs every qubit of every shot in the same basis")
	}
	if r.Given != nil {
		s = s.Keep(slices.DeleteFunc(spins.Range(s.Rows), func(row int) bool { return s.Bits.Row(row).Bit(r.Given.Site) != r.Given.Down }))
	}
	if sites := slices.Concat(r.Parts...); column == r.Main && s.Rows > 0 {
		r.main, r.Shots, r.Parity = s, s.Rows, info.Parity(s, sites)
		if len(sites) <= mostDrawn {
			r.Counts = s.Select(sites).Histogram(spins.Range(s.Rows))
		}
	}
	sampled, err := info.FromShots(ctx, crew, s, r.Parts, info.Options{Pool: r.Params.Pool, Seed: uint64(r.seed)})
	if few := (*info.TooFewError)(nil); errors.As(err, &few) {
		r.Columns[column].NoSample = few.Error()
		return nil
	}
	r.Columns[column].Sampled = sampled
	return err
}

// WithGrowth returns the region with Iₙ from a half, a quarter, … of the shots, in a random order.
func (r *Region) WithGrowth(ctx context.Context, crew work.Crew) (*Region, error) {
	grown, whole := *r, r.Columns[r.Main]
	if whole.Sampled == nil {
		return &grown, nil
	}
	grown.Growth = []Growth{{r.Shots, whole.SampledValue(info.Entropies.Information)}}
	shuffled := r.main.Keep(rand.New(rand.NewPCG(uint64(r.seed), 0)).Perm(r.Shots)[:r.Shots/2])
	for shots := r.Shots / 2; shots > 0 && len(grown.Growth) < 10; shots /= 2 {
		sampled, err := info.FromShots(ctx, crew.Silent(), shuffled.Head(shots), r.Parts, info.Options{Pool: r.Params.Pool, Seed: uint64(r.seed)})
		if few := (*info.TooFewError)(nil); errors.As(err, &few) {
			break
		} else if err != nil {
			return nil, err
		}
		grown.Growth = slices.Insert(grown.Growth, 0, Growth{shots, sampled.Estimate(info.Entropies.Information)})
	}
	return &grown, nil
}
