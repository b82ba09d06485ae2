package figure

import (
	"math"
	"strings"
	"sync"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"spinscope/assets"
)

// outlines sets text as filled shapes, which look the same in PNG, SVG and PDF whatever
// fonts the reader has. It lowers what is written as _{…}.
type outlines struct{}

const ascent, descent = 0.8, 0.22 // in ems

type glyph struct {
	path    vg.Path
	advance vg.Length
}

var (
	face   = sync.OnceValues(func() (*sfnt.Font, error) { return sfnt.Parse(assets.Font) })
	glyphs struct {
		sync.Mutex
		byRune map[rune]glyph
	}
)

// glyphOf returns a character's outline, one em high.
func glyphOf(r rune) glyph {
	glyphs.Lock()
	defer glyphs.Unlock()
	g, known := glyphs.byRune[r]
	f, err := face()
	if known || err != nil {
		return g
	}
	const em = 2048
	index, _ := f.GlyphIndex(nil, r) // what the font lacks is drawn as its empty box
	advance, _ := f.GlyphAdvance(nil, index, fixed.I(em), xfont.HintingNone)
	segments, _ := f.LoadGlyph(nil, index, fixed.I(em), nil)
	g.advance = vg.Length(advance) / 64 / em
	var pen vg.Point
	for _, segment := range segments {
		at := func(i int) vg.Point {
			return vg.Point{X: vg.Length(segment.Args[i].X) / 64 / em, Y: -vg.Length(segment.Args[i].Y) / 64 / em}
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			pen = at(0)
			g.path.Move(pen)
		case sfnt.SegmentOpLineTo:
			pen = at(0)
			g.path.Line(pen)
		default: // quadratic in TrueType, and raised to the cubic that PDF has
			control := at(0).Scale(2.0 / 3)
			g.path.CubeTo(pen.Scale(1.0/3).Add(control), at(1).Scale(1.0/3).Add(control), at(1))
			pen = at(1)
		}
	}
	if glyphs.byRune == nil {
		glyphs.byRune = map[rune]glyph{}
	}
	glyphs.byRune[r] = g
	return g
}

// typeset visits each glyph of a line with its place and size, and returns the width.
func typeset(line string, size vg.Length, visit func(g glyph, origin vg.Point, size vg.Length)) (width vg.Length) {
	set := func(run string, size, drop vg.Length) {
		for _, r := range run {
			g := glyphOf(r)
			if visit != nil {
				visit(g, vg.Point{X: width, Y: -drop}, size)
			}
			width += g.advance * size
		}
	}
	for line != "" {
		var plain, lowered string
		plain, line, _ = strings.Cut(line, "_{")
		lowered, line, _ = strings.Cut(line, "}")
		set(plain, size, 0)
		set(lowered, 0.74*size, 0.18*size)
	}
	return width
}

func widthOf(line string, size vg.Length) vg.Length { return typeset(line, size, nil) }

func wrap(words string, size, room vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(words) {
		if n := len(lines); n > 0 && widthOf(lines[n-1]+" "+word, size) <= room {
			lines[n-1] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Plain removes the marks for lowered text.
func Plain(label string) string { return strings.NewReplacer("_{", "_", "}", "").Replace(label) }

func (outlines) Cache() *font.Cache         { return font.DefaultCache }
func (outlines) Lines(line string) []string { return []string{line} }

func (outlines) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: (ascent + descent) * f.Size}
}

func (outlines) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return widthOf(line, f.Size), ascent * f.Size, descent * f.Size
}

func (outlines) Draw(c vg.Canvas, line string, s text.Style, at vg.Point) {
	size := s.Font.Size
	corner := vg.Point{X: vg.Length(s.XAlign) * widthOf(line, size), Y: (vg.Length(s.YAlign)*(ascent+descent) + descent) * size}
	sin, cos := math.Sincos(s.Rotation)
	var path vg.Path
	typeset(line, size, func(g glyph, origin vg.Point, size vg.Length) {
		place := func(p vg.Point) vg.Point {
			p = p.Scale(size).Add(origin).Add(corner)
			return at.Add(vg.Point{X: p.X*vg.Length(cos) - p.Y*vg.Length(sin), Y: p.X*vg.Length(sin) + p.Y*vg.Length(cos)})
		}
		for _, piece := range g.path {
			if piece.Pos = place(piece.Pos); piece.Control != nil {
				piece.Control = []vg.Point{place(piece.Control[0]), place(piece.Control[1])}
			}
			path = append(path, piece)
		}
	})
	if path != nil {
		c.SetColor(s.Color)
		c.Fill(path)
	}
}
