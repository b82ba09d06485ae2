// Package work spreads a computation over cores, reports its progress and turns
// its panics into errors.
package work

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Crew says how many cores a computation may use and where its progress goes.
// The zero value is one silent worker.
type Crew struct {
	Workers int
	// Progress receives the share done. It may block, which pauses the work.
	Progress func(done float64)
}

// Report passes on the share done and says whether the work was cancelled.
func (c Crew) Report(ctx context.Context, done float64) error {
	if c.Progress != nil {
		c.Progress(done)
	}
	return ctx.Err()
}

// Stage returns a crew whose whole progress fills [from, to] of c's.
func (c Crew) Stage(from, to float64) Crew {
	if c.Progress == nil {
		return c
	}
	return Crew{c.Workers, func(done float64) { c.Progress(from + done*(to-from)) }}
}

// Silent returns the same workers without progress.
func (c Crew) Silent() Crew { return Crew{Workers: c.Workers} }

// Each runs task(0) … task(n−1), starting them in order, until one fails.
func (c Crew) Each(ctx context.Context, n int, task func(i int) error) error {
	var (
		next      atomic.Int64
		reporting sync.Mutex
		finished  int
	)
	group, running := errgroup.WithContext(ctx)
	for range min(max(c.Workers, 1), n) {
		group.Go(func() (err error) {
			defer Recover(&err)
			for err == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return nil
				}
				if err = running.Err(); err == nil {
					err = task(i)
				}
				if err == nil && c.Progress != nil {
					reporting.Lock()
					finished++
					c.Progress(float64(finished) / float64(n))
					reporting.Unlock()
				}
			}
			return err
		})
	}
	return group.Wait()
}

// Blocks covers [0, n) with tasks of the given size.
func (c Crew) Blocks(ctx context.Context, n, size int, task func(from, to int) error) error {
	return c.Each(ctx, (n+size-1)/size, func(i int) error { return task(i*size, min(n, (i+1)*size)) })
}

// Panic is a recovered panic: a fault in the program, not in its input.
type Panic struct {
	Message string
	Stack   []byte
}

func (p *Panic) Error() string { return "internal error: " + p.Message }

// Recover stores a panic in *err, when it is deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = &Panic{fmt.Sprint(cause), debug.Stack()}
	}
}
