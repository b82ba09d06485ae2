package ui

import (
	"context"

	"spinscope/app/experiment"
	"spinscope/app/input"
	"spinscope/app/workspace"
)

type machineForms struct {
	Machine   string                     `json:"machine"`
	Data      string                     `json:"data"`
	Train     experiment.TrainParams     `json:"train"`
	Spectrum  experiment.SpectrumParams  `json:"spectrum"`
	Flow      experiment.FlowParams      `json:"flow"`
	Couplings experiment.CouplingsParams `json:"couplings"`
	Decouple  experiment.DecoupleParams  `json:"decouple"`
	Terms     string                     `json:"terms"`
}

func newMachineForms() machineForms {
	return machineForms{
		Train: input.Defaults[experiment.TrainParams](), Spectrum: input.Defaults[experiment.SpectrumParams](), Flow: input.Defaults[experiment.FlowParams](),
		Couplings: input.Defaults[experiment.CouplingsParams](), Decouple: input.Defaults[experiment.DecoupleParams](), Terms: "0,1,2,3: 1\n2,3,4: -0.5",
	}
}

// rbmTab trains machines and reads the chosen one.
type rbmTab struct {
	*section
	*machineForms
	chooser   *form
	machine   *machine
	loading   slot
	training  *trainingView
	inspector *inspector
	flow      *flowView
	couplings *couplingsView
	auxiliary *view
}

func newRBMTab(w *window) *rbmTab {
	t := &rbmTab{section: newSection(w, "RBM"), machineForms: &w.session.RBM}
	t.chooser = newForm(t.hint, func() error { return nil })
	t.chooser.explain("machine", "Every machine is kept. File ▸ Datasets and machines renames, exports and removes them.")
	t.chooser.pick("", "machine", &t.Machine, w.library.machineOptions())
	t.chooser.changed = func() { t.choose(t.Machine) }
	t.training, t.inspector, t.flow, t.couplings = newTrainingView(t), newInspector(t), newFlowView(t), newCouplingsView(t)
	t.addAuxiliary()
	return t
}

// choose shows a machine, or the newest if there is no such one.
func (t *rbmTab) choose(id string) {
	l, before := t.w.library, t.machine
	if t.machine = l.machine(id); t.machine == nil && len(l.machines) > 0 {
		t.machine = l.machines[0]
	}
	if t.Machine = ""; t.machine != nil {
		t.Machine = t.machine.ID
	}
	if t.machine != before { // nothing of the last machine may pass for this one's
		t.inspector.inspected, t.flow.flow, t.couplings.found, t.training.look = inspected{}, nil, nil, nil
		for _, v := range t.readers() {
			v.blank("")
		}
	}
	t.loading.stop()
	l.release(t.machine)
	l.changed()
	t.machineChanged()
}

// readers lists the views of the chosen machine.
func (t *rbmTab) readers() []*view {
	return []*view{t.training.view, t.inspector.view, t.flow.view, t.couplings.view}
}

func (t *rbmTab) machineChanged() {
	for _, v := range t.readers() {
		v.stop()
		v.current()
		v.refresh()
	}
}

// withModel holds a view back until the chosen machine has been read. The first visit with
// no machine at all trains one, so that there is something to see.
func (t *rbmTab) withModel(v **view, compute func(*machine)) func() {
	return func() {
		switch m := t.machine; {
		case m == nil && len(t.w.library.machines) > 0:
			t.choose(t.Machine)
		case m == nil && !t.training.begun:
			t.training.runPreset(experiment.Presets()[0])
		case m == nil:
			(*v).blank("Choose a preset, or data to train on.")
		case m.model != nil:
			compute(m)
		case t.loading.job == nil:
			task[*experiment.Model]{title: "Reading " + m.Name, run: plainly(t.w.library.model(m)), show: func(model *experiment.Model) {
				m.model = model
				t.machineChanged()
			}, failed: func(err error) {
				(*v).blank("")
				(*v).failure(nil, nil)(err)
			}}.start(t.w, &t.loading)
		}
	}
}

// adopt keeps a machine from elsewhere, and shows it.
func (t *rbmTab) adopt(model *experiment.Model) {
	m, space := &machine{Item: workspace.MachineItem(model.Name, ""), model: model, unsaved: true}, t.w.library.space()
	t.w.library.addMachine(m)
	item := m.Item
	t.w.chore("Keeping "+m.Name, "Kept "+m.Name, func(context.Context) error {
		err := space.AddMachine(item, model)
		t.w.do(func() { m.unsaved = err != nil })
		return err
	})
	t.choose(m.ID)
	t.w.goTo(t.training.view)
}

// dataField lets a view use other data than the machine's own.
func (t *rbmTab) dataField(f *form, chosen *string) {
	f.explain("data", "The samples to use: by default those that the machine was trained on.")
	f.pick("Data", "data", chosen, t.w.library.datasetOptions(option{"", "The machine's own"}))
}
