package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// couplingsView shows couplings by order with a table, or all pairs.
type couplingsView struct {
	*view
	tab        *rbmTab
	form       *form
	data, page string
	asked      []string
	found      *experiment.Couplings
	pairs      *experiment.PairMatrix
	selected   int
	centre     int
}

const (
	ordersPage = "every order"
	pairsPage  = "all pairs"
)

func newCouplingsView(t *rbmTab) *couplingsView {
	v, p := &couplingsView{tab: t, page: ordersPage}, &t.Couplings
	f := newForm(t.hint, func() error { return p.Validate() }, input.Hints[experiment.CouplingsParams]())
	f.explain("page", "Bars and a table of every coupling, or the pairs as a matrix, against distance and around a site.")
	f.choice("Show", "page", &v.page, ordersPage, pairsPage)
	f.choice("Variables", "variables", &p.Variables, string(rbm.Spin), string(rbm.Occupation))
	f.autoWhole("Up to order", "order", &p.Order)
	f.text("Only sites", "sites", "such as 0,1,8,9", &p.Sites)
	f.advanced()
	t.dataField(f, &v.data)
	f.whole("Seed", "seed", &p.Seed)
	v.form, v.view = f, t.add("Couplings", newPane(t.w), t.withModel(&v.view, v.read), t.chooser, f)
	f.primary("Read couplings", v.refresh)
	f.changed = func() {
		if v.draw(); slices.Equal(v.asked, v.asking()) {
			return
		} else if v.found != nil && v.found.Model.Visible <= rbm.MaxFew/2 {
			v.refresh()
		} else {
			v.outdated(f.run)
		}
	}
	v.addTable("coupling-table", "Choose a coupling to see its sites").OnPicked = v.pick
	v.table.leads = true
	return v
}

func (v *couplingsView) asking() []string { return append(input.Arguments(v.tab.Couplings), v.data) }

func (v *couplingsView) read(m *machine) {
	if !v.form.valid() {
		return
	}
	type reading struct {
		*experiment.Couplings
		pairs   *experiment.PairMatrix
		summary string
	}
	params, model, data := v.tab.Couplings, m.model, v.w.library.dataOf(m, v.data)
	fresh := v.found == nil || v.found.Model.Visible != model.Visible
	v.asked = v.asking()
	v.current()
	task[reading]{title: "Reading couplings", run: func(ctx context.Context, crew work.Crew, offer func(reading)) (r reading, err error) {
		if r.Couplings, err = params.Run(ctx, crew.Stage(0, 0.5), model); err != nil {
			return r, err
		}
		r.pairs, r.summary = r.PairMatrix(), r.Summary()
		offer(r)
		d, err := data(ctx, crew.Silent())
		if err != nil {
			r.summary += " Its fit is not known, as its data are not here."
			return r, ctx.Err()
		}
		if r.Couplings, err = r.Assessed(ctx, crew.Stage(0.5, 1), d, params.Seed); err == nil {
			r.summary = r.Summary()
		}
		return r, err
	}, show: func(r reading) {
		if v.found == nil || &v.found.Values[0] != &r.Values[0] {
			v.selected, _ = r.Strongest()
			v.centre = min(v.centre, model.Visible-1)
		}
		if fresh {
			if v.page, v.centre, fresh = ordersPage, 0, false; model.Visible > rbm.MaxFew && r.pairs != nil {
				g := model.Layout.Geometry
				v.page, v.centre = pairsPage, min(g.Site(g.Width/2, g.Height/2, 0), model.Visible-1)
			}
			v.form.relist()
		}
		v.found, v.pairs, v.summary.Text, v.command = r.Couplings, r.pairs, "", model.Origin.OnMachine("couplings", input.Arguments(params))
		v.say(r.summary)
		v.draw()
	}, failed: func(err error) {
		v.found = nil
		v.blank("")
		v.failure(v.form, v.refresh)(err)
	}}.start(v.w, &v.slot)
}

func (v *couplingsView) draw() {
	if v.found == nil {
		return
	}
	first, second := v.card(0).picture, v.card(1).picture
	if v.page == pairsPage && v.pairs != nil {
		v.table.contents, *v.layout = figure.Table{}, widgets.Gallery{Lead: 0.52}
		first.OnTap, second.OnTap = func(at widgets.Spot) { v.recentre(at.Index) }, nil
		width := v.pairs.Layout.Geometry.Width
		first.OnKey = func(key fyne.KeyName) {
			dx, dy := arrow(key)
			v.recentre(v.centre + dx + dy*width)
		}
		v.show(v.summary.Text, v.command, figure.Pairs(v.pairs, v.centre)...)
		return
	}
	*v.layout = widgets.Gallery{Lead: 0.5}
	first.OnTap, first.OnKey = func(at widgets.Spot) { v.pick(at.Index) }, nil
	v.table.set(figure.CouplingTable(v.found))
	v.show(v.summary.Text, v.command, figure.Orders(v.found, v.selected), figure.Highlight(v.found, v.selected))
}

func (v *couplingsView) recentre(site int) {
	if v.found != nil && v.pairs != nil && site >= 0 && site < v.found.Model.Visible {
		v.centre = site
		v.replace(0, figure.Pairs(v.pairs, site)[0])
	}
}

func (v *couplingsView) pick(i int) {
	if v.found != nil && i < len(v.found.Sets) {
		v.selected = i
		v.replace(0, figure.Orders(v.found, i))
		v.replace(1, figure.Highlight(v.found, i))
	}
}
