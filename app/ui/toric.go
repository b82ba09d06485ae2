package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

// What the tab's Data field holds, if not a dataset's ID.
const (
	sampleToric     = "toric"
	sampleHoneycomb = "honeycomb"
)

type toricForms struct {
	Data      string                     `json:"data"`
	Toric     experiment.ToricParams     `json:"toric"`
	Honeycomb experiment.HoneycombParams `json:"honeycomb"`
	Basis     string                     `json:"basis"` // picks among a dataset's shots
	Shape     string                     `json:"shape"`
	Region    experiment.RegionParams    `json:"region"`
	Sweep     experiment.SweepParams     `json:"sweep"`
	Loops     experiment.LoopsParams     `json:"loops"`
}

func newToricForms() toricForms {
	s := toricForms{
		Data: sampleToric, Toric: input.Defaults[experiment.ToricParams](), Honeycomb: input.Defaults[experiment.HoneycombParams](), Shape: "Plaquette",
		Region: input.Defaults[experiment.RegionParams](), Sweep: input.Defaults[experiment.SweepParams](), Loops: input.Defaults[experiment.LoopsParams](),
	}
	s.Region.Parts, s.Sweep.Sweep = input.FormatParts(experiment.Shapes()[0].At(toric.New(s.Toric.Size).Geometry, 5, 5)), "noise"
	return s
}

// origin is a copy of the recipe in the form, which is empty for a dataset.
func (s *toricForms) origin() (o experiment.Origin) {
	switch s.Data {
	case sampleToric:
		o.Toric = new(s.Toric)
	case sampleHoneycomb:
		o.Honeycomb = new(s.Honeycomb)
	}
	return o
}

// toricTab is shots of a known state or of the user's, and the regions and loops in them.
type toricTab struct {
	*section
	*toricForms
	state      *form
	regionForm *form
	only       map[string][]fyne.CanvasObject // the fields of each kind of Data; "" is a dataset
	painter    *painter

	region, subsets, sweep, loops *view
	measuring, analysing          slot

	data    *experiment.Dataset
	quantum *experiment.Quantum // nil for a dataset
	result  *experiment.Region
}

func newToricTab(w *window) *toricTab {
	t := &toricTab{section: newSection(w, "Toric code"), toricForms: &w.session.Toric}
	t.buildStateForm()
	t.painter = newPainter(t)
	t.buildRegionForm()
	t.region = t.add("Region", newPane(w, t.painter.toolbar), t.whenMeasured(t.analyse), t.state, t.regionForm)
	t.region.layout.Lead = 0.52
	t.painter.attach(t.region.card(0).picture)
	t.subsets = t.add("Subset entropies", newPane(w), t.whenMeasured(t.analyse), t.state, t.regionForm)
	t.subsets.addTable("subset-entropies", "Entropy of every union of parts, in nats")
	t.addSweep()
	t.addLoops()
	return t
}

func (t *toricTab) buildStateForm() {
	f := newForm(t.hint, func() error {
		switch t.Data {
		case sampleToric:
			return t.Toric.Validate()
		case sampleHoneycomb:
			return t.Honeycomb.Validate()
		}
		return nil
	}, func(flag string) string {
		if t.Data == sampleHoneycomb {
			return input.Hints[experiment.HoneycombParams]()(flag)
		}
		return input.Hints[experiment.ToricParams]()(flag)
	}, input.Hints[experiment.HoneycombParams]())
	f.explain("data", "A state to measure, or shots that you have opened.")
	f.explain("pick", "For shots of mixed bases: a letter for each qubit of the region, which picks the shots that match.")
	f.pick("Data", "data", &t.Data, t.w.library.datasetOptions(option{sampleToric, "Toric code"}, option{sampleHoneycomb, "Honeycomb"}))
	common := func(size *int, basis *string, r *experiment.Readout) []fyne.CanvasObject {
		return []fyne.CanvasObject{f.whole("Size", "size", size), f.text("Basis", "basis", "z, x or random", basis), f.whole("Shots", "shots", &r.Shots), f.real("Readout noise", "noise", &r.Noise)}
	}
	code, comb := &t.Toric, &t.Honeycomb
	t.only = map[string][]fyne.CanvasObject{"": {f.text("Basis", "pick", "if they are mixed", &t.Basis)}}
	t.only[sampleToric] = common(&code.Size, &code.Basis, &code.Readout)
	t.only[sampleHoneycomb] = common(&comb.Size, &comb.Basis, &comb.Readout)
	toggle := f.advanced()
	t.only[sampleToric] = append(t.only[sampleToric], f.whole("Seed", "seed", &code.Seed), f.real("Field hx", "hx", &code.Hx), f.real("Field hz", "hz", &code.Hz), f.real("Deformation β", "beta", &code.Beta))
	t.only[sampleHoneycomb] = append(t.only[sampleHoneycomb], f.whole("Seed", "seed", &comb.Seed), f.real("Jx", "jx", &comb.Jx), f.real("Jy", "jy", &comb.Jy), f.real("Jz", "jz", &comb.Jz))
	f.edited = func() {
		for kind, fields := range t.only {
			showIf(kind == t.Data || kind == "" && !t.origin().Generated(), fields...)
		}
		showIf(t.origin().Generated(), toggle)
	}
	f.changed, f.submit = t.formChanged, t.measure
	t.state = f
}

// formChanged measures at once, unless that would take long.
func (t *toricTab) formChanged() {
	const quick = 1e8 // spins
	spinCount := 2 * float64(t.Toric.Size*t.Toric.Size) * float64(t.Toric.Shots)
	if t.Toric.Basis == "random" || t.Toric.Beta != 0 {
		spinCount *= 30
	}
	if t.Data == sampleToric && spinCount > quick {
		t.measuring.stop()
		t.section.current().outdated(t.state.run)
		return
	}
	t.measure()
}

// whenMeasured holds a view back until there are shots.
func (t *toricTab) whenMeasured(compute func()) func() {
	return func() {
		if t.data != nil {
			compute()
		} else if t.measuring.job == nil {
			t.state.run()
		}
	}
}

func (t *toricTab) measure() {
	origin, stored := t.origin(), t.w.library.dataset(t.Data)
	if stored == nil && !origin.Generated() {
		t.Data = sampleToric
		t.state.load()
		t.state.run()
		return
	}
	task[*experiment.Quantum]{title: "Measuring", run: plainly(func(ctx context.Context, crew work.Crew) (*experiment.Quantum, error) {
		if stored == nil {
			return origin.Measure(ctx, crew)
		}
		d, err := stored(ctx, crew)
		return &experiment.Quantum{Dataset: d}, err
	}), show: func(q *experiment.Quantum) {
		before := t.data
		if t.data, t.quantum = q.Dataset, q; q.State == nil {
			t.quantum = nil
		}
		t.painter.fitTo(before)
		for _, v := range t.all {
			v.current()
			v.refresh()
		}
	}, failed: t.section.current().failure(t.state, t.state.run)}.start(t.w, &t.measuring)
}

func (t *toricTab) useData(id string) {
	t.Data = id
	t.state.load()
	t.measure()
	t.w.goTo(t.region)
}

// demonstrate sets the tab up for a guided experiment.
func (t *toricTab) demonstrate(shape string, noise float64) {
	*t.toricForms = newToricForms()
	t.Toric.Noise, t.Shape = noise, shape
	t.Region.Parts = input.FormatParts(t.painter.shape().At(toric.New(t.Toric.Size).Geometry, 5, 5))
	t.painter.keepRegion = true
	t.regionForm.load()
	t.useData(sampleToric)
}

func (t *toricTab) buildRegionForm() {
	f := newForm(t.hint, func() error { return t.Region.Validate() }, input.Hints[experiment.RegionParams]())
	f.explain("shape", "A ready-made region. With the Place tool, click or drag on the lattice to move it.")
	f.heading("Region")
	f.pick("Shape", "shape", &t.Shape, t.painter.shapeOptions)
	f.text("Parts", "parts", "such as 0/1/2,3", &t.Region.Parts)
	f.advanced()
	optional(f, "Given site", "given", "none", &t.Region.Given, input.Whole, formatWhole)
	f.whole("Its value", "given-value", &t.Region.GivenValue)
	f.check("Pool over translations", "pool", &t.Region.Pool)
	f.changed = t.painter.formChanged
	f.button("Train an RBM on this", t.trainOnRegion).Importance = widget.HighImportance
	t.regionForm = f
}

// regionChanged redraws the lattice at once, and has the numbers follow.
func (t *toricTab) regionChanged() {
	for _, v := range []*view{t.region, t.subsets, t.sweep} {
		v.refresh()
	}
}

func (t *toricTab) analyse() {
	d, q, params, basis := t.data, t.quantum, t.Region, t.Basis
	t.region.show(t.region.summary.Text, t.region.command, append([]figure.Figure{t.painter.board()}, t.region.figures[min(1, len(t.region.figures)):]...)...)
	fail := func(summary string) {
		t.result = nil
		t.region.show(summary, "", t.painter.board())
		t.subsets.blank(summary)
	}
	if params.Parts == "" {
		t.analysing.stop()
		fail(d.Summary() + " Choose a shape, or paint sites into parts, to see what they share.")
		return
	}
	task[*experiment.Region]{title: "Estimating entropies", run: func(ctx context.Context, crew work.Crew, offer func(*experiment.Region)) (r *experiment.Region, err error) {
		if q == nil {
			r, err = d.Information(ctx, crew, params, basis, 1)
		} else if r, err = q.Exact(ctx, crew, params); err == nil {
			offer(r)
			r, err = q.Sample(ctx, crew, r)
		}
		if err != nil {
			return nil, err
		}
		offer(r)
		return r.WithGrowth(ctx, crew)
	}, show: t.showRegion, failed: func(err error) {
		fail("")
		t.section.current().failure(t.regionForm, t.regionChanged)(err)
		t.region.current()
	}}.start(t.w, &t.analysing)
}

func (t *toricTab) showRegion(r *experiment.Region) {
	t.result = r
	summary, command := r.Summary(), experiment.Command(t.data.Origin.Recipe(), input.Arguments(r.Params))
	if t.quantum == nil {
		command = r.Command(t.data)
	} else if t.quantum.State.Ground != nil || t.quantum.State.Beta != 0 {
		summary += " " + t.quantum.Summary()
	}
	t.region.show(summary, command, append([]figure.Figure{t.painter.board()}, figure.Region(r)...)...)
	t.subsets.table.set(figure.Subsets(r))
	t.subsets.show(summary, command)
}

// trainOnRegion keeps the shots, and trains on the region's sites.
func (t *toricTab) trainOnRegion() {
	if t.data == nil {
		return
	}
	sites, basis := slices.Concat(t.painter.parts()...), t.Basis
	if t.quantum != nil {
		if basis = ""; t.quantum.Basis == "random" {
			basis = spins.Z.String()
		}
	}
	t.w.rbm.training.trainOn(t.data, input.FormatList(sites), basis)
}
