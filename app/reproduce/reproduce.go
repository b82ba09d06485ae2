// Package reproduce tests the claims of both papers, and writes their figures and a report.
package reproduce

import (
	"bytes"
	"context"
	_ "embed" // for the template
	"encoding/base64"
	"fmt"
	"html/template"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/work"
)

// Params choose how much to run.
type Params struct {
	Full bool `help:"Paper I's whole grid at its own settings, which takes hours. It resumes."`
	Seed int  `default:"1" help:"Seed of the random numbers."`
}

// Validate checks the seed, of which a few successors are used too.
func (p Params) Validate() error { return input.Within("seed", p.Seed, 0, 1_000_000_000) }

// Verdict is computed from a claim's numbers.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	Partly        Verdict = "partly"
	NotReproduced Verdict = "not reproduced"
	NotTested     Verdict = "not tested"
)

// Claim is one statement of a paper beside what was measured.
type Claim struct {
	Claim    string  `json:"claim"`
	Paper    string  `json:"paper"`
	Measured string  `json:"measured"`
	Verdict  Verdict `json:"verdict"`
	Rule     string  `json:"rule"`
}

// judge gives the verdict on several checks: reproduced if all pass, and partly if at least half do.
func judge(checks ...bool) Verdict {
	passed := 0
	for _, ok := range checks {
		if ok {
			passed++
		}
	}
	switch {
	case len(checks) == 0:
		return NotTested
	case passed == len(checks):
		return Reproduced
	case 2*passed >= len(checks):
		return Partly
	default:
		return NotReproduced
	}
}

// Report is everything found.
type Report struct {
	Params
	Command, Program, Grid string
	Claims                 []Claim
	Figures                []figure.Figure
	UnderCD                figure.Table
	dir                    string
}

// add files figures under the paper's numbering.
func (r *Report) add(paper, number string, figures ...figure.Figure) {
	for _, f := range figures {
		f.Name, f.Title = fmt.Sprintf("%s-fig%s-%s", paper, number, f.Name), fmt.Sprintf("Paper %s, Fig. %s. %s", paper, number, f.Title)
		r.Figures = append(r.Figures, f)
	}
}

// Run measures everything and fills the folder. Finished cells there are not repeated.
func (p Params) Run(ctx context.Context, crew work.Crew, dir string) (*Report, error) {
	return p.run(ctx, crew, dir, p.scope())
}

func (p Params) run(ctx context.Context, crew work.Crew, dir string, s scope) (*Report, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, input.Refuse("dir", fmt.Sprintf("cannot make %s: %v", dir, store.Cause(err)))
	}
	r := &Report{Params: p, Command: experiment.Command([]string{"reproduce"}, input.Arguments(p)), Program: store.Current().Program, Grid: s.description, dir: dir}
	if err := r.paperT(ctx, crew.Stage(0, 0.01)); err != nil {
		return nil, err
	}
	if err := r.paperI(ctx, crew.Stage(0.01, 0.98), s); err != nil {
		return nil, err
	}
	return r, r.write(ctx, crew.Stage(0.98, 1))
}

// Table lists the claims.
func (r *Report) Table() figure.Table {
	return figure.Table{Header: []string{"verdict", "claim", "paper", "measured", "rule"}, Rows: len(r.Claims), Row: func(i int) []figure.Cell {
		c := r.Claims[i]
		return []figure.Cell{figure.Text(string(c.Verdict)), figure.Text(c.Claim), figure.Text(c.Paper), figure.Text(c.Measured), figure.Text(c.Rule)}
	}}
}

// Path is the report's web page.
func (r *Report) Path() string { return filepath.Join(r.dir, "report.html") }

// Summary counts the verdicts.
func (r *Report) Summary() string {
	counts := map[Verdict]int{}
	for _, c := range r.Claims {
		counts[c.Verdict]++
	}
	return fmt.Sprintf("Of %d claims, %d are reproduced, %d partly, %d not, and %d were not tested. The report is %s.",
		len(r.Claims), counts[Reproduced], counts[Partly], counts[NotReproduced], counts[NotTested], r.Path())
}

//go:embed report.html
var page string

type picture struct {
	Title  string
	Source template.URL
}

func (r *Report) write(ctx context.Context, crew work.Crew) error {
	pictures := make([]picture, len(r.Figures))
	err := crew.Each(ctx, len(r.Figures), func(i int) error {
		f, paper := r.Figures[i], input.Defaults[figure.Page]()
		var small bytes.Buffer
		if err := png.Encode(&small, paper.Preview(f, 900, 1200)); err != nil {
			return err
		}
		pictures[i] = picture{figure.Plain(f.Title), template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(small.Bytes()))}
		if err := paper.Save(r.dir, f, r.Command); err != nil {
			return err
		}
		paper.Format = "csv"
		return paper.Save(r.dir, f, r.Command)
	})
	if err != nil {
		return err
	}
	if err := store.Replace(filepath.Join(r.dir, "claims.csv"), r.Table().WriteCSV); err != nil {
		return err
	}
	var underCD [][]figure.Cell
	for row := range r.UnderCD.Rows {
		underCD = append(underCD, r.UnderCD.Row(row))
	}
	return store.Replace(r.Path(), func(w io.Writer) error {
		return template.Must(template.New("").Parse(page)).Execute(w, struct {
			*Report
			Pictures []picture
			CDRows   [][]figure.Cell
		}{r, pictures, underCD})
	})
}
