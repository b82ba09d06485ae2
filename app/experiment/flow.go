package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"spinscope/app/input"
	"spinscope/physics/gf2"
	"spinscope/physics/ising"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// FlowParams choose where an RBM flow starts and how long it runs.
type FlowParams struct {
	Starts string `json:"starts" placeholder:"T,T,…" help:"Temperatures to start from, such as 0,2,6. By default six, spread in energy."`
	Steps  *int   `json:"steps,omitempty" help:"Number of reconstructions. By default 400, and more, up to 25600, while the energy still moves."`
	Chains int    `json:"chains" default:"1000" help:"Number of configurations that flow."`
	Seed   int    `json:"seed" default:"1" help:"Seed of the random numbers."`
}

// longestFlow is what small lattices at few temperatures need, whose domain walls decay slowly.
const longestFlow = 25_600

// Validate checks every parameter.
func (p FlowParams) Validate() error {
	_, err := p.temperatures()
	if err = errors.Join(err, input.Optional("steps", p.Steps, 1, 100_000), input.Within("chains", p.Chains, 24, 100_000), input.Seed(p.Seed)); err != nil {
		return err
	}
	return input.Fits("steps", 4*float64(p.Chains)*float64(orElse(p.Steps, longestFlow)))
}

func (p FlowParams) temperatures() (starts []float64, err error) {
	for field := range strings.FieldsFuncSeq(p.Starts, func(r rune) bool { return r == ',' || r == ' ' }) {
		if starts = append(starts, input.Real(field)); !(input.Real(field) >= 0) || len(starts) > 12 {
			return nil, input.Refuse("starts", "must be up to 12 temperatures, such as 0,2,6")
		}
	}
	slices.Sort(starts)
	return starts, nil
}

// Start is the chains that begin at one temperature.
type Start struct {
	Temperature float64
	Energy      []stats.Estimate // from step 0
	Film        []Still          // of its first chain
}

// Still is a configuration, and the expectation ⟨ṽ⟩ that it was drawn from.
type Still struct {
	Step               int
	Spins, Expectation []float64
}

// Flow is the result of repeated reconstruction.
type Flow struct {
	Starts []Start
	Energy []float64 // of all chains, from step 0
	Fixed  rbm.FixedPoint
	// Unsettled says why there is no fixed point, or is empty.
	Unsettled   string
	Thermometer *ising.Thermometer // nil without several temperatures
	Last        *spins.Samples
	Checks      *FlowChecks
	data        *spins.Samples
	train, test []int
}

// Run lets test configurations flow.
func (p FlowParams) Run(ctx context.Context, crew work.Crew, m *Model, d *Dataset) (*Flow, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	data, err := m.SamplesIn(d)
	if err != nil {
		return nil, err
	}
	f := &Flow{data: data}
	if f.train, f.test = data.Split(); len(f.test) == 0 {
		f.test = f.train
	}
	groups := data.ByTemperature(f.test)
	if len(groups) > 1 {
		curve, err := ising.Measure(ctx, crew.Silent(), data)
		if err != nil {
			return nil, err
		}
		f.Thermometer = new(ising.NewThermometer(curve))
	}
	if groups, err = p.choose(groups, f.Thermometer); err != nil {
		return nil, err
	}
	var rows []int
	each := p.Chains / len(groups)
	for _, group := range groups {
		some := spins.Spread(group.Rows, each)
		for i := range each {
			rows = append(rows, some[i%len(some)])
		}
	}
	for steps := orElse(p.Steps, 400); ; steps *= 4 {
		if err := f.run(ctx, crew, m, data.Keep(rows), groups, steps, uint64(p.Seed)); err != nil {
			return nil, err
		}
		if f.Unsettled == "" && !f.Fixed.Creeping() || p.Steps != nil || steps >= longestFlow {
			return f, nil
		}
	}
}

func (p FlowParams) choose(groups []spins.Group, thermometer *ising.Thermometer) (chosen []spins.Group, err error) {
	wanted, _ := p.temperatures()
	if wanted == nil && thermometer != nil {
		return thermometer.Spread(groups, 6), nil
	} else if wanted == nil {
		return groups, nil
	}
	for _, t := range wanted {
		nearest := slices.MinFunc(groups, func(a, b spins.Group) int { return cmp.Compare(math.Abs(a.Temperature-t), math.Abs(b.Temperature-t)) })
		if math.IsNaN(nearest.Temperature) {
			return nil, input.Refuse("starts", "the data record no temperatures")
		} else if math.Abs(nearest.Temperature-t) > 0.0501 {
			return nil, input.Refuse("starts", fmt.Sprintf("the data have nothing at T = %g: the nearest is %g", t, nearest.Temperature))
		}
		chosen = append(chosen, nearest)
	}
	return chosen, nil
}

func (f *Flow) run(ctx context.Context, crew work.Crew, m *Model, start *spins.Samples, groups []spins.Group, steps int, seed uint64) error {
	each, energy, series := start.Rows/len(groups), ising.EnergyOn(start.Layout), make([][]float32, start.Rows)
	for chain := range series {
		series[chain] = make([]float32, steps+1)
	}
	f.Starts, f.Last = make([]Start, len(groups)), start.Keep(spins.Range(start.Rows))
	filmed := []int{0, 1, 3, 10, 30, 100, steps}
	err := m.Flow(ctx, crew, start, steps, seed, func(step, chain int, v gf2.Vector, field []float32) {
		series[chain][step] = float32(energy(v))
		if step == steps {
			copy(f.Last.Bits.Row(chain), v)
		}
		if chain%each == 0 && slices.Contains(filmed, step) {
			still := Still{Step: step, Spins: spins.Values(v, m.Visible)}
			for _, x := range field {
				still.Expectation = append(still.Expectation, math.Tanh(float64(x)))
			}
			f.Starts[chain/each].Film = append(f.Starts[chain/each].Film, still)
		}
	})
	if err != nil {
		return err
	}
	f.Energy = make([]float64, steps+1)
	values := make([]float64, each)
	for g, group := range groups {
		f.Starts[g].Temperature = group.Temperature
		for step := range f.Energy {
			for i := range values {
				values[i] = float64(series[g*each+i][step])
			}
			mean := stats.Mean(values)
			f.Starts[g].Energy = append(f.Starts[g].Energy, mean)
			f.Energy[step] += mean.Value / float64(len(groups))
		}
	}
	switch f.Fixed, f.Unsettled = rbm.NewFixedPoint(series), ""; {
	case steps < 20:
		f.Unsettled = "fewer than 20 steps cannot show whether the flow has settled"
	case f.Fixed.Drifting():
		f.Unsettled = fmt.Sprintf("the energy still moved by %s over the last quarter of %d steps", WithError(f.Fixed.Drift), steps)
	case f.Fixed.Remembers():
		f.Unsettled = fmt.Sprintf("hot and cold starts still differ by %s in energy after %d steps", WithError(f.Fixed.Spread), steps)
	}
	return nil
}

// Temperature reads the fixed point on the E(T) thermometer. It is NaN if there is none.
func (f *Flow) Temperature() (stats.Estimate, ising.Bound) {
	if f.Thermometer == nil || f.Unsettled != "" {
		return stats.Estimate{Value: math.NaN(), Error: math.NaN()}, ising.Within
	}
	return f.Thermometer.Estimate(f.Fixed.Estimate)
}

// Summary gives the fixed point beside the critical point.
func (f *Flow) Summary() string {
	if f.Unsettled != "" {
		return "The flow has not settled, so there is no fixed point: " + f.Unsettled + "."
	}
	text := "The flow settles at energy " + WithError(f.Fixed.Estimate) + " per site"
	switch t, bound := f.Temperature(); {
	case f.Thermometer == nil:
		return text + ". The data have no range of temperatures to read that against."
	case bound != ising.Within:
		text += fmt.Sprintf(", outside the calibrated range: T is %s %.3g", bound, t.Value)
	default:
		text += ", which is T = " + WithError(t)
	}
	return text + ". The critical point has Tc = 2.269 and energy −1.414."
}

// Command is the shell line for a flow.
func (p FlowParams) Command(m *Model, d *Dataset) string {
	return m.Origin.OnMachine("flow", append(d.Origin.SamplesFile(), input.Arguments(p)...))
}
