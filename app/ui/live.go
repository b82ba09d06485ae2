package ui

import (
	"context"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// liveView is a lattice that evolves while it is on screen.
type liveView struct {
	*view
	params  *experiment.LiveParams
	form    *form
	lattice *experiment.Live
	made    experiment.LiveParams
	running bool
	toggle  *widgets.Button
}

func newLiveView(t *isingTab) {
	l := &liveView{params: &t.Live}
	f := newForm(t.hint, func() error { return t.Live.Validate() }, input.Hints[experiment.LiveParams]())
	f.whole("Size", "size", &t.Live.Size)
	f.choice("Updates", "updates", &t.Live.Updates, "Metropolis", "cluster")
	f.whole("Seed", "seed", &t.Live.Seed)
	f.slider("temperature", &t.Live.Temperature, 0.5, 4, 0.01, func() string { return "Temperature " + experiment.Fixed(t.Live.Temperature, 2) })
	f.submit = func() { l.setRunning(!l.running) }
	l.toggle = strong("Run", f.run)
	f.Add(container.NewGridWithColumns(3, l.toggle, widgets.NewButton("Step", nil, func() {
		l.setRunning(false)
		l.advance()
	}), widgets.NewButton("Reset", nil, func() {
		l.lattice = nil
		l.advance()
	})))
	f.changed = func() {
		if t.Live.Size != l.made.Size || t.Live.Seed != l.made.Seed {
			l.advance()
		}
	}
	l.form, l.view = f, t.add("Live lattice", newPane(t.w), func() { l.setRunning(l.running || l.lattice == nil) }, f)
	l.layout.Lead = 0.6
}

func (l *liveView) setRunning(running bool) {
	if l.running, l.toggle.Text, l.toggle.Icon = running, "Run", theme.MediaPlayIcon(); running {
		l.toggle.Text, l.toggle.Icon = "Pause", theme.MediaPauseIcon()
		l.advance()
	}
	l.toggle.Refresh()
}

func (l *liveView) advance() {
	params, sweeps := *l.params, 1
	if l.job != nil || params.Validate() != nil {
		return
	}
	if l.lattice == nil || params.Size != l.made.Size || params.Seed != l.made.Seed {
		l.lattice, l.made = experiment.NewLive(params), params
	}
	if l.running && params.Updates == "Metropolis" {
		sweeps = 4
	}
	lattice := l.lattice
	task[experiment.Frame]{run: plainly(func(context.Context, work.Crew) (experiment.Frame, error) {
		pace := time.After(40 * time.Millisecond)
		frame := lattice.Advance(params, sweeps)
		<-pace
		return frame, nil
	}), show: func(frame experiment.Frame) {
		l.show(frame.Summary(), "", figure.Live(frame)...)
		if l.dirty = !l.onScreen(); l.running && !l.dirty {
			l.advance()
		}
	}}.start(l.w, &l.slot)
}
