package rbm

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/internal/minimise"
	"spinscope/physics/internal/random"
	"spinscope/physics/work"
)

// objective is −Σ q ln p + ½λ‖θ‖² for the data's frequencies q.
type objective struct {
	visible, hidden int
	q               []float64
	penalty         float64
	logWeight       []float64
	means           []float64 // ⟨h|v⟩ of every state
}

func newObjective(visible, hidden int, q []float64, penalty float64) *objective {
	return &objective{visible, hidden, q, penalty, make([]float64, len(q)), make([]float64, len(q)*hidden)}
}

func (o *objective) evaluate(gradient, theta []float64) float64 {
	m, g := &Machine{o.visible, o.hidden, theta}, &Machine{o.visible, o.hidden, gradient}
	m.enumerate(func(state int, logWeight float64, hidden []float64) {
		o.logWeight[state] = logWeight
		copy(o.means[state*o.hidden:], hidden)
	})
	logZ := floats.LogSumExp(o.logWeight)
	loss := logZ - floats.Dot(o.q, o.logWeight) + o.penalty/2*floats.Dot(theta, theta)

	excess := o.logWeight // p − q
	for state := range excess {
		excess[state] = math.Exp(o.logWeight[state]-logZ) - o.q[state]
		floats.Scale(excess[state], o.means[state*o.hidden:][:o.hidden])
	}
	// Σ σᵢ·x for every i: the top spin's is the difference of the two halves, and
	// their sum is the same problem with one spin fewer.
	floats.ScaleTo(gradient, o.penalty, theta)
	for i := o.visible - 1; i >= 0; i-- {
		half, row := 1<<i, g.Row(i)
		for state := range half {
			up, down := o.means[state*o.hidden:][:len(row)], o.means[(state+half)*o.hidden:][:len(row)]
			for j := range row {
				row[j] += up[j] - down[j]
				up[j] += down[j]
			}
			g.A()[i] += excess[state] - excess[state+half]
			excess[state] += excess[state+half]
		}
	}
	floats.Add(g.B(), o.means[:o.hidden])
	return loss
}

// descend runs L-BFGS from m, and returns the machine reached with its objective.
func (o *objective) descend(m *Machine, iterations int, visit func(theta []float64) error) (*Machine, float64, error) {
	theta, err := minimise.LBFGS(m.Theta, iterations, o.evaluate, visit)
	return &Machine{o.visible, o.hidden, theta}, o.evaluate(make([]float64, len(theta)), theta), err
}

// trainExactly keeps the best of several starts. A broken run resumes at the first
// start that it had not finished.
func trainExactly(ctx context.Context, crew work.Crew, m *monitor, state State, watch func(State)) (State, error) {
	s := state.Settings
	for starts, each := state.startsLeft(); starts > 0; starts, each = state.startsLeft() {
		runs := make([]State, min(max(crew.Workers, 1), starts))
		var showing sync.Mutex
		shown := time.Now()
		err := crew.Silent().Each(ctx, len(runs), func(i int) error {
			return m.descendFrom(ctx, state, state.Start+i, each, &runs[i], func() error {
				showing.Lock() // so that a pause holds every worker
				defer showing.Unlock()
				if i > 0 {
					return ctx.Err()
				}
				if time.Since(shown) > 100*time.Millisecond {
					watch(state.showing(runs[0]))
					shown = time.Now()
				}
				return crew.Report(ctx, 1-float64(starts*each-len(runs)*runs[0].Update)/float64(s.Updates))
			})
		})
		if err != nil {
			return state.showing(runs[0]), err
		}
		for _, run := range runs {
			if state.Start == 0 || run.BestLoss < state.BestLoss {
				state.Best, state.Current, state.BestLoss, state.BestUpdate = run.Current, run.Current, run.BestLoss, run.BestUpdate
				state.History, state.Snapshots, state.Guarded = run.History, run.Snapshots, run.Outcome == Overfitted
			}
			state.Start++
			state.Update += run.Update
		}
	}
	if state.Outcome = Finished; state.Guarded {
		state.Outcome = Overfitted
	}
	return state, nil
}

// startsLeft is how many more starts are certain, and the most iterations of each. Without
// a guard, further starts use up the updates that converged ones have left over.
func (s *State) startsLeft() (starts, each int) {
	each = max(1, s.Settings.Updates/s.Settings.Starts)
	if s.Settings.Guard {
		return s.Settings.Starts - s.Start, each
	}
	left := s.Settings.Updates - s.Update
	each = max(1, min(each, left))
	return left / each, each
}

// showing is the state to show while run is under way: run itself until a start has finished.
func (s State) showing(run State) State {
	if s.Start == 0 && run.Current != nil {
		s.Current, s.History, s.Snapshots = run.Current, run.History, run.Snapshots
	}
	return s
}

// descendFrom makes one start, keeping its own curve and snapshots in run.
func (m *monitor) descendFrom(ctx context.Context, state State, start, iterations int, run *State, report func() error) error {
	s, visible := state.Settings, m.samples.Sites()
	*run = State{Settings: s, Outcome: Unfinished, Current: startingMachine(visible, s, start)}
	run.Settings.Updates = iterations
	if err := m.record(ctx, work.Crew{}, run); err != nil {
		return err
	}
	reached, loss, err := newObjective(visible, s.Hidden, m.counts[0], s.Penalty).descend(run.Current, iterations, func(theta []float64) error {
		run.Update++
		if run.Update >= logSpaced(run.History[len(run.History)-1].Update, iterations, 40) {
			run.Current = &Machine{visible, s.Hidden, slices.Clone(theta)}
			if err := m.record(ctx, work.Crew{}, run); err != nil {
				return err
			}
		}
		if run.Outcome == Overfitted {
			return errOverfitted
		}
		return report()
	})
	if run.Current = reached; err == nil && run.History[len(run.History)-1].Update != run.Update {
		run.Outcome = Finished
		err = m.record(ctx, work.Crew{}, run)
	}
	if run.Outcome == Overfitted { // it competes with its best test loss
		run.Current = run.Best
		return nil
	}
	run.BestLoss, run.BestUpdate = loss, run.Update
	return err
}

var errOverfitted = errors.New("overfitted")

// startingMachine draws hidden biases too, without which odd orders have no gradient
// on symmetric data.
func startingMachine(visible int, s Settings, start int) *Machine {
	rng := random.New(s.Seed, random.Weights).At(start).Rand()
	m := newRandom(visible, s.Hidden, s.Spread, rng)
	for j := range m.B() {
		m.B()[j] = s.Spread * rng.NormFloat64()
	}
	return m
}

// FitCounts is Exact training on a histogram of 2ᴺ states, without monitoring.
func FitCounts(ctx context.Context, visible int, counts []float64, s Settings) (best *Machine, err error) {
	o, lowest := newObjective(visible, s.Hidden, shares(slices.Clone(counts)), s.Penalty), math.Inf(1)
	for start := range s.Starts {
		m, loss, err := o.descend(startingMachine(visible, s, start), s.Updates/s.Starts, func([]float64) error { return ctx.Err() })
		if err != nil {
			return nil, err
		}
		if best == nil || loss < lowest {
			best, lowest = m, loss
		}
	}
	return best, nil
}
