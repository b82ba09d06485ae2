// Package job runs long work in the background, with progress, pause and stop.
package job

import (
	"context"
	"slices"
	"sync"
	"time"

	"spinscope/physics/work"
)

// Job is one piece of work under way.
type Job struct {
	Title string
	// Precious says that the user would mind if it were cut short.
	Precious bool

	cancel  context.CancelFunc
	mutex   sync.Mutex
	resumed *sync.Cond
	done    float64
	first   float64   // the share at the first report: resumed work does not begin at 0
	started time.Time // moved forward by the length of every pause
	paused  time.Time // zero while it runs
}

// Status is where a job stands.
type Status struct {
	Done          float64
	Elapsed, Left time.Duration // Left is 0 until it can be told
	Paused        bool
}

// Runner keeps the jobs under way.
type Runner struct {
	Workers int

	mutex  sync.Mutex
	jobs   []*Job
	saving sync.WaitGroup // the precious ones
}

// Start runs work on its own goroutine. finished receives its error there, with a panic
// turned into one.
func (r *Runner) Start(title string, precious bool, run func(ctx context.Context, crew work.Crew) error, finished func(error)) *Job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &Job{Title: title, Precious: precious, cancel: cancel, started: time.Now()}
	j.resumed = sync.NewCond(&j.mutex)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.jobs = append(r.jobs, j)
	live := func() {
		defer cancel()
		finished(func() (err error) {
			defer work.Recover(&err)
			return run(ctx, work.Crew{Workers: r.Workers, Progress: j.report})
		}())
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.jobs = slices.DeleteFunc(r.jobs, func(other *Job) bool { return other == j })
	}
	if precious {
		r.saving.Go(live)
	} else {
		go live()
	}
	return j
}

// Jobs lists those under way, oldest first.
func (r *Runner) Jobs() []*Job {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.jobs)
}

// StopAll stops every job and waits until each precious one has saved what it has.
func (r *Runner) StopAll() {
	for _, j := range r.Jobs() {
		j.Stop()
	}
	r.saving.Wait()
}

func (j *Job) report(done float64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.done == 0 || done < j.first {
		j.first = done
	}
	for j.done = done; !j.paused.IsZero(); {
		j.resumed.Wait()
	}
}

// Pause holds the job at its next report of progress, or lets it go on.
func (j *Job) Pause(pause bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if pause && j.paused.IsZero() {
		j.paused = time.Now()
	} else if !pause && !j.paused.IsZero() {
		j.started, j.paused = j.started.Add(time.Since(j.paused)), time.Time{}
		j.resumed.Broadcast()
	}
}

// Stop cancels the job, if there is one.
func (j *Job) Stop() {
	if j != nil {
		j.cancel()
		j.Pause(false)
	}
}

// Status returns where the job stands.
func (j *Job) Status() Status {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	s := Status{Done: j.done, Elapsed: time.Since(j.started), Paused: !j.paused.IsZero()}
	if s.Paused {
		s.Elapsed = j.paused.Sub(j.started)
	}
	if gained := j.done - j.first; gained > 0.002 {
		s.Left = time.Duration(float64(s.Elapsed) * (1 - j.done) / gained)
	}
	return s
}
