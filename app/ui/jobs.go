package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"spinscope/app/experiment"
	"spinscope/app/job"
	"spinscope/physics/work"
	"spinscope/widgets"
)

// slot holds one job at a time. Starting another stops the last, whose results are dropped.
type slot struct {
	job  *job.Job
	turn int
}

func (s *slot) stop() {
	s.job.Stop()
	s.job = nil
	s.turn++
}

// task is work with a result for the window.
type task[T any] struct {
	title    string
	precious bool
	// run may offer partial results, of which only the latest is shown.
	run    func(ctx context.Context, crew work.Crew, offer func(T)) (T, error)
	show   func(T)
	failed func(error) // a dialog by default
}

// plainly adapts work that has no partial results.
func plainly[T any](run func(context.Context, work.Crew) (T, error)) func(context.Context, work.Crew, func(T)) (T, error) {
	return func(ctx context.Context, crew work.Crew, _ func(T)) (T, error) { return run(ctx, crew) }
}

func (t task[T]) start(w *window, s *slot) {
	const patience = 40 * time.Millisecond // quick work shows only its end
	s.stop()
	turn := s.turn
	var (
		mutex         sync.Mutex
		latest, final T
		waiting       bool
	)
	offer := func(partial T) {
		mutex.Lock()
		defer mutex.Unlock()
		if latest = partial; waiting {
			return
		}
		waiting = true
		time.AfterFunc(patience, func() {
			w.do(func() {
				mutex.Lock()
				value := latest
				waiting = false
				mutex.Unlock()
				if s.turn == turn {
					t.show(value)
				}
			})
		})
	}
	s.job = w.runner.Start(t.title, t.precious, func(ctx context.Context, crew work.Crew) (err error) {
		final, err = t.run(ctx, crew, offer)
		return err
	}, func(err error) {
		err = logPanic(err)
		w.do(func() {
			if s.turn != turn {
				return
			}
			if t.precious {
				w.jobs.Say(t.title + ": " + ending(err))
			}
			switch s.stop(); {
			case err == nil:
				t.show(final)
			case t.failed != nil:
				t.failed(err)
			default:
				w.complain(err)
			}
		})
	})
}

func ending(err error) string {
	switch {
	case err == nil:
		return "finished"
	case errors.Is(err, context.Canceled):
		return "stopped"
	}
	return "failed"
}

// chore runs a small piece of file work, and says when it is done.
func (w *window) chore(title, done string, run func(context.Context) error) {
	task[string]{title: title, precious: true, show: w.jobs.Say, run: plainly(func(ctx context.Context, _ work.Crew) (string, error) { return done, run(ctx) })}.start(w, &slot{})
}

// shownJobs leaves out those that are over before they could be read.
func (w *window) shownJobs() []*job.Job {
	return slices.DeleteFunc(w.runner.Jobs(), func(j *job.Job) bool {
		s := j.Status()
		return j.Title == "" || s.Elapsed < 200*time.Millisecond && !s.Paused
	})
}

func (w *window) showJobs() {
	var all []widgets.Progress
	for _, j := range w.shownJobs() {
		s := j.Status()
		p := widgets.Progress{Title: j.Title, Status: fmt.Sprintf("%.0f %%", 100*s.Done), Done: s.Done, Paused: s.Paused, Stop: j.Stop}
		if s.Paused {
			p.Status += ", paused"
		} else if s.Left > 0 {
			p.Status += ", " + experiment.Duration(s.Left) + " left"
		}
		p.Pause = func() {
			j.Pause(!s.Paused)
			w.showJobs()
		}
		all = append(all, p)
	}
	w.jobs.Set(all)
}

// onLastJob acts on the newest job shown, for the keyboard.
func (w *window) onLastJob(act func(*job.Job)) {
	if jobs := w.shownJobs(); len(jobs) > 0 {
		act(jobs[len(jobs)-1])
	}
}
