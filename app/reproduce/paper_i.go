package reproduce

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/app/study"
	"spinscope/physics/rbm"
	"spinscope/physics/work"
)

// scope is the studies behind Paper I's claims. Headline is the two machines of its Figs. 10
// and 11, and the last grid has their size.
type scope struct {
	grids       []study.Plan
	headline    study.Plan
	description string
}

func (p Params) scope() scope {
	plan := func(sizes, temps, hidden []int, seeds int) study.Plan {
		plan := study.PaperI(p.Seed)
		plan.Sizes, plan.Temps, plan.Hidden, plan.Seeds = sizes, temps, hidden, []int{p.Seed, p.Seed + 1, p.Seed + 2}[:seeds]
		return plan
	}
	s := scope{headline: plan([]int{20}, []int{100, 700}, []int{64}, 3)}
	if p.Full {
		temps := []int{30, 50, 70, 100, 200, 300, 500, 700, 1000}
		s.grids = []study.Plan{plan([]int{7, 10}, temps, nil, 3), plan([]int{32}, temps, nil, 1), plan([]int{20}, temps, nil, 3)}
		s.description = "The grid has L = 7, 10, 20 (three seeds) and 32 (one), nine values of N_temp from 30 to 1000 and every square N_h, at the paper's ε = 10⁻³ and 10⁵ updates."
		return s
	}
	temps := []int{30, 100, 300, 500, 700}
	s.grids = []study.Plan{plan([]int{7, 10}, temps, nil, 3), plan([]int{20}, temps, []int{1, 4, 16, 36, 49, 64, 81, 121, 169, 400}, 2)}
	for i := range s.grids {
		s.grids[i].Rate, s.grids[i].Updates = new(0.01), new(10_000)
	}
	s.description = "The grid has L = 7, 10 (three seeds) and 20 (two) and five values of N_temp from 30 to 700, with ε = 10⁻² and 10⁴ updates in place of the paper's 10⁻³ and 10⁵. " +
		"The machines of Figs. 10 and 11 use the paper's values, on three seeds."
	return s
}

func underCD(p study.Plan) study.Plan {
	p.Method, p.Seeds = string(rbm.CD), p.Seeds[:1]
	return p
}

// runStudies runs plans in one folder each, with progress by their forecast times.
func (r *Report) runStudies(ctx context.Context, crew work.Crew, plans []study.Plan) ([][]study.Result, error) {
	elapsed := []time.Duration{0}
	for i, plan := range plans {
		results, err := plan.Gather(r.folder(i))
		if err != nil {
			return nil, err
		}
		forecast, err := plan.Forecast(results, max(1, crew.Workers))
		if err != nil {
			return nil, err
		}
		elapsed = append(elapsed, elapsed[i]+forecast.Time+1)
	}
	var all [][]study.Result
	for i, plan := range plans {
		total := float64(elapsed[len(plans)])
		results, err := plan.Run(ctx, crew.Stage(float64(elapsed[i])/total, float64(elapsed[i+1])/total), r.folder(i), nil)
		if err != nil {
			return nil, err
		}
		if failed := slices.IndexFunc(results, func(r study.Result) bool { return r.Failed }); failed >= 0 {
			return nil, fmt.Errorf("a cell in %s failed: %s", r.folder(i), results[failed].Reason)
		}
		all = append(all, results)
	}
	return all, nil
}

func (r *Report) folder(plan int) string { return filepath.Join(r.dir, "studies", fmt.Sprint(plan+1)) }

func (r *Report) paperI(ctx context.Context, crew work.Crew, s scope) error {
	const headline, headlineCD, gridCD, firstGrid = 0, 1, 2, 3
	plans := append([]study.Plan{s.headline, underCD(s.headline), underCD(s.grids[0])}, s.grids...)
	results, err := r.runStudies(ctx, crew, plans)
	if err != nil {
		return err
	}
	cells := slices.Concat(results[firstGrid:]...)
	rows := study.Rows(cells)
	if err := store.Replace(filepath.Join(r.dir, "cells.csv"), figure.StudyTable(cells).WriteCSV); err != nil {
		return err
	}
	open := func(plan int, c study.Cell) (*experiment.Model, error) {
		return experiment.OpenModel(ctx, crew.Silent(), plans[plan].MachinePath(r.folder(plan), c), input.Defaults[importer.Options]())
	}
	var spectra []*experiment.Patterns
	for _, c := range s.headline.Cells() {
		m, err := open(headline, c)
		if err != nil {
			return err
		}
		p, err := m.Eigenvectors()
		if err != nil {
			return err
		}
		spectra = append(spectra, p)
	}
	last, size, temps := len(plans)-1, s.headline.Sizes[0], s.headline.Temps[0]
	data, err := experiment.PaperI(size, temps, 1, r.Seed).Data.Ising.Run(ctx, crew.Silent())
	if err != nil {
		return err
	}
	r.add("I", "1", figure.Gallery(data))
	r.add("I", "2", figure.Observables(data)[0], figure.StudyData(rows))
	for i, f := range figure.StudyCurves(rows) {
		r.add("I", []string{"6", "4"}[i%2], f)
	}
	for _, hidden := range []int{4, s.headline.Hidden[0], size * size} {
		m, err := open(last, study.Cell{Size: size, Temps: temps, Hidden: hidden, Seed: r.Seed})
		if err != nil {
			return err
		}
		flow, err := experiment.FlowParams{Starts: "0,2.3,6", Chains: 24, Steps: new(300), Seed: r.Seed}.Run(ctx, crew.Silent(), m, data.Dataset)
		if err != nil {
			return err
		}
		r.add("I", "5", named(figure.Film(flow), "N_{h}", hidden))
	}
	for i, f := range figure.StudyMinima(rows) {
		r.add("I", []string{"7", "8", "12", "9", "9"}[i], f)
	}
	seeds, view := len(s.headline.Seeds), figure.TileView{Threshold: threshold(), Selected: -1}
	for i, temps := range s.headline.Temps {
		r.add("I", "10", named(figure.Tiles(spectra[i*seeds], view), "N_{temp}", temps))
		r.add("I", "11", named(figure.Spectrum(spectra[i*seeds], view), "N_{temp}", temps))
	}
	r.Claims = slices.Concat(r.Claims, gridClaims(rows), eigenvectorClaims(spectra[:seeds], spectra[seeds:]), conjectures(rows))
	r.UnderCD = compare(results[headline], results[headlineCD], rows, study.Rows(results[gridCD]))
	return store.Replace(filepath.Join(r.dir, "under-cd.csv"), r.UnderCD.WriteCSV)
}

func threshold() float64 { return input.Defaults[experiment.SpectrumParams]().Threshold }

func named(f figure.Figure, symbol string, value int) figure.Figure {
	f.Name, f.Title = fmt.Sprint(f.Name, "-", value), fmt.Sprintf("%s, %s = %d", f.Title, symbol, value)
	return f
}

func compare(headline, headlineCD []study.Result, rows, rowsCD []study.Row) figure.Table {
	var table [][]figure.Cell
	add := func(what, meanField, cd string) {
		table = append(table, []figure.Cell{figure.Text(what), figure.Text(meanField), figure.Text(cd)})
	}
	describe := func(r study.Result) string {
		if r.Energy == nil {
			return fmt.Sprintf("%d structured; the flow did not settle", r.Structured)
		}
		return fmt.Sprintf("%d structured; energy %s", r.Structured, experiment.Fixed(*r.Energy, 2))
	}
	for _, cd := range headlineCD {
		same := headline[slices.IndexFunc(headline, func(r study.Result) bool { return r.Cell == cd.Cell })]
		add(fmt.Sprintf("L = %d, N_temp = %d, N_h = %d", cd.Size, cd.Temps, cd.Hidden), describe(same), describe(cd))
	}
	lowest := func(row study.Row) string {
		return fmt.Sprintf("energy %s at √(N_h/N_v) = %.2f", experiment.Fixed(row.Lowest.Value, 2), row.Ratio.Value)
	}
	for _, cd := range rowsCD {
		if i := slices.IndexFunc(rows, func(row study.Row) bool { return row.Size == cd.Size && row.Temps == cd.Temps }); i >= 0 {
			add(fmt.Sprintf("L = %d, N_temp = %d, lowest", cd.Size, cd.Temps), lowest(rows[i]), lowest(cd))
		}
	}
	return figure.Listed([]string{"fixed point", "mean-field", "cd"}, table)
}
