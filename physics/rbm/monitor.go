package rbm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

const (
	cheapToEnumerate = 12
	// The guard acts when the test loss is this far above its best, in nats for each
	// row and site, which is several times the noise of its estimate.
	overfitMargin = 0.004
)

// monitor measures the loss on fixed rows, with its own random stream.
type monitor struct {
	samples     *spins.Samples
	train, test []int
	counts      [2][]float64 // of the training and test states, for few sites
}

func newMonitor(samples *spins.Samples, state *State) *monitor {
	m := &monitor{samples: samples}
	if m.train, m.test = samples.Split(); len(m.test) == 0 {
		m.test = m.train
	}
	if state.Likelihood() && (samples.Sites() <= cheapToEnumerate || state.Settings.Method == Exact) {
		m.counts = [2][]float64{shares(samples.Histogram(m.train)), shares(samples.Histogram(m.test))}
	}
	return m
}

func shares(counts []float64) []float64 {
	floats.Scale(1/floats.Sum(counts), counts)
	return counts
}

// nextRecord spaces the points both logarithmically and evenly. One costs about as much as
// five updates, so a short run has fewer.
func (m *monitor) nextRecord(state *State) int {
	total, last := state.Settings.Updates, state.History[len(state.History)-1].Update
	rungs := min(40, max(10, total/250))
	if state.Settings.Guard {
		rungs = 20
	}
	even := max(total/rungs, 200)
	return max(min(logSpaced(last, total, rungs), (last/even+1)*even), state.Update+1)
}

// record adds a point to the history, and decides whether the run has ended.
func (m *monitor) record(ctx context.Context, crew work.Crew, state *State) error {
	point, err := m.loss(ctx, crew, state)
	if err != nil {
		return err
	}
	state.History = append(state.History, point)
	if state.Update >= state.Settings.Updates {
		state.Outcome = Finished
	}
	if state.Settings.Guard {
		if state.Best == nil || point.Test < state.BestLoss {
			state.Best, state.BestLoss, state.BestUpdate = state.Current, point.Test, state.Update
		} else if m.overfitting(state) {
			state.Outcome = Overfitted
		}
	}
	state.snapshot()
	return nil
}

// overfitting is a test loss that has stayed above its best for two points, while the
// training loss has gone on falling. Noisy updates raise both losses together, which counts
// only at the end, and only if it is gross, as after chains have frozen.
func (m *monitor) overfitting(state *State) bool {
	margin := overfitMargin * float64(m.samples.Sites())
	chance := 3 / math.Sqrt(float64(len(m.test))) // the gap that two finite sets of rows have anyway
	best := slices.MinFunc(state.History, func(a, b Point) int { return cmp.Compare(a.Test, b.Test) })
	parted := func(p Point) bool {
		return p.Test > best.Test+margin && p.Train < best.Train && p.Test > p.Train+margin+chance
	}
	last, before := state.History[len(state.History)-1], state.History[len(state.History)-2]
	if state.Outcome == Finished {
		return parted(last) || last.Test > best.Test+5*margin+chance
	}
	return parted(last) && parted(before)
}

func (m *monitor) loss(ctx context.Context, crew work.Crew, state *State) (Point, error) {
	var losses [2]float64
	switch {
	case m.counts[0] != nil:
		logP, _ := state.Current.LogProbabilities()
		losses = [2]float64{-floats.Dot(m.counts[0], logP), -floats.Dot(m.counts[1], logP)}
	case state.Likelihood():
		l := newLayers(state.Current)
		logZ, err := l.anneal(ctx, crew, 64, 400, random.New(state.Settings.Seed, random.Monitor))
		if err != nil {
			return Point{}, err
		}
		for i, rows := range [2][]int{m.train, m.test} {
			losses[i] = logZ.Value - stats.Mean(l.logWeights(m.samples, spins.Spread(rows, 4000))).Value
		}
	default:
		l, rows := newLayers(state.Current), [2][]int{m.train, m.test}
		err := crew.Each(context.WithoutCancel(ctx), len(rows), func(i int) error {
			losses[i] = l.reconstruction(m.samples, rows[i])
			return nil
		})
		if err != nil {
			return Point{}, err
		}
	}
	return Point{state.Update, losses[0], losses[1]}, nil
}

// load returns chains that start from the listed rows.
func (l *layers) load(samples *spins.Samples, rows []int, first int) chains {
	c := l.newChains(first, len(rows))
	samples.Bits.GatherInto(c.v, rows, 0, l.visible)
	return c
}

// reconstruction is the mean of (v − tanh(a + W⟨h|v⟩))² over some of the rows.
func (l *layers) reconstruction(samples *spins.Samples, rows []int) float64 {
	c := l.load(samples, spins.Spread(rows, 256), 0)
	c.up()
	simd.Tanh(c.hField.Rows(c.rows), 1)
	c.expect(c.hField)
	var sum float64
	for r := range c.rows {
		v := c.v.Row(r)
		for i, mean := range c.vField.Row(r)[:l.visible] {
			miss := float64(withSign(mean, v.Bit(i)) - 1)
			sum += miss * miss
		}
	}
	return sum / float64(c.rows*l.visible)
}

func withSign(x float32, down uint64) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ uint32(down)<<31)
}
