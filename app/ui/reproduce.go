package ui

import (
	"context"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"

	"spinscope/app/input"
	"spinscope/app/reproduce"
	"spinscope/physics/work"
)

func (t *studyTab) addReproduce() {
	f := newForm(t.hint, func() error { return checkFolder(t.ReportFolder) }, input.Hints[reproduce.Params]())
	f.explain("folder", "The report, figures and numbers go here. Finished cells are not run again.")
	t.w.path(f, "Folder", "folder", true, &t.ReportFolder)
	f.check("The full grid", "full", &t.Full)
	v := t.add("Reproduce", newPane(t.w), func() {}, f)
	claims := v.addTable("claims", "Choose a claim to read it in full")
	v.say("One click tests the claims of both papers and writes every figure, its numbers and a report. It takes a few minutes on two cores.")
	f.primary("Reproduce both papers", func() {
		params, folder := input.Defaults[reproduce.Params](), t.ReportFolder
		params.Full = t.Full
		task[*reproduce.Report]{title: "Reproducing both papers", precious: true, run: plainly(func(ctx context.Context, crew work.Crew) (*reproduce.Report, error) {
			return params.Run(ctx, crew, folder)
		}), show: func(r *reproduce.Report) {
			claims.set(r.Table())
			claims.OnPicked = func(i int) {
				c := r.Claims[i]
				t.w.present(sentence(string(c.Verdict)), "Close", wrapped(c.Claim+".\n\nPaper: "+c.Paper+".\nMeasured: "+c.Measured+".\n\n"+c.Rule), fyne.NewSize(720, 320))
			}
			v.show(r.Summary(), r.Command)
		}}.start(t.w, &v.slot)
	})
	f.button("Open the report", func() {
		report := filepath.Join(t.ReportFolder, "report.html")
		if _, err := os.Stat(report); err != nil {
			t.w.jobs.Say("There is no report in that folder yet.")
			return
		}
		t.w.reveal(report)
	})
}
