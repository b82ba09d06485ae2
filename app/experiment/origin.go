// Package experiment has a file for each thing that a user can run. The window and the
// commands are both thin fronts over it.
package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Origin records what made some samples or a machine. It travels in files and figures,
// so it names other files without their folders.
type Origin struct {
	Ising     *IsingParams      `json:"ising,omitempty"`
	Toric     *ToricParams      `json:"toric,omitempty"`
	Honeycomb *HoneycombParams  `json:"honeycomb,omitempty"`
	File      string            `json:"file,omitempty"`
	Import    *importer.Options `json:"import,omitempty"`
	Train     *TrainParams      `json:"train,omitempty"`
	// Bases is the letters that the machine's sites were measured in, and Counts how often
	// each of their states came up in training, if they are few.
	Bases  string    `json:"bases,omitempty"`
	Counts []float64 `json:"counts,omitempty"`
}

// Dataset is samples with their story.
type Dataset struct {
	*spins.Samples
	Name    string
	Origin  Origin
	Choices []string
	Doubt   error // see importer.File
}

// Model is a machine with its story. Run is nil if it was not trained here.
type Model struct {
	*rbm.Machine
	Name    string
	Layout  spins.Layout
	Run     *rbm.State
	Origin  Origin
	Choices []string
}

// Open reads a file, which holds either samples or a machine.
func Open(ctx context.Context, crew work.Crew, path string, o importer.Options) (*Dataset, *Model, error) {
	if err := o.Validate(); err != nil {
		return nil, nil, err
	}
	file, err := importer.Open(ctx, crew, path, o)
	if err != nil {
		return nil, nil, err
	}
	name := filepath.Base(path)
	if o.Bases != "" {
		o.Bases = filepath.Base(o.Bases)
	}
	origin := Origin{File: name, Import: &o}
	if file.Meta != nil && file.Meta.Made != nil {
		origin = Origin{}
		if err := json.Unmarshal(file.Meta.Made, &origin); err != nil {
			return nil, nil, input.Refuse("", path+": meta.json is damaged: "+err.Error())
		}
	}
	if file.Samples != nil {
		return &Dataset{file.Samples, name, origin, file.Choices, file.Doubt}, nil, nil
	}
	if origin.Counts != nil && (file.Machine.Visible > rbm.MaxFew || len(origin.Counts) != 1<<file.Machine.Visible) {
		return nil, nil, input.Refuse("", path+": meta.json does not fit the machine")
	}
	return nil, &Model{file.Machine, name, file.Layout, file.Run, origin, file.Choices}, nil
}

// OpenDataset is Open for samples.
func OpenDataset(ctx context.Context, crew work.Crew, path string, o importer.Options) (*Dataset, error) {
	d, m, err := Open(ctx, crew, path, o)
	if m != nil {
		return nil, input.Refuse("", path+": it holds a machine, where samples are needed")
	}
	return d, err
}

// OpenModel is Open for a machine.
func OpenModel(ctx context.Context, crew work.Crew, path string, o importer.Options) (*Model, error) {
	d, m, err := Open(ctx, crew, path, o)
	if d != nil {
		return nil, input.Refuse("", path+": it holds samples, where a machine is needed")
	}
	return m, err
}

// Summary gives the shape of the samples.
func (d *Dataset) Summary() string {
	text := fmt.Sprintf("%s × %s on a %v", Count(d.Rows, "row"), Count(d.Sites(), "site"), d.Geometry)
	if d.Temperatures != nil {
		text += ", with temperatures"
	}
	if d.Mixed() {
		text += ", in mixed bases"
	}
	return text + "."
}

// Save writes the samples for NumPy.
func (d *Dataset) Save(ctx context.Context, path string) error {
	made, err := json.Marshal(d.Origin)
	if err != nil || d.Doubt != nil {
		return cmp.Or(d.Doubt, err)
	}
	return store.WriteSamples(ctx, path, d.Samples, made)
}

// SavePacked writes the samples compactly.
func (d *Dataset) SavePacked(path string) error {
	made, err := json.Marshal(d.Origin)
	if err != nil {
		return err
	}
	return store.WritePacked(path, d.Samples, made)
}

// Save writes the machine, and its training state if it has one.
func (m *Model) Save(path string) error {
	made, err := json.Marshal(m.Origin)
	if err != nil {
		return err
	}
	return store.WriteMachine(path, m.Machine, m.Layout, m.Run, made)
}

// Generated reports whether Generate can make the samples again.
func (o Origin) Generated() bool { return o.Ising != nil || o.Toric != nil || o.Honeycomb != nil }

// Generate makes the samples of a recipe.
func (o Origin) Generate(ctx context.Context, crew work.Crew) (*Dataset, error) {
	if o.Ising != nil {
		return o.Ising.Sample(ctx, crew)
	}
	q, err := o.Measure(ctx, crew)
	if err != nil {
		return nil, err
	}
	return q.Dataset, nil
}
