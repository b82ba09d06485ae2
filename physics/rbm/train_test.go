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
	for _, shape := range [][3]int{{5, 3, 1}, {169, 50, 37}, {300, 81, 130}} {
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

func TestNeitherWorkersNorBreaksChangeTheResult(t *testing.T) {
	for _, method := range []Method{MeanField, CD, PCD, Exact} {
		data := coins(150, 500)
		s := Settings{Method: method, Hidden: 40, Updates: 90, Batch: 150, Steps: 2, Rate: 0.01, Momentum: 0.5, Spread: 0.1, Decay: true, Penalty: 1e-3, Starts: 3, Seed: 1}
		if method == Exact {
			data = coins(5, 500)
		}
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
			t.Errorf("%s: the run in %d pieces ends differently", method, breaks)
		}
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
