package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// SweepParams choose what to turn up from zero while a region is watched.
type SweepParams struct {
	Sweep   string   `json:"sweep" help:"Plot the region's Iₙ and coupling against noise, hx, hz or beta."`
	SweepTo *float64 `json:"sweep_to,omitempty" help:"The last value of that sweep. Default 0.3 for noise, 0.8 otherwise."`
	Points  int      `json:"points" default:"9" help:"Number of values in the sweep."`
}

// Validate checks every parameter.
func (p SweepParams) Validate() error {
	most := 100.0
	if p.Sweep == "noise" {
		most = 0.5
	}
	var unknown error
	if p.Sweep != "" {
		unknown = input.OneOf("sweep", p.Sweep, "noise", "hx", "hz", "beta")
	}
	return errors.Join(unknown, input.Optional("sweep-to", p.SweepTo, 0.001, most), input.Within("points", p.Points, 2, 200))
}

// SweepPoint is a region at one value. What is not known is NaN.
type SweepPoint struct {
	Value, Quantum, Exact, ExactCoupling float64
	Sampled, Coupling                    stats.Estimate
}

// Sweep is a region's Iₙ, and the coupling of all its qubits, against one parameter.
type Sweep struct {
	Against, Symbol string
	Qubits          int
	Points          []SweepPoint
}

// Run measures the state of a recipe at each value, in the recipe's basis.
func (p SweepParams) Run(ctx context.Context, crew work.Crew, o Origin, region RegionParams) (*Sweep, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	last := orElse(p.SweepTo, 0.8)
	if p.Sweep == "noise" {
		last = orElse(p.SweepTo, 0.3)
	}
	if _, err := p.at(o, last); err != nil {
		return nil, err
	}
	s := &Sweep{Against: p.Sweep}
	for i := range p.Points {
		value := last * float64(i) / float64(p.Points-1)
		varied, _ := p.at(o, value)
		if err := s.add(ctx, crew.Stage(float64(i)/float64(p.Points), float64(i+1)/float64(p.Points)), varied, region, value); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (p SweepParams) at(o Origin, value float64) (Origin, error) {
	if o.Honeycomb != nil && p.Sweep == "noise" {
		varied := *o.Honeycomb
		varied.Noise = value
		return Origin{Honeycomb: &varied}, nil
	}
	if o.Toric == nil {
		return o, input.Refuse("sweep", "fields and β belong to the toric code, and noise to a sampled state")
	}
	varied := *o.Toric
	switch p.Sweep {
	case "noise":
		varied.Noise = value
	case "hx":
		varied.Hx = value
	case "hz":
		varied.Hz = value
	default:
		varied.Beta = value
	}
	return Origin{Toric: &varied}, varied.Validate()
}

func (s *Sweep) add(ctx context.Context, crew work.Crew, o Origin, region RegionParams, value float64) error {
	q, err := o.Measure(ctx, crew)
	if err != nil {
		return err
	}
	r, err := q.Exact(ctx, crew.Silent(), region)
	if err != nil {
		return err
	}
	r.Columns, r.Main = r.Columns[r.Main:][:1], 0
	if r, err = q.Sample(ctx, crew.Silent(), r); err != nil {
		return err
	}
	s.Symbol, s.Qubits = r.Symbol(), len(slices.Concat(r.Parts...))
	nan, of := math.NaN(), info.Entropies.Information
	point := SweepPoint{value, r.Quantum.ExactValue(of), r.Columns[0].ExactValue(of), nan, r.Columns[0].SampledValue(of), stats.Estimate{Value: nan, Error: nan}}
	if top := len(r.Counts) - 1; r.Counts != nil {
		settings := exactSettings(s.Qubits, r.seed)
		m, err := rbm.FitCounts(ctx, s.Qubits, r.Counts, settings)
		if err != nil {
			return err
		}
		spread, err := m.CouplingErrors(ctx, crew.Silent(), r.Counts, settings, rbm.Spin)
		if err != nil {
			return err
		}
		point.Coupling = stats.Estimate{Value: m.AllCouplings(rbm.Spin)[top], Error: spread[top]}
		if r.Expected != nil {
			point.ExactCoupling = exactCouplings(r.Expected, rbm.Spin)[top]
		}
	}
	s.Points = append(s.Points, point)
	return nil
}

// Summary says how far the signal lasts.
func (s *Sweep) Summary() string {
	first, last := s.Points[0], s.Points[len(s.Points)-1]
	if math.IsNaN(first.Sampled.Value) {
		return "The shots are too few to estimate " + s.Symbol + " for this region."
	}
	text := fmt.Sprintf("%s goes from %s to %s as %s goes from 0 to %g", s.Symbol, WithError(first.Sampled), WithError(last.Sampled), s.Against, last.Value)
	if i := slices.IndexFunc(s.Points, func(p SweepPoint) bool { return math.Abs(p.Sampled.Value) < math.Abs(first.Sampled.Value)/2 }); i > 0 && math.Abs(first.Sampled.Value) > 5*first.Sampled.Error {
		text += fmt.Sprintf(", and has halved by %.3g", s.Points[i].Value)
	}
	if math.IsInf(first.ExactCoupling, 0) {
		return text + ". Where no shot breaks the parity, the true coupling is infinite and the penalty sets the machine's."
	}
	return text + "."
}
