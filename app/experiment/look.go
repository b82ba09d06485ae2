package experiment

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"spinscope/app/input"
	"spinscope/physics/work"
)

// Look is the first view of a machine: its eigenvectors and, if it is small enough to draw
// whole, every coupling and its own samples.
type Look struct {
	*Model
	Patterns  *Patterns
	Couplings *Couplings
	Draws     []float64 // counts of each state, as many in all as its training rows
}

// Look reads the machine.
func (m *Model) Look(ctx context.Context, crew work.Crew) (l *Look, err error) {
	l = &Look{Model: m}
	if l.Patterns, err = m.Eigenvectors(); err != nil || m.Visible > mostDrawn {
		return l, err
	}
	if m.Origin.Counts != nil {
		logP, _ := m.LogProbabilities()
		l.Draws = multinomial(floats.Sum(m.Origin.Counts), logP)
	}
	l.Couplings, err = input.Defaults[CouplingsParams]().Run(ctx, crew, m)
	return l, err
}

// multinomial draws one binomial at a time.
func multinomial(left float64, logP []float64) []float64 {
	counts, share, rng := make([]float64, len(logP)), 1.0, rand.NewPCG(1, 1)
	for state := range counts {
		p := math.Exp(logP[state])
		if p >= share {
			counts[state] = left
		} else if left > 0 && p > 0 {
			counts[state] = distuv.Binomial{N: left, P: p / share, Src: rng}.Rand()
		}
		left, share = left-counts[state], share-p
	}
	return counts
}

// Summary says where training stands and what stands out.
func (l *Look) Summary(threshold float64) string {
	if l.Couplings != nil {
		return l.Couplings.Summary() + "\n" + l.Model.Summary()
	}
	return l.Patterns.Summary(threshold) + "\n" + l.Model.Summary()
}
