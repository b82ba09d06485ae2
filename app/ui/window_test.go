//go:build window

package ui

import (
	"context"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/widget"

	"spinscope/app/experiment"
	"spinscope/app/workspace"
	"spinscope/physics/check"
	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/work"
	"spinscope/widgets"
)

func information() float64 {
	return read(func() float64 { return win.toric.result.Columns[0].SampledValue(info.Entropies.Information).Value })
}

func TestPickAndPaintRegions(t *testing.T) {
	keys(t, "ctrl+1")
	settle(t)
	check.Near(t, "the plaquette it opens with", information(), math.Ln2, 0.01)
	board := win.toric.region.cards[0].picture
	pointAt(t, board, func(s widgets.Spot) bool { return math.Hypot(s.X-3, s.Y-3) < 0.3 })
	xdotool(t, "click", "1")
	says(t, win.toric.region, "x shots see it")
	choose(t, win.toric.regionForm, "shape", "Collinear")
	says(t, win.toric.region, "No closed loop")
	settle(t)
	check.Near(t, "four in a row", information(), 0, 0.01)

	press(t, "Clear")
	for part, sites := range [][]int{{52}, {55}, {76, 53}} {
		act(func() { win.toric.painter.part.SetSelectedIndex(part) })
		settle(t)
		pointAt(t, board, numbered(sites[0]))
		xdotool(t, "mousedown", "1", "sleep", "0.1")
		pointAt(t, board, numbered(sites[len(sites)-1]))
		xdotool(t, "mouseup", "1")
	}
	waitFor(t, "the painted parts", func() bool { return win.toric.Region.Parts == "52/55/76,53" })
	settle(t)
	check.Near(t, "I₃", information(), -math.Ln2, 0.01)
	press(t, "Undo")
	waitFor(t, "one stroke less", func() bool { return win.toric.Region.Parts == "52/55" })

	read(win.remember)()
	restored, err := loadSession(read(win.library.space))
	if err != nil || restored.Toric.Region.Parts != "52/55" {
		t.Errorf("the next launch would have %q (%v)", restored.Toric.Region.Parts, err)
	}
}

func TestBadValuesAreMarkedAndNothingStarts(t *testing.T) {
	keys(t, "ctrl+2")
	settle(t)
	before := read(func() *experiment.Thermal { return win.ising.thermal })
	for _, bad := range []string{"", "-4", "ten", "9999"} {
		typeInto(t, "Size", bad)
		keys(t, "Return")
		settle(t)
		if fault := read(field(t, "Size").Fault); !strings.Contains(fault, "from 2 to 512") || read(func() bool { return win.ising.thermal != before }) {
			t.Errorf("%q is marked %q, or was sampled", bad, fault)
		}
	}
	typeInto(t, "Size", "8")
	waitFor(t, "the mark on the old result", win.ising.dataset.stale.Visible)
	keys(t, "Return")
	says(t, win.ising.dataset, "8×8")
}

func exported(t *testing.T, name string) string {
	folder := t.TempDir()
	typeInto(t, "Folder", folder)
	typeInto(t, "Name", name)
	press(t, "Save")
	settle(t)
	return folder
}

// helpOpens presses F1 wherever the focus is.
func helpOpens(t *testing.T) {
	t.Helper()
	keys(t, "F1")
	waitFor(t, "the help", func() bool { return len(win.dialogs) == 1 })
	keys(t, "Escape")
	waitFor(t, "no help", func() bool { return len(win.dialogs) == 0 })
}

func TestFromPresetToExportedPanel(t *testing.T) {
	keys(t, "ctrl+3")
	says(t, win.rbm.training.view, "After 10,000 updates")
	settle(t)
	choose(t, win.rbm.training.form, "preset", "Paper I, N_temp = 700, quick")
	says(t, win.rbm.training.view, "those with the smallest eigenvalues")
	settle(t)

	inspector := win.rbm.inspector
	keys(t, "ctrl+bracketright")
	settle(t)
	pointAt(t, inspector.cards[0].picture, numbered(10))
	xdotool(t, "click", "1", "sleep", "0.2", "key", "Right")
	waitFor(t, "tile 12", func() bool { return strings.HasPrefix(inspector.figures[1].Title, "#12:") })
	click(t, inspector.timeline, 0.2, 0.5)
	waitFor(t, "an early moment", func() bool { return inspector.shown().Update < 100 })
	helpOpens(t)
	choose(t, inspector.form, "other", "Paper I, N_temp = 100, quick")
	says(t, inspector.view, "Right: 64 of 64")

	press(t, "Export all")
	folder := exported(t, "panel")
	file, err := os.Open(filepath.Join(folder, "panel-eigenvectors-second.png"))
	check.OK(t, err)
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	check.OK(t, err)
	check.Near(t, "width at 300 DPI", float64(picture.Bounds().Dx()), 178/25.4*300, 1)

	press(t, "Export all")
	typeInto(t, "Name", "panel")
	press(t, "Save")
	find(t, "Replace", func(b *widgets.Button) string { return b.Text })
	keys(t, "Escape", "Escape")
	waitFor(t, "no dialog", func() bool { return len(win.dialogs) == 0 })

	keys(t, "ctrl+bracketright")
	says(t, win.rbm.flow.view, "The flow settles")
}

func TestEscapeClosesADialogFromEveryControl(t *testing.T) {
	act(func() { win.goTo(win.toric.region) })
	settle(t)
	for _, dialog := range []struct {
		shortcut string
		controls int
	}{{"ctrl+e", 10}, {"ctrl+d", 8}, {"ctrl+o", 0}} {
		for tabs := range dialog.controls + 1 {
			keys(t, dialog.shortcut)
			waitFor(t, dialog.shortcut, func() bool { return len(win.dialogs) == 1 })
			keys(t, append(slices.Repeat([]string{"Tab"}, tabs), "Escape")...)
			waitFor(t, fmt.Sprint(dialog.shortcut, " to close after ", tabs, " tabs"), func() bool { return len(win.dialogs) == 0 })
		}
	}
}

func TestPauseStopAndResume(t *testing.T) {
	act(func() { win.rbm.training.runPreset(endless()) })
	find(t, "Training Paper I, N_temp = 100", func(l *widget.Label) string { return l.Text })
	updates := func() int { return win.rbm.machine.model.Run.Update }
	waitFor(t, "training", func() bool { return win.rbm.machine.training.job != nil && updates() > 0 })
	press(t, "Pause")
	waitFor(t, "the pause", func() bool { return win.rbm.machine.training.job.Status().Paused })
	keys(t, "ctrl+q")
	press(t, "Cancel")
	press(t, "Stop")
	settle(t)
	stopped, item := read(updates), read(func() workspace.Item { return win.rbm.machine.Item })
	saved, err := read(win.library.space).Machine(t.Context(), work.Crew{}, item)
	if err != nil || saved.Run.Update != stopped || saved.Run.Outcome != rbm.Unfinished {
		t.Fatalf("stopped at %d, and saved %v (%v)", stopped, saved, err)
	}
	press(t, "Resume this machine")
	waitFor(t, "more updates", func() bool { return updates() > stopped && len(win.shownJobs()) > 0 })
	keys(t, "ctrl+period")
	settle(t)
}

func TestPaperTPresetAndItsCouplings(t *testing.T) {
	act(func() { win.goTo(win.rbm.training.view) })
	choose(t, win.rbm.training.form, "preset", "Paper T, plaquette")
	says(t, win.rbm.training.view, "J₄ = 3.6")
	act(func() { win.goTo(win.rbm.couplings.view) })
	says(t, win.rbm.couplings.view, "KL divergence")
	press(t, "J")
	click(t, win.rbm.couplings.table.Table, 0.1, 0.15)
	waitFor(t, "a weaker coupling's sites", func() bool { return win.rbm.couplings.selected != 14 })
	helpOpens(t)
}

func TestImportAsksWhatTheFileLeavesOpen(t *testing.T) {
	keys(t, "ctrl+l")
	typeInto(t, "File", check.File(t, "counts.json", `{"000": 50, "011": 50, "101": 50, "110": 50}`))
	order := field(t, "Qubit 0 is")
	waitFor(t, "the question", func() bool { return strings.Contains(order.Fault(), "Qiskit") })
	act(func() { order.Control.(*widgets.Select).SetSelected("right") })
	settle(t)
	press(t, "Open")
	says(t, win.toric.region, "from 200 shots")
	settle(t)
	check.Near(t, "I₃", information(), -math.Ln2, 0.02)

	keys(t, "ctrl+d")
	list := find(t, "", func(*widgets.List) string { return "" })
	act(func() { list.Select(len(win.library.machines)) })
	typeInto(t, "Name", "My shots")
	keys(t, "Return", "Escape")
	settle(t)
	if !slices.ContainsFunc(read(win.library.space).List(workspace.Datasets), func(item workspace.Item) bool { return item.Name == "My shots" }) {
		t.Error("the new name was not stored")
	}
}

func TestAStudyFillsItsMap(t *testing.T) {
	keys(t, "ctrl+4")
	typeInto(t, "Sizes", "4")
	typeInto(t, "Temperatures", "40")
	says(t, win.study.grid, "8 cells, 8 to run")
	press(t, "Run the study")
	says(t, win.study.grid, "8 of 8 cells finished")
	settle(t)
	pointAt(t, win.study.grid.cards[0].picture, numbered(3))
	xdotool(t, "click", "1")
	says(t, win.rbm.training.view, "4 hidden units by mean-field")
}

func TestAPanicInAJobIsAMessage(t *testing.T) {
	act(func() { win.chore("Failing", "", func(context.Context) error { panic("boom") }) })
	find(t, "Internal error: boom.", func(l *widget.Label) string { return l.Text })
	press(t, "Close")
}

func TestEveryViewHasHelpAndEveryFieldAHint(t *testing.T) {
	for _, s := range win.sections {
		for _, v := range s.all {
			if len(helpOn(v.name)) < 80 {
				t.Errorf("%s has no help", v.name)
			}
			for _, f := range v.forms {
				for _, field := range f.fields {
					if read(func() string { s.hint.Text = ""; field.OnAttention(); return s.hint.Text }) == "" {
						t.Errorf("%s: %s has no hint", v.name, field.flag)
					}
				}
			}
		}
	}
}
