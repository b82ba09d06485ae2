package figure

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/app/experiment"
	"spinscope/physics/stats"
)

type mark int

const (
	line mark = iota
	dashed
	dotted
	points
	joined
	bars
	ring // around a selected point
)

type series struct {
	name         string
	mark         mark
	colour       int
	x, y, errors []float64
	indices      []int // what a click on each point picks, if not its position
}

func estimated(name string, m mark, colour int, x []float64, y []stats.Estimate) series {
	values, errors := stats.Split(y)
	return series{name: name, mark: m, colour: colour, x: x, y: values, errors: errors}
}

func (s *series) add(x, y float64, index int) {
	s.x, s.y, s.indices = append(s.x, x), append(s.y, y), append(s.indices, index)
}

// rule is a labelled line across a chart.
type rule struct {
	vertical bool
	at       float64
	label    string
}

// chart is series over two axes, and perhaps an image that fills them.
type chart struct {
	x, y     axis
	series   []series
	rules    []rule
	grouped  bool // bars at the same x stand side by side
	describe func(index int) string
	image    func(c canvas) *image.RGBA
}

func (ch chart) figure(name, title string) Figure {
	return Figure{name, title, 0.7, ch.table(), ch.draw}
}

// table has a row for each point.
func (ch chart) table() Table {
	shown := slices.DeleteFunc(slices.Clone(ch.series), func(s series) bool { return s.mark == ring })
	rows := 0
	for _, s := range shown {
		rows += len(s.x)
	}
	return Table{[]string{"series", ch.x.label, ch.y.label, "error"}, rows, func(row int) []Cell {
		rest := shown
		for ; row >= len(rest[0].x); rest = rest[1:] {
			row -= len(rest[0].x)
		}
		s := rest[0]
		cells := []Cell{Text(Plain(s.name)), Number(s.x[row]), Number(s.y[row]), Number(s.errorAt(row))}
		if ch.x.names != nil {
			cells[1] = Text(ch.x.names[int(s.x[row])])
		}
		return cells
	}}
}

func (s series) errorAt(i int) float64 {
	if s.errors == nil {
		return math.NaN()
	}
	return s.errors[i]
}

type plotterFunc func(dc draw.Canvas, p *plot.Plot)

func (f plotterFunc) Plot(dc draw.Canvas, p *plot.Plot) { f(dc, p) }

// frame is a chart's data area, once it is known.
type frame struct {
	canvas
	x, y axis
	toX  func(float64) vg.Length
	toY  func(float64) vg.Length
}

func (f frame) place(x, y float64) (vg.Point, bool) {
	if !f.x.shows(x) || !f.y.shows(y) || x < f.x.low || x > f.x.high || y < f.y.low || y > f.y.high {
		return vg.Point{}, false
	}
	return vg.Point{X: f.toX(x), Y: f.toY(y)}, true
}

func (ch chart) draw(c canvas) Drawn {
	f := ch.layout(c)
	return Drawn{At: func(at vg.Point) (Hit, bool) { return ch.nearest(f, at) }}
}

func (ch chart) layout(c canvas) (f frame) {
	var keys []key
	var xs, ys []float64
	for _, s := range ch.series {
		if s.name != "" && slices.ContainsFunc(s.y, ch.y.shows) {
			keys = append(keys, key{s.name, c.colour(s.colour), s.mark})
		}
		xs = append(xs, s.x...)
		for i, y := range s.y {
			ys = append(ys, y, y+s.errorAt(i), y-s.errorAt(i))
		}
	}
	for _, r := range ch.rules {
		if !r.vertical {
			ys = append(ys, r.at)
		}
		if r.keyed() {
			keys = append(keys, key{r.label, c.Muted, dotted})
		}
	}
	c = c.legend(keys).inset(0, 0.4*c.Font, 0, 0)
	p := plot.New()
	p.BackgroundColor, p.TextHandler = nil, outlines{}
	f.x, f.y = ch.x.fit(xs), ch.y.fit(ys)
	f.x.style(c, &p.X, c.Size().X-4*c.Font, true)
	levels := f.y.style(c, &p.Y, c.Size().Y-2.5*c.Font, false)
	p.Add(plotterFunc(func(dc draw.Canvas, p *plot.Plot) {
		f.canvas = canvas{dc, c.Style}
		f.toX, f.toY = p.Transforms(&dc)
		for _, level := range levels {
			c.StrokeLine2(c.pen(0.8, c.Faint), dc.Min.X, f.toY(level.Value), dc.Max.X, f.toY(level.Value))
		}
		if ch.image != nil {
			c.cells(dc.Rectangle, ch.image(c))
		}
		for i := range ch.series {
			ch.plot(f, i)
		}
		for _, r := range ch.rules {
			f.rule(r)
		}
	}))
	p.Draw(c.Canvas)
	return f
}

// keyed rules are named in the legend, where their label cannot cover the data.
func (r rule) keyed() bool { return !r.vertical || len(r.label) > 8 }

func (f frame) rule(r rule) {
	if !r.vertical {
		y := f.toY(r.at)
		f.trace([]vg.Point{{X: f.Min.X, Y: y}, {X: f.Max.X, Y: y}}, dotted, f.Muted)
	} else if r.at > f.x.low && r.at < f.x.high {
		x := f.toX(r.at)
		if f.trace([]vg.Point{{X: x, Y: f.Min.Y}, {X: x, Y: f.Max.Y}}, dotted, f.Muted); !r.keyed() {
			f.write(r.label, vg.Point{X: x + 0.25*f.Font, Y: f.Max.Y}, 0.85, f.Muted, draw.XLeft, draw.YTop)
		}
	}
}

func (ch chart) plot(f frame, number int) {
	s, colour := ch.series[number], f.colour(ch.series[number].colour)
	width, shift := min(0.8*(f.toX(f.x.low+1)-f.toX(f.x.low)), 4*f.Font), vg.Length(0)
	if ch.grouped && s.mark == bars {
		width /= 2
		shift = width * (vg.Length(number%2) - 0.5)
	}
	radius := f.Font * vg.Length(max(0.11, min(0.24, float64(f.Size().X/f.Font)/float64(2*len(s.x)+1))))
	var run []vg.Point
	painted := map[[2]int]bool{} // thousands of points can share a spot
	for i := range s.x {
		at, visible := f.place(s.x[i], s.y[i])
		if !visible {
			f.trace(run, s.mark, colour)
			run = nil
			continue
		}
		at.X += shift
		run = append(run, at)
		whisker := colour
		switch s.mark {
		case bars:
			base := f.toY(max(0, f.y.low))
			f.box(rectangle(at.X-width/2, min(base, at.Y), width, max(base, at.Y)-min(base, at.Y)), colour)
			whisker = f.Ink
		case ring:
			f.DrawGlyphNoClip(draw.GlyphStyle{Color: f.Ink, Radius: 0.55 * f.Font, Shape: draw.RingGlyph{}}, at)
		case points, joined:
			if spot := [2]int{int(at.X / radius * 2), int(at.Y / radius * 2)}; !painted[spot] {
				painted[spot] = true
				f.disc(at, radius, colour)
			}
		}
		if e := s.errorAt(i); e > 0 && s.mark != line {
			f.StrokeLine2(f.pen(1, whisker), at.X, f.toY(max(s.y[i]-e, f.y.low)), at.X, f.toY(min(s.y[i]+e, f.y.high)))
		}
	}
	f.trace(run, s.mark, colour)
}

func (ch chart) nearest(f frame, pointer vg.Point) (hit Hit, found bool) {
	best, chosen, index := float64(3*f.Font), series{}, 0
	for _, s := range ch.series {
		for i := range s.x {
			at, visible := f.place(s.x[i], s.y[i])
			if s.mark == bars {
				at.Y = pointer.Y + (at.Y-pointer.Y)/100
			}
			if distance := math.Hypot(float64(at.X-pointer.X), float64(at.Y-pointer.Y)); visible && s.mark != ring && distance < best {
				best, chosen, index, found = distance, s, i, true
			}
		}
	}
	if !found {
		return hit, false
	}
	x, y := short(chosen.x[index], 6), short(chosen.y[index], 5)
	if hit.Index = index; chosen.indices != nil {
		hit.Index = chosen.indices[index]
	}
	if ch.describe != nil {
		x = ch.describe(hit.Index)
	} else if ch.x.names != nil {
		x = ch.x.names[int(chosen.x[index])]
	}
	if e := chosen.errorAt(index); e > 0 {
		y = experiment.WithError(stats.Estimate{Value: chosen.y[index], Error: e})
	}
	hit.Text = Plain(fmt.Sprintf("%s: %s  %s", x, y, chosen.name))
	return hit, true
}

// counting returns from, from+1, … for n values.
func counting(from, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(from + i)
	}
	return x
}

// each maps a slice.
func each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
