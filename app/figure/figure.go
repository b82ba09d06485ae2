// Package figure turns results into pictures, the same on screen and in an export.
package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Figure is a picture and the numbers behind it.
type Figure struct {
	Name   string // of its files
	Title  string
	Aspect float64 // height over width, where there is a choice
	Table  Table
	draw   func(c canvas) Drawn
}

// Drawable is false for a table alone.
func (f Figure) Drawable() bool { return f.draw != nil }

// Drawn tells what lies where in a figure that has been drawn.
type Drawn struct {
	At func(point vg.Point) (Hit, bool)
	// Columns and Rows are how many tiles fit across and down.
	Columns, Rows int
}

// Hit is the thing under the pointer.
type Hit struct {
	Text  string
	Index int
	X, Y  float64 // on the lattice
}

// Style is a palette and a size.
type Style struct {
	Palette
	Font     vg.Length
	Untitled bool
	// Screen lets tiles scroll, and leaves room for a button beside the title.
	Screen bool
}

// Draw paints the figure onto any canvas.
func (f Figure) Draw(dc draw.Canvas, s Style) Drawn {
	c := canvas{dc, s}
	c.box(c.Rectangle, s.Paper)
	c = c.inset(s.Font*0.6, s.Font*0.6, s.Font*0.5, s.Font*0.5)
	if !s.Untitled {
		room := c.Size().X
		if s.Screen {
			room -= 2.5 * s.Font
		}
		for _, line := range wrap(f.Title, s.Font*1.05, room) {
			c.write(line, vg.Point{X: c.Min.X, Y: c.Max.Y}, 1.05, s.Ink, draw.XLeft, draw.YTop)
			c.Max.Y -= 1.3 * s.Font
		}
		c.Max.Y -= 0.5 * s.Font
	}
	if size := c.Size(); min(size.X, size.Y) < 3*s.Font {
		return Drawn{}
	}
	return f.draw(c)
}

// Palette is the colours of one theme. Series and the signed scale are safe for colour-blind readers.
type Palette struct {
	Paper, Ink, Muted, Faint color.RGBA
	Up, Down                 color.RGBA
	Series                   []color.RGBA
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func colours(hexes ...uint32) (all []color.RGBA) {
	for _, hex := range hexes {
		all = append(all, rgb(hex))
	}
	return all
}

// The palettes. Exports are always Light.
var (
	Light = Palette{
		rgb(0xffffff), rgb(0x1c2430), rgb(0x66707f), rgb(0xe6e9ee), rgb(0xdfe7f1), rgb(0x24405f),
		colours(0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x7a4fb5, 0x8a9a1a, 0x882255, 0x117733, 0x8c6239, 0x44aa99),
	}
	Dark = Palette{
		rgb(0x20252e), rgb(0xe8ecf2), rgb(0x9aa4b3), rgb(0x343b47), rgb(0xc9d6e6), rgb(0x34506f),
		colours(0x56b4e9, 0xff8a4c, 0x2fc79b, 0xe596c2, 0xf0c040, 0x7f9cf5, 0xb18ae8, 0xb5c73a, 0xe0607e, 0x5cb85c, 0xc69c6d, 0x77ddd0),
	}
	signedScale   = colours(0x12467f, 0x3f8ac2, 0xa9cfe5, 0xf7f7f5, 0xf8bfa0, 0xd9634a, 0x8f1425)
	positiveScale = colours(0x440154, 0x414487, 0x2a788e, 0x22a884, 0x7ad151, 0xfde725)
)

// These stand in for a series number.
const (
	ink   = -1
	muted = -2
	faded = -3
)

func (p Palette) colour(series int) color.RGBA {
	switch series {
	case ink:
		return p.Ink
	case faded:
		return blend(p.Muted, p.Paper, 0.55)
	case muted:
		return p.Muted
	}
	return p.Series[series%len(p.Series)]
}

func (p Palette) spin(value float64) color.RGBA {
	if value < 0 {
		return p.Down
	}
	return p.Up
}

func blend(a, b color.RGBA, share float64) color.RGBA {
	mix := func(x, y uint8) uint8 { return uint8(float64(x) + share*(float64(y)-float64(x)) + 0.5) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// scale maps values from low to high onto colours.
type scale struct {
	stops     []color.RGBA
	low, high float64
}

// signed is centred on 0 and reaches the largest size among the values.
func signed(values ...[]float64) scale {
	largest := 1e-300
	for _, some := range values {
		for _, x := range some {
			if size := math.Abs(x); size > largest && !math.IsInf(x, 0) {
				largest = size
			}
		}
	}
	return scale{signedScale, -largest, largest}
}

func (s scale) at(value float64) color.RGBA {
	position := (value - s.low) / (s.high - s.low)
	if math.IsNaN(position) {
		position = 0.5
	}
	position = min(max(position, 0), 0.99999) * float64(len(s.stops)-1)
	return blend(s.stops[int(position)], s.stops[int(position)+1], position-math.Floor(position))
}
