package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/study"
	"spinscope/app/workspace"
	"spinscope/physics/work"
	"spinscope/widgets"
)

type studyForms struct {
	Plan         study.Plan `json:"plan"`
	Folder       string     `json:"folder"`
	ReportFolder string     `json:"report_folder"`
	Full         bool       `json:"full"`
}

func newStudyForms(space workspace.Workspace) studyForms {
	plan := study.PaperI(1)
	plan.Sizes, plan.Temps, plan.Seeds, plan.Rate, plan.Updates = []int{7, 10}, []int{30, 100, 300, 700}, []int{1, 2}, new(0.01), new(10_000)
	return studyForms{Plan: plan, Folder: filepath.Join(string(space), "study"), ReportFolder: filepath.Join(string(space), "reproduction")}
}

type studyTab struct {
	*section
	*studyForms
	form                        *form
	grid, curves, minima, cells *view
	surveying, running          slot
	shown                       survey
}

// survey is a plan's cells as its folder has them.
type survey struct {
	plan     study.Plan
	folder   string
	results  []study.Result
	forecast string
}

func newStudyTab(w *window) *studyTab {
	t := &studyTab{section: newSection(w, "Study"), studyForms: &w.session.Study}
	f := newForm(t.hint, func() error { return errors.Join(t.Plan.Validate(), checkFolder(t.Folder)) }, input.Hints[experiment.TrainParams]())
	list := func(label, flag, hint, placeholder string, values *[]int) {
		f.explain(flag, hint)
		f.entry(label, flag, func() string { return input.FormatList(*values) }, func(text string) {
			var err error
			if *values, err = input.List(flag, text, 1<<31-1); err != nil && strings.TrimSpace(text) != "" {
				*values = []int{-1} // which no range includes
			}
		}).Control.(*widgets.Entry).PlaceHolder = placeholder
	}
	list("Sizes", "sizes", "Sides L of the lattices, such as 7,10.", "", &t.Plan.Sizes)
	list("Temperatures", "temps", "Values of N_temp, such as 30,100,300.", "", &t.Plan.Temps)
	list("Hidden units", "hidden", "Values of N_h. If empty, every square up to L².", "every square", &t.Plan.Hidden)
	list("Seeds", "seeds", "Error bars come from the seeds, such as 1-3.", "", &t.Plan.Seeds)
	f.explain("folder", "Each finished cell is a file here, and is never run again.")
	w.path(f, "Folder", "folder", true, &t.Folder)
	learningFields(f, &t.Plan.Learning)
	f.primary("Run the study", t.run)
	f.button("Write a Slurm script", t.writeSlurm)
	f.button("Open a study…", func() { w.chooseFile(t.open) })
	f.changed, t.form = t.survey, f
	draw := func() {
		if t.shown.results == nil && t.surveying.job == nil && f.valid() {
			t.survey()
		}
		t.draw()
	}
	t.grid, t.curves = t.add("Map", newPane(w), draw, f), t.add("Fixed points", newPane(w), draw, f)
	t.minima, t.cells = t.add("Minima", newPane(w), draw, f), t.add("Cells", newPane(w), draw, f)
	t.grid.card(0).picture.OnTap = func(at widgets.Spot) { t.openCell(at.Index) }
	t.cells.addTable("cells", "Choose a cell to open its machine").OnPicked = t.openCell
	t.addReproduce()
	return t
}

// open takes a TOML file, a study's folder, or the plan.json in one.
func (t *studyTab) open(path string) {
	if filepath.Base(path) == "plan.json" {
		path = filepath.Dir(path)
	}
	task[study.Plan]{run: plainly(func(context.Context, work.Crew) (study.Plan, error) { return study.Read(path, 1) }), show: func(plan study.Plan) {
		t.Plan, t.Folder = plan, study.FolderOf(path)
		t.w.settings.Remember(path)
		t.w.buildMenu()
		t.form.load()
		t.survey()
		t.w.goTo(t.grid)
	}}.start(t.w, &slot{})
}

// survey gathers the finished cells, and forecasts the rest.
func (t *studyTab) survey() {
	if t.running.job != nil {
		t.grid.outdated(t.form.run)
		return
	}
	s := survey{plan: t.Plan, folder: t.Folder}
	task[survey]{title: "Gathering cells", run: plainly(func(_ context.Context, crew work.Crew) (_ survey, err error) {
		if s.results, err = s.plan.Gather(s.folder); err != nil {
			return s, err
		}
		forecast, err := s.plan.Forecast(s.results, crew.Workers)
		s.forecast = forecast.String()
		return s, err
	}), show: t.present, failed: t.grid.failure(t.form, t.survey)}.start(t.w, &t.surveying)
}

func (t *studyTab) present(s survey) {
	if t.shown = s; t.running.job == nil {
		t.grid.current()
	}
	for _, v := range []*view{t.grid, t.curves, t.minima, t.cells} {
		v.refresh()
	}
}

func (t *studyTab) draw() {
	s, v := t.shown, t.current()
	if s.results == nil {
		return
	}
	summary, command, rows := study.Summary(s.results), s.plan.Command(), study.Rows(s.results)
	if rows == nil && !slices.ContainsFunc(s.results, func(r study.Result) bool { return r.Failed }) && s.forecast != "" {
		summary = s.forecast + " Press “Run the study” to fill in the map and the figures."
	} else if s.forecast != "" {
		summary += "\n" + s.forecast
	}
	switch v {
	case t.grid:
		v.show(summary, command, figure.StudyMap(s.results))
	case t.curves:
		v.show(summary, command, figure.StudyCurves(rows)...)
	case t.minima:
		v.show(summary, command, figure.StudyMinima(rows)...)
	case t.cells:
		v.table.set(figure.StudyTable(s.results))
		v.show(summary, command)
	}
}

func (t *studyTab) run() {
	plan, folder := t.Plan, t.Folder
	t.surveying.stop()
	t.grid.current()
	task[survey]{title: "Study of " + experiment.Count(len(plan.Cells()), "cell"), precious: true, run: func(ctx context.Context, crew work.Crew, offer func(survey)) (survey, error) {
		results, err := plan.Run(ctx, crew, folder, func(results []study.Result) { offer(survey{plan, folder, results, ""}) })
		return survey{plan, folder, results, ""}, err
	}, show: t.present, failed: func(err error) {
		if t.w.complain(err); t.form.valid() {
			t.survey()
		}
	}}.start(t.w, &t.running)
}

func (t *studyTab) writeSlurm() {
	if plan, folder := t.Plan, t.Folder; t.form.valid() {
		task[string]{title: "Writing the script", run: plainly(func(context.Context, work.Crew) (string, error) { return plan.WriteSlurm(folder) }), show: func(script string) {
			t.w.tell("Slurm script", "Submit "+script+" with sbatch, on a cluster that sees this folder. Open the folder here afterwards to gather the cells.")
		}}.start(t.w, &slot{})
	}
}

// openCell shows a cell's machine in the RBM tab, and leaves its file where it is.
func (t *studyTab) openCell(i int) {
	s, l := t.shown, t.w.library
	if i >= len(s.results) {
		return
	}
	r := s.results[i]
	path := s.plan.MachinePath(s.folder, r.Cell)
	if _, err := os.Stat(path); err != nil || r.Failed {
		t.w.jobs.Say("This cell: " + sentence(r.Reason))
		return
	}
	task[*experiment.Model]{title: "Reading the cell", run: plainly(func(ctx context.Context, crew work.Crew) (*experiment.Model, error) {
		return experiment.OpenModel(ctx, crew, path, input.Defaults[importer.Options]())
	}), show: func(model *experiment.Model) {
		m := &machine{Item: workspace.MachineItem("Cell "+r.Cell.String(), ""), model: model, unsaved: true}
		l.machines = slices.DeleteFunc(l.machines, func(other *machine) bool { return other.unsaved && other.Name == m.Name })
		l.addMachine(m)
		t.w.rbm.choose(m.ID)
		t.w.goTo(t.w.rbm.training.view)
	}}.start(t.w, &slot{})
}
