package figure

import (
	"fmt"
	"image"
	"math"

	"gonum.org/v1/plot/vg"
)

// heat is a matrix of values over two axes, with row 0 at the bottom. NaN is grey, and
// infinity is no cell at all.
type heat struct {
	x, y          axis // with fixed ranges
	columns, rows int
	values        []float64
	scale         scale
	label         string
	square        bool
	describe      func(column, row int) string
	marks         []series
}

func (h heat) figure(name, title string) Figure {
	return Figure{name, title, 0.8, Table{[]string{"cell", h.label}, len(h.values), func(i int) []Cell {
		return []Cell{Text(Plain(h.describe(i%h.columns, i/h.columns))), Number(h.values[i])}
	}}, h.draw}
}

func (h heat) draw(c canvas) Drawn {
	plotted := c.inset(0, barRoom*c.Font, 0, 0)
	if h.square {
		axes := vg.Point{X: 3.9 * c.Font, Y: 2.7 * c.Font}
		plotted.Rectangle = fitted(vg.Rectangle{Min: plotted.Min.Add(axes), Max: plotted.Max}, 1)
		plotted.Min = plotted.Min.Sub(axes)
	}
	f := chart{x: h.x, y: h.y, series: h.marks, image: func(c canvas) *image.RGBA {
		img := image.NewRGBA(image.Rect(0, 0, h.columns, h.rows))
		for i, value := range h.values {
			colour := c.Faint
			if math.IsInf(value, 0) {
				colour = c.Paper
			} else if !math.IsNaN(value) {
				colour = h.scale.at(value)
			}
			img.SetRGBA(i%h.columns, h.rows-1-i/h.columns, colour)
		}
		return img
	}}.layout(plotted)
	for i := 1; i < len(h.x.names); i++ {
		c.StrokeLine2(c.pen(2, c.Paper), f.toX(float64(i)-0.5), f.Min.Y, f.toX(float64(i)-0.5), f.Max.Y)
	}
	for i := 1; i < len(h.y.names); i++ {
		c.StrokeLine2(c.pen(2, c.Paper), f.Min.X, f.toY(float64(i)-0.5), f.Max.X, f.toY(float64(i)-0.5))
	}
	c.colourBar(f.Rectangle, h.scale, h.label)
	return Drawn{At: func(at vg.Point) (Hit, bool) {
		if !inside(f.Rectangle, at) {
			return Hit{}, false
		}
		column := int(vg.Length(h.columns) * (at.X - f.Min.X) / f.Size().X)
		row := min(h.rows-1, int(vg.Length(h.rows)*(at.Y-f.Min.Y)/f.Size().Y))
		i := row*h.columns + column
		return Hit{Text: Plain(fmt.Sprintf("%s: %s", h.describe(column, row), short(h.values[i], 4))), Index: i}, true
	}}
}

// cellAxis spans n cells, numbered from first.
func cellAxis(label string, first, n int) axis {
	return axis{label: label, whole: true, low: float64(first) - 0.5, high: float64(first+n) - 0.5}
}
