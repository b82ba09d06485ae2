package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"spinscope/app/study"
	"spinscope/physics/ising"
	"spinscope/physics/stats"
)

func optional(x *float64) Cell {
	if x == nil {
		return Text("")
	}
	return Number(*x)
}

// StudyTable has a row for each cell.
func StudyTable(results []study.Result) Table {
	header := []string{"size", "temps", "hidden", "seed", "energy", "energy error", "temperature", "temperature error", "structured", "note"}
	return Table{header, len(results), func(i int) []Cell {
		r, structured := results[i], Text("")
		if r.Finished {
			structured = Number(float64(r.Structured))
		}
		if r.Bound != "" {
			r.Reason = "the temperature is " + r.Bound + " this"
		}
		return append(each([]int{r.Size, r.Temps, r.Hidden, r.Seed}, func(n int) Cell { return Number(float64(n)) }),
			optional(r.Energy), optional(r.EnergyError), optional(r.Temperature), optional(r.TemperatureError), structured, Text(r.Reason))
	}}
}

// StudyMap is the grid, with the seeds of a cell side by side. A hit's index is the cell's.
func StudyMap(results []study.Result) Figure {
	var rows []string
	var hidden, seeds []int
	label := func(r study.Result) string { return fmt.Sprintf("%d, %d", r.Size, r.Temps) }
	for _, r := range results {
		rows, hidden, seeds = append(rows, label(r)), append(hidden, r.Hidden), append(seeds, r.Seed)
	}
	rows, hidden, seeds = slices.Compact(rows), slices.Compact(slices.Sorted(slices.Values(hidden))), slices.Compact(slices.Sorted(slices.Values(seeds)))
	columns := len(hidden) * len(seeds)
	values, cell := slices.Repeat([]float64{math.Inf(1)}, columns*len(rows)), slices.Repeat([]int{-1}, columns*len(rows))
	marks := []series{{name: "failed", mark: points, colour: 1}, {name: "not settled", mark: points, colour: muted}}
	for i, r := range results {
		row, column := slices.Index(rows, label(r)), slices.Index(hidden, r.Hidden)*len(seeds)+slices.Index(seeds, r.Seed)
		cell[row*columns+column], values[row*columns+column] = i, optional(r.Energy).Number
		if x := (float64(column)+0.5)/float64(len(seeds)) - 0.5; r.Failed {
			marks[0].add(x, float64(row), i)
		} else if r.Finished && r.Energy == nil {
			marks[1].add(x, float64(row), i)
		}
	}
	h := heat{
		x: axis{label: "hidden units N_{h}", names: each(hidden, func(n int) string { return fmt.Sprint(n) })}, y: axis{label: "L, N_{temp}", names: rows},
		columns: columns, rows: len(rows), values: values, scale: scale{positiveScale, -2, 0}, label: "E per site", marks: marks, describe: func(int, int) string { return "" },
	}
	return Figure{"study-map", "Fixed-point energy of each cell", 0.7, StudyTable(results), func(c canvas) Drawn {
		drawn := h.draw(c)
		return Drawn{At: func(at vg.Point) (Hit, bool) {
			hit, found := drawn.At(at)
			if !found || cell[hit.Index] < 0 {
				return hit, false
			}
			r := results[cell[hit.Index]]
			text := fmt.Sprintf("%v: %s%s", r.Cell, optional(r.Energy), r.Reason)
			return Hit{Text: text, Index: cell[hit.Index]}, true
		}}
	}}
}

// bySize splits rows, which are in order of size.
func bySize(rows []study.Row) (sizes [][]study.Row) {
	for i, row := range rows {
		if i == 0 || row.Size != rows[i-1].Size {
			sizes = append(sizes, nil)
		}
		sizes[len(sizes)-1] = append(sizes[len(sizes)-1], row)
	}
	return sizes
}

// StudyCurves is the fixed point's energy and temperature against √(N_h/N_v), for each size
// (Paper I, Figs. 6 and 4).
func StudyCurves(rows []study.Row) (figures []Figure) {
	for _, ofSize := range bySize(rows) {
		size, ratio := ofSize[0].Size, axis{label: "√(N_{h}/N_{v})"}
		energy := chart{x: ratio, y: axis{label: "E per site"}, rules: []rule{{false, ising.CriticalEnergy, "critical"}}}
		temperature := chart{x: ratio, y: axis{label: "temperature T", log: true}, rules: []rule{{false, ising.Critical, "T_{c}"}}}
		for i, row := range ofSize {
			name, x := fmt.Sprint("N_{temp} = ", row.Temps), each(row.Points, func(p study.Point) float64 { return math.Sqrt(float64(p.Hidden)) / float64(size) })
			if i > 0 {
				name = fmt.Sprint(row.Temps)
			}
			energy.series = append(energy.series, estimated(name, joined, i, x, each(row.Points, func(p study.Point) stats.Estimate { return p.Energy })))
			temperature.series = append(temperature.series, estimated(name, joined, i, x, each(row.Points, func(p study.Point) stats.Estimate { return p.Temperature })))
		}
		figures = append(figures, energy.figure(fmt.Sprint("fixed-energy-L", size), fmt.Sprint("Fixed-point energy, L = ", size)),
			temperature.figure(fmt.Sprint("fixed-temperature-L", size), fmt.Sprint("Fixed-point temperature, L = ", size)))
	}
	return figures
}

func againstTemps(rows []study.Row, label string, m mark, of func(study.Row) stats.Estimate) chart {
	ch := chart{x: axis{label: "N_{temp}", log: true}, y: axis{label: label}}
	for i, ofSize := range bySize(rows) {
		ch.series = append(ch.series, estimated(fmt.Sprint("L = ", ofSize[0].Size), m, i, each(ofSize, func(r study.Row) float64 { return float64(r.Temps) }), each(ofSize, of)))
	}
	return ch
}

// StudyData is each dataset's mean energy and its spread (Paper I, Fig. 2, right).
func StudyData(rows []study.Row) Figure {
	return againstTemps(rows, "E per site", joined, func(r study.Row) stats.Estimate { return r.Data }).figure("data-energy", "Mean energy of each dataset, and its spread over temperatures")
}

// StudyMinima is what happens at the lowest fixed point (Paper I, Figs. 7, 8, 12 and 9).
func StudyMinima(rows []study.Row) []Figure {
	if rows == nil {
		return nil
	}
	where := againstTemps(rows, "√(N_{h,min}/N_{v})", joined, func(r study.Row) stats.Estimate { return r.Ratio })
	lowest := againstTemps(rows, "E_{min}", points, func(r study.Row) stats.Estimate { return r.Lowest })
	share := againstTemps(rows, "structured share", joined, func(r study.Row) stats.Estimate { return r.Share })
	where.rules, lowest.rules, share.y.includes = []rule{{false, 0.4, "0.4"}}, []rule{{false, -1.7, "−1.7"}}, []float64{0, 1}
	fits := study.Fits(rows)
	for i, ofSize := range bySize(rows) {
		if k := slices.IndexFunc(fits, func(f study.Fit) bool { return f.Size == ofSize[0].Size }); k >= 0 {
			x := floats.LogSpan(make([]float64, 30), 100, float64(ofSize[len(ofSize)-1].Temps))
			lowest.series = append(lowest.series, series{mark: dashed, colour: i, x: x, y: each(x, fits[k].At)})
		}
	}
	figures := []Figure{
		where.figure("best-hidden", "Hidden units at the lowest fixed point"),
		lowest.figure("lowest-energy", "Lowest fixed-point energy, and the fit −2 exp(−a N_{temp}ᵇ)"),
		share.figure("structured-share", "Structured eigenvectors at the lowest fixed point"),
	}
	if fits == nil {
		return figures
	}
	visible := each(fits, func(f study.Fit) float64 { return float64(f.Size * f.Size) })
	parameter := func(name string, of func(study.Fit) stats.Estimate) Figure {
		return chart{x: axis{label: "N_{v}", log: true}, y: axis{label: name, includes: []float64{0}}, series: []series{estimated("", joined, 0, visible, each(fits, of))}}.
			figure("fit-"+name, "The fit's parameter "+name)
	}
	return append(figures, parameter("a", func(f study.Fit) stats.Estimate { return f.A }), parameter("b", func(f study.Fit) stats.Estimate { return f.B }))
}

// Study is every figure of a study.
func Study(results []study.Result) []Figure {
	rows := study.Rows(results)
	return slices.Concat([]Figure{StudyMap(results)}, StudyCurves(rows), StudyMinima(rows))
}
