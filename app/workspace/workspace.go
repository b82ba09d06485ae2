// Package workspace is the folder in which the window keeps datasets and machines. Every
// item has files of its own, so that two copies of the program can share it.
package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"spinscope/app/experiment"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Kind is the subfolder that an item lives in.
type Kind string

// The kinds of item.
const (
	Datasets Kind = "datasets"
	Machines Kind = "machines"
)

// Item is a dataset or machine: an .npz file, and this label beside it.
type Item struct {
	store.Versioned
	Kind    Kind      `json:"-"`
	ID      string    `json:"-"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	Data    string    `json:"data,omitempty"` // the ID of a machine's dataset
}

// Workspace is the folder.
type Workspace string

// Path is an item's .npz file.
func (w Workspace) Path(item Item) string { return w.file(item, ".npz") }

func (w Workspace) file(item Item, extension string) string {
	return filepath.Join(string(w), string(item.Kind), filepath.Base(item.ID)+extension)
}

// Prepare makes the folder, and clears away what a crash left half written long ago.
func (w Workspace) Prepare() error {
	for _, kind := range []Kind{Datasets, Machines} {
		folder := filepath.Join(string(w), string(kind))
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return fmt.Errorf("cannot make the workspace %s: %w", w, store.Cause(err))
		}
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if status, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), ".partial") && time.Since(status.ModTime()) > 24*time.Hour {
				_ = os.Remove(filepath.Join(folder, file.Name()))
			}
		}
	}
	return nil
}

// List returns the items of a kind, newest first. One whose label is damaged goes by its file's name.
func (w Workspace) List(kind Kind) (items []Item) {
	files, _ := os.ReadDir(filepath.Join(string(w), string(kind)))
	for _, file := range files {
		if id, isItem := strings.CutSuffix(file.Name(), ".npz"); isItem {
			item := Item{Kind: kind, ID: id}
			if store.ReadJSON(w.file(item, ".json"), &item) != nil || item.Name == "" {
				item.Name = id
			}
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.Created.Compare(a.Created) })
	return items
}

// Label stores an item's name.
func (w Workspace) Label(item Item) error {
	item.Versioned = store.Current()
	return store.WriteJSON(w.file(item, ".json"), item)
}

// DatasetItem names a dataset after its contents, so that the same one is kept once.
func DatasetItem(d *experiment.Dataset) Item {
	digest := sha256.New()
	_ = json.NewEncoder(digest).Encode(d.Origin)
	_ = json.NewEncoder(digest).Encode(d.Layout)
	if digest.Write([]byte(d.Hash())); d.Bases != nil {
		digest.Write([]byte((&spins.Samples{Bits: d.Bases.X}).Hash() + (&spins.Samples{Bits: d.Bases.Y}).Hash()))
	}
	return Item{Kind: Datasets, ID: fmt.Sprintf("%x", digest.Sum(nil)[:8]), Name: d.Name, Created: time.Now()}
}

// AddDataset stores a dataset, unless it is there already.
func (w Workspace) AddDataset(item Item, d *experiment.Dataset) error {
	if _, err := os.Stat(w.Path(item)); err == nil {
		return nil
	}
	return cmp.Or(w.Label(item), d.SavePacked(w.Path(item)))
}

// MachineItem names a new machine.
func MachineItem(name, data string) Item {
	now := time.Now()
	return Item{Kind: Machines, ID: now.Format("2006-01-02-150405-") + strings.ToLower(rand.Text()[:6]), Name: name, Created: now, Data: data}
}

// Hold reserves an item for one writer, until release is called or its program ends.
func (w Workspace) Hold(item Item) (release func(), err error) {
	lock := flock.New(w.file(item, ".lock"))
	// Where the disk has no locks, writes are still atomic.
	if free, err := lock.TryLock(); err == nil && !free {
		return nil, fmt.Errorf("%q is being trained, here or in another copy of Spinscope", item.Name)
	}
	return func() { _ = lock.Close() }, nil
}

// Remove deletes an item's files.
func (w Workspace) Remove(item Item) error {
	release, err := w.Hold(item)
	if err != nil {
		return err
	}
	err = os.Remove(w.Path(item))
	if release(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, _ = os.Remove(w.file(item, ".json")), os.Remove(w.file(item, ".lock"))
	return nil
}

// Dataset reads a dataset.
func (w Workspace) Dataset(ctx context.Context, crew work.Crew, item Item) (*experiment.Dataset, error) {
	d, err := experiment.OpenDataset(ctx, crew, w.Path(item), input.Defaults[importer.Options]())
	if err == nil {
		d.Name = item.Name
	}
	return d, err
}

// Machine reads a machine.
func (w Workspace) Machine(ctx context.Context, crew work.Crew, item Item) (*experiment.Model, error) {
	m, err := experiment.OpenModel(ctx, crew, w.Path(item), input.Defaults[importer.Options]())
	if err == nil {
		m.Name = item.Name
	}
	return m, err
}

// AddMachine stores a machine and its label.
func (w Workspace) AddMachine(item Item, m *experiment.Model) error {
	return cmp.Or(w.Label(item), m.Save(w.Path(item)))
}
