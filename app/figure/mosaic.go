package figure

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/physics/spins"
)

// mosaic gives each site of a layout a pixel. Toric edges sit between blank vertices and
// faces, and the honeycomb becomes a brick wall.
type mosaic struct {
	layout        spins.Layout
	width, height int
	pixel         []image.Point
}

func newMosaic(l spins.Layout) mosaic {
	m, g := mosaic{layout: l}, l.Geometry
	var bounds image.Rectangle
	for i := range l.Sites() {
		x, y, sub := g.Cell(l.Column(i))
		switch g.Kind {
		case spins.Line:
			x = i
		case spins.Toric:
			x, y = 2*x+1-sub, 2*y+sub
		case spins.Honeycomb:
			x, y = x-y, 2*(x+y)+sub
		}
		m.pixel, bounds = append(m.pixel, image.Pt(x, y)), bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	for i := range m.pixel {
		m.pixel[i] = m.pixel[i].Sub(bounds.Min)
	}
	m.width, m.height = bounds.Dx(), bounds.Dy()
	return m
}

// aspect keeps a single row of sites thick enough to see.
func (m mosaic) aspect() float64 { return max(float64(m.height)/float64(m.width), 0.2) }

func (m mosaic) paint(c canvas, rect vg.Rectangle, values []float64, colour func(float64) color.RGBA) {
	img := image.NewRGBA(image.Rect(0, 0, m.width, m.height))
	for i := 0; len(values) < m.width*m.height && i < m.width*m.height; i++ {
		img.SetRGBA(i%m.width, i/m.width, blend(c.Faint, c.Paper, 0.3))
	}
	for i, value := range values {
		img.SetRGBA(m.pixel[i].X, m.pixel[i].Y, colour(value))
	}
	c.cells(rect, img)
}

func (m mosaic) hit(rect vg.Rectangle, values []float64, at vg.Point) (Hit, bool) {
	pixel := image.Pt(int(vg.Length(m.width)*(at.X-rect.Min.X)/rect.Size().X), int(vg.Length(m.height)*(rect.Max.Y-at.Y)/rect.Size().Y))
	site := slices.Index(m.pixel, pixel)
	if !inside(rect, at) || site < 0 || site >= len(values) {
		return Hit{}, false
	}
	return Hit{Text: fmt.Sprintf("site %d: %s", m.layout.Column(site), short(values[site], 3)), Index: site}, true
}

// patterns has a row for each site, and a column for each pattern.
func patterns(l spins.Layout, names []string, values [][]float64) Table {
	return Table{append([]string{"site"}, names...), l.Sites(), func(site int) []Cell {
		return append([]Cell{Number(float64(l.Column(site)))}, each(values, func(v []float64) Cell { return Number(v[site]) })...)
	}}
}

// field is one large pattern of signed values.
func field(name, title, label string, l spins.Layout, values []float64) Figure {
	m, colours := newMosaic(l), signed(values)
	return Figure{name, title, 0.85, patterns(l, []string{label}, [][]float64{values}), func(c canvas) Drawn {
		rect := fitted(c.inset(0, barRoom*c.Font, 0, 0).Rectangle, m.aspect())
		m.paint(c, rect, values, colours.at)
		c.colourBar(rect, colours, label)
		return Drawn{At: func(at vg.Point) (Hit, bool) { return m.hit(rect, values, at) }}
	}}
}

func (c canvas) spinKeys() []key { return []key{{"up", c.Up, bars}, {"down", c.Down, bars}} }

// tiling is equal tiles in rows, each with room for a caption under it.
type tiling struct {
	columns, rows int
	tile, pitch   vg.Point
	corner        vg.Point // top left
}

func newTiling(area vg.Rectangle, columns, rows int, aspect float64, gap, caption vg.Length) tiling {
	size := area.Size()
	width := min((size.X+gap)/vg.Length(columns)-gap, ((size.Y+gap)/vg.Length(rows)-gap-caption)/vg.Length(aspect))
	t := tiling{columns: columns, rows: rows, tile: vg.Point{X: width, Y: width * vg.Length(aspect)}}
	t.pitch = t.tile.Add(vg.Point{X: gap, Y: gap + caption})
	t.corner = vg.Point{X: area.Min.X + (size.X+gap-t.pitch.X*vg.Length(columns))/2, Y: area.Max.Y - (size.Y+gap-t.pitch.Y*vg.Length(rows))/2}
	return t
}

// bestTiling makes n tiles as large as it can.
func bestTiling(area vg.Rectangle, n int, aspect float64, gap, caption vg.Length) (best tiling) {
	for columns := 1; columns <= n; columns++ {
		if t := newTiling(area, columns, (n+columns-1)/columns, aspect, gap, caption); columns == 1 || t.tile.X > best.tile.X*1.001 {
			best = t
		}
	}
	return best
}

func (t tiling) at(i int) vg.Rectangle {
	return rectangle(t.corner.X+t.pitch.X*vg.Length(i%t.columns), t.corner.Y-t.pitch.Y*vg.Length(i/t.columns)-t.tile.Y, t.tile.X, t.tile.Y)
}

func (t tiling) bounds() vg.Rectangle {
	return vg.Rectangle{Min: t.at(t.columns * (t.rows - 1)).Min, Max: t.at(t.columns - 1).Max}
}

// under finds which of n tiles holds a point.
func (t tiling) under(at vg.Point, n int) (int, bool) {
	column, row := int((at.X-t.corner.X)/t.pitch.X), int((t.corner.Y-at.Y)/t.pitch.Y)
	return row*t.columns + column, at.X >= t.corner.X && at.Y <= t.corner.Y && column < t.columns && row*t.columns+column < n
}

// gallery is some configurations with captions.
func gallery(name, title string, l spins.Layout, captions []string, values [][]float64) Figure {
	m := newMosaic(l)
	return Figure{name, title, 0.7, patterns(l, captions, values), func(c canvas) Drawn {
		c = c.legend(c.spinKeys())
		t := bestTiling(c.Rectangle, len(values), m.aspect(), 0.5*c.Font, 1.2*c.Font)
		for i, configuration := range values {
			rect := t.at(i)
			m.paint(c, rect, configuration, c.spin)
			size := min(0.85, t.pitch.X/(1+widthOf(captions[i], c.Font)))
			c.write(captions[i], vg.Point{X: rect.Min.X + t.tile.X/2, Y: rect.Min.Y - 0.2*c.Font}, size, c.Muted, draw.XCenter, draw.YTop)
		}
		return Drawn{At: func(at vg.Point) (Hit, bool) {
			if i, found := t.under(at, len(values)); found {
				return m.hit(t.at(i), values[i], at)
			}
			return Hit{}, false
		}}
	}}
}
