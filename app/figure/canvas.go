package figure

import (
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// canvas is a place to draw, with its style.
type canvas struct {
	draw.Canvas
	Style
}

func (c canvas) inset(left, right, bottom, top vg.Length) canvas {
	return canvas{draw.Crop(c.Canvas, left, -right, bottom, -top), c.Style}
}

func (c canvas) textStyle(relative vg.Length, colour color.Color) text.Style {
	return text.Style{Color: colour, Font: font.Font{Size: relative * c.Font}, Handler: outlines{}}
}

func (c canvas) write(line string, at vg.Point, relative vg.Length, colour color.Color, x text.XAlignment, y text.YAlignment) {
	s := c.textStyle(relative, colour)
	s.XAlign, s.YAlign = x, y
	c.FillText(s, at, line)
}

// pen is a line whose width is in hairlines, which follow the font.
func (c canvas) pen(hairlines vg.Length, colour color.Color) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: hairlines * c.Font / 12}
}

func rectangle(x, y, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x, Y: y}, Max: vg.Point{X: x + width, Y: y + height}}
}

func around(centre vg.Point, radius vg.Length) vg.Rectangle {
	return rectangle(centre.X-radius, centre.Y-radius, 2*radius, 2*radius)
}

func grown(r vg.Rectangle, by vg.Length) vg.Rectangle {
	return rectangle(r.Min.X-by, r.Min.Y-by, r.Size().X+2*by, r.Size().Y+2*by)
}

func inside(r vg.Rectangle, p vg.Point) bool {
	return p.X >= r.Min.X && p.X < r.Max.X && p.Y > r.Min.Y && p.Y <= r.Max.Y
}

// fitted is the largest centred rectangle in r with a given height over width.
func fitted(r vg.Rectangle, aspect float64) vg.Rectangle {
	width := min(r.Size().X, r.Size().Y/vg.Length(aspect))
	height := width * vg.Length(aspect)
	return rectangle(r.Min.X+(r.Size().X-width)/2, r.Min.Y+(r.Size().Y-height)/2, width, height)
}

// raster is a canvas of pixels, on which boxes and cells get sharp edges.
type raster struct {
	*vgimg.Canvas
	pixels *image.RGBA
}

func (r raster) bounds(rect vg.Rectangle) image.Rectangle {
	dots := func(l vg.Length) int { return int(math.Round(l.Dots(r.DPI()))) }
	height := r.pixels.Rect.Dy()
	return image.Rect(dots(rect.Min.X), height-dots(rect.Max.Y), max(dots(rect.Max.X), dots(rect.Min.X)+1), height-dots(rect.Min.Y))
}

// pixels finds the raster under any number of crops.
func (c canvas) pixels() (raster, bool) {
	inner := c.Canvas.Canvas
	for {
		cropped, isCrop := inner.(draw.Canvas)
		if !isCrop {
			r, isRaster := inner.(raster)
			return r, isRaster
		}
		inner = cropped.Canvas
	}
}

func (c canvas) box(rect vg.Rectangle, colour color.RGBA) {
	if r, isRaster := c.pixels(); isRaster {
		xdraw.Draw(r.pixels, r.bounds(rect), image.NewUniform(colour), image.Point{}, xdraw.Src)
		return
	}
	c.SetColor(colour)
	c.Fill(rect.Path())
}

func (c canvas) disc(centre vg.Point, radius vg.Length, colour color.RGBA) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}, centre)
}

// cells draws each pixel of an image as a sharp rectangle. Viewers of SVG and PDF smooth
// images, so those get one enlarged to 600 DPI.
func (c canvas) cells(rect vg.Rectangle, img *image.RGBA) {
	if r, isRaster := c.pixels(); isRaster {
		scaler := xdraw.NearestNeighbor
		if size := r.bounds(rect).Size(); size.X < img.Rect.Dx() && size.Y < img.Rect.Dy() { // cells smaller than a pixel are averaged
			scaler = xdraw.BiLinear
		}
		scaler.Scale(r.pixels, r.bounds(rect), img, img.Rect, xdraw.Src, nil)
		return
	}
	enlarge := func(n int, length vg.Length) int { return n * int(math.Ceil(min(length.Dots(600), 4000)/float64(n))) }
	large := image.NewRGBA(image.Rect(0, 0, enlarge(img.Rect.Dx(), rect.Size().X), enlarge(img.Rect.Dy(), rect.Size().Y)))
	xdraw.NearestNeighbor.Scale(large, large.Rect, img, img.Rect, xdraw.Src, nil)
	c.DrawImage(rect, large)
}

// barRoom is the width that a colour bar takes, in fonts.
const barRoom = 5.2

// colourBar draws a scale to the right of some pictures.
func (c canvas) colourBar(beside vg.Rectangle, s scale, label string, ticks ...string) {
	height := min(c.Size().Y-c.Font, max(7*c.Font, min(beside.Size().Y, 16*c.Font)))
	bar := rectangle(beside.Max.X+0.7*c.Font, (beside.Min.Y+beside.Max.Y-height)/2, 0.7*c.Font, height)
	img := image.NewRGBA(image.Rect(0, 0, 1, 128))
	for y := range 128 {
		img.SetRGBA(0, y, s.at(s.high-(s.high-s.low)*float64(y)/127))
	}
	c.cells(bar, img)
	if ticks == nil {
		ticks = []string{short(s.low, 2), short((s.low+s.high)/2, 2), short(s.high, 2)}
	}
	for i, tick := range ticks {
		c.write(tick, vg.Point{X: bar.Max.X + 0.25*c.Font, Y: bar.Min.Y + height*vg.Length(i)/2}, 0.8, c.Muted, draw.XLeft, text.YAlignment(-float64(i)/2))
	}
	style := c.textStyle(0.8, c.Muted)
	style.Rotation, style.XAlign, style.YAlign = math.Pi/2, draw.XCenter, draw.YBottom
	c.FillText(style, vg.Point{X: beside.Max.X + barRoom*c.Font, Y: bar.Min.Y + height/2}, label)
}

// short writes a number to a few significant digits.
func short(x float64, digits int) string {
	if math.Abs(x) < 1e-200 {
		return "0"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strings.NewReplacer("e-0", "e−", "e+0", "e", "-", "−", "+Inf", "∞", "Inf", "∞", "NaN", "–").Replace(strconv.FormatFloat(rounded, 'g', -1, 64))
}

// key is one entry of a legend.
type key struct {
	label  string
	colour color.RGBA
	mark   mark
}

// legend draws rows of keys across the top, where they can hide nothing, and returns what is left.
func (c canvas) legend(keys []key) canvas {
	x, y := c.Min.X, c.Max.Y-0.5*c.Font
	for _, k := range keys {
		swatch := 0.8 * c.Font
		if k.mark != points && k.mark != bars {
			swatch *= 1.8
		}
		width := swatch + 0.35*c.Font + widthOf(k.label, 0.88*c.Font)
		if x > c.Min.X && x+width > c.Max.X {
			x, y = c.Min.X, y-1.2*c.Font
		}
		if k.mark == bars {
			c.box(around(vg.Point{X: x + swatch/2, Y: y}, swatch/2), k.colour)
		} else {
			c.trace([]vg.Point{{X: x, Y: y}, {X: x + swatch, Y: y}}, k.mark, k.colour)
		}
		if k.mark == points || k.mark == joined {
			c.disc(vg.Point{X: x + swatch/2, Y: y}, 0.24*c.Font, k.colour)
		}
		c.write(k.label, vg.Point{X: x + swatch + 0.35*c.Font, Y: y}, 0.88, c.Ink, draw.XLeft, draw.YCenter)
		x += width + c.Font
	}
	if keys != nil {
		c.Max.Y = y - c.Font
	}
	return c
}

// trace joins points, if the mark has a line.
func (c canvas) trace(through []vg.Point, m mark, colour color.RGBA) {
	pen := c.pen(1.6, colour)
	switch m {
	case dashed:
		pen.Width, pen.Dashes = pen.Width*0.8, []vg.Length{c.Font / 2.5, c.Font / 4}
	case dotted:
		pen.Width, pen.Dashes = pen.Width*0.6, []vg.Length{c.Font / 5, c.Font / 5}
	case points, bars, ring:
		return
	}
	c.StrokeLines(pen, through)
}
