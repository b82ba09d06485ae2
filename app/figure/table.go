package figure

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Table is numbers and text, made a row at a time.
type Table struct {
	Header []string
	Rows   int
	Row    func(row int) []Cell
}

// Cell is text if Number is NaN. Beside a number, Text is how to show it.
type Cell struct {
	Text   string
	Number float64
}

// Text returns a cell of text.
func Text(text string) Cell { return Cell{text, math.NaN()} }

// Number returns a cell with a number, which is empty for NaN.
func Number(x float64) Cell { return Cell{"", x} }

// Uncertainty returns a cell with an error, which shows two digits and exports them all.
func Uncertainty(x float64) Cell {
	if math.IsNaN(x) {
		return Number(x)
	}
	return Cell{short(x, 2), x}
}

func (c Cell) String() string {
	if math.IsNaN(c.Number) || c.Text != "" {
		return c.Text
	} else if c.Number == math.Trunc(c.Number) && math.Abs(c.Number) < 1e15 {
		return short(c.Number, 15)
	}
	return short(c.Number, 5)
}

// Listed makes a table of rows at hand.
func Listed(header []string, rows [][]Cell) Table {
	return Table{header, len(rows), func(row int) []Cell { return rows[row] }}
}

// WriteCSV writes UTF-8 with the mark that spreadsheets need. Text that they would take for
// a formula or a number begins with an apostrophe.
func (t Table) WriteCSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	field := func(c Cell) string {
		if !math.IsNaN(c.Number) {
			return strconv.FormatFloat(c.Number, 'g', -1, 64)
		}
		trimmed := strings.TrimSpace(c.Text)
		if trimmed != "" && (strings.ContainsAny(trimmed[:1], "=+-@") || strings.Trim(trimmed, "0123456789.,-/:eE") == "") {
			return "'" + c.Text
		}
		return c.Text
	}
	out := csv.NewWriter(w)
	err := out.Write(each(t.Header, func(name string) string { return field(Text(Plain(name))) }))
	for row := 0; row < t.Rows && err == nil; row++ {
		err = out.Write(each(t.Row(row), field))
	}
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

// drawText sets a small table, as large as fits.
func drawText(c canvas, rows [][]string, notes []string) Drawn {
	widths, total := make([]vg.Length, len(rows[0])), vg.Length(0)
	for column := range widths {
		for _, row := range rows {
			widths[column] = max(widths[column], widthOf(row[column], c.Font)+c.Font)
		}
		total += widths[column]
	}
	var footer []string
	for _, note := range notes {
		footer = append(footer, wrap(note, 0.85*c.Font, c.Size().X)...)
	}
	pitch := min(2.1*c.Font, (c.Size().Y-1.1*c.Font*vg.Length(len(footer)))/vg.Length(len(rows)))
	size := max(0.3, min(1, c.Size().X/total, pitch/c.Font/1.15))
	for r, row := range rows {
		x, y := c.Min.X, c.Max.Y-pitch*(vg.Length(r)+0.5)
		for column, text := range row {
			next, colour := x+widths[column]*c.Size().X/total, c.Ink
			if r == 0 {
				colour = c.Muted
			}
			if column == 0 {
				c.write(text, vg.Point{X: x, Y: y}, size, colour, draw.XLeft, draw.YCenter)
			} else {
				c.write(text, vg.Point{X: next, Y: y}, size, colour, draw.XRight, draw.YCenter)
			}
			x = next
		}
		c.StrokeLine2(c.pen(0.9, c.Faint), c.Min.X, y-pitch/2, c.Max.X, y-pitch/2)
	}
	for i, text := range footer {
		c.write(text, vg.Point{X: c.Min.X, Y: c.Max.Y - pitch*vg.Length(len(rows)) - (0.3+1.1*vg.Length(i))*c.Font}, 0.85, c.Muted, draw.XLeft, draw.YTop)
	}
	return Drawn{}
}
