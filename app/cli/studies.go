package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"spinscope/app/figure"
	"spinscope/app/reproduce"
	"spinscope/app/store"
	"spinscope/app/study"
)

type studyCommand struct {
	File   string `arg:"" help:"A study's TOML file, or its folder."`
	Dir    string `help:"Folder for the cells. By default the file's name without .toml."`
	Cell   *int   `xor:"mode" help:"Run only this cell, counted from 0 in grid order."`
	Slurm  bool   `xor:"mode" help:"Write an sbatch array script instead of running."`
	Seeded seeded `embed:""`
}

func (studyCommand) Help() string { return "Example: spinscope study study.toml --dir results" }

type studyJSON struct {
	Cells  []study.Result `json:"cells"`
	Script string         `json:"script,omitempty"`
}

func (c studyCommand) Run(ctx context.Context, s *session) error {
	plan, err := study.Read(c.File, c.Seeded.Seed)
	if err != nil {
		return err
	}
	out, err := c.run(ctx, s, plan, cmp.Or(c.Dir, study.FolderOf(c.File)))
	if err != nil {
		return err
	}
	text := result{study.Summary(out.Cells), figure.StudyTable(out.Cells), plan.Command(), func() ([]figure.Figure, error) { return figure.Study(out.Cells), nil }}
	if c.Slurm {
		text.summary, text.table = "Submit it with: sbatch "+shellescape.Quote(out.Script), figure.Table{}
	}
	if err := emit(ctx, s, out, text); err != nil || c.Slurm {
		return err
	}
	if i := slices.IndexFunc(out.Cells, func(r study.Result) bool { return r.Failed }); i >= 0 {
		return errors.New("a cell failed: " + out.Cells[i].Reason)
	}
	return nil
}

func (c studyCommand) run(ctx context.Context, s *session, plan study.Plan, dir string) (out studyJSON, err error) {
	if c.Cell != nil {
		r, err := plan.RunCell(ctx, s.crew("Cell"), dir, *c.Cell)
		return studyJSON{Cells: []study.Result{r}}, err
	}
	if out.Cells, err = plan.Gather(dir); err != nil {
		return out, err
	}
	forecast, err := plan.Forecast(out.Cells, s.workers())
	if err != nil {
		return out, err
	}
	if s.note(forecast.String()); c.Slurm {
		out.Script, err = plan.WriteSlurm(dir)
		return out, err
	}
	if out.Cells, err = plan.Run(ctx, s.crew("Study"), dir, nil); err != nil {
		return out, err
	}
	return out, store.Replace(filepath.Join(dir, "table.csv"), figure.StudyTable(out.Cells).WriteCSV)
}

type reproduceCommand struct {
	Dir    string           `default:"reproduction" help:"Folder for the report, figures and cells."`
	Params reproduce.Params `embed:""`
}

func (reproduceCommand) Help() string { return "Example: spinscope reproduce --dir reproduction" }

func (c reproduceCommand) Run(ctx context.Context, s *session) error {
	r, err := c.Params.Run(ctx, s.crew("Reproducing"), c.Dir)
	if err != nil {
		return err
	}
	out := struct {
		Claims []reproduce.Claim `json:"claims"`
		Report string            `json:"report"`
	}{r.Claims, r.Path()}
	table := r.Table()
	verdicts := figure.Table{Header: table.Header[:2], Rows: table.Rows, Row: func(i int) []figure.Cell { return table.Row(i)[:2] }}
	return emit(ctx, s, out, result{r.Summary(), verdicts, r.Command, func() ([]figure.Figure, error) { return r.Figures, nil }})
}
