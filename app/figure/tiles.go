package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/app/experiment"
	"spinscope/physics/spins"
)

// TileView says how a grid of patterns is shown.
type TileView struct {
	Threshold   float64
	ByStructure bool
	Shared      bool // one colour scale for all
	Selected    int  // or −1
	FirstRow    int  // of a grid that scrolls
}

// Order lists the patterns as the grid does.
func (v TileView) Order(p *experiment.Patterns) []int {
	order := spins.Range(len(p.Values))
	if v.ByStructure {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(p.Structure[b]), math.Abs(p.Structure[a])) })
	}
	return order
}

func titleOf(p *experiment.Patterns) (title, size string) {
	switch p.Kind {
	case experiment.HiddenUnits:
		return "Weights of each hidden unit", "sum of squares"
	case experiment.Components:
		return "Principal components of the data", "variance"
	default:
		return "Eigenvectors of WWᵀ", "eigenvalue λ"
	}
}

// Tiles is the grid of all patterns, numbered from 1 (Paper I, Fig. 10).
func Tiles(p *experiment.Patterns, v TileView) Figure {
	title, size := titleOf(p)
	m, order := newMosaic(p.Layout), v.Order(p)
	names := each(counting(1, len(order)), func(k float64) string { return fmt.Sprint("#", k) })
	return Figure{strings.ReplaceAll(string(p.Kind), " ", "-"), title, 1, patterns(p.Layout, names, p.Vectors), func(c canvas) Drawn {
		c = c.legend([]key{{"structured", c.Series[2], bars}, {"random", c.Muted, bars}})
		area := c.inset(0.2*c.Font, barRoom*c.Font, 0, 0.2*c.Font).Rectangle
		t, first := arrangeTiles(c, area, len(order), m.aspect(), v.FirstRow)
		shown := order[first:min(len(order), first+t.columns*t.rows)]
		var colours scale
		if v.Shared {
			colours = signed(p.Vectors...)
		}
		for i, k := range shown {
			if !v.Shared {
				colours = signed(p.Vectors[k])
			}
			if k == v.Selected {
				c.box(grown(t.at(i), 0.22*c.Font), c.Ink)
			}
			m.paint(c, t.at(i), p.Vectors[k], colours.at)
			captionTile(c, t, i, k+1, p.Values[k], math.Abs(p.Structure[k]) > v.Threshold)
		}
		if v.Shared {
			c.colourBar(t.bounds(), colours, "component")
		} else {
			c.colourBar(t.bounds(), colours, "component, on each tile's own scale", "−max", "0", "max")
		}
		if total := vg.Length(len(order)); len(shown) < len(order) {
			track := rectangle(area.Max.X+0.2*c.Font, area.Min.Y, 0.25*c.Font, area.Size().Y)
			c.box(track, c.Faint)
			c.box(rectangle(track.Min.X, track.Max.Y-track.Size().Y*vg.Length(first+len(shown))/total, track.Size().X, track.Size().Y*vg.Length(len(shown))/total), c.Muted)
		}
		return Drawn{Columns: t.columns, Rows: t.rows, At: func(at vg.Point) (Hit, bool) {
			i, found := t.under(at, len(shown))
			if !found {
				return Hit{}, false
			}
			k := shown[i]
			return Hit{Text: fmt.Sprintf("#%d  %s %s  structure %s", k+1, size, short(p.Values[k], 4), experiment.Fixed(p.Structure[k], 2)), Index: k}, true
		}}
	}}
}

// arrangeTiles fits every tile if they stay legible. Otherwise a screen scrolls, and a page
// leaves the captions out.
func arrangeTiles(c canvas, area vg.Rectangle, n int, aspect float64, firstRow int) (t tiling, first int) {
	gap, caption, smallest := 0.4*c.Font, 1.05*c.Font, 2.7*c.Font
	if t = bestTiling(area, n, aspect, gap, caption); t.tile.X >= smallest {
		return t, 0
	} else if !c.Screen {
		return bestTiling(area, n, aspect, gap/3, gap/3), 0
	}
	columns := max(1, int(area.Size().X/(3.6*c.Font+gap)))
	height := (area.Size().X/vg.Length(columns)-gap)*vg.Length(aspect) + gap + caption
	rows := max(1, int(area.Size().Y/height+0.4))
	return newTiling(area, columns, rows, aspect, gap, caption), columns * max(0, min(firstRow, (n+columns-1)/columns-rows))
}

func captionTile(c canvas, t tiling, i, number int, value float64, structured bool) {
	rect, room, colour := t.at(i), t.pitch.Y-t.tile.Y, c.Muted
	thickness := min(0.2*c.Font, room/2)
	if structured {
		colour = c.Series[2]
	}
	c.box(rectangle(rect.Min.X, rect.Min.Y-thickness, t.tile.X, thickness), colour)
	if room > c.Font {
		left, right := fmt.Sprint(number), short(value, 2)
		if value >= 1 && value < 10 {
			right = experiment.Fixed(value, 1)
		}
		size := min(0.8, t.tile.X/widthOf(left+"  "+right, c.Font))
		c.write(left, vg.Point{X: rect.Min.X, Y: rect.Min.Y - 1.5*thickness}, size, c.Ink, draw.XLeft, draw.YTop)
		c.write(right, vg.Point{X: rect.Max.X, Y: rect.Min.Y - 1.5*thickness}, size, c.Muted, draw.XRight, draw.YTop)
	}
}

// Spectrum is the patterns' sizes, with the two largest gaps (Paper I, Fig. 11).
func Spectrum(p *experiment.Patterns, v TileView) Figure {
	_, size := titleOf(p)
	kinds := []series{{name: "structured", mark: points, colour: 2}, {name: "random", mark: points, colour: muted}, {mark: ring}}
	for k, value := range p.Values {
		if kind := &kinds[0]; math.Abs(p.Structure[k]) > v.Threshold {
			kind.add(float64(k+1), value, k)
		} else {
			kinds[1].add(float64(k+1), value, k)
		}
		if k == v.Selected {
			kinds[2].add(float64(k+1), value, k)
		}
	}
	ch := chart{x: axis{label: "number", whole: true}, y: axis{label: size, log: floats.Max(p.Values) > 30*floats.Min(p.Values) && floats.Min(p.Values) > 0}, series: kinds}
	if p.Kind != experiment.HiddenUnits {
		for _, k := range slices.Sorted(slices.Values(p.Gaps(2))) {
			ch.rules = append(ch.rules, rule{true, float64(k) + 1.5, fmt.Sprintf("λ_{%d}/λ_{%d} = %.2f", k+1, k+2, p.Values[k]/p.Values[k+1])})
		}
	}
	return ch.figure("spectrum", "Spectrum")
}

// Pattern is one tile, large.
func Pattern(p *experiment.Patterns, k int) Figure {
	return field(fmt.Sprint("pattern-", k+1), fmt.Sprintf("#%d: structure %s, participation %s sites", k+1,
		experiment.Fixed(p.Structure[k], 2), short(spins.Participation(p.Vectors[k]), 3)), "component", p.Layout, p.Vectors[k])
}

// Power is a tile's Fourier power.
func Power(p *experiment.Patterns, k int) Figure {
	power, wavelength := p.Layout.Power(p.Vectors[k])
	w, h := p.Layout.Geometry.Width, p.Layout.Geometry.Height
	title := "Fourier power: wavelength " + short(wavelength, 3)
	if math.IsInf(wavelength, 0) {
		title = "Fourier power: uniform"
	}
	return heat{
		x: cellAxis("k_{x}L/2π", -(w / 2), w), y: cellAxis("k_{y}L/2π", -(h / 2), h), columns: w, rows: h, values: power,
		scale: scale{positiveScale, 0, floats.Max(power)}, label: "share", square: true,
		describe: func(column, row int) string { return fmt.Sprintf("k = (%d, %d)", column-w/2, row-h/2) },
	}.figure(fmt.Sprint("fourier-", k+1), title)
}

// Overlap is how much of each principal component the machine's eigenvectors span.
func Overlap(p *experiment.Patterns) Figure {
	return chart{
		x: axis{label: "principal component", whole: true}, y: axis{label: "overlap", low: 0, high: 1.05},
		series: []series{{mark: points, x: counting(1, len(p.Overlap)), y: p.Overlap}},
	}.figure("overlap", "Overlap with the machine's eigenvectors")
}

// History is the eigenvalues against time, with the selected one and the moment shown.
func History(history []*experiment.Patterns, selected, moment int) Figure {
	history = slices.DeleteFunc(slices.Clone(history), func(p *experiment.Patterns) bool { return p.Update == 0 && len(history) > 1 })
	updates := each(history, func(p *experiment.Patterns) float64 { return float64(p.Update) })
	ch := chart{x: axis{label: "update", log: true}, y: axis{label: "eigenvalue λ"}, rules: []rule{{true, float64(moment), ""}}}
	track := func(k, colour int) {
		ch.series = append(ch.series, series{colour: colour, x: updates, y: each(history, func(p *experiment.Patterns) float64 { return p.Values[k] })})
	}
	for _, k := range spins.Spread(spins.Range(len(history[0].Values)), 32) {
		track(k, faded)
	}
	if selected >= 0 && selected < len(history[0].Values) {
		track(selected, 1)
	}
	return ch.figure("eigenvalue-history", "Eigenvalues during training")
}
