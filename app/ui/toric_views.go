package ui

import (
	"context"
	"slices"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/work"
)

func (t *toricTab) addSweep() {
	f := newForm(t.hint, func() error { return t.Sweep.Validate() }, input.Hints[experiment.SweepParams]())
	f.heading("Sweep")
	f.choice("Against", "sweep", &t.Sweep.Sweep, "noise", "hx", "hz", "beta")
	f.autoReal("Up to", "sweep-to", &t.Sweep.SweepTo)
	f.whole("Points", "points", &t.Sweep.Points)
	v := t.add("Sweep", newPane(t.w), nil, t.state, f)
	f.primary("Sweep", func() {
		params, origin, region := t.Sweep, t.origin(), t.Region
		task[*experiment.Sweep]{title: "Sweeping " + params.Sweep, run: plainly(func(ctx context.Context, crew work.Crew) (*experiment.Sweep, error) {
			return params.Run(ctx, crew, origin, region)
		}), show: func(s *experiment.Sweep) {
			v.current()
			v.show(s.Summary(), experiment.Command(origin.Recipe(), input.Arguments(region), input.Arguments(params)), figure.Sweep(s)...)
		}, failed: v.failure(f, f.run)}.start(t.w, &v.slot)
	})
	f.changed, v.compute, t.sweep = func() { v.outdated(f.run) }, t.whenMeasured(f.run), v
}

func (t *toricTab) addLoops() {
	f := newForm(t.hint, func() error { return t.Loops.Validate() }, input.Hints[experiment.LoopsParams]())
	f.heading("Search")
	f.text("Sites", "sites", "all", &t.Loops.Sites)
	f.autoWhole("Max. weight", "max-weight", &t.Loops.MaxWeight)
	v := t.add("Loops", newPane(t.w), nil, t.state, f)
	v.layout.Lead = 0.52
	table := v.addTable("loop-table", "Choose a loop to see it alone")
	f.primary("Find loops", func() {
		params, d := t.Loops, t.data
		if d == nil {
			return
		}
		if len(v.figures) == 0 {
			v.show("Trying every small set of sites for a parity that smaller sets do not explain…", "", figure.Board{Title: "The sites", Layout: d.Layout}.Figure())
		}
		task[*experiment.Loops]{title: "Looking for loops", run: plainly(func(ctx context.Context, crew work.Crew) (*experiment.Loops, error) {
			return params.Run(ctx, crew, d)
		}), show: func(l *experiment.Loops) {
			table.set(figure.LoopTable(l))
			table.OnPicked = func(row int) { v.replace(0, figure.Loops(l, row)[0]) }
			v.current()
			v.show(l.Summary(), d.Origin.OnSamples("loops", input.Arguments(params)), figure.Loops(l, -1)...)
		}, failed: v.failure(f, f.run)}.start(t.w, &v.slot)
	})
	f.button("Search only the region", func() {
		if t.data != nil {
			t.Loops.Sites = input.FormatList(slices.Concat(t.painter.parts()...))
			f.load()
			f.run()
		}
	})
	f.changed, t.loops = func() { v.outdated(f.run) }, v
	v.compute = t.whenMeasured(f.run)
}
