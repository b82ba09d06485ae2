package work

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"
)

func TestAPanicBecomesAnError(t *testing.T) {
	var fault *Panic
	if err := (Crew{Workers: 3}).Each(t.Context(), 10, func(int) error { panic("boom") }); !errors.As(err, &fault) {
		t.Errorf("Each returned %v", err)
	}
	for _, size := range []int{1, 3} {
		team := NewTeam(size)
		if err := team.Run(func(int, int) { panic("boom") }); !errors.As(err, &fault) {
			t.Errorf("a team of %d returned %v", size, err)
		}
		team.Close()
	}
}

func TestCancellingStopsTheTasks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ran := 0
	err := Crew{}.Each(ctx, 10, func(int) error { ran++; cancel(); return nil })
	if ran != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d tasks ran, with error %v", ran, err)
	}
}

func TestEveryRoundCoversTheWorkOnce(t *testing.T) {
	const rounds = 3000
	team, visits := NewTeam(3), make([]int, 101)
	defer team.Close()
	for range rounds {
		err := team.Run(func(share, shares int) {
			for i, to := Span(len(visits), 4, share, shares); i < to; i++ {
				visits[i]++
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if slices.Min(visits) != rounds || slices.Max(visits) != rounds {
		t.Errorf("visits run from %d to %d", slices.Min(visits), slices.Max(visits))
	}
}

func TestThePacerFollowsWhicheverIsFaster(t *testing.T) {
	var p pacer
	for _, team := range []time.Duration{50, 300, 60} { // microseconds, against 100 alone
		var total time.Duration
		const rounds = 400_000
		for range rounds {
			round := team * time.Microsecond
			if p.alone {
				round = 100 * time.Microsecond
			}
			p.record(round)
			total += round
		}
		if best := rounds * min(team, 100) * time.Microsecond; total > best*11/10 {
			t.Errorf("with a team round of %d µs it took %v, where %v is possible", team, total, best)
		}
	}
}
