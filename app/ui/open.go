package ui

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/workspace"
	"spinscope/physics/spins"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// open serves the menu, dropped files and arguments alike, one file after another.
func (w *window) open(paths ...string) {
	if len(paths) == 0 {
		return
	}
	path, err := filepath.Abs(paths[0])
	if status, _ := os.Stat(path); err == nil && (status != nil && status.IsDir() || filepath.Ext(path) == ".toml") {
		w.study.open(path)
		w.open(paths[1:]...)
		return
	}
	newImport(w, path).closed = func() { w.open(paths[1:]...) }
}

// opened is samples or a machine.
type opened struct {
	data  *experiment.Dataset
	model *experiment.Model
}

// importing is the dialog that shows how a file reads before it is taken in.
type importing struct {
	w       *window
	form    *form
	path    string
	options importer.Options
	reading slot
	read    opened
	report  *widget.Label
	preview *widgets.Picture
	accept  *widgets.Button
	dialog  *modal
}

func newImport(w *window, path string) *modal {
	d := &importing{w: w, path: path, options: input.Defaults[importer.Options](), report: wrapped(""), preview: widgets.NewPicture()}
	hint, o := widgets.Note("Point at a field for a hint."), &d.options
	f := newForm(hint, func() error { return o.Validate() }, input.Hints[importer.Options]())
	f.explain("file", "NumPy, text, JSON or b8 samples, or a machine's .npz file.")
	file := w.path(f, "File", "file", false, &d.path)
	f.text("Geometry", "geometry", "", &o.Geometry)
	f.choice("A 0 is", "zero", &o.Zero, "up", "down")
	f.choice("Qubit 0 is", "bit-order", &o.BitOrder, "auto", "left", "right")
	f.advanced()
	f.autoWhole("Width", "width", &o.Width)
	f.text("Array", "array", "", &o.Array)
	w.path(f, "Bases", "bases", false, &o.Bases)
	f.choice("Units", "units", &o.Units, "auto", "spin", "01")
	f.check("Weights are hidden × visible", "transpose", &o.Transpose)
	d.form, f.changed, f.submit = f, d.reread, d.take
	d.accept = strong("Open", d.take)
	content := container.NewBorder(nil, nil, widgets.Sized(330, 100, container.NewVScroll(container.NewVBox(f.Container, hint))), nil, container.NewBorder(d.report, nil, nil, nil, d.preview))
	d.dialog = w.present("Open", "Cancel", content, fyne.NewSize(940, 560), d.accept)
	d.dialog.SetOnClosed(d.reading.stop)
	f.load()
	d.reread()
	w.Canvas().Focus(file.Control.(*fyne.Container).Objects[0].(fyne.Focusable))
	return d.dialog
}

func (d *importing) say(text string, importance widget.Importance) {
	d.report.Importance = importance
	d.report.SetText(text)
}

func (d *importing) reread() {
	path, options := d.path, d.options
	d.accept.Disable()
	d.preview.Hide()
	d.read = opened{}
	if path == "" {
		d.reading.stop()
		d.say("Type a file's path, or browse for it.", widget.MediumImportance)
		return
	}
	d.say("Reading…", widget.LowImportance)
	type progress struct {
		opened
		done float64
	}
	task[progress]{title: "Reading " + filepath.Base(path), run: func(ctx context.Context, crew work.Crew, offer func(progress)) (p progress, err error) {
		report := crew.Progress
		crew.Progress = func(done float64) {
			offer(progress{done: done})
			report(done)
		}
		p.data, p.model, err = experiment.Open(ctx, crew, path, options)
		return p, err
	}, show: func(p progress) {
		if p.opened != (opened{}) {
			d.present(p.opened)
		} else {
			d.say("Reading… "+experiment.Fixed(100*p.done, 0)+" %", widget.LowImportance)
		}
	}, failed: func(err error) {
		if faults := input.Faults(err); faults != nil && faults[0].Flag != "" {
			d.form.mark(input.Refuse(faults[0].Flag, "needs your choice"))
		}
		d.say(explained(err), widget.DangerImportance)
	}}.start(d.w, &d.reading)
}

func (d *importing) present(read opened) {
	d.preview.Show()
	if read.model != nil {
		d.say(strings.Join(append([]string{read.model.Summary()}, read.model.Choices...), "\n•  "), widget.MediumImportance)
		d.preview.Set(painterOf(figure.Weights(read.model)))
	} else {
		d.say(strings.Join(append([]string{read.data.Summary()}, read.data.Choices...), "\n•  "), widget.MediumImportance)
		if d.preview.Set(painterOf(figure.Rows(read.data.Samples))); read.data.Doubt != nil {
			d.form.mark(input.Refuse("bit-order", "choose right for Qiskit, or left for Braket"))
			return
		}
	}
	d.read = read
	d.accept.Enable()
}

// take copies the file into the workspace, and shows it where it belongs.
func (d *importing) take() {
	w, read, space := d.w, d.read, d.w.library.space()
	if read == (opened{}) {
		return
	}
	w.settings.Remember(d.path)
	w.buildMenu()
	d.dialog.Hide()
	if read.model != nil {
		w.rbm.adopt(read.model)
		return
	}
	task[workspace.Item]{title: "Keeping " + read.data.Name, precious: true, run: plainly(func(context.Context, work.Crew) (workspace.Item, error) {
		return w.library.keep(space, read.data), nil
	}), show: func(item workspace.Item) {
		w.rbm.training.useData(item.ID, "", "")
		if data := read.data; data.Geometry.Kind == spins.Grid && data.Bases == nil {
			w.ising.useData(item.ID)
		} else {
			w.toric.useData(item.ID)
		}
	}}.start(w, &slot{})
}
