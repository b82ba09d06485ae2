package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spinscope/app/job"
	"spinscope/app/store"
	"spinscope/app/workspace"
)

// item is a menu entry. Shortcuts live here because a focused entry swallows the canvas's.
// They wait while a dialog is open.
func (w *window) item(label string, key fyne.KeyName, shift bool, act func()) *fyne.MenuItem {
	item := fyne.NewMenuItem(label, func() {
		if len(w.dialogs) == 0 {
			act()
		}
	})
	if modifier := fyne.KeyModifierShortcutDefault; key != "" {
		if shift {
			modifier |= fyne.KeyModifierShift
		}
		item.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
	}
	return item
}

func submenu(label string, items []*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu(label, items...), Disabled: items == nil}
}

func (w *window) buildMenu() {
	line := fyne.NewMenuItemSeparator
	var recent, tabs, themes, guides []*fyne.MenuItem
	for _, path := range w.settings.Recent {
		recent = append(recent, w.item(path, "", false, func() { w.open(path) }))
	}
	for i, s := range w.sections {
		tabs = append(tabs, w.item(s.name, fyne.KeyName(rune('1'+i)), false, func() { w.tabs.SelectIndex(i) }))
	}
	for _, name := range []string{"System", "Light", "Dark"} {
		item := w.item(name+" theme", "", false, func() { w.setTheme(name) })
		item.Checked, themes = name == w.settings.Theme, append(themes, item)
	}
	for i, tour := range w.tours() {
		guides = append(guides, w.item(tour.name, fyne.KeyName(rune('7'+i)), false, func() { w.guide.begin(tour) }))
	}
	quit := w.item("Quit", fyne.KeyQ, false, w.askToQuit)
	quit.IsQuit = true
	w.SetMainMenu(fyne.NewMainMenu(
		fyne.NewMenu("File",
			w.item("Open…", fyne.KeyO, false, func() { w.chooseFile(func(path string) { w.open(path) }) }),
			w.item("Open by path…", fyne.KeyL, false, func() { newImport(w, "") }),
			submenu("Open recent", recent), line(),
			w.item("Export figures…", fyne.KeyE, false, func() { w.current().current().exportAll() }),
			w.item("Export samples or machine…", fyne.KeyS, false, w.exportArchive), line(),
			w.item("Datasets and machines…", fyne.KeyD, false, w.library.show), line(), quit),
		fyne.NewMenu("Edit",
			w.item("Undo painting", fyne.KeyU, false, w.toric.painter.undo),
			w.item("Copy as command", fyne.KeyC, true, func() { w.current().current().copyCommand() })),
		fyne.NewMenu("Run",
			w.item("Run this view", fyne.KeyR, false, func() { w.current().current().run() }),
			w.item("Pause or go on", fyne.KeyP, false, func() { w.onLastJob(func(j *job.Job) { j.Pause(!j.Status().Paused) }) }),
			w.item("Stop", fyne.KeyPeriod, false, func() { w.onLastJob((*job.Job).Stop) })),
		fyne.NewMenu("View", append(append(tabs, line(),
			w.item("Next view", fyne.KeyRightBracket, false, func() { w.current().step(1) }),
			w.item("Previous view", fyne.KeyLeftBracket, false, func() { w.current().step(-1) }), line()), themes...)...),
		fyne.NewMenu("Help", append(append([]*fyne.MenuItem{w.item("This view", fyne.KeySlash, false, w.helpOnView), w.item("All views", "", false, w.helpOnAll), line()}, guides...), line(),
			w.item("Show the log's folder", "", false, func() { w.reveal(workspace.Home()) }),
			w.item("About Spinscope", "", false, func() {
				w.tell(store.Current().Program, "Restricted Boltzmann machines on the toric code, the Ising model and your own data.")
			}))...),
	))
}

func (w *window) setTheme(name string) {
	w.settings.Theme = name
	w.applyTheme()
	w.buildMenu()
}

// exportArchive saves what the tab on screen is about.
func (w *window) exportArchive() {
	switch {
	case w.current() == w.toric.section && w.toric.data != nil:
		w.exportSamples(atHand(w.toric.data))
	case w.current() == w.ising.section && w.ising.thermal != nil:
		w.exportSamples(atHand(w.ising.thermal.Dataset))
	default:
		w.library.exportMachine(w.rbm.machine)
	}
}
