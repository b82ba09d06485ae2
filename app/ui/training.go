package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/app/workspace"
	"spinscope/physics/rbm"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// trainingView starts runs and shows the chosen machine while it learns.
type trainingView struct {
	*view
	tab    *rbmTab
	form   *form
	preset string
	resume *widgets.Button
	begun  bool // something has been trained since the launch

	look     *experiment.Look
	nextLook time.Time
}

func newTrainingView(t *rbmTab) *trainingView {
	v, p := &trainingView{tab: t}, &t.Train
	f := newForm(t.hint, func() error { return p.Validate() }, input.Hints[experiment.TrainParams]())
	f.explain("preset", "Makes its own data and trains at once.")
	f.explain("data", "Open your own with File ▸ Open, or press “Train an RBM on this” in another tab.")
	f.heading("Train")
	var names []string
	for _, preset := range experiment.Presets() {
		names = append(names, preset.Name)
	}
	f.choice("", "preset", &v.preset, names...).Control.(*widgets.Select).PlaceHolder = "Presets…"
	f.pick("Data", "data", &t.Data, t.w.library.datasetOptions())
	f.text("Sites", "sites", "all", &p.Sites)
	f.autoWhole("Hidden units", "hidden", &p.Hidden)
	learningFields(f, &p.Learning)
	f.text("Basis", "basis", "if they are mixed", &p.Basis)
	f.whole("Seed", "seed", &p.Seed)
	f.primary("Train", v.train)
	v.resume = f.button("Resume this machine", v.goOn)
	v.resume.Hide()
	f.edited = func() {
		if i := slices.Index(names, v.preset); i >= 0 {
			v.runPreset(experiment.Presets()[i])
		}
	}
	f.changed = v.markIfEdited
	v.form, v.view = f, t.add("Training", newPane(t.w), t.withModel(&v.view, v.present), t.chooser, f)
	return v
}

// learningFields serves a single run and a study alike, and leaves the form in its folded part.
func learningFields(f *form, p *experiment.Learning) {
	f.choice("Method", "method", &p.Method, "auto", string(rbm.MeanField), string(rbm.CD), string(rbm.PCD), string(rbm.Exact))
	f.autoWhole("Updates", "updates", &p.Updates)
	f.advanced()
	f.autoReal("Rate", "rate", &p.Rate)
	f.autoReal("Momentum", "momentum", &p.Momentum)
	f.autoWhole("Batch", "batch", &p.Batch)
	f.autoWhole("Gibbs steps", "steps", &p.Steps)
	f.autoReal("Penalty", "penalty", &p.Penalty)
}

func (v *trainingView) markIfEdited() {
	if m := v.tab.machine; m != nil && m.model != nil && m.model.Origin.Train != nil &&
		(m.Data != v.tab.Data || !slices.Equal(input.Arguments(*m.model.Origin.Train), input.Arguments(v.tab.Train))) {
		v.outdated(v.form.run)
	} else {
		v.current()
	}
}

// useData points the form at a dataset, with default settings.
func (v *trainingView) useData(id, sites, basis string) {
	v.tab.Data, v.tab.Train, v.begun = id, input.Defaults[experiment.TrainParams](), true
	v.tab.Train.Sites, v.tab.Train.Basis = sites, basis
	v.form.load()
}

// trainOn trains on data from another tab: as Paper I does on its own ladder, and otherwise
// with the defaults.
func (v *trainingView) trainOn(d *experiment.Dataset, sites, basis string) {
	params := input.Defaults[experiment.TrainParams]()
	if params.Sites, params.Basis = sites, basis; d.Origin.Ising != nil && d.Origin.Ising.Quenched() {
		params.Method = string(rbm.MeanField)
	}
	v.begin("", atHand(d), params)
}

func (v *trainingView) runPreset(p experiment.Preset) { v.begin(p.Name, p.Data.Generate, p.Train) }

func (v *trainingView) train() {
	if data := v.w.library.dataset(v.tab.Data); data != nil {
		v.begin("", data, v.tab.Train)
	} else {
		v.form.mark(input.Refuse("data", "choose the data to train on, or a preset"))
	}
}

// begin gets the data, adds a new machine to the library and starts its training.
func (v *trainingView) begin(name string, data source, params experiment.TrainParams) {
	type ready struct {
		data  *experiment.Dataset
		item  workspace.Item
		model *experiment.Model
	}
	w, space := v.w, v.w.library.space()
	v.preset, v.tab.Train, v.begun = "", params, true
	v.form.load()
	w.goTo(v.view)
	task[ready]{title: "Preparing the data", run: plainly(func(ctx context.Context, crew work.Crew) (r ready, err error) {
		if r.data, err = data(ctx, crew); err != nil {
			return r, err
		}
		r.item = w.library.keep(space, r.data)
		w.do(func() {
			v.tab.Data = r.item.ID
			v.form.relist()
		})
		r.model, err = params.Begin(ctx, crew, r.data)
		return r, err
	}), show: func(r ready) {
		m := &machine{Item: workspace.MachineItem(cmp.Or(name, r.model.Name), r.item.ID), model: r.model}
		w.library.addMachine(m)
		v.run(m, atHand(r.data))
		v.tab.choose(m.ID)
	}, failed: func(err error) {
		if faults := input.Faults(err); faults != nil {
			v.form.mark(err)
		} else {
			w.complain(err)
		}
	}}.start(w, &slot{})
}

func (v *trainingView) goOn() {
	if m := v.tab.machine; m != nil && m.model != nil && m.training.job == nil {
		v.run(m, v.w.library.dataOf(m, ""))
		v.resume.Hide()
	}
}

// run trains a machine to its end. Stopping, failing or quitting leaves it saved as far as it got.
func (v *trainingView) run(m *machine, data source) {
	type progress struct {
		model   *experiment.Model
		unsaved bool
		end     error
	}
	w, space, item, model := v.w, v.w.library.space(), m.Item, m.model
	task[progress]{title: "Training " + m.Name, precious: true, run: func(ctx context.Context, crew work.Crew, offer func(progress)) (p progress, err error) {
		release, err := space.Hold(item)
		if err != nil {
			return p, err
		}
		defer release()
		d, err := data(ctx, crew.Silent())
		if err != nil {
			return p, err
		}
		logFailure(space.Label(item))
		p.model, p.end = model.Train(ctx, crew, d, experiment.Watch{
			Show: func(now *experiment.Model) { offer(progress{model: now, unsaved: true}) },
			Save: func(now *experiment.Model) error {
				err := now.Save(space.Path(item))
				p.unsaved = err != nil
				return err
			}, Every: experiment.CheckpointEvery,
		})
		if p.model == nil {
			return p, p.end
		}
		return p, nil
	}, show: func(p progress) {
		m.model, m.unsaved = p.model, p.unsaved
		switch ended := m.training.job == nil; {
		case ended:
			w.complain(p.end)
			if errors.Is(p.end, context.Canceled) {
				w.jobs.Say("Stopped, and kept " + m.Name)
			} else if p.end == nil {
				w.jobs.Say("Finished and saved " + m.Name)
			}
			if m == v.tab.machine {
				v.tab.machineChanged()
			}
		case m == v.tab.machine && v.job == nil && time.Now().After(v.nextLook):
			v.refresh()
		}
	}, failed: func(err error) {
		w.complain(err)
		v.refresh()
	}}.start(w, &m.training)
}

// present shows a machine. During training it follows the last picture's signs, and leaves
// the cores alone for twenty times as long as it took.
func (v *trainingView) present(m *machine) {
	model, live, before, start := m.model, m.training.job != nil, v.look, time.Now()
	showIf(!live && model.Run != nil && model.Run.Outcome == rbm.Unfinished, v.resume)
	task[*experiment.Look]{run: plainly(func(ctx context.Context, crew work.Crew) (*experiment.Look, error) {
		look, err := model.Look(ctx, crew)
		if err == nil && live && before != nil && before.Visible == model.Visible && before.Hidden == model.Hidden {
			look.Patterns = look.Patterns.AlignedTo(before.Patterns)
		}
		return look, err
	}), show: func(look *experiment.Look) {
		v.look, v.nextLook = look, time.Now().Add(max(800*time.Millisecond, 20*time.Since(start)))
		if v.layout.Lead = 0.58; look.Couplings != nil {
			v.layout.Lead = 0
		}
		threshold := v.tab.Spectrum.Threshold
		v.show(look.Summary(threshold), model.Origin.Training(), figure.Training(look, threshold)...)
		v.card(0).picture.OnTap = func(at widgets.Spot) {
			if look.Couplings == nil {
				v.tab.inspector.openAt(at.Index)
			}
		}
	}, failed: v.failure(nil, v.refresh)}.start(v.w, &v.slot)
}
