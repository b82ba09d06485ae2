package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// inspector is the grid of eigenvectors with one of them large, or two machines side by side.
type inspector struct {
	*view
	tab      *rbmTab
	form     *form
	timeline *widgets.Slider
	time     *widgets.Field

	kind, order, scale, other string
	moment                    float64 // index into the history
	tiles                     figure.TileView
	scrolled                  float32
	asked                     [2]string // the kind and other machine of what is shown
	inspected
}

type inspected struct {
	model           *experiment.Model
	patterns, rival *experiment.Patterns
	history         []*experiment.Patterns
}

func newInspector(t *rbmTab) *inspector {
	v := &inspector{tab: t, kind: string(experiment.Eigenvectors), order: "eigenvalue", scale: "each its own"}
	f := newForm(t.hint, func() error { return t.Spectrum.Validate() }, input.Hints[experiment.SpectrumParams]())
	f.explain("kind", "Eigenvectors of WWᵀ, each hidden unit's weights, or the principal components of the machine's data.")
	f.explain("order", "The order of the tiles.")
	f.explain("scale", "Whether all tiles share one colour scale.")
	f.explain("other", "A second machine to show beside this one.")
	f.explain("moment", "Snapshots taken during training, with signs and nearly equal eigenvalues aligned.")
	f.choice("Show", "kind", &v.kind, string(experiment.Eigenvectors), string(experiment.HiddenUnits), string(experiment.Components))
	f.choice("Sort by", "order", &v.order, "eigenvalue", "structure")
	f.choice("Colour scale", "scale", &v.scale, "each its own", "shared")
	f.pick("Compare with", "other", &v.other, t.w.library.machineOptions(option{"", "nothing"}))
	f.slider("threshold", &t.Spectrum.Threshold, 0, 1, 0.01, func() string { return "Structured above " + experiment.Fixed(t.Spectrum.Threshold, 2) })
	v.time, v.timeline = f.slider("moment", &v.moment, 0, 1, 1, func() string {
		if len(v.history) == 0 {
			return ""
		}
		return "After " + experiment.Count(v.shown().Update, "update")
	})
	v.time.Hide()
	f.changed = func() {
		if v.asked != [2]string{v.kind, v.other} {
			v.refresh()
		} else {
			v.draw()
		}
	}
	v.form, v.view = f, t.add("Eigenvectors", newPane(t.w), t.withModel(&v.view, v.inspect), t.chooser, f)
	grid := v.card(0).picture
	grid.OnTap, grid.OnKey = func(at widgets.Spot) { v.selectTile(at.Index) }, v.typed
	grid.OnScroll = func(_ widgets.Spot, steps float32) { v.scroll(-steps) }
	return v
}

func (v *inspector) openAt(tile int) {
	v.tiles.Selected = tile
	v.w.goTo(v.view)
	v.draw()
}

func (v *inspector) inspect(m *machine) {
	model, kind, data := m.model, experiment.PatternKind(v.kind), v.w.library.dataOf(m, "")
	var rival func(context.Context, work.Crew) (*experiment.Model, error)
	if other := v.w.library.machine(v.other); other != nil {
		rival = v.w.library.model(other)
	}
	v.asked = [2]string{v.kind, v.other}
	task[inspected]{title: "Finding eigenvectors", run: func(ctx context.Context, crew work.Crew, offer func(inspected)) (r inspected, err error) {
		of := func(m *experiment.Model) (*experiment.Patterns, error) {
			switch kind {
			case experiment.HiddenUnits:
				return m.Units(), nil
			case experiment.Components:
				d, err := data(ctx, crew)
				if err != nil {
					return nil, err
				}
				return m.Components(d)
			}
			return m.Eigenvectors()
		}
		r.model = model
		if r.patterns, err = of(model); err != nil {
			return r, err
		}
		if rival != nil {
			other, err := rival(ctx, crew)
			if err == nil {
				r.rival, err = of(other)
			}
			return r, err
		}
		if offer(r); kind == experiment.Eigenvectors {
			r.history, err = model.History(ctx, crew)
		}
		return r, err
	}, show: func(r inspected) {
		v.inspected, v.moment = r, float64(max(0, len(r.history)-1))
		v.timeline.Max = max(1, v.moment)
		showIf(len(r.history) > 1, v.time)
		v.form.load()
		v.draw()
	}, failed: v.failure(v.form, v.refresh)}.start(v.w, &v.slot)
}

// shown is the patterns at the slider's moment. Its end is the machine itself.
func (v *inspector) shown() *experiment.Patterns {
	if i := int(v.moment); i < len(v.history)-1 {
		return v.history[i]
	}
	return v.patterns
}

func (v *inspector) draw() {
	if v.patterns == nil {
		return
	}
	p, threshold := v.shown(), v.tab.Spectrum.Threshold
	v.tiles.Selected = min(v.tiles.Selected, len(p.Values)-1)
	v.tiles.Threshold, v.tiles.ByStructure, v.tiles.Shared = threshold, v.order == "structure", v.scale == "shared"
	summary, figures := p.Summary(threshold), []figure.Figure{figure.Tiles(p, v.tiles)}
	linked := 3 // the spectrum's card
	if v.rival != nil {
		rival := []figure.Figure{figure.Tiles(v.rival, v.tiles), figure.Spectrum(v.rival, v.tiles)}
		for i := range rival {
			rival[i].Name, rival[i].Title = rival[i].Name+"-second", rival[i].Title+", second machine"
		}
		summary, figures, linked = "Left: "+summary+"\nRight: "+v.rival.Summary(threshold), append(figures, rival[0], figure.Spectrum(p, v.tiles), rival[1]), 2
		*v.layout = widgets.Gallery{Top: 0.68}
	} else {
		figures = append(figures, figure.Pattern(p, v.tiles.Selected), figure.Power(p, v.tiles.Selected), figure.Spectrum(p, v.tiles))
		if len(v.history) > 1 {
			figures = append(figures, figure.History(v.history, v.tiles.Selected, p.Update))
		} else if p.Overlap != nil {
			figures = append(figures, figure.Overlap(p))
		}
		*v.layout = widgets.Gallery{Lead: 0.5}
	}
	for i := 1; i < len(figures); i++ {
		if v.card(i).picture.OnTap = nil; i == linked {
			v.card(i).picture.OnTap = v.card(0).picture.OnTap
		}
	}
	v.show(summary, v.model.Origin.OnMachine("spectrum", input.Arguments(v.tab.Spectrum)), figures...)
}

// selectTile chooses a pattern and scrolls it into view.
func (v *inspector) selectTile(k int) {
	grid := v.card(0).picture.Painting
	if v.patterns == nil || k >= len(v.patterns.Values) {
		return
	}
	row := slices.Index(v.tiles.Order(v.shown()), k) / max(1, grid.Columns)
	v.tiles.Selected, v.tiles.FirstRow = k, max(0, min(max(v.tiles.FirstRow, row-grid.Rows+1), row))
	v.draw()
}

func (v *inspector) typed(key fyne.KeyName) {
	if v.patterns == nil {
		return
	}
	order, grid := v.tiles.Order(v.shown()), v.card(0).picture.Painting
	dx, dy := arrow(key)
	switch key {
	case fyne.KeyPageDown, fyne.KeyEnd:
		dy = grid.Rows
	case fyne.KeyPageUp, fyne.KeyHome:
		dy = -grid.Rows
	}
	if key == fyne.KeyHome || key == fyne.KeyEnd {
		dy *= len(order)
	}
	v.selectTile(order[min(max(slices.Index(order, v.tiles.Selected)+dx+dy*grid.Columns, 0), len(order)-1)])
}

// scroll adds up a trackpad's small steps into rows.
func (v *inspector) scroll(steps float32) {
	grid := v.card(0).picture.Painting
	v.scrolled += steps
	if rows := int(v.scrolled); rows != 0 && v.patterns != nil && grid.Columns > 0 {
		last := (len(v.patterns.Values)+grid.Columns-1)/grid.Columns - grid.Rows
		v.scrolled, v.tiles.FirstRow = v.scrolled-float32(rows), max(0, min(v.tiles.FirstRow+rows, last))
		v.replace(0, figure.Tiles(v.shown(), v.tiles))
	}
}
