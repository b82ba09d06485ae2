package job

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"spinscope/physics/work"
)

func TestAPanicIsReportedAndTheRunnerLivesOn(t *testing.T) {
	runner, results := &Runner{}, make(chan error)
	report := func(err error) { results <- err }
	runner.Start("faulty", false, func(context.Context, work.Crew) error { panic("boom") }, report)
	var fault *work.Panic
	if err := <-results; !errors.As(err, &fault) {
		t.Errorf("got %v", err)
	}
	runner.Start("sound", false, func(context.Context, work.Crew) error { return nil }, report)
	if err := <-results; err != nil {
		t.Error(err)
	}
}

func TestPauseHoldsAndStopEndsAPausedJob(t *testing.T) {
	var steps atomic.Int64
	var result error
	runner, gate := &Runner{}, make(chan struct{})
	j := runner.Start("endless", true, func(ctx context.Context, crew work.Crew) error {
		<-gate
		for crew.Report(ctx, 0.5) == nil {
			steps.Add(1)
		}
		return ctx.Err()
	}, func(err error) { result = err })
	j.Pause(true)
	close(gate)
	for j.Status().Done == 0 {
		runtime.Gosched()
	}
	if steps.Load() != 0 || !j.Status().Paused {
		t.Error("it ran while paused")
	}
	for j.Pause(false); steps.Load() == 0; {
		runtime.Gosched()
	}
	j.Pause(true)
	if runner.StopAll(); !errors.Is(result, context.Canceled) || len(runner.Jobs()) != 0 {
		t.Errorf("it ended with %v, and %d jobs are left", result, len(runner.Jobs()))
	}
}
