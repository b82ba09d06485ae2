package rbm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"spinscope/physics/check"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

func coins(sites, rows int) *spins.Samples {
	s := spins.New(spins.NewLine(sites), rows)
	s.AddReadoutNoise(0.3, 1)
	return s
}

func ignore(State) {}

// oneStep returns the change of θ in one update at rate 1, which is the gradient.
func oneStep(t *testing.T, m *Machine, data *spins.Samples, s Settings) []float64 {
	s.Hidden, s.Updates, s.Rate = m.Hidden, 1, 1
	state := NewState(s, m.Visible, data.Hash())
	state.Current = m
	state, err := Train(t.Context(), crew, data, state, ignore)
	check.OK(t, err)
	return state.Velocity.Theta
}

func TestMeanFieldUpdateMatchesItsFormula(t *testing.T) {
	for _, shape := range [][3]int{{5, 3, 1}, {169, 50, 37}, {300, 81, 130}, {1100, 9, 300}} {
		m, data := biased(shape[0], shape[1], 0.1), coins(shape[0], 1)
		up := func(v []float64) []float64 {
			h := make([]float64, m.Hidden)
			for j := range h {
				h[j] = math.Tanh(m.B()[j] + floats.Dot(v, m.Unit(j)))
			}
			return h
		}
		v, back, want := data.Values(0), make([]float64, m.Visible), New(m.Visible, m.Hidden)
		h := up(v)
		for i := range back {
			back[i] = math.Tanh(m.A()[i] + floats.Dot(h, m.Row(i)))
		}
		again := up(back)
		for i := range v {
			floats.AddScaled(want.Row(i), v[i], h)
			floats.AddScaled(want.Row(i), -back[i], again)
		}
		floats.SubTo(want.A(), v, back)
		floats.SubTo(want.B(), h, again)
		got := oneStep(t, m, data, Settings{Method: MeanField, Batch: shape[2], Steps: 1})
		check.Near(t, fmt.Sprint(shape), floats.Distance(got, want.Theta, math.Inf(1)), 0, 2e-5)
	}
}

func TestLongChainsGiveTheLikelihoodGradient(t *testing.T) {
	const batch = 40000
	m, data := biased(6, 4, 0.4), coins(6, 1)
	want := fd.Gradient(nil, func(theta []float64) float64 {
		logP, _ := (&Machine{6, 4, theta}).LogProbabilities()
		return logP[data.Bits.Words[0]]
	}, m.Theta, nil)
	for _, method := range []Method{CD, PCD} {
		got := oneStep(t, m, data, Settings{Method: method, Batch: batch, Steps: 40})
		check.Near(t, string(method), floats.Distance(got, want, math.Inf(1)), 0, 4/math.Sqrt(batch))
	}
}

// With few hidden units the model's term is a sum over their states, at any number of sites.
func TestSlabsGiveTheLikelihoodGradient(t *testing.T) {
	const visible, hidden, batch, updates = 600, 3, 20, 1500
	m, data := biased(visible, hidden, 0.03), coins(visible, 1)
	want := fd.Gradient(nil, func(theta []float64) float64 {
		m, swapped := &Machine{visible, hidden, theta}, New(hidden, visible)
		for j := range hidden {
			copy(swapped.Row(j), m.Unit(j))
		}
		copy(swapped.A(), m.B())
		copy(swapped.B(), m.A())
		_, logZ := swapped.LogProbabilities()
		return m.LogWeight(data.Bits.Row(0)) - logZ
	}, m.Theta, &fd.Settings{Formula: fd.Central})
	for _, method := range []Method{CD, PCD} {
		// The rate is too small to move θ, and with μ = 1 the velocity adds up the gradients.
		s := Settings{Method: method, Hidden: hidden, Updates: updates, Batch: batch, Steps: 20, Rate: 1e-12, Momentum: 1}
		if s.slabCount(visible) < 2 {
			t.Fatal("this shape has one slab")
		}
		state := NewState(s, visible, data.Hash())
		state.Current = m
		state, err := Train(t.Context(), crew, data, state, ignore)
		check.OK(t, err)
		got := floats.ScaleTo(make([]float64, len(want)), 1/(s.Rate*updates), state.Velocity.Theta)
		check.Near(t, string(method), floats.Distance(got, want, math.Inf(1)), 0, 4.5/math.Sqrt(batch*updates))
	}
}

func TestNeitherWorkersNorBreaksChangeTheResult(t *testing.T) {
	for _, c := range []struct {
		method Method
		sites  int
	}{{MeanField, 40}, {MeanField, 150}, {CD, 150}, {CD, 600}, {PCD, 150}, {PCD, 600}, {Exact, 5}} {
		method, data := c.method, coins(c.sites, 500)
		s := Settings{Method: method, Hidden: 40, Updates: 90, Batch: 150, Steps: 2, Rate: 0.01, Momentum: 0.5, Spread: 0.1, Decay: true, Penalty: 1e-3, Starts: 3, Seed: 1}
		start := NewState(s, data.Sites(), data.Hash())
		whole, err := Train(t.Context(), work.Crew{}, data, start, ignore)
		check.OK(t, err)
		broken, breaks := start, 0
		for ; broken.Outcome == Unfinished; breaks++ {
			ctx, cancel := context.WithCancel(t.Context())
			stopAt := 0.3 * float64(breaks+1)
			broken, err = Train(ctx, work.Crew{Workers: 2 + breaks, Progress: func(done float64) {
				if done > stopAt {
					cancel()
				}
			}}, data, broken, ignore)
			if cancel(); !errors.Is(err, context.Canceled) {
				check.OK(t, err)
			}
		}
		if breaks < 2 || !reflect.DeepEqual(whole, broken) {
			t.Errorf("%v: the run in %d pieces ends differently", c, breaks)
		}
	}
}

func TestNoiseThatRaisesBothLossesIsNotOverfitting(t *testing.T) {
	m := &monitor{samples: coins(256, 1), test: make([]int, 50_000)}
	noisy := State{Outcome: Unfinished, History: []Point{{1, 119.8, 121}, {2, 124.2, 125.5}, {3, 121.3, 122.7}}}
	parting := State{Outcome: Unfinished, History: []Point{{1, 119.8, 121}, {2, 119, 122.2}, {3, 118, 122.7}}}
	if m.overfitting(&noisy) || !m.overfitting(&parting) {
		t.Errorf("noise: %t; parting losses: %t", m.overfitting(&noisy), m.overfitting(&parting))
	}
	frozen := State{Outcome: Finished, History: []Point{{1, 119.8, 121}, {2, 140, 141}}}
	if noisy.Outcome = Finished; m.overfitting(&noisy) || !m.overfitting(&frozen) {
		t.Errorf("at the end, noise: %t; a gross loss: %t", m.overfitting(&noisy), m.overfitting(&frozen))
	}
}

func TestDivergenceKeepsAFiniteMachine(t *testing.T) {
	data := coins(30, 100)
	s := Settings{Method: CD, Hidden: 8, Updates: 5000, Batch: 10, Steps: 1, Rate: 20, Momentum: 0.99, Spread: 0.1}
	state, err := Train(t.Context(), crew, data, NewState(s, 30, data.Hash()), ignore)
	check.OK(t, err)
	if largest := floats.Norm(state.Machine().Theta, math.Inf(1)); state.Outcome != Diverged || !(largest < Runaway) {
		t.Errorf("%s, with a parameter of %g", state.Outcome, largest)
	}
}

func TestChangedDataIsRefused(t *testing.T) {
	state := NewState(Settings{Method: CD, Hidden: 2}, 4, coins(4, 100).Hash())
	if _, err := Train(t.Context(), crew, coins(4, 101), state, ignore); !errors.Is(err, ErrChangedData) {
		t.Errorf("got %v", err)
	}
}
