package ui

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/input"
	"spinscope/app/workspace"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// items lists the machines and then the datasets.
func (l *library) items() (all []*workspace.Item) {
	for _, m := range l.machines {
		all = append(all, &m.Item)
	}
	for i := range l.datasets {
		all = append(all, &l.datasets[i])
	}
	return all
}

// show is the dialog in which items are renamed, exported and removed.
func (l *library) show() {
	chosen, name, folder := "", "", string(l.space())
	item := func() *workspace.Item {
		for _, item := range l.items() {
			if item.ID == chosen {
				return item
			}
		}
		return nil
	}
	list := widgets.NewList(func() int { return len(l.items()) }, func(i int) string {
		if all := l.items(); i < len(all) {
			return strings.TrimSuffix(string(all[i].Kind), "s") + "  ·  " + all[i].Name + "  ·  " + all[i].Created.Format("2 Jan 2006 15:04")
		}
		return ""
	})
	f := newForm(widgets.Note(""), func() error { return nil })
	f.text("Name", "name", "Choose an item above", &name)
	list.OnSelected = func(i widget.ListItemID) {
		if all := l.items(); i < len(all) {
			chosen, name = all[i].ID, all[i].Name
			f.load()
		}
	}
	onItem := func(text string, act func(*workspace.Item)) *widgets.Button {
		return widgets.NewButton(text, nil, func() {
			if item() != nil {
				act(item())
				list.Refresh()
			}
		})
	}
	rename := onItem("Rename", func(item *workspace.Item) { l.rename(item, name) })
	f.submit = rename.OnTapped
	buttons := container.NewHBox(rename, onItem("Export as .npz…", l.export), onItem("Remove…", func(item *workspace.Item) {
		doomed := *item
		l.w.confirm("Remove?", "“"+doomed.Name+"” will be deleted from the workspace. This cannot be undone.", "Remove", func() {
			l.remove(doomed)
			list.UnselectAll()
			list.Refresh()
		})
	}))
	place := newForm(widgets.Note(""), func() error { return checkFolder(folder) })
	l.w.path(place, "Workspace", "folder", true, &folder)
	place.submit = func() {
		l.moveTo(workspace.Workspace(folder))
		list.UnselectAll()
		list.Refresh()
	}
	places := container.NewHBox(widgets.NewButton("Use this folder", nil, place.run), widgets.NewButton("Show in file manager", nil, func() { l.w.reveal(string(l.space())) }))
	place.load()
	l.w.present("Datasets and machines", "Close", container.NewBorder(nil, container.NewVBox(f.Container, buttons, widget.NewSeparator(), place.Container, places), nil, nil, list), fyne.NewSize(760, 540))
}

func (w *window) reveal(path string) {
	w.complain(w.app.OpenURL(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}))
}

func (l *library) rename(item *workspace.Item, name string) {
	if name = strings.TrimSpace(name); name == "" {
		return
	}
	item.Name = name
	renamed, space := *item, l.space()
	l.w.chore("Renaming", "Renamed to "+name, func(context.Context) error { return space.Label(renamed) })
	l.changed()
}

func (l *library) export(item *workspace.Item) {
	if item.Kind == workspace.Machines {
		l.exportMachine(l.machine(item.ID))
	} else {
		l.w.exportSamples(l.dataset(item.ID))
	}
}

func (l *library) exportMachine(m *machine) {
	if m == nil {
		return
	}
	get := l.model(m)
	l.w.saveArchive("Export the machine", "machine", func(ctx context.Context, path string) error {
		model, err := get(ctx, work.Crew{})
		if err != nil {
			return err
		}
		return model.Save(path)
	})
}

func (w *window) exportSamples(get source) {
	w.saveArchive("Export the samples", "samples", func(ctx context.Context, path string) error {
		d, err := get(ctx, work.Crew{Workers: w.runner.Workers})
		if err != nil {
			return err
		}
		return d.Save(ctx, path)
	})
}

func (l *library) remove(item workspace.Item) {
	if err := l.space().Remove(item); err != nil {
		l.w.complain(err)
		return
	}
	l.datasets = slices.DeleteFunc(l.datasets, func(other workspace.Item) bool { return other.ID == item.ID })
	l.machines = slices.DeleteFunc(l.machines, func(m *machine) bool { return m.ID == item.ID })
	l.w.rbm.choose(l.w.session.RBM.Machine)
}

// moveTo switches to another workspace. The old one stays as it is.
func (l *library) moveTo(space workspace.Workspace) {
	if slices.ContainsFunc(l.machines, func(m *machine) bool { return m.training.job != nil }) {
		l.w.complain(input.Refuse("", "stop training before changing the workspace"))
		return
	}
	if err := space.Prepare(); err != nil {
		l.w.complain(err)
		return
	}
	l.w.settings.Workspace = space
	l.w.complain(l.load())
	l.w.jobs.Say("Machines are saved in " + string(space))
	l.w.rbm.choose(l.w.session.RBM.Machine)
}
