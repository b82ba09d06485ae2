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
	f.Last, f.Starts = data.Keep(rows), make([]Start, len(groups))
	for g, group := range groups {
		f.Starts[g].Temperature = group.Temperature
	}
	series := make([][]float32, len(rows))
	for steps := orElse(p.Steps, 400); ; steps *= 4 {
		if err := f.extend(ctx, crew, m, series, steps, uint64(p.Seed)); err != nil {
			return nil, err
		}
		if f.judge(series); f.Unsettled == "" && !f.Fixed.Creeping() || p.Steps != nil || steps >= longestFlow {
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

// filmed is the steps that the filmstrip shows, beside the last.
var filmed = []int{0, 1, 3, 10, 30, 100}

// extend carries the chains on to a later step, and adds their energies to series.
func (f *Flow) extend(ctx context.Context, crew work.Crew, m *Model, series [][]float32, steps int, seed uint64) error {
	start, next := f.Last, len(series[0])
	each, energy := len(series)/len(f.Starts), ising.EnergyOn(start.Layout)
	for g := range f.Starts {
		f.Starts[g].Film = slices.DeleteFunc(f.Starts[g].Film, func(s Still) bool { return !slices.Contains(filmed, s.Step) })
	}
	f.Last = start.Keep(spins.Range(start.Rows))
	observe := func(step, chain int, v gf2.Vector, field []float32) {
		series[chain][step] = float32(energy(v))
		if step == steps {
			copy(f.Last.Bits.Row(chain), v)
		}
		if (step == steps || slices.Contains(filmed, step)) && chain%each == 0 {
			still := Still{Step: step, Spins: spins.Values(v, m.Visible)}
			for _, x := range field {
				still.Expectation = append(still.Expectation, math.Tanh(float64(x)))
			}
			f.Starts[chain/each].Film = append(f.Starts[chain/each].Film, still)
		}
	}
	for chain := range series {
		if series[chain] = append(series[chain], make([]float32, steps+1-next)...); next == 0 {
			observe(0, chain, start.Bits.Row(chain), nil)
		}
	}
	return m.Flow(ctx, crew, start, max(next, 1), steps, seed, observe)
}

// judge averages the steps that are new, and decides whether the flow has settled.
func (f *Flow) judge(series [][]float32) {
	steps, values := len(series[0])-1, make([]float64, len(series)/len(f.Starts))
	for step := len(f.Energy); step <= steps; step++ {
		var all float64
		for g := range f.Starts {
			for i := range values {
				values[i] = float64(series[g*len(values)+i][step])
			}
			mean := stats.Mean(values)
			f.Starts[g].Energy, all = append(f.Starts[g].Energy, mean), all+mean.Value/float64(len(f.Starts))
		}
		f.Energy = append(f.Energy, all)
	}
	switch f.Fixed, f.Unsettled = rbm.NewFixedPoint(series), ""; {
	case steps < 20:
		f.Unsettled = "fewer than 20 steps cannot show whether the flow has settled"
	case f.Fixed.Drifting():
		f.Unsettled = fmt.Sprintf("the energy still moved by %s over the last quarter of %d steps", WithError(f.Fixed.Drift), steps)
	case f.Fixed.Remembers():
		f.Unsettled = fmt.Sprintf("hot and cold starts still differ by %s in energy after %d steps", WithError(f.Fixed.Spread), steps)
	}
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
