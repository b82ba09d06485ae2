package figure

import (
	"fmt"
	"math"
	"strings"

	"spinscope/app/experiment"
	"spinscope/physics/spins"
)

// Loops draws the loops found, or only one of them, and any ranking of bases.
func Loops(l *experiment.Loops, only int) []Figure {
	b := Board{Title: "Loops found", Layout: l.Layout}
	for i, loop := range l.Loops {
		if only < 0 && i < 2000 || i == only {
			b.Parts = append(b.Parts, loop.Sites)
		}
	}
	f := b.Figure()
	f.Name, f.Table = "loops", LoopTable(l)
	if l.Ranking == nil {
		return []Figure{f}
	}
	return []Figure{f, ranking(l)}
}

func spaced(sites []int) Cell { return Text(strings.ReplaceAll(fmt.Sprint(sites), " ", ", ")) }

// LoopTable lists the loops.
func LoopTable(l *experiment.Loops) Table {
	return Table{[]string{"sites", "basis", "parity", "error"}, len(l.Loops), func(i int) []Cell {
		loop, basis := l.Loops[i], ""
		if l.Measured {
			basis = spins.Letters(loop.Bases)
		}
		return []Cell{spaced(loop.Sites), Text(basis), Number(loop.Parity.Value), Uncertainty(loop.Parity.Error)}
	}}
}

// ranking is the bases with the strongest top-order couplings.
func ranking(l *experiment.Loops) Figure {
	top := l.Ranking[:min(len(l.Ranking), 16)]
	f := chart{
		x: axis{label: "basis", names: each(top, func(r experiment.Ranked) string { return r.Basis })}, y: axis{label: "|J" + experiment.Subscript(len(top[0].Basis)) + "|", includes: []float64{0}},
		series: []series{{mark: bars, x: counting(0, len(top)), y: each(top, func(r experiment.Ranked) float64 { return math.Abs(r.Coupling) })}},
	}.figure("basis-ranking", "Top-order coupling of a machine for each basis")
	f.Table = Listed([]string{"basis", "shots", "coupling", "parity", "error"}, each(l.Ranking, func(r experiment.Ranked) []Cell {
		return []Cell{Text(r.Basis), Number(float64(r.Shots)), Number(r.Coupling), Number(r.Parity.Value), Uncertainty(r.Parity.Error)}
	}))
	return f
}
