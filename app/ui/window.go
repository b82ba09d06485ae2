// Package ui is the window: a thin front over the experiments. Its state belongs to Fyne's
// goroutine, and everything slow is a job.
package ui

import (
	"errors"
	"log"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"spinscope/app/job"
	"spinscope/app/workspace"
	"spinscope/physics/work"
	"spinscope/widgets"
)

type window struct {
	fyne.Window
	app      fyne.App
	settings workspace.Settings
	session  *session
	library  *library
	runner   *job.Runner
	closed   atomic.Bool

	jobs     *widgets.JobBar
	tabs     *container.AppTabs
	sections []*section
	guide    *guide
	dialogs  []*modal
	toric    *toricTab
	ising    *isingTab
	rbm      *rbmTab
	study    *studyTab
}

// The tabs, in order.
const (
	toricSection = iota
	isingSection
	rbmSection
	studySection
)

// Run shows the window until it is closed.
func Run(app fyne.App, files []string) {
	trouble := watchForTrouble()
	w := newWindow(app)
	if trouble.earlier != "" {
		w.tell("Spinscope crashed last time", "Machines are kept up to their last checkpoint. What happened is recorded in "+trouble.earlier+".")
	}
	w.open(files...)
	w.run()
}

func newWindow(app fyne.App) *window {
	w := &window{Window: app.NewWindow("Spinscope"), app: app, runner: &job.Runner{Workers: runtime.GOMAXPROCS(0)}, jobs: widgets.NewJobBar()}
	// Spare threads let the system, not Go's 10 ms time slice, fit the window in beside the workers.
	runtime.GOMAXPROCS(w.runner.Workers + 2)
	var settingsErr, sessionErr error
	w.settings, settingsErr = workspace.LoadSettings()
	w.applyTheme()
	w.library = newLibrary(w)
	w.session, sessionErr = loadSession(w.settings.Workspace)
	w.guide = newGuide(w)
	w.toric, w.ising, w.rbm, w.study = newToricTab(w), newIsingTab(w), newRBMTab(w), newStudyTab(w)
	w.sections = []*section{w.toric.section, w.ising.section, w.rbm.section, w.study.section}
	w.tabs = container.NewAppTabs()
	for _, s := range w.sections {
		w.tabs.Append(container.NewTabItem(s.name, s.content))
	}
	w.tabs.SelectIndex(min(max(w.session.Tab, 0), studySection))
	w.tabs.OnSelected = func(*container.TabItem) { w.arrive() }
	w.SetContent(container.NewBorder(w.guide.bar, container.NewVBox(widget.NewSeparator(), w.jobs.Container), nil, nil, w.tabs))
	w.Resize(fyne.NewSize(min(max(w.settings.Width, 900), 8000), min(max(w.settings.Height, 560), 8000)))
	w.buildMenu()
	w.SetMaster()
	w.SetCloseIntercept(w.askToQuit)
	w.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) {
		var paths []string
		for _, uri := range dropped {
			paths = append(paths, uri.Path())
		}
		w.open(paths...)
	})
	w.Canvas().SetOnTypedKey(w.typedKey)
	w.jobs.Say("Machines are saved in " + string(w.settings.Workspace))
	if err := errors.Join(settingsErr, w.library.load(), sessionErr); err != nil {
		w.complain(err)
	}
	w.arrive()
	return w
}

// run returns once the window has closed, for whatever reason, and all work is saved.
func (w *window) run() {
	go w.tick()
	w.ShowAndRun()
	w.closed.Store(true)
	w.runner.StopAll()
	w.remember()()
}

// do runs f on Fyne's goroutine, while there is one. A panic in showing a result is a message too.
func (w *window) do(f func()) {
	guarded := func() (err error) {
		defer work.Recover(&err)
		if !w.closed.Load() {
			f()
		}
		return nil
	}
	if !w.closed.Load() {
		fyne.Do(func() { w.complain(logPanic(guarded())) })
	}
}

func logPanic(err error) error {
	if fault := (*work.Panic)(nil); errors.As(err, &fault) {
		log.Printf("%v\n%s", fault, fault.Stack)
	}
	return err
}

// tick shows progress, and stores the session when it has changed. Every change repaints the
// whole window, so the same jobs are shown on every second beat only.
func (w *window) tick() {
	var shown []*job.Job
	for beat := 1; !w.closed.Load(); beat++ {
		time.Sleep(250 * time.Millisecond)
		store := make(chan func())
		w.do(func() {
			defer close(store)
			if jobs := w.shownJobs(); beat%2 == 0 || !slices.Equal(jobs, shown) {
				shown = jobs
				w.showJobs()
			}
			if beat%4 == 0 {
				store <- w.remember()
			}
		})
		if write := <-store; write != nil {
			write()
		}
	}
}

func (w *window) current() *section { return w.sections[w.tabs.SelectedIndex()] }

func (w *window) arrive() {
	w.session.Tab = w.tabs.SelectedIndex()
	w.current().arrive()
}

// goTo shows one view of one tab.
func (w *window) goTo(v *view) {
	v.section.views.Select(v.item)
	for i, s := range w.sections {
		if s == v.section {
			w.tabs.SelectIndex(i)
		}
	}
}

func (w *window) askToQuit() {
	for _, j := range w.runner.Jobs() {
		if j.Precious {
			w.confirm("Work is under way", j.Title+" has not finished. If you quit, it stops, and what is done so far is saved.", "Quit", w.app.Quit)
			return
		}
	}
	w.app.Quit()
}

func (w *window) typedKey(e *fyne.KeyEvent) {
	if n := len(w.dialogs); n > 0 && e.Name == fyne.KeyEscape {
		w.dialogs[n-1].Hide()
	} else if n == 0 && e.Name == fyne.KeyF1 {
		w.helpOnView()
	}
}

func logFailure(err error) {
	if err != nil {
		log.Println(err)
	}
}
