package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/experiment"
	"spinscope/assets"
	"spinscope/widgets"
)

// helpOn returns a view's paragraph.
func helpOn(view string) string {
	_, rest, _ := strings.Cut(assets.Help, "## "+view+"\n")
	paragraph, _, _ := strings.Cut(rest, "\n## ")
	return paragraph
}

func (w *window) showHelp(title, markdown string, size fyne.Size) {
	text := widget.NewRichTextFromMarkdown(markdown)
	text.Wrapping = fyne.TextWrapWord
	w.present(title, "Close", container.NewVScroll(text), size)
}

func (w *window) helpOnView() {
	name := w.current().current().name
	w.showHelp(name, helpOn(name), fyne.NewSize(640, 320))
}

func (w *window) helpOnAll() { w.showHelp("Help", assets.Help, fyne.NewSize(760, 620)) }

// tour is a guided experiment. Each step sets the window up and says what to look at.
type tour struct {
	name  string
	steps []tourStep
}

type tourStep struct {
	text string
	act  func()
}

func (w *window) tours() []tour {
	place := func(shape string, noise float64) func() { return func() { w.toric.demonstrate(shape, noise) } }
	train := func(p experiment.Preset) func() { return func() { w.rbm.training.runPreset(p) } }
	presets := experiment.Presets()
	return []tour{
		{"See topological entanglement", []tourStep{
			{"Four qubits around a plaquette. Any three look like fair coins, yet only even outcomes occur: I₄ = ln 2 is information that only all four hold.", place("Plaquette", 0)},
			{"Four qubits in a row close no loop. Every outcome occurs, and I₄ is 0.", place("Collinear", 0)},
			{"A star is a loop too, but of σˣ. The z shots see nothing, and the table shows that x shots do.", place("Star", 0)},
			{"With 5 % readout noise, odd outcomes appear and the signal falls to a third. Click anywhere to move the plaquette.", place("Plaquette", 0.05)},
			{"A machine trained on the clean shots finds the loop by itself, as one large fourth-order coupling.", train(experiment.PaperT())},
		}},
		{"Watch eigenvectors form", []tourStep{
			{"A machine is learning Ising lattices at 100 temperatures. Its eigenvectors begin as noise and turn into waves, the longest first.", train(presets[2])},
			{"Once it has finished, choose a tile to see it large, and drag the slider to replay its history.", func() { w.goTo(w.rbm.inspector.view) }},
			{"With 700 temperatures most of the data is noise. So are most eigenvectors: only the last few have structure.", train(presets[1])},
		}},
		{"Recover a Hamiltonian", []tourStep{
			{"A machine is learning 50,000 equilibrium lattices at T = 2.6. It is told nothing of the lattice or its bonds. Wait for it to finish.", train(experiment.Recovery())},
			{"Its pair couplings are 1/T = 0.385 between neighbours, and zero otherwise: that is the Ising Hamiltonian. Click the map to centre it on another site.", func() { w.goTo(w.rbm.couplings.view) }},
		}},
	}
}

// guide is the strip that leads through a tour.
type guide struct {
	w    *window
	bar  *fyne.Container
	text *widget.Label
	next *widgets.Button
	tour tour
	at   int
}

func newGuide(w *window) *guide {
	g := &guide{w: w, text: wrapped("")}
	g.next = strong("Next", func() { g.goTo(g.at + 1) })
	buttons := container.NewCenter(container.NewHBox(g.next, widgets.NewButton("End", nil, func() { g.goTo(len(g.tour.steps)) })))
	g.bar = container.NewStack(canvas.NewRectangle(paper{}), container.NewPadded(container.NewBorder(nil, nil, nil, buttons, g.text)))
	g.bar.Hide()
	return g
}

func (g *guide) begin(t tour) {
	g.tour = t
	g.goTo(0)
}

func (g *guide) goTo(step int) {
	g.at = step
	if showIf(step < len(g.tour.steps), g.bar); step < len(g.tour.steps) {
		g.text.SetText(fmt.Sprintf("%s, %d of %d.  %s", g.tour.name, step+1, len(g.tour.steps), g.tour.steps[step].text))
		showIf(step+1 < len(g.tour.steps), g.next)
		g.tour.steps[step].act()
	}
	g.w.Content().Refresh()
}
