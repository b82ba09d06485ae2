package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"spinscope/app/experiment"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// Result is a cell's file. A value that the cell does not have is nil, with a Reason.
type Result struct {
	store.Versioned
	Cell
	Finished         bool     `json:"finished"`
	Failed           bool     `json:"failed"`
	Reason           string   `json:"reason,omitempty"`
	Energy           *float64 `json:"energy"`
	EnergyError      *float64 `json:"energy_error"`
	Temperature      *float64 `json:"temperature"`
	TemperatureError *float64 `json:"temperature_error"`
	Bound            string   `json:"temperature_bound,omitempty"`
	Structured       int      `json:"structured"`
	Eigenvectors     int      `json:"eigenvectors"`
	DataEnergy       float64  `json:"data_energy"`
	DataSpread       float64  `json:"data_spread"`
}

// Gather reads what the folder holds of each cell, in grid order. A damaged file counts as
// unfinished.
func (p Plan) Gather(dir string) ([]Result, error) {
	var results []Result
	for _, c := range p.Cells() {
		r, err := p.read(dir, c)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (p Plan) read(dir string, c Cell) (r Result, err error) {
	if err = store.ReadJSON(p.stem(dir, c)+".json", &r); errors.Is(err, store.ErrNewer) {
		return r, input.Bad("", err)
	} else if err != nil || r.Cell != c {
		r = Result{Cell: c, Reason: "not run yet"}
	}
	return r, nil
}

// prepare makes the folder, and records the plan there unless keep says to leave an earlier one.
func (p Plan) prepare(dir string, keep bool) error {
	if err := os.MkdirAll(filepath.Join(dir, "cells"), 0o777); err != nil {
		return input.Refuse("dir", fmt.Sprintf("cannot make %s: %v", dir, store.Cause(err)))
	}
	err := store.ReadJSON(planFile(dir), &storedPlan{})
	if errors.Is(err, store.ErrNewer) || keep && !errors.Is(err, fs.ErrNotExist) {
		return input.Bad("", err)
	}
	return store.WriteJSON(planFile(dir), storedPlan{store.Current(), p})
}

// cost is proportional to the time of an update, roughly.
func (c Cell) cost() float64 { return float64((c.Size*c.Size + 24) * ((c.Hidden+7)/8*8 + 8)) }

// shared is a dataset that several cells need. The last of them lets it go.
type shared struct {
	sync.Mutex
	users   int
	thermal *experiment.Thermal
}

func (s *shared) get(ctx context.Context, crew work.Crew, p experiment.IsingParams) (t *experiment.Thermal, err error) {
	s.Lock()
	defer s.Unlock()
	if t = s.thermal; t == nil {
		if t, err = p.Run(ctx, crew); err != nil {
			return nil, err
		}
	}
	if s.thermal, s.users = t, s.users-1; s.users == 0 {
		s.thermal = nil
	}
	return t, nil
}

// Run does the cells that are not finished, one to a core and the cheapest first. show, if
// set, receives the whole table at the start and after each cell. A cell's failure is part
// of its result, and no error.
func (p Plan) Run(ctx context.Context, crew work.Crew, dir string, show func([]Result)) ([]Result, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := p.prepare(dir, false); err != nil {
		return nil, err
	}
	results, err := p.Gather(dir)
	if err != nil {
		return nil, err
	}
	var pending []int
	var total, done float64
	datasets := map[Cell]*shared{}
	for i, r := range results {
		if key := (Cell{r.Size, r.Temps, 0, r.Seed}); !r.Finished {
			datasets[key] = cmp.Or(datasets[key], &shared{})
			datasets[key].users++
			pending, total = append(pending, i), total+r.cost()
		}
	}
	slices.SortStableFunc(pending, func(a, b int) int { return cmp.Compare(results[a].cost(), results[b].cost()) })
	var updating sync.Mutex
	if show == nil {
		show = func([]Result) {}
	}
	show(slices.Clone(results))
	err = crew.Silent().Each(ctx, len(pending), func(turn int) error {
		c, reached := results[pending[turn]].Cell, 0.0
		own := work.Crew{Workers: max(1, crew.Workers/len(pending)), Progress: func(share float64) {
			updating.Lock()
			defer updating.Unlock()
			done, reached = done+(share-reached)*c.cost(), share
			_ = crew.Report(ctx, done/total)
		}}
		r, err := p.finish(ctx, own, dir, c, datasets[Cell{c.Size, c.Temps, 0, c.Seed}])
		if err != nil {
			return err
		}
		own.Progress(1)
		updating.Lock()
		defer updating.Unlock()
		results[pending[turn]] = r
		show(slices.Clone(results))
		return nil
	})
	return results, err
}

// RunCell does one cell, counted from 0 in grid order, unless it is finished.
func (p Plan) RunCell(ctx context.Context, crew work.Crew, dir string, index int) (Result, error) {
	cells := p.Cells()
	if err := input.Within("cell", index, 0, len(cells)-1); err != nil {
		return Result{}, err
	}
	if err := p.prepare(dir, true); err != nil {
		return Result{}, err
	}
	if r, err := p.read(dir, cells[index]); err != nil || r.Finished {
		return r, err
	}
	return p.finish(ctx, crew, dir, cells[index], &shared{users: 1})
}

func (p Plan) finish(ctx context.Context, crew work.Crew, dir string, c Cell, data *shared) (Result, error) {
	r, err := p.compute(ctx, crew, dir, c, data)
	if ctx.Err() != nil {
		return r, ctx.Err()
	} else if err != nil {
		r = Result{Cell: c, Failed: true, Reason: err.Error()}
	}
	r.Versioned = store.Current()
	return r, store.WriteJSON(p.stem(dir, c)+".json", r)
}

func (p Plan) compute(ctx context.Context, crew work.Crew, dir string, c Cell, data *shared) (r Result, err error) {
	defer work.Recover(&err)
	preset, path := p.preset(c), p.MachinePath(dir, c)
	t, err := data.get(ctx, crew.Silent(), *preset.Data.Ising)
	if err != nil {
		return r, err
	}
	m, err := experiment.OpenModel(ctx, crew.Silent(), path, input.Defaults[importer.Options]())
	if err != nil || m.Run == nil || m.Run.Settings != p.settings(c) { // there is no checkpoint to go on from
		if m, err = preset.Train.Begin(ctx, crew.Silent(), t.Dataset); err != nil {
			return r, err
		}
	}
	m, err = m.Train(ctx, crew.Stage(0, 0.95), t.Dataset, experiment.Watch{Every: 3 * experiment.CheckpointEvery, Save: func(m *experiment.Model) error {
		lean, run := *m, *m.Run
		run.Snapshots, lean.Run = nil, &run
		return lean.Save(path)
	}})
	if err != nil {
		return r, err
	}
	flowing := input.Defaults[experiment.FlowParams]()
	flowing.Seed = c.Seed
	flow, err := flowing.Run(ctx, crew.Silent(), m, t.Dataset)
	if err != nil {
		return r, err
	}
	patterns, err := m.Eigenvectors()
	if err != nil {
		return r, err
	}
	r = Result{Cell: c, Finished: true, Reason: flow.Unsettled, Eigenvectors: len(patterns.Values)}
	r.Structured = len(patterns.Structured(input.Defaults[experiment.SpectrumParams]().Threshold))
	var energies []float64
	for _, point := range t.Curve {
		energies = append(energies, point.Energy.Value)
	}
	mean := stats.Mean(energies)
	r.DataEnergy, r.DataSpread = mean.Value, mean.Error*math.Sqrt(float64(len(energies)))
	if temperature, bound := flow.Temperature(); flow.Unsettled == "" {
		r.Energy, r.EnergyError = new(flow.Fixed.Value), new(flow.Fixed.Error)
		r.Temperature, r.TemperatureError, r.Bound = &temperature.Value, &temperature.Error, string(bound)
	}
	return r, nil
}
