package ui

import (
	"cmp"
	"context"
	"errors"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// addAuxiliary adds the view that turns many-body terms into a two-body machine.
func (t *rbmTab) addAuxiliary() {
	var built *experiment.Decoupled
	f := newForm(t.hint, func() error {
		_, err := experiment.ParseTerms(t.Terms)
		return errors.Join(input.Bad("terms", err), t.Decouple.Validate())
	}, input.Hints[experiment.DecoupleParams]())
	f.explain("terms", "A term to a line: up to 8 sites, a colon and the coupling. JSON from the couplings command works too.")
	f.heading("Many-body terms")
	terms := f.text("", "terms", "0,1,2: 0.5", &t.Terms).Control.(*widgets.Entry)
	terms.MultiLine, terms.OnSubmitted = true, nil
	terms.SetMinRowsVisible(8)
	f.choice("Variables", "variables", &t.Decouple.Variables, "auto", string(rbm.Spin), string(rbm.Occupation))
	f.button("Load terms…", func() {
		t.w.chooseFile(func(path string) {
			task[string]{run: plainly(func(context.Context, work.Crew) (string, error) {
				text, err := experiment.ReadText(path)
				if err != nil {
					return "", err
				}
				loaded, err := experiment.ParseTerms(text)
				t.w.do(func() { t.Decouple.Variables = cmp.Or(string(loaded.Variables), t.Decouple.Variables) })
				return loaded.String(), err
			}), show: func(text string) {
				t.Terms = text
				f.load()
				t.auxiliary.refresh()
			}}.start(t.w, &slot{})
		})
	})
	f.primary("Keep this machine", func() {
		if built != nil {
			t.adopt(built.Model)
		}
	})
	t.auxiliary = t.add("Auxiliary fields", newPane(t.w), func() {
		params, v := t.Decouple, t.auxiliary
		parsed, err := experiment.ParseTerms(t.Terms)
		if err != nil {
			return
		}
		type decoupled struct {
			*experiment.Decoupled
			couplings *experiment.Couplings
		}
		task[decoupled]{title: "Decoupling", run: plainly(func(ctx context.Context, crew work.Crew) (d decoupled, err error) {
			if d.Decoupled, err = params.Run(parsed); err == nil && d.Visible <= 12 {
				reading := input.Defaults[experiment.CouplingsParams]()
				reading.Variables = string(d.Variables)
				d.couplings, err = reading.Run(ctx, crew, d.Model)
			}
			return d, err
		}), show: func(d decoupled) {
			figures := []figure.Figure{figure.Weights(d.Model)}
			if built = d.Decoupled; d.couplings != nil {
				figures = append(figures, figure.Orders(d.couplings, -1))
			}
			v.current()
			v.show(d.Summary(), params.Command(parsed), figures...)
		}, failed: v.failure(f, v.refresh)}.start(t.w, &v.slot)
	}, f)
	t.auxiliary.layout.Top = 0.55
	f.changed = t.auxiliary.refresh
}
