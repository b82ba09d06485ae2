package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/app/experiment"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
)

// Curves is the loss on training and test rows.
func Curves(run *rbm.State) Figure {
	updates := each(run.History, func(p rbm.Point) float64 { return float64(p.Update) })
	ch := chart{x: axis{label: "update", log: true}, y: axis{label: "reconstruction error"}, series: []series{
		{name: "training", x: updates, y: each(run.History, func(p rbm.Point) float64 { return p.Train })},
		{name: "test", mark: dashed, colour: 1, x: updates, y: each(run.History, func(p rbm.Point) float64 { return p.Test })},
	}}
	if run.Likelihood() {
		ch.y.label = "−ln p per row"
	}
	if run.Outcome == rbm.Unfinished && run.Settings.Method != rbm.Exact {
		ch.x.includes = []float64{1, float64(run.Settings.Updates)}
	} else if run.Outcome == rbm.Overfitted {
		ch.rules = []rule{{true, float64(run.BestUpdate), "kept"}}
	}
	return ch.figure("training", "Training and test loss")
}

// MachineOutcomes is the machine's samples beside the data's (Paper T, Fig. 4a).
func MachineOutcomes(m *experiment.Look) Figure {
	return outcomes(true, series{name: "data", mark: bars, y: m.Origin.Counts}, series{name: "machine", mark: bars, colour: 1, y: m.Draws}).
		figure("machine-samples", "The machine's samples and the data's")
}

// Weights is a small machine as a graph (Paper T, Fig. 4b), or a large one as a matrix.
func Weights(m *experiment.Model) Figure {
	colours := signed(m.W())
	matrix := heat{
		x: cellAxis("hidden unit", 1, m.Hidden), y: cellAxis("visible unit", 0, m.Visible), columns: m.Hidden, rows: m.Visible, values: m.W(), scale: colours, label: "weight",
		describe: func(j, i int) string { return fmt.Sprintf("site %d, unit %d", m.Layout.Column(i), j+1) },
	}.figure("weights", "Weights")
	if m.Visible > 16 || m.Hidden > 40 {
		return matrix
	}
	matrix.Aspect, matrix.draw = 0.6, func(c canvas) Drawn { return drawGraph(c, m, colours) }
	return matrix
}

func drawGraph(c canvas, m *experiment.Model, colours scale) Drawn {
	c = c.legend([]key{{"positive", c.Series[1], line}, {"negative", c.Series[0], line}, {"widest: " + short(colours.high, 2), c.Muted, line}})
	area := c.inset(3.4*c.Font, 0, c.Font, c.Font).Rectangle
	node := func(i, n int, y vg.Length) vg.Point {
		return vg.Point{X: area.Min.X + area.Size().X*(vg.Length(i)+0.5)/vg.Length(n), Y: y}
	}
	order := spins.Range(len(m.W()))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(m.W()[a]), math.Abs(m.W()[b])) })
	for _, k := range order {
		size, colour := math.Abs(m.W()[k])/colours.high, c.Series[0]
		if m.W()[k] > 0 {
			colour = c.Series[1]
		}
		if size > 0.01 {
			c.StrokeLines(c.pen(vg.Length(0.4+3*size), blend(c.Paper, colour, 0.25+0.7*size)), []vg.Point{node(k/m.Hidden, m.Visible, area.Min.Y), node(k%m.Hidden, m.Hidden, area.Max.Y)})
		}
	}
	layer := func(name string, n int, y vg.Length, number func(int) int) {
		c.write(name, vg.Point{X: c.Min.X, Y: y}, 0.85, c.Muted, draw.XLeft, draw.YCenter)
		radius := min(c.Font, 0.45*area.Size().X/vg.Length(n))
		for i := range n {
			c.disc(node(i, n, y), radius, c.Muted)
			c.disc(node(i, n, y), radius-c.Font/10, c.Paper)
			label := fmt.Sprint(number(i))
			c.write(label, node(i, n, y), min(0.85, 1.4*radius/widthOf(label, c.Font)), c.Ink, draw.XCenter, draw.YCenter)
		}
	}
	layer("hidden", m.Hidden, area.Max.Y, func(j int) int { return j + 1 })
	layer("visible", m.Visible, area.Min.Y, m.Layout.Column)
	return Drawn{}
}

// Training is what is shown while a machine learns: for few spins Paper T's Fig. 4, and the
// eigenvectors, their spectrum and the curves.
func Training(l *experiment.Look, threshold float64) (figures []Figure) {
	if l.Couplings != nil {
		figures = []Figure{Orders(l.Couplings, -1), Weights(l.Model)}
	}
	if l.Draws != nil {
		figures = append(figures, MachineOutcomes(l))
	}
	view := TileView{Threshold: threshold, Selected: -1}
	if figures = append(figures, Tiles(l.Patterns, view), Spectrum(l.Patterns, view)); l.Run != nil {
		figures = append(figures, Curves(l.Run))
	}
	return figures
}
