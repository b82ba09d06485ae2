package ui

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/widgets"
)

// The tools of the lattice.
const (
	placeTool = "Place"
	paintTool = "Paint"
	eraseTool = "Erase"
	panTool   = "Pan"
	ownShape  = "Your own"
	mostParts = 12
)

// painter edits the region on the lattice. The region itself lives in the form's Parts.
type painter struct {
	tab     *toricTab
	toolbar *fyne.Container
	tool    *widget.RadioGroup
	part    *widgets.Select
	view    figure.View
	grabbed widgets.Spot
	shot    int
	x, y    int      // the cell at which the shape lies
	history []region // for undo
	last    region
	// keepRegion spares the region once when the lattice changes.
	keepRegion bool
}

type region struct{ shape, parts string }

func newPainter(t *toricTab) *painter {
	p := &painter{tab: t, x: 5, y: 5, last: region{t.Shape, t.Region.Parts}, keepRegion: true}
	p.tool = &widget.RadioGroup{Options: []string{placeTool, paintTool, eraseTool, panTool}, Selected: placeTool, Horizontal: true, Required: true}
	p.part = widgets.NewSelect("Part A")
	p.part.Selected, p.part.OnChanged = "Part A", func(string) { p.tool.SetSelected(paintTool) }
	for i := range mostParts {
		p.part.Options = append(p.part.Options, "Part "+string(rune('A'+i)))
	}
	button := widgets.QuietButton
	p.toolbar = container.NewHBox(p.tool, p.part, button("Undo", theme.ContentUndoIcon(), p.undo), button("Clear", nil, func() { p.set(region{ownShape, ""}, true) }),
		button("", theme.ZoomInIcon(), func() { p.zoom(1.5) }), button("", theme.ZoomOutIcon(), func() { p.zoom(1 / 1.5) }),
		button("Next shot", nil, func() {
			p.shot++
			p.redraw()
		}), layout.NewSpacer())
	return p
}

func (p *painter) attach(picture *widgets.Picture) {
	picture.OnDrag = p.drag
	picture.OnScroll = func(_ widgets.Spot, steps float32) { p.zoom(math.Pow(1.25, float64(steps))) }
	picture.OnKey = func(key fyne.KeyName) {
		if dx, dy := arrow(key); dx|dy != 0 && p.tab.data != nil {
			p.nudge(dx, dy)
		}
	}
}

func arrow(key fyne.KeyName) (dx, dy int) {
	switch key {
	case fyne.KeyLeft:
		dx = -1
	case fyne.KeyRight:
		dx = 1
	case fyne.KeyUp:
		dy = -1
	case fyne.KeyDown:
		dy = 1
	}
	return dx, dy
}

// parts reads the region as columns, or returns nil while its text is wrong.
func (p *painter) parts() [][]int {
	parts, _ := input.Parts(p.tab.Region.Parts, spins.Layout{Geometry: p.tab.data.Geometry})
	return parts
}

func (p *painter) board() figure.Figure {
	d := p.tab.data
	b := figure.Shot(d, p.shot%d.Rows, p.parts())
	if b.View = p.view; p.tab.Region.Given != nil {
		b.Given = []int{*p.tab.Region.Given}
	}
	return b.Figure()
}

func (p *painter) redraw() {
	if p.tab.data != nil {
		p.tab.region.replace(0, p.board())
	}
}

func (p *painter) zoom(factor float64) {
	if p.view.Zoom = min(max(p.view.Zoom, 1)*factor, 16); p.view.Zoom <= 1 {
		p.view = figure.View{}
	}
	p.redraw()
}

func (p *painter) shapeOptions() []option {
	all := []option{{ownShape, ownShape}}
	for _, s := range experiment.Shapes() {
		if d := p.tab.data; d == nil || d.Geometry.Kind == s.Kind {
			all = append(all, option{s.Name, s.Name})
		}
	}
	return all
}

// shape is the one chosen, or has no At if the region is the user's own.
func (p *painter) shape() experiment.Shape {
	shapes := experiment.Shapes()
	if i := slices.IndexFunc(shapes, func(s experiment.Shape) bool { return s.Name == p.tab.Shape }); i >= 0 {
		return shapes[i]
	}
	return experiment.Shape{}
}

// set changes the region. A stroke is one step to undo, however long it is.
func (p *painter) set(r region, newStep bool) {
	if newStep && (len(p.history) == 0 || p.history[len(p.history)-1] != p.last) {
		p.history = append(p.history[max(0, len(p.history)-200):], p.last)
	}
	if r == p.last {
		return
	}
	p.last, p.tab.Shape, p.tab.Region.Parts = r, r.shape, r.parts
	p.tab.regionForm.load()
	p.tab.regionChanged()
}

func (p *painter) undo() {
	for len(p.history) > 0 {
		earlier := p.history[len(p.history)-1]
		if p.history = p.history[:len(p.history)-1]; earlier != p.last {
			p.set(earlier, false)
			return
		}
	}
}

// formChanged follows the Shape and Parts fields.
func (p *painter) formChanged() {
	switch t := p.tab; {
	case t.data == nil:
	case t.Shape != p.last.shape && p.shape().At != nil:
		p.tool.SetSelected(placeTool)
		p.place(true)
	case t.Region.Parts != p.last.parts:
		p.set(region{ownShape, t.Region.Parts}, true)
	default:
		p.last.shape = t.Shape
		t.regionChanged()
	}
}

// place puts the shape at its cell. A lattice too small for it grows, where that is possible.
func (p *painter) place(newStep bool) {
	t, shape := p.tab, p.shape()
	g := t.data.Geometry
	switch {
	case g.Width >= shape.Smallest:
		p.set(region{shape.Name, input.FormatParts(shape.At(g, p.x, p.y))}, newStep)
		if letters := experiment.HexagonBasis(min(g.Width, 3), p.x, p.y); t.Data == sampleHoneycomb && (len(t.Honeycomb.Basis) > len("random")) && letters != t.quantum.Basis {
			t.Honeycomb.Basis = letters
			t.state.load()
			t.measure()
		}
	case t.Data == sampleToric && t.Toric.Hx == 0 && t.Toric.Hz == 0:
		t.Toric.Size = shape.Smallest
		t.state.load()
		t.state.run()
	default:
		t.regionForm.mark(input.Refuse("shape", "needs a lattice of "+formatWhole(shape.Smallest)+" or more"))
	}
}

// fitTo moves the region over from the lattice before, or begins a new one.
func (p *painter) fitTo(before *experiment.Dataset) {
	t, keep := p.tab, p.keepRegion
	p.keepRegion, p.last = false, region{t.Shape, t.Region.Parts}
	defer t.regionForm.load()
	g := t.data.Geometry
	_, misfit := input.Parts(t.Region.Parts, t.data.Layout)
	if (keep || before == nil || before.Geometry == g) && (misfit == nil || t.Region.Parts == "") {
		return
	}
	p.view, p.history, p.x, p.y = figure.View{}, nil, (g.Width-1)/2, (g.Height-1)/2
	if g.Kind == spins.Honeycomb {
		p.x, p.y = 0, 0
	}
	shapes := experiment.Shapes()
	if own := p.shape(); own.At == nil && before != nil && before.Geometry != g && before.Geometry.Kind == g.Kind && g.Kind != spins.Line && t.Region.Parts != "" {
		p.last.parts = carry(t.Region.Parts, before.Geometry, g)
	} else if i := slices.IndexFunc(append([]experiment.Shape{own}, shapes...), func(s experiment.Shape) bool { return s.Kind == g.Kind && s.Smallest <= g.Width }); i >= 0 {
		shape := append([]experiment.Shape{own}, shapes...)[i]
		p.last = region{shape.Name, input.FormatParts(shape.At(g, p.x, p.y))}
	} else {
		p.last = region{ownShape, input.FormatParts(info.Singles(t.data.ColumnsOf(spins.Range(min(3, t.data.Sites())))))}
		p.tool.SetSelected(paintTool)
	}
	t.Shape, t.Region.Parts, t.Region.Given = p.last.shape, p.last.parts, nil
}

// carry keeps painted sites at their coordinates, and drops those outside the new lattice.
func carry(text string, from, to spins.Geometry) string {
	parts, _ := input.Parts(text, spins.Layout{Geometry: from})
	for i, part := range parts {
		parts[i] = nil
		for _, site := range part {
			if x, y, sub := from.Cell(site); x < to.Width && y < to.Height {
				parts[i] = append(parts[i], to.Site(x, y, sub))
			}
		}
	}
	return input.FormatParts(parts)
}

// nudge moves the whole region by cells.
func (p *painter) nudge(dx, dy int) {
	parts := p.parts()
	if p.x, p.y = p.x+dx, p.y+dy; p.shape().At != nil {
		p.place(true)
		return
	}
	for _, part := range parts {
		for i, site := range part {
			part[i] = p.tab.data.Geometry.Shift(site, dx, dy)
		}
	}
	p.set(region{ownShape, input.FormatParts(parts)}, true)
}
