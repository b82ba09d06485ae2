package ui

import (
	"context"
	"slices"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/work"
)

// flowView shows the flow itself, or the checks on where it ends.
type flowView struct {
	*view
	form       *form
	data, page string
	asked      []string
	flow       *experiment.Flow
}

const (
	flowPage   = "the flow"
	checksPage = "is it critical?"
)

func newFlowView(t *rbmTab) *flowView {
	v, p := &flowView{page: flowPage}, &t.Flow
	f := newForm(t.hint, func() error { return p.Validate() }, input.Hints[experiment.FlowParams]())
	f.explain("page", "The flow, or the two thermometers and the fixed point beside equilibrium.")
	f.choice("Show", "page", &v.page, flowPage, checksPage)
	t.dataField(f, &v.data)
	f.text("Start at T", "starts", "six, spread out", &p.Starts)
	f.autoWhole("Steps", "steps", &p.Steps)
	f.advanced()
	f.whole("Chains", "chains", &p.Chains)
	f.whole("Seed", "seed", &p.Seed)
	asking := func() []string { return append(input.Arguments(*p), v.data) }
	v.form, v.view = f, t.add("Flow", newPane(t.w), t.withModel(&v.view, func(m *machine) {
		if f.valid() {
			v.asked = asking()
			v.run(*p, m.model, t.w.library.dataOf(m, v.data))
		}
	}), t.chooser, f)
	f.primary("Flow", v.refresh)
	f.changed = func() {
		if v.draw(); !slices.Equal(v.asked, asking()) {
			v.outdated(f.run)
		}
	}
	return v
}

func (v *flowView) run(params experiment.FlowParams, model *experiment.Model, data source) {
	type flowed struct {
		*experiment.Flow
		command string
	}
	v.current()
	task[flowed]{title: "Flowing", run: func(ctx context.Context, crew work.Crew, offer func(flowed)) (f flowed, err error) {
		d, err := data(ctx, crew.Silent())
		if err != nil {
			return f, err
		}
		f.command = params.Command(model, d)
		if f.Flow, err = params.Run(ctx, crew.Stage(0, 0.7), model, d); err != nil {
			return f, err
		}
		offer(f)
		f.Flow, err = f.Checked(ctx, crew.Stage(0.7, 1), params.Seed)
		return f, err
	}, show: func(f flowed) {
		v.flow, v.command = f.Flow, f.command
		v.draw()
	}, failed: func(err error) {
		v.flow = nil
		v.blank("")
		v.failure(v.form, v.refresh)(err)
	}}.start(v.w, &v.slot)
}

func (v *flowView) draw() {
	switch {
	case v.flow == nil:
	case v.page == checksPage && v.flow.Checks != nil:
		v.layout.Lead = 0.45
		v.show(v.flow.Checks.Summary(), v.command, figure.FlowChecks(v.flow.Checks)...)
	default:
		v.layout.Lead = 0.56
		v.show(v.flow.Summary(), v.command, figure.Flow(v.flow)...)
	}
}
