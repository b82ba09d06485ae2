package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/physics/spins"
)

// Board is a lattice with one shot on it, and sets of sites marked in colour.
type Board struct {
	Title  string
	Layout spins.Layout
	Spins  []float64 // of the layout's sites, or nil
	// Parts are columns of the lattice. Lettered names them A, B, …; otherwise each is
	// drawn as a loop.
	Parts             [][]int
	Lettered          bool
	Given             []int
	Stars, Plaquettes []int // violated cells
	View
}

// View magnifies a board about a point, given as an offset from its middle.
type View struct{ Zoom, X, Y float64 }

// lineLength is where a long row of sites wraps.
const lineLength = 32

func (b Board) position(column int) (x, y float64) {
	if b.Layout.Geometry.Kind == spins.Line {
		return float64(column % lineLength), 1.5 * float64(column/lineLength)
	}
	return b.Layout.Geometry.Position(column)
}

// stage is a board laid out on a canvas.
type stage struct {
	canvas
	Board
	unit   vg.Length
	cx, cy float64
}

func (s stage) at(x, y float64) vg.Point {
	return s.Center().Add(vg.Point{X: s.unit * vg.Length(x-s.cx), Y: -s.unit * vg.Length(y-s.cy)})
}

func (s stage) site(column int) vg.Point { return s.at(s.position(column)) }

func (s stage) stroke(pen draw.LineStyle, through ...vg.Point) {
	s.StrokeLines(pen, s.ClipLinesXY(through)...)
}

func (s stage) fill(rect vg.Rectangle, colour color.RGBA) {
	rect.Min = vg.Point{X: max(rect.Min.X, s.Min.X), Y: max(rect.Min.Y, s.Min.Y)}
	if rect.Max = (vg.Point{X: min(rect.Max.X, s.Max.X), Y: min(rect.Max.Y, s.Max.Y)}); rect.Min.X < rect.Max.X && rect.Min.Y < rect.Max.Y {
		s.box(rect, colour)
	}
}

// Figure draws the board.
func (b Board) Figure() Figure {
	part := map[int]int{}
	for i, columns := range b.Parts {
		for _, column := range columns {
			part[column] = i + 1
		}
	}
	table := Table{[]string{"site", "x", "y", "spin", "part"}, b.Layout.Sites(), func(i int) []Cell {
		column, spin := b.Layout.Column(i), math.NaN()
		if b.Spins != nil {
			spin = b.Spins[i]
		}
		x, y := b.Layout.Geometry.Position(column)
		return each([]float64{float64(column), x, y, spin, float64(part[column])}, Number)
	}}
	return Figure{"lattice", b.Title, 1.05, table, func(c canvas) Drawn {
		s := b.stage(c.legend(b.keys(c)))
		s.drawBonds()
		s.drawSites(part)
		return Drawn{At: s.hit}
	}}
}

func (b Board) keys(c canvas) (keys []key) {
	if b.Spins != nil {
		keys = c.spinKeys()
	}
	if len(b.Stars)+len(b.Plaquettes) > 0 {
		keys = append(keys, key{"violated", blend(c.Series[1], c.Paper, 0.6), bars})
	}
	if b.Given != nil {
		keys = append(keys, key{"given", c.Muted, bars})
	}
	return keys
}

func (b Board) stage(c canvas) stage {
	g := b.Layout.Geometry
	left, top, right, bottom := 0.0, 0.0, 0.0, 0.0
	for column := range g.Sites() {
		x, y := b.position(column)
		left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
	}
	if g.Kind == spins.Toric {
		right, bottom = float64(g.Width), float64(g.Height)
	}
	unit := min(c.Size().X/vg.Length(right-left+1), c.Size().Y/vg.Length(bottom-top+1))
	return stage{c, b, unit * vg.Length(max(b.Zoom, 1)), (left+right)/2 + b.X, (top+bottom)/2 + b.Y}
}

func (s stage) drawBonds() {
	g, pen := s.Layout.Geometry, s.pen(1, blend(s.Faint, s.Muted, 0.35))
	switch g.Kind {
	case spins.Toric:
		warning := blend(s.Series[1], s.Paper, 0.6)
		for _, cell := range s.Plaquettes {
			s.fill(around(s.at(float64(cell%g.Width)+0.5, float64(cell/g.Width)+0.5), s.unit/2), warning)
		}
		for _, cell := range s.Stars {
			s.fill(around(s.at(float64(cell%g.Width), float64(cell/g.Width)), s.unit*0.3), warning)
		}
		for i := range g.Width + 1 {
			s.stroke(pen, s.at(float64(i), 0), s.at(float64(i), float64(g.Height)))
			s.stroke(pen, s.at(0, float64(i)), s.at(float64(g.Width), float64(i)))
		}
	case spins.Honeycomb:
		for i, bond := range g.Bonds() {
			step := [3][2]float64{{-0.5, -0.5 / math.Sqrt(3)}, {0.5, -0.5 / math.Sqrt(3)}, {0, 1 / math.Sqrt(3)}}[i%3]
			ax, ay := s.position(bond[0])
			bx, by := s.position(bond[1])
			s.stroke(s.pen(2, pen.Color), s.at(ax, ay), s.at(ax+0.6*step[0], ay+0.6*step[1])) // in halves, as some wrap around
			s.stroke(s.pen(2, pen.Color), s.at(bx, by), s.at(bx-0.6*step[0], by-0.6*step[1]))
			if label := s.at(ax+step[0]/2, ay+step[1]/2); s.Contains(label) {
				size := min(0.8, 0.2*s.unit/s.Font)
				s.disc(label, 0.42*size*s.Font, s.Paper)
				s.write(spins.Basis(i%3).String(), label, size, s.Muted, draw.XCenter, draw.YCenter)
			}
		}
	}
	for i, columns := range s.Parts {
		s.drawPart(columns, s.colour(i))
	}
}

// drawPart thickens a part's edges on the toric code, or joins a loop's sites through their middle.
func (s stage) drawPart(columns []int, colour color.RGBA) {
	g := s.Layout.Geometry
	if s.Lettered && g.Kind == spins.Toric {
		for _, column := range columns {
			at, along, across := s.site(column), s.unit/2, s.unit/16
			if column%2 == 1 {
				along, across = across, along
			}
			s.fill(rectangle(at.X-along, at.Y-across, 2*along, 2*across), colour)
		}
	}
	if s.Lettered || len(columns) == 0 {
		return
	}
	xs, ys, corners := make([]float64, len(columns)), make([]float64, len(columns)), make([]vg.Point, len(columns))
	for i, column := range columns {
		xs[i], ys[i] = s.position(column)
	}
	if g.Kind == spins.Toric || g.Kind == spins.Grid {
		unwrap(xs, float64(g.Width))
		unwrap(ys, float64(g.Height))
	}
	var middle vg.Point
	for i := range corners {
		corners[i] = s.at(xs[i], ys[i])
		middle = middle.Add(corners[i].Scale(1 / vg.Length(len(corners))))
	}
	if g.Kind == spins.Line {
		middle.Y += 0.7 * s.unit
		for _, corner := range corners {
			s.stroke(s.pen(1.6, colour), corner, middle)
		}
		return
	}
	angle := func(p vg.Point) float64 { return math.Atan2(float64(p.Y-middle.Y), float64(p.X-middle.X)) }
	slices.SortFunc(corners, func(a, b vg.Point) int { return cmp.Compare(angle(a), angle(b)) })
	s.FillPolygon(blend(colour, s.Paper, 0.75), s.ClipPolygonXY(corners))
	s.stroke(s.pen(1.8, colour), append(corners, corners[0])...)
}

// unwrap moves each periodic coordinate to its copy nearest the first, and then all of them
// so that their middle lies on the lattice.
func unwrap(x []float64, period float64) {
	for i := range x {
		x[i] = x[0] + math.Remainder(x[i]-x[0], period)
	}
	floats.AddConst(-period*math.Floor(floats.Sum(x)/float64(len(x))/period), x)
}

func (s stage) drawSites(part map[int]int) {
	radius, ring := 0.46*s.unit, 0.5*s.unit
	switch s.Layout.Geometry.Kind {
	case spins.Toric:
		radius, ring = min(0.15*s.unit, 0.8*s.Font), min(0.24*s.unit, 1.2*s.Font)
	case spins.Honeycomb:
		radius, ring = 0.1*s.unit, 0.15*s.unit
	case spins.Grid:
		if s.Spins == nil && s.unit > s.Font { // leaves room for the lines between sites
			radius, ring = 0.14*s.unit, 0.24*s.unit
		}
	}
	for i := range s.Layout.Sites() {
		column, colour, own := s.Layout.Column(i), blend(s.Faint, s.Muted, 0.4), radius
		at := s.site(column)
		if s.Spins != nil {
			colour = s.spin(s.Spins[i])
		}
		if given := slices.Contains(s.Given, column); given || part[column] > 0 && (s.Lettered || len(s.Parts) == 1) {
			mark := s.Muted
			if !given {
				mark = s.colour(part[column] - 1)
			}
			s.fill(around(at, ring), mark)
			own = min(radius, 0.62*ring)
		} else if s.unit > s.Font {
			s.fill(around(at, own), blend(colour, s.Down, 0.3))
			own -= s.Font / 12
		}
		s.fill(around(at, own), colour)
		if s.Lettered && part[column] > 0 && own > 0.38*s.Font && s.Contains(at) {
			letter := Light.Ink
			if colour == s.Down {
				letter = Light.Paper
			}
			s.write(string(rune('A'+part[column]-1)), at, min(1, 1.8*own/s.Font), letter, draw.XCenter, draw.YCenter)
		}
	}
}

// hit gives the pointer's place on the lattice, and the nearest site's column.
func (s stage) hit(at vg.Point) (Hit, bool) {
	hit, nearest := Hit{X: s.cx + float64((at.X-s.Center().X)/s.unit), Y: s.cy - float64((at.Y-s.Center().Y)/s.unit), Index: -1}, 0.75
	for i := range s.Layout.Sites() {
		x, y := s.position(s.Layout.Column(i))
		if distance := math.Hypot(x-hit.X, y-hit.Y); distance < nearest {
			nearest, hit.Index = distance, i
		}
	}
	if site := hit.Index; site >= 0 {
		hit.Index = s.Layout.Column(site)
		if hit.Text = fmt.Sprint("site ", hit.Index); s.Spins != nil {
			hit.Text += ": " + short(s.Spins[site], 1)
		}
	}
	return hit, true
}
