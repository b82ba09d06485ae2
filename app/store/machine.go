package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
)

// The limits on one machine.
const (
	MaxHidden  = 1 << 14
	MaxWeights = 1 << 25
)

// WriteMachine stores a machine and, if it was trained here, all that resuming needs.
func WriteMachine(path string, m *rbm.Machine, layout spins.Layout, run *rbm.State, made json.RawMessage) error {
	return writeArchive(path, Meta{Kind: "machine", Units: "spin", Layout: &layout, Made: made, Training: run}, func(w *writer) {
		w.floats("weights", m.W(), m.Visible, m.Hidden)
		w.floats("visible_bias", m.A(), m.Visible)
		w.floats("hidden_bias", m.B(), m.Hidden)
		if run == nil {
			return
		}
		for _, part := range parts(run) {
			if *part.machine != nil {
				w.floats(part.name, (*part.machine).Theta, len(m.Theta))
			}
		}
		if run.Chains != nil {
			w.words("run_chains", run.Chains, len(run.Chains))
		}
		updates := make([]uint64, len(run.Snapshots))
		w.array("snapshot_weights", "<f4", len(updates), m.Visible, m.Hidden)
		for i, snapshot := range run.Snapshots {
			updates[i] = uint64(snapshot.Update)
			writeNumbers(w, snapshot.Weights)
		}
		w.words("snapshot_updates", updates, len(updates))
	})
}

type part struct {
	name    string
	machine **rbm.Machine
}

func parts(run *rbm.State) []part {
	return []part{{"run_current", &run.Current}, {"run_velocity", &run.Velocity}, {"run_best", &run.Best}}
}

// ReadMachine reads the three arrays of a machine. Weights that are not square show
// their own orientation; transposed says that square ones are hidden × visible.
func (a *Archive) ReadMachine(transposed bool) (*rbm.Machine, error) {
	var sizes [2]int
	var biases [2][]float64
	for i, name := range []string{"visible_bias", "hidden_bias"} {
		array, err := a.Array(name)
		if err != nil {
			return nil, err
		}
		if most := []float64{spins.MaxSites, MaxHidden}[i]; array.Count() < 1 || array.Count() > most {
			return nil, fmt.Errorf("%s has the shape %v, and needs 1 to %.0f values", name, array.Shape, most)
		}
		sizes[i] = int(array.Count())
		if biases[i], err = a.Floats(name, sizes[i]); err != nil {
			return nil, err
		}
	}
	visible, hidden := sizes[0], sizes[1]
	array, err := a.Array("weights")
	if err != nil {
		return nil, err
	}
	if visible != hidden {
		transposed = slices.Equal(array.Shape, []int{hidden, visible})
	}
	if !transposed && !slices.Equal(array.Shape, sizes[:]) || visible*hidden > MaxWeights {
		return nil, fmt.Errorf("weights of shape %v do not fit %d visible and %d hidden biases, or pass the limit of %d", array.Shape, visible, hidden, MaxWeights)
	}
	weights, err := a.Floats("weights", visible*hidden)
	if err != nil {
		return nil, err
	}
	m := &rbm.Machine{Visible: visible, Hidden: hidden, Theta: slices.Concat(weights, biases[0], biases[1])}
	if transposed != array.Fortran {
		for k, w := range weights {
			m.Row(k % visible)[k/visible] = w
		}
	}
	if slices.ContainsFunc(m.Theta, func(x float64) bool { return !(math.Abs(x) <= 1e4) }) {
		return nil, errors.New("a weight or bias is not a number within ±10000")
	}
	return m, nil
}

// ReadRun completes the training state in meta.json with its arrays.
func (a *Archive) ReadRun(m *rbm.Machine) (run *rbm.State, err error) {
	run = a.Meta.Training
	s := run.Settings
	if s.Hidden != m.Hidden || min(s.Updates, s.Batch, s.Steps, s.Starts) < 1 || run.Update < 0 || run.Start < 0 || s.Method == rbm.Exact && m.Visible > rbm.MaxFew {
		return nil, errors.New("its training record is damaged")
	}
	for _, part := range parts(run) {
		if part.machine != &run.Best || a.Has(part.name) {
			*part.machine = &rbm.Machine{Visible: m.Visible, Hidden: m.Hidden}
			if (*part.machine).Theta, err = a.Floats(part.name, len(m.Theta)); err != nil {
				return nil, err
			}
		}
	}
	if a.Has("run_chains") {
		if run.Chains, err = a.Words("run_chains", s.Batch*gf2.Words(m.Hidden)); err != nil {
			return nil, err
		}
	}
	array, err := a.Array("snapshot_updates")
	if err != nil {
		return nil, err
	}
	updates, err := a.Words("snapshot_updates", int(min(array.Count(), 64)))
	if err != nil {
		return nil, err
	}
	if array, err = a.Array("snapshot_weights"); err != nil {
		return nil, err
	}
	for _, update := range updates {
		block, err := array.Next(len(m.W()))
		if err != nil {
			return nil, err
		}
		snapshot := rbm.Snapshot{Update: int(update), Weights: make([]float32, len(m.W()))}
		for i := range snapshot.Weights {
			snapshot.Weights[i] = float32(array.Value(block, i))
		}
		run.Snapshots = append(run.Snapshots, snapshot)
	}
	return run, array.End()
}
