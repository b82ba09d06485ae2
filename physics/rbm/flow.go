package rbm

import (
	"context"
	"math"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

const chainBlock = 64

// Flow makes steps first to last of v → h → v from every row of start, sampling both
// layers. observe sees each chain after each step with the field a + Wh that it was drawn
// from. It is called from several goroutines, for different chains.
func (m *Machine) Flow(ctx context.Context, crew work.Crew, start *spins.Samples, first, last int, seed uint64,
	observe func(step, chain int, v gf2.Vector, field []float32),
) error {
	l, key, rows := newLayers(m), random.New(seed, random.Flow), spins.Range(start.Rows)
	return crew.Blocks(ctx, start.Rows, chainBlock, func(from, to int) error {
		c := l.load(start, rows[from:to], from)
		for step := first; step <= last && ctx.Err() == nil; step++ {
			c.up()
			c.drawHidden(key.At(step))
			c.down()
			c.drawVisible(key.At(step))
			for r := range c.rows {
				observe(step, from+r, c.v.Row(r), c.vField.Row(r)[:m.Visible])
			}
		}
		return ctx.Err()
	})
}

// FixedPoint is an observable over the last quarter of a flow. Chains are
// independent, so the errors come from their scatter, with the drift added.
type FixedPoint struct {
	stats.Estimate
	// Drift is the change since the quarter before, and Spread the difference between
	// the first and last third of the chains, which start coldest and hottest.
	Drift, Spread stats.Estimate
}

// NewFixedPoint takes each chain's value at each step.
func NewFixedPoint(series [][]float32) FixedPoint {
	steps := len(series[0])
	quarter := max(1, steps/4)
	mean := func(values []float32) (sum float64) {
		for _, x := range values {
			sum += float64(x)
		}
		return sum / float64(len(values))
	}
	late, change := make([]float64, len(series)), make([]float64, len(series))
	for i, values := range series {
		late[i] = mean(values[steps-quarter:])
		change[i] = late[i] - mean(values[steps-2*quarter:steps-quarter])
	}
	third := max(1, len(late)/3)
	cold, hot := stats.Mean(late[:third]), stats.Mean(late[len(late)-third:])
	value, drift := stats.Mean(late), stats.Mean(change)
	value.Error = math.Hypot(value.Error, drift.Value)
	return FixedPoint{value, drift, stats.Estimate{Value: hot.Value - cold.Value, Error: math.Hypot(hot.Error, cold.Error)}}
}

// Drifting reports a change of more than 0.005 that is beyond three errors.
func (f FixedPoint) Drifting() bool { return !(math.Abs(f.Drift.Value) < max(0.005, 3*f.Drift.Error)) }

// Creeping reports a change too small to matter, unless it goes on for long.
func (f FixedPoint) Creeping() bool { return math.Abs(f.Drift.Value) > max(0.001, 2.5*f.Drift.Error) }

// Remembers reports that the starts still differ by more than 0.03, beyond three errors.
func (f FixedPoint) Remembers() bool {
	return !(math.Abs(f.Spread.Value) < max(0.03, 3*f.Spread.Error))
}
