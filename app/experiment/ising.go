package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/ising"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// IsingParams choose a dataset of the Ising model.
type IsingParams struct {
	Size           int      `json:"size" default:"20" help:"Side L of the periodic lattice."`
	Temps          *int     `json:"temps,omitempty" help:"Number of temperatures, N_temp: 0, 0.1, 0.2, … or across a range. Default 100, or 21 in a range."`
	Temperature    *float64 `json:"temperature,omitempty" help:"A single temperature."`
	From           *float64 `json:"from,omitempty" help:"Lowest temperature of a range."`
	To             *float64 `json:"to,omitempty" help:"Highest temperature of a range."`
	PerTemperature *int     `json:"per_temperature,omitempty" help:"Configurations at each temperature, training and test together. Default min(2000, 200000/N_temp)."`
	Sampler        string   `json:"sampler" default:"auto" help:"quench (Paper I's, the default for its ladder) or equilibrium (cluster updates)."`
	Seed           int      `json:"seed" default:"1" help:"Seed of the random numbers."`
}

const hottest = 10_000

// Validate checks every parameter.
func (p IsingParams) Validate() error {
	err := errors.Join(
		input.Within("size", p.Size, 2, 512), input.Optional("temps", p.Temps, 1, 10_000),
		input.Optional("temperature", p.Temperature, 0, hottest), input.Optional("from", p.From, 0, hottest), input.Optional("to", p.To, 0, hottest),
		input.Optional("per-temperature", p.PerTemperature, 2, 10_000_000),
		input.OneOf("sampler", p.Sampler, "auto", "quench", "equilibrium"), input.Seed(p.Seed))
	switch {
	case err != nil:
		return err
	case p.Temperature != nil && (p.Temps != nil || p.From != nil || p.To != nil):
		return input.Refuse("temperature", "cannot go with --temps, --from or --to")
	case (p.From == nil) != (p.To == nil) || p.From != nil && (*p.From >= *p.To || orElse(p.Temps, 2) < 2):
		return input.Refuse("to", "a range needs both ends, the second above the first, and two or more temperatures")
	}
	plan := p.plan()
	return store.CheckSize("per-temperature", float64(len(plan.Temperatures))*float64(plan.PerTemperature), float64(p.Size*p.Size))
}

func (p IsingParams) plan() ising.Plan {
	plan := ising.Plan{Size: p.Size, Temperatures: ising.Ladder(orElse(p.Temps, 100)), Seed: uint64(p.Seed)}
	if p.Temperature != nil {
		plan.Temperatures = []float64{*p.Temperature}
	} else if p.From != nil {
		plan.Temperatures = floats.Span(make([]float64, orElse(p.Temps, 21)), *p.From, *p.To)
		for i, t := range plan.Temperatures {
			plan.Temperatures[i] = math.Round(t*1e12) / 1e12
		}
	}
	plan.PerTemperature = orElse(p.PerTemperature, min(2000, 200_000/len(plan.Temperatures)))
	return plan
}

// Quenched reports whether the sampler is Paper I's.
func (p IsingParams) Quenched() bool {
	return p.Sampler == "quench" || p.Sampler == "auto" && p.Temperature == nil && p.From == nil
}

// Sample makes the dataset.
func (p IsingParams) Sample(ctx context.Context, crew work.Crew) (*Dataset, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	plan, sampler := p.plan(), ising.Equilibrium
	name := fmt.Sprintf("Ising %d×%d, %d temperatures", p.Size, p.Size, len(plan.Temperatures))
	if p.Temperature != nil {
		name = fmt.Sprintf("Ising %d×%d, T = %g", p.Size, p.Size, *p.Temperature)
	}
	if p.Quenched() {
		sampler = ising.Quench
	}
	samples, err := sampler(ctx, crew, plan)
	if err != nil {
		return nil, err
	}
	return &Dataset{Samples: samples, Name: name, Origin: Origin{Ising: &p}}, nil
}

// Thermal is a dataset with its observables at each temperature.
type Thermal struct {
	*Dataset
	Curve    []ising.Observables
	Sampling time.Duration
}

// Run samples and measures.
func (p IsingParams) Run(ctx context.Context, crew work.Crew) (*Thermal, error) {
	start := time.Now()
	d, err := p.Sample(ctx, crew)
	if err != nil {
		return nil, err
	}
	sampling := time.Since(start)
	t, err := Observe(ctx, crew.Silent(), d)
	t.Sampling = sampling
	return t, err
}

// Observe measures any dataset as an Ising model.
func Observe(ctx context.Context, crew work.Crew, d *Dataset) (*Thermal, error) {
	curve, err := ising.Measure(ctx, crew, d.Samples)
	return &Thermal{Dataset: d, Curve: curve}, err
}

// ExactSize is the side of the square lattice that Kaufman's solution describes, or 0.
func (t *Thermal) ExactSize() int {
	if g := t.Geometry; t.IsGrid() && g.Width == g.Height && t.Temperatures != nil {
		return g.Width
	}
	return 0
}

// Summary compares the energies with equilibrium.
func (t *Thermal) Summary() string {
	text := fmt.Sprintf("%s of a %v", Count(t.Rows, "configuration"), t.Geometry)
	if len(t.Curve) == 1 {
		text += " have energy " + WithError(t.Curve[0].Energy) + " per site"
	}
	if t.ExactSize() == 0 {
		return text + "."
	}
	off, warmest := 0, 0.0
	for _, point := range spins.Spread(t.Curve, 1000) {
		exact, _ := ising.Exact(t.ExactSize(), point.Temperature)
		if math.Abs(point.Energy.Value-exact) > 5*point.Energy.Error+1e-3 {
			off, warmest = off+1, point.Temperature
		}
	}
	switch {
	case len(t.Curve) == 1:
		exact, _ := ising.Exact(t.ExactSize(), t.Curve[0].Temperature)
		return text + "; in equilibrium it is " + Fixed(exact, 4) + "."
	case off == 0:
		return text + ": the energy agrees with exact equilibrium at every temperature."
	case t.Origin.Ising != nil && t.Origin.Ising.Quenched():
		return fmt.Sprintf("%s: up to T = %g the quench leaves domain walls frozen in, so its energy there is above the equilibrium one.", text, warmest)
	default:
		return fmt.Sprintf("%s: the energy differs from exact equilibrium at %s, up to T = %g.", text, Count(off, "temperature"), warmest)
	}
}
