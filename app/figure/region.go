package figure

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/experiment"
	"spinscope/physics/gf2"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

// Shot is a board with one row of a dataset and its violated stars and plaquettes.
func Shot(d *experiment.Dataset, row int, parts [][]int) Board {
	b := Board{Title: fmt.Sprintf("Shot %d on the %v", row, d.Geometry), Layout: d.Layout, Spins: d.Values(row), Parts: parts, Lettered: true}
	b.Stars, b.Plaquettes = experiment.Violated(d.Samples, row)
	return b
}

// outcomes is bars over the 2ᴺ states, even parity first.
func outcomes(grouped bool, histograms ...series) chart {
	order := spins.Range(len(histograms[0].y))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(bits.OnesCount(uint(a))%2, bits.OnesCount(uint(b))%2) })
	names := each(order, func(state int) string {
		var name strings.Builder
		for site := range bits.Len(uint(len(order) - 1)) {
			name.WriteByte("01"[state>>site&1])
		}
		return name.String()
	})
	for i, h := range histograms {
		histograms[i].x, histograms[i].y = counting(0, len(order)), each(order, func(state int) float64 { return h.y[state] })
	}
	return chart{
		x: axis{label: "outcome (0 is up): even parity, then odd", names: names}, y: axis{label: "count", includes: []float64{0}},
		series: histograms, grouped: grouped, rules: []rule{{true, float64(len(order))/2 - 0.5, ""}},
	}
}

// Outcomes is the histogram of a small region, or false.
func Outcomes(r *experiment.Region) (Figure, bool) {
	if r.Counts == nil {
		return Figure{}, false
	}
	histograms := []series{{name: "shots", mark: bars, y: r.Counts}}
	if r.Expected != nil {
		histograms = append(histograms, series{name: "exact", mark: points, colour: 1, y: floats.ScaleTo(make([]float64, len(r.Counts)), float64(r.Shots), r.Expected)})
	}
	title := "Outcomes"
	if name := r.Columns[r.Main].Name; name != "sampled" {
		title += " of " + name + " shots"
	}
	return outcomes(false, histograms...).figure("outcomes", title+": parity "+experiment.WithError(r.Parity)), true
}

type source struct {
	name  string
	value func(of func(info.Entropies) float64) stats.Estimate
}

// sources lists the columns that have numbers, and why others have none.
func sources(r *experiment.Region) (all []source, notes []string) {
	for _, c := range append([]experiment.Column{r.Quantum}, r.Columns...) {
		if c.Exact != nil {
			all = append(all, source{strings.Replace(c.Name+" exact", "quantum exact", "quantum", 1), func(of func(info.Entropies) float64) stats.Estimate {
				return stats.Estimate{Value: c.ExactValue(of), Error: math.NaN()}
			}})
		}
		if c.Sampled != nil {
			all = append(all, source{strings.Replace(c.Name+" shots", "sampled shots", "shots", 1), c.SampledValue})
		}
		for _, why := range []string{c.NoExact, c.NoSample} {
			if note := "Missing: " + why + "."; why != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return all, notes
}

// Information is Iₙ and its relatives, from every source, in units of ln 2.
func Information(r *experiment.Region) Figure {
	type quantity struct {
		name string
		of   func(info.Entropies) float64
	}
	quantities := []quantity{{r.Symbol(), info.Entropies.Information}}
	if len(r.Parts) > 2 {
		quantities = append(quantities, quantity{"S_{topo}", info.Entropies.Topological}, quantity{"I(A:B)", info.Entropies.Mutual}, quantity{"I(A:B|rest)", info.Entropies.Conditional})
	}
	all, notes := sources(r)
	header := each(quantities, func(q quantity) string { return q.name })
	text, numbers := [][]string{append([]string{""}, header...)}, [][]Cell{}
	for _, s := range all {
		row := []string{s.name}
		for _, q := range quantities {
			e := s.value(q.of)
			row = append(row, experiment.WithError(stats.Estimate{Value: e.Value / math.Ln2, Error: e.Error / math.Ln2}))
			numbers = append(numbers, []Cell{Text(s.name), Text(Plain(q.name)), Number(e.Value), Uncertainty(e.Error)})
		}
		text = append(text, row)
	}
	title := "Information, in units of ln 2"
	if r.Given != nil {
		title += fmt.Sprintf(", given that spin %d is %s", *r.Params.Given, short(float64(r.Params.GivenValue), 1))
	}
	return Figure{"information", title, 0.4, Listed([]string{"source", "quantity", "nats", "error"}, numbers), func(c canvas) Drawn { return drawText(c, text, notes) }}
}

// Subsets is the entropy of every union of parts, in nats.
func Subsets(r *experiment.Region) Table {
	all, _ := sources(r)
	header := []string{"parts", "qubits"}
	for _, s := range all {
		if header = append(header, s.name); strings.HasSuffix(s.name, "shots") {
			header = append(header, "error")
		}
	}
	sets := spins.Range(1 << len(r.Parts))[1:]
	slices.SortStableFunc(sets, func(a, b int) int { return bits.OnesCount(uint(a)) - bits.OnesCount(uint(b)) })
	return Table{header, len(sets), func(row int) []Cell {
		var name []rune
		for part := range gf2.Ones(uint64(sets[row])) {
			name = append(name, rune('A'+part))
		}
		cells := []Cell{Text("H(" + string(name) + ")"), Number(float64(len(info.Union(r.Parts, sets[row]))))}
		for _, s := range all {
			e := s.value(func(h info.Entropies) float64 { return h[sets[row]] })
			if cells = append(cells, Number(e.Value)); strings.HasSuffix(s.name, "shots") {
				cells = append(cells, Uncertainty(e.Error))
			}
		}
		return cells
	}}
}

// Growth is the estimate against the number of shots, or false.
func Growth(r *experiment.Region) (Figure, bool) {
	ch := chart{x: axis{label: "shots", log: true}, y: axis{label: r.Symbol() + " (nats)"}, series: []series{estimated("", joined, 0,
		each(r.Growth, func(g experiment.Growth) float64 { return float64(g.Shots) }), each(r.Growth, func(g experiment.Growth) stats.Estimate { return g.Estimate }))}}
	if c := r.Columns[r.Main]; c.Exact != nil {
		ch.rules = []rule{{false, c.Exact.Information(), "exact"}}
	}
	return ch.figure("shots", "The estimate against the number of shots"), len(r.Growth) > 1
}

// Region is every figure of a region that it has the numbers for.
func Region(r *experiment.Region) []Figure {
	figures := []Figure{Information(r)}
	for _, optional := range []func(*experiment.Region) (Figure, bool){Outcomes, Growth} {
		if f, has := optional(r); has {
			figures = append(figures, f)
		}
	}
	return figures
}

// Sweep is Iₙ and the loop's coupling against noise, a field or β.
func Sweep(s *experiment.Sweep) []Figure {
	type point = experiment.SweepPoint
	x := each(s.Points, func(p point) float64 { return p.Value })
	against := axis{label: strings.NewReplacer("noise", "readout noise p", "hx", "field h_{x}", "hz", "field h_{z}", "beta", "deformation β").Replace(s.Against)}
	var rules []rule
	if s.Against == "beta" {
		rules = []rule{{true, 0.4407, "β_{c}"}}
	}
	figures := []Figure{chart{x: against, y: axis{label: s.Symbol + " (nats)", includes: []float64{0}}, rules: rules, series: []series{
		{name: "quantum", mark: dashed, colour: 2, x: x, y: each(s.Points, func(p point) float64 { return p.Quantum })},
		{name: "exact, as measured", colour: 1, x: x, y: each(s.Points, func(p point) float64 { return p.Exact })},
		estimated("shots", points, 0, x, each(s.Points, func(p point) stats.Estimate { return p.Sampled })),
	}}.figure("sweep-information", "Information")}
	if math.IsNaN(s.Points[0].Coupling.Value) {
		return figures
	}
	return append(figures, chart{x: against, y: axis{label: "J" + experiment.Subscript(s.Qubits), includes: []float64{0}}, rules: rules, series: []series{
		{name: "exact, where finite", colour: 1, x: x, y: each(s.Points, func(p point) float64 { return p.ExactCoupling })},
		estimated("machine", points, 0, x, each(s.Points, func(p point) stats.Estimate { return p.Coupling })),
	}}.figure("sweep-coupling", "Coupling of all the region's qubits"))
}
