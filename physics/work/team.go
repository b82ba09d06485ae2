package work

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Team runs rounds that last microseconds, too short to wake a thread for, so
// its helpers spin between them. The caller takes any share that no helper has
// claimed. It also works alone whenever that measures faster, as it does when other
// programs keep the cores busy, or the cores share no cache.
type Team struct {
	task   Round
	shares []share
	round  atomic.Uint64
	_      [120]byte
	left   atomic.Int32
	closed atomic.Bool
	_      [120]byte
	pacer  pacer
}

// Round is called once for every share of some work. The number of shares varies, and the
// outcome must not depend on it.
type Round func(share, shares int)

type share struct {
	claimed atomic.Uint64 // the last round in which someone took it
	asleep  atomic.Bool
	wake    chan struct{}
	err     error
	_       [88]byte // a cache-line pair each
}

const (
	spinsBeforeSleep = 1 << 19
	spinsBeforeYield = 1 << 17
)

// NewTeam starts workers−1 helpers, which Close ends.
func NewTeam(workers int) *Team {
	t := &Team{shares: make([]share, max(workers, 1))}
	for i := 1; i < len(t.shares); i++ {
		t.shares[i].wake = make(chan struct{}, 1)
		go t.help(i)
	}
	return t
}

// Size is the most shares that a round can have.
func (t *Team) Size() int { return len(t.shares) }

// Close ends the helpers.
func (t *Team) Close() {
	t.closed.Store(true)
	for i := 1; i < len(t.shares); i++ {
		close(t.shares[i].wake)
	}
}

// Run does the rounds in order. Every call should bring the same amount of work.
func (t *Team) Run(rounds ...Round) (err error) {
	defer Recover(&err)
	if len(t.shares) > 1 {
		start := time.Now()
		defer func() { t.pacer.record(time.Since(start)) }()
	}
	for _, round := range rounds {
		if len(t.shares) == 1 || t.pacer.alone {
			round(0, 1)
		} else if err := t.together(round); err != nil {
			return err
		}
	}
	return nil
}

func (t *Team) together(task Round) error {
	t.task = task
	t.left.Store(int32(len(t.shares)))
	round := t.round.Add(1)
	for i := range t.shares {
		if s := &t.shares[i]; s.asleep.Load() && s.asleep.CompareAndSwap(true, false) {
			s.wake <- struct{}{}
		}
	}
	for i := range t.shares {
		t.take(i, round)
	}
	for spins := 1; t.left.Load() != 0; spins++ {
		if spins%spinsBeforeYield == 0 {
			runtime.Gosched()
		}
	}
	for i := range t.shares {
		if t.shares[i].err != nil {
			return t.shares[i].err
		}
	}
	return nil
}

func (t *Team) take(i int, round uint64) {
	s := &t.shares[i]
	if s.claimed.CompareAndSwap(round-1, round) {
		defer t.left.Add(-1)
		defer Recover(&s.err)
		t.task(i, len(t.shares))
	}
}

func (t *Team) help(i int) {
	s := &t.shares[i]
	for seen, idle := uint64(0), 0; !t.closed.Load(); idle++ {
		if round := t.round.Load(); round != seen {
			t.take(i, round)
			seen, idle = round, 0
		} else if idle > spinsBeforeSleep {
			s.asleep.Store(true)
			<-s.wake
			idle = 0
		}
	}
}

// Span returns the part of [0, n) that falls to a share, cut at multiples of unit.
func Span(n, unit, share, shares int) (from, to int) {
	units := (n + unit - 1) / unit
	return min(n, (units*share+shares-1)/shares*unit), min(n, (units*(share+1)+shares-1)/shares*unit)
}
