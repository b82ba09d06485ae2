// Package study trains, flows and scores a grid of Paper I's machines, with a file for each
// finished cell.
package study

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"spinscope/app/experiment"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/rbm"
)

// Plan is a grid and the training that its cells share.
type Plan struct {
	Sizes               []int `json:"sizes" toml:"sizes"`
	Temps               []int `json:"temps" toml:"temps"`
	Hidden              []int `json:"hidden" toml:"hidden,omitempty"` // every square up to L² if empty
	Seeds               []int `json:"seeds" toml:"seeds"`
	PerTemperature      *int  `json:"per_temperature,omitempty" toml:"per-temperature"`
	experiment.Learning `json:"learning"`
}

const mostCells = 100_000

// PaperI is the plan whose keys a study file overrides.
func PaperI(seed int) Plan {
	return Plan{Sizes: []int{20}, Temps: []int{100}, Seeds: []int{seed}, Learning: experiment.Learning{Method: string(rbm.MeanField)}}
}

type storedPlan struct {
	store.Versioned
	Plan Plan `json:"plan"`
}

func planFile(dir string) string { return filepath.Join(dir, "plan.json") }

// FolderOf is where the cells of a study file go by default.
func FolderOf(path string) string {
	if status, err := os.Stat(path); err == nil && status.IsDir() {
		return path
	} else if filepath.Ext(path) == "" {
		return path + "-cells"
	}
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// Read reads a TOML file, or the plan kept in a study's folder.
func Read(path string, seed int) (Plan, error) {
	if status, err := os.Stat(path); err == nil && status.IsDir() {
		var stored storedPlan
		if err := store.ReadJSON(planFile(path), &stored); err != nil {
			return Plan{}, input.Bad("", err)
		}
		return stored.Plan, stored.Plan.checkFile(path)
	}
	text, err := experiment.ReadText(path)
	if err != nil {
		return Plan{}, err
	}
	file := struct {
		Plan
		Seed *int `toml:"seed"`
	}{Plan: PaperI(seed)}
	keys, err := toml.Decode(text, &file)
	if err != nil {
		return Plan{}, input.Refuse("", path+": "+err.Error())
	}
	if unknown := keys.Undecoded(); len(unknown) > 0 {
		return Plan{}, input.Refuse("", fmt.Sprintf("%s: unknown key %q: the keys are sizes, temps, hidden, seeds, per-temperature, method, updates, batch, steps, rate, momentum and penalty", path, unknown[0]))
	}
	if file.Seed != nil && keys.IsDefined("seeds") {
		return Plan{}, input.Refuse("", path+": give seed or seeds, not both")
	} else if file.Seed != nil {
		file.Seeds = []int{*file.Seed}
	}
	return file.Plan, file.checkFile(path)
}

func (p Plan) checkFile(path string) error {
	if faults := input.Faults(p.Validate()); faults != nil {
		return input.Refuse("", fmt.Sprintf("%s: %s %s", path, faults[0].Flag, faults[0].Message))
	}
	return nil
}

// Validate checks every list, and that each cell could run.
func (p Plan) Validate() error {
	list := func(key string, values []int, low, high int) error {
		sorted := slices.Compact(slices.Sorted(slices.Values(values)))
		if len(values) == 0 && key != "hidden" || len(sorted) != len(values) || len(sorted) > 0 && (sorted[0] < low || sorted[len(sorted)-1] > high) {
			return input.Refuse(key, fmt.Sprintf("must list different whole numbers from %d to %d", low, high))
		}
		return nil
	}
	err := errors.Join(list("sizes", p.Sizes, 2, 64), list("temps", p.Temps, 2, 10_000), list("hidden", p.Hidden, 1, 4096), list("seeds", p.Seeds, 0, 1<<31-1), p.Check())
	if err != nil {
		return err
	}
	cells := 0.0
	for _, size := range p.Sizes {
		cells += float64(len(p.hiddenFor(size))) * float64(len(p.Temps)) * float64(len(p.Seeds))
	}
	if cells > mostCells {
		return input.Refuse("seeds", fmt.Sprintf("make %.0f cells in all, and the limit is %d", cells, mostCells))
	}
	size := slices.Max(p.Sizes)
	largest := p.preset(Cell{size, slices.Max(p.Temps), slices.Max(p.hiddenFor(size)), p.Seeds[0]})
	_, err = largest.Train.Settings(size * size)
	return errors.Join(err, largest.Data.Ising.Validate())
}

func (p Plan) hiddenFor(size int) (hidden []int) {
	if len(p.Hidden) > 0 {
		return p.Hidden
	}
	for side := 1; side <= size; side++ {
		hidden = append(hidden, side*side)
	}
	return hidden
}

// Cell is one machine of the grid.
type Cell struct {
	Size   int `json:"size"`
	Temps  int `json:"temps"`
	Hidden int `json:"hidden"`
	Seed   int `json:"seed"`
}

func (c Cell) String() string {
	return fmt.Sprintf("L = %d, N_temp = %d, N_h = %d, seed %d", c.Size, c.Temps, c.Hidden, c.Seed)
}

// Cells lists the grid in its order: by size, temperatures, hidden units, then seed.
func (p Plan) Cells() (cells []Cell) {
	for _, size := range p.Sizes {
		for _, temps := range p.Temps {
			for _, hidden := range p.hiddenFor(size) {
				for _, seed := range p.Seeds {
					cells = append(cells, Cell{size, temps, hidden, seed})
				}
			}
		}
	}
	return cells
}

func (p Plan) preset(c Cell) experiment.Preset {
	preset := experiment.PaperI(c.Size, c.Temps, c.Hidden, c.Seed)
	preset.Train.Learning, preset.Data.Ising.PerTemperature = p.Learning, p.PerTemperature
	return preset
}

func (p Plan) settings(c Cell) rbm.Settings {
	s, _ := p.preset(c).Train.Settings(c.Size * c.Size) // Validate has tried the largest
	return s
}

// stem names a cell's files after everything that decides its result, so that other
// settings never find them.
func (p Plan) stem(dir string, c Cell) string {
	decisive, _ := json.Marshal(struct {
		Training       rbm.Settings
		PerTemperature *int
	}{p.settings(c), p.PerTemperature})
	digest := sha256.Sum256(decisive)
	return filepath.Join(dir, "cells", fmt.Sprintf("L%d-T%d-H%d-S%d-%x", c.Size, c.Temps, c.Hidden, c.Seed, digest[:5]))
}

// MachinePath is the file of a cell's machine.
func (p Plan) MachinePath(dir string, c Cell) string { return p.stem(dir, c) + ".npz" }

// Command is the shell line that writes the plan and runs it.
func (p Plan) Command() string {
	text, _ := toml.Marshal(p) // numbers and one string
	return experiment.WithFile("study.toml", string(text), experiment.Command([]string{"study", "study.toml"}))
}
