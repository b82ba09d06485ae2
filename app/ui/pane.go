package ui

import (
	"context"
	"errors"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"gonum.org/v1/plot/vg"

	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/widgets"
)

// pane shows one result: a sentence, figures and perhaps a table.
type pane struct {
	*fyne.Container
	slot
	w       *window
	summary *widget.Label
	stale   *fyne.Container
	update  func()
	layout  *widgets.Gallery
	laidOut widgets.Gallery
	gallery *fyne.Container
	cards   []*card
	figures []figure.Figure
	table   *tableCard
	command string
}

func newPane(w *window, toolbar ...fyne.CanvasObject) *pane {
	p := &pane{w: w, summary: &widget.Label{Wrapping: fyne.TextWrapWord}, layout: &widgets.Gallery{}}
	p.gallery = container.New(p.layout)
	p.stale = container.NewHBox(&widget.Label{Text: "This result does not match the form.", Importance: widget.WarningImportance},
		widgets.NewButton("Update", theme.ViewRefreshIcon(), func() { p.update() }))
	p.stale.Hide()
	actions := container.NewVBox(
		widgets.QuietButton("Export all", theme.DownloadIcon(), p.exportAll),
		widgets.QuietButton("Copy as command", theme.ContentCopyIcon(), p.copyCommand))
	var sentences fyne.CanvasObject = p.summary
	if toolbar != nil { // what is being painted must not move as the sentences change
		scroll := container.NewVScroll(p.summary)
		scroll.SetMinSize(fyne.NewSize(0, 78))
		sentences, p.layout.Steady = scroll, true
	}
	top := container.NewVBox(append([]fyne.CanvasObject{container.NewBorder(nil, nil, nil, actions, sentences), p.stale}, toolbar...)...)
	p.Container = container.NewBorder(top, nil, nil, nil, p.gallery)
	return p
}

// card returns the i-th figure's card, to give it handlers.
func (p *pane) card(i int) *card {
	for len(p.cards) <= i {
		p.cards = append(p.cards, newCard(p))
	}
	return p.cards[i]
}

func (p *pane) say(summary string) {
	if summary != p.summary.Text || p.summary.Importance != widget.MediumImportance {
		p.summary.Importance = widget.MediumImportance
		p.summary.SetText(summary)
	}
}

// show replaces the result.
func (p *pane) show(summary, command string, figures ...figure.Figure) {
	p.say(summary)
	p.command, p.figures = command, figures
	var objects []fyne.CanvasObject
	for i := range figures {
		objects = append(objects, p.card(i).Container)
	}
	if p.table != nil && p.table.contents.Rows > 0 {
		if objects = append(objects, p.table.Container); p.table.leads {
			objects = append(objects[len(figures):], objects[:len(figures)]...)
		}
	}
	if !slices.Equal(objects, p.gallery.Objects) || *p.layout != p.laidOut {
		p.gallery.Objects, p.laidOut = objects, *p.layout
		p.gallery.Refresh()
	}
	for i, f := range figures {
		p.cards[i].set(f)
	}
}

// replace redraws one figure.
func (p *pane) replace(i int, f figure.Figure) {
	if i < len(p.figures) {
		p.figures[i] = f
		p.cards[i].set(f)
	}
}

// blank shows only a sentence.
func (p *pane) blank(summary string) {
	if p.table != nil {
		p.table.contents = figure.Table{}
	}
	p.show(summary, "")
}

// outdated marks the result as not the form's, until current is called.
func (p *pane) outdated(update func()) {
	p.update = update
	showIf(true, p.stale)
	p.Refresh()
}

func (p *pane) current() {
	if p.stale.Visible() {
		p.stale.Hide()
		p.Refresh()
	}
}

// failure returns the handler that puts an error where the result would have been.
func (p *pane) failure(f *form, retry func()) func(error) {
	return func(err error) {
		if errors.Is(err, context.Canceled) {
			p.say("Stopped.")
			p.outdated(retry)
			return
		}
		if faults := input.Faults(err); f != nil && faults != nil && faults[0].Flag != "" {
			f.mark(err)
		}
		p.summary.Importance = widget.DangerImportance
		p.summary.SetText(explained(err))
		if len(p.figures) > 0 {
			p.outdated(retry)
		}
	}
}

func (p *pane) exportAll() {
	figures := slices.Clone(p.figures)
	if p.table != nil && p.table.contents.Rows > 0 {
		figures = append(figures, p.table.figure())
	}
	p.w.export(figures, p.command)
}

func (p *pane) copyCommand() {
	if p.command == "" {
		p.w.jobs.Say("No command gives this view.")
		return
	}
	p.w.app.Clipboard().SetContent(p.command)
	p.w.jobs.Say("Copied: " + p.command)
}

// card is a figure with its Export button.
type card struct {
	*fyne.Container
	picture *widgets.Picture
	figure  figure.Figure
}

func exportButton(tapped func()) fyne.CanvasObject {
	return container.NewVBox(container.NewBorder(nil, nil, nil, widgets.QuietButton("", theme.DownloadIcon(), tapped)))
}

func newCard(p *pane) *card {
	c := &card{picture: widgets.NewPicture()}
	c.Container = container.NewStack(c.picture, exportButton(func() { p.w.export([]figure.Figure{c.figure}, p.command) }))
	return c
}

func (c *card) set(f figure.Figure) {
	c.figure = f
	c.picture.Set(painterOf(f))
}

// painterOf draws with one of Fyne's units to the point, and type that grows a little with the card.
func painterOf(f figure.Figure) widgets.Painter {
	return func(size fyne.Size, scale float32, dark bool) widgets.Painting {
		style := figure.Style{Palette: figure.Light, Font: vg.Length(min(17, max(12, math.Sqrt(float64(size.Width*size.Height))/45))), Screen: true}
		if dark {
			style.Palette = figure.Dark
		}
		pixels, drawn := f.Render(vg.Point{X: vg.Length(size.Width), Y: vg.Length(size.Height)}, int(math.Round(72*float64(scale))), style)
		painting := widgets.Painting{Image: pixels, Columns: drawn.Columns, Rows: drawn.Rows}
		if drawn.At != nil {
			painting.At = func(at fyne.Position) (widgets.Spot, bool) {
				hit, found := drawn.At(vg.Point{X: vg.Length(at.X), Y: vg.Length(size.Height - at.Y)})
				return widgets.Spot(hit), found
			}
		}
		return painting
	}
}

// tableCard is a sortable table with its Export button.
type tableCard struct {
	*fyne.Container
	*widgets.Table
	name     string
	leads    bool // it comes before the figures
	contents figure.Table
}

func (p *pane) addTable(name, title string) *tableCard {
	t := &tableCard{Table: widgets.NewTable(), name: name}
	heading := container.NewStack(&widget.Label{Text: title, Truncation: fyne.TextTruncateEllipsis}, exportButton(func() { p.w.export([]figure.Figure{t.figure()}, p.command) }))
	t.Container = container.NewStack(canvas.NewRectangle(paper{}), container.NewBorder(heading, nil, nil, nil, t.Table))
	p.table = t
	return t
}

func (t *tableCard) figure() figure.Figure { return figure.Figure{Name: t.name, Table: t.contents} }

func (t *tableCard) set(contents figure.Table) {
	t.contents = contents
	t.Set(widgets.Rows{
		Header: contents.Header, Count: contents.Rows,
		Text: func(row, column int) string { return contents.Row(row)[column].String() },
		Key:  func(row, column int) float64 { return contents.Row(row)[column].Number },
	})
}
