package ui

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"spinscope/app/experiment"
	"spinscope/app/input"
	"spinscope/app/workspace"
	"spinscope/physics/work"
)

// library owns the datasets and machines, outside the tabs.
type library struct {
	w        *window
	datasets []workspace.Item
	machines []*machine

	mutex  sync.Mutex
	recent []cached // newest first
}

type cached struct {
	id string
	*experiment.Dataset
	unsaved bool
}

// machine is one of the library's. Its model is nil until it is needed.
type machine struct {
	workspace.Item
	model    *experiment.Model
	training slot
	unsaved  bool // the workspace does not hold this model
}

// source gives a job its dataset.
type source func(context.Context, work.Crew) (*experiment.Dataset, error)

func newLibrary(w *window) *library { return &library{w: w} }

func (l *library) space() workspace.Workspace { return l.w.settings.Workspace }

// load lists the workspace, and keeps what exists only in memory.
func (l *library) load() error {
	err := l.space().Prepare()
	l.datasets = l.space().List(workspace.Datasets)
	l.machines = slices.DeleteFunc(l.machines, func(m *machine) bool { return !m.unsaved && m.training.job == nil })
	for _, item := range l.space().List(workspace.Machines) {
		if l.machine(item.ID) == nil {
			l.machines = append(l.machines, &machine{Item: item})
		}
	}
	return err
}

// changed brings every list of datasets and machines up to date.
func (l *library) changed() {
	for _, f := range []*form{l.w.toric.state, l.w.ising.form, l.w.rbm.chooser, l.w.rbm.training.form, l.w.rbm.inspector.form, l.w.rbm.flow.form, l.w.rbm.couplings.form} {
		f.relist()
	}
}

func (l *library) machine(id string) *machine {
	if i := slices.IndexFunc(l.machines, func(m *machine) bool { return m.ID == id }); i >= 0 {
		return l.machines[i]
	}
	return nil
}

func (l *library) datasetOptions(first ...option) func() []option {
	return func() []option {
		all := slices.Clone(first)
		for _, item := range l.datasets {
			all = append(all, option{item.ID, item.Name})
		}
		return all
	}
}

func (l *library) machineOptions(first ...option) func() []option {
	return func() []option {
		all := slices.Clone(first)
		for _, m := range l.machines {
			all = append(all, option{m.ID, m.Name})
		}
		return all
	}
}

func (l *library) addMachine(m *machine) {
	taken := func(name string) bool {
		return slices.ContainsFunc(l.machines, func(other *machine) bool { return other.Name == name })
	}
	for n, name := 2, m.Name; taken(m.Name); n++ {
		m.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	l.machines = slices.Insert(l.machines, 0, m)
}

func (l *library) remember(c cached) {
	const held = 3
	l.mutex.Lock()
	defer l.mutex.Unlock()
	kept := []cached{c}
	for _, other := range l.recent {
		if other.id != c.id && (len(kept) < held || other.unsaved) {
			kept = append(kept, other)
		}
	}
	l.recent = kept
}

// keep is called by a job. It stores a dataset and lists it; if the disk refuses, it is
// held in memory and the user is told.
func (l *library) keep(space workspace.Workspace, d *experiment.Dataset) workspace.Item {
	item := workspace.DatasetItem(d)
	err := space.AddDataset(item, d)
	l.remember(cached{item.ID, d, err != nil})
	l.w.do(func() {
		if l.w.complain(err); !slices.ContainsFunc(l.datasets, func(other workspace.Item) bool { return other.ID == item.ID }) {
			l.datasets = slices.Insert(l.datasets, 0, item)
			l.changed()
		}
	})
	return item
}

// dataset returns the source of a listed dataset, or nil.
func (l *library) dataset(id string) source {
	i := slices.IndexFunc(l.datasets, func(item workspace.Item) bool { return item.ID == id })
	if i < 0 {
		return nil
	}
	item, space := l.datasets[i], l.space()
	return func(ctx context.Context, crew work.Crew) (*experiment.Dataset, error) {
		l.mutex.Lock()
		recent := l.recent
		l.mutex.Unlock()
		if k := slices.IndexFunc(recent, func(c cached) bool { return c.id == id }); k >= 0 {
			named := *recent[k].Dataset
			named.Name = item.Name
			return &named, nil
		}
		d, err := space.Dataset(ctx, crew, item)
		if err == nil {
			l.remember(cached{id, d, false})
		}
		return d, err
	}
}

// dataOf is the chosen dataset, or else the machine's own: stored, or made again from its recipe.
func (l *library) dataOf(m *machine, chosen string) source {
	for _, id := range []string{chosen, m.Data} {
		if stored := l.dataset(id); stored != nil {
			return stored
		}
	}
	if m.model.Origin.Generated() {
		return m.model.Origin.Generate
	}
	return func(context.Context, work.Crew) (*experiment.Dataset, error) {
		return nil, input.Refuse("data", "this machine's own data are not here: open them, and choose them in this field")
	}
}

// model returns what gives a job a machine's model.
func (l *library) model(m *machine) func(context.Context, work.Crew) (*experiment.Model, error) {
	model, item, space := m.model, m.Item, l.space()
	return func(ctx context.Context, crew work.Crew) (*experiment.Model, error) {
		if model != nil {
			return model, nil
		}
		return space.Machine(ctx, crew, item)
	}
}

// release forgets the models that can be read again, except one.
func (l *library) release(except *machine) {
	for _, m := range l.machines {
		if m != except && !m.unsaved && m.training.job == nil {
			m.model = nil
		}
	}
}

func atHand(d *experiment.Dataset) source {
	return func(context.Context, work.Crew) (*experiment.Dataset, error) { return d, nil }
}
