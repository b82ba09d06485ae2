package rbm

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Runaway is the size of a weight or bias at which training has diverged: its unit
// is frozen to one part in e²⁰⁰.
const Runaway = 100

// ErrChangedData refuses to go on with other data than a run began with.
var ErrChangedData = errors.New("the data differ from those that this machine was being trained on")

// Train goes on from state until it ends or ctx is cancelled, and returns the state
// reached, also beside an error. watch receives a state several times a second.
// The end is the same for any number of workers, and wherever the run was broken.
func Train(ctx context.Context, crew work.Crew, samples *spins.Samples, state State, watch func(State)) (State, error) {
	if state.DataHash != samples.Hash() {
		return state, ErrChangedData
	}
	if state.Outcome != Unfinished {
		return state, nil
	}
	state.History = slices.Clip(state.History)
	m := newMonitor(samples, &state)
	if state.Settings.Method == Exact {
		return trainExactly(ctx, crew, m, state, watch)
	}
	team := work.NewTeam(state.Settings.workers(samples.Sites(), crew.Workers))
	defer team.Close()
	u := newUpdater(&state, samples, m.train, team.Size())
	if len(state.History) == 0 {
		if err := m.record(ctx, crew.Silent(), &state); err != nil {
			return state, err
		}
	}
	for shown := time.Now(); state.Outcome == Unfinished; {
		next := state
		target := m.nextRecord(&state)
		stopped := u.advance(ctx, crew, team, &next, target)
		if !errors.Is(stopped, ctx.Err()) && stopped != nil {
			return state, stopped
		}
		if slices.ContainsFunc(next.Current.Theta, func(x float64) bool { return !(math.Abs(x) < Runaway) }) {
			state.Outcome = Diverged
			break
		}
		if next.Update == target {
			if err := m.record(ctx, crew.Silent(), &next); err != nil {
				return state, err
			}
		}
		if state = next; stopped != nil && state.Outcome == Unfinished {
			return state, stopped
		}
		if time.Since(shown) > 100*time.Millisecond {
			watch(state)
			shown = time.Now()
		}
	}
	return state, nil
}

// advance moves the state towards update target, for a quarter of a second at most.
func (u *updater) advance(ctx context.Context, crew work.Crew, team *work.Team, state *State, target int) (err error) {
	const productsPerSlice = 200_000_000 // a few milliseconds
	slice := max(1, productsPerSlice/(u.Batch*u.Steps*(state.Current.Visible+64)*(u.Hidden+32)))
	for start := time.Now(); err == nil && state.Update < target && time.Since(start) < 250*time.Millisecond; {
		to := min(state.Update+slice, target)
		if err = u.run(team, state.Update, to); err == nil {
			state.Update = to
			err = crew.Report(ctx, float64(to)/float64(u.Updates))
		}
	}
	u.store(state)
	return err
}

// Pace measures how long one stochastic update takes on one core.
func Pace(s Settings, visible int) (time.Duration, error) {
	state, team := NewState(s, visible, ""), work.NewTeam(1)
	u := newUpdater(&state, spins.New(spins.NewLine(visible), 1), []int{0}, 1)
	done, start := 0, time.Now()
	for ; done < 2 || time.Since(start) < 30*time.Millisecond; done++ {
		if err := u.run(team, done, done+1); err != nil {
			return 0, err
		}
	}
	return time.Since(start) / time.Duration(done), nil
}
