package ui

import (
	"context"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/work"
)

// What the tab's Data field holds, if not a dataset's ID.
const (
	sampleIsing = "ladder"
	sampleRange = "range"
	sampleOne   = "single"
)

type isingForms struct {
	Data        string                 `json:"data"`
	Params      experiment.IsingParams `json:"params"`
	From        float64                `json:"from"`
	To          float64                `json:"to"`
	Temperature float64                `json:"temperature"`
	Live        experiment.LiveParams  `json:"live"`
}

func newIsingForms() isingForms {
	params := input.Defaults[experiment.IsingParams]()
	params.Temps = new(100)
	return isingForms{sampleIsing, params, 1.5, 3.5, 2.27, input.Defaults[experiment.LiveParams]()}
}

// recipe is the parameters that the form stands for, or nil for a dataset.
func (s *isingForms) recipe() *experiment.IsingParams {
	p := s.Params
	switch s.Data {
	case sampleIsing:
	case sampleRange:
		p.From, p.To = new(s.From), new(s.To)
	case sampleOne:
		p.Temps, p.Temperature = nil, new(s.Temperature)
	default:
		return nil
	}
	return &p
}

type isingTab struct {
	*section
	*isingForms
	form                 *form
	dataset, observables *view
	sampling             slot
	thermal              *experiment.Thermal
}

func newIsingTab(w *window) *isingTab {
	t := &isingTab{section: newSection(w, "Ising"), isingForms: &w.session.Ising}
	f := newForm(t.hint, func() error {
		if p := t.recipe(); p != nil {
			return p.Validate()
		}
		return nil
	}, input.Hints[experiment.IsingParams]())
	f.explain("data", "Temperatures to sample, or a dataset that you have opened or kept.")
	f.pick("Data", "data", &t.Data, w.library.datasetOptions(option{sampleIsing, "Paper I's ladder"}, option{sampleRange, "A range of T"}, option{sampleOne, "A single T"}))
	size, from, to := f.whole("Size", "size", &t.Params.Size), f.real("From T", "from", &t.From), f.real("To T", "to", &t.To)
	one, temps := f.real("Temperature", "temperature", &t.Temperature), f.autoWhole("Temperatures", "temps", &t.Params.Temps)
	each, sampler, seed := f.autoWhole("At each", "per-temperature", &t.Params.PerTemperature), f.choice("Sampler", "sampler", &t.Params.Sampler, "auto", "quench", "equilibrium"), f.whole("Seed", "seed", &t.Params.Seed)
	sample := f.primary("Sample", t.sample)
	f.button("Train an RBM on this", func() {
		if t.thermal != nil {
			w.rbm.training.trainOn(t.thermal.Dataset, "", "")
		}
	})
	f.edited = func() {
		showIf(t.recipe() != nil, size, each, sampler, seed, sample)
		showIf(t.Data == sampleRange, from, to)
		showIf(t.Data == sampleOne, one)
		showIf(t.Data == sampleRange || t.Data == sampleIsing, temps)
	}
	f.changed = func() {
		if t.recipe() == nil {
			t.sample()
			return
		}
		t.dataset.outdated(f.run)
		t.observables.outdated(f.run)
	}
	first := func() {
		if t.thermal == nil && t.sampling.job == nil {
			f.run()
		}
	}
	t.form, t.dataset, t.observables = f, t.add("Dataset", newPane(w), first, f), t.add("Observables", newPane(w), first, f)
	t.dataset.layout.Lead = 0.5
	newLiveView(t)
	return t
}

func (t *isingTab) useData(id string) {
	t.Data = id
	t.form.load()
	t.sample()
	t.w.goTo(t.dataset)
}

func (t *isingTab) sample() {
	recipe, stored := t.recipe(), t.w.library.dataset(t.Data)
	if recipe == nil && stored == nil {
		t.useData(sampleIsing)
		return
	}
	type sampled struct {
		*experiment.Thermal
		summary string
		figures []figure.Figure
	}
	task[sampled]{title: "Sampling the Ising model", run: plainly(func(ctx context.Context, crew work.Crew) (s sampled, err error) {
		if recipe != nil {
			s.Thermal, err = recipe.Run(ctx, crew)
		} else if d, failed := stored(ctx, crew); failed != nil {
			err = failed
		} else {
			s.Thermal, err = experiment.Observe(ctx, crew, d)
		}
		if err == nil {
			s.summary, s.figures = s.Summary(), append([]figure.Figure{figure.Gallery(s.Thermal)}, figure.Observables(s.Thermal)...)
		}
		return s, err
	}), show: func(s sampled) {
		t.thermal = s.Thermal
		command := s.Origin.OnSamples("info", nil)
		if recipe != nil {
			command = experiment.Command(s.Origin.Recipe())
		}
		t.dataset.current()
		t.observables.current()
		t.dataset.show(s.summary, command, s.figures[:min(2, len(s.figures))]...)
		t.observables.show(s.summary, command, s.figures[min(1, len(s.figures)-1):]...)
	}, failed: t.dataset.failure(t.form, t.form.run)}.start(t.w, &t.sampling)
}
