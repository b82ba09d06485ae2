package info

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/combin"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// The limits of a loop search.
const (
	MaxWeight      = 6
	falseAlarm     = 1e-3 // over all sets together
	mostWork       = 2e12 // sets × words, each nine times dearer in mixed bases
	mostCandidates = 3_000_000
)

// ErrTooMany refuses a search that is past those limits.
var ErrTooMany = errors.New("choose fewer sites or a lower weight")

// Loop is a set of spins whose product has a mean that smaller sets do not explain.
type Loop struct {
	Sites  []int
	Bases  []spins.Basis
	Parity stats.Estimate
}

// column is one site's results in one basis, across all shots.
type column struct {
	site           int
	basis          spins.Basis
	down, measured gf2.Vector // measured is nil if every shot was
	mean           float64
}

// set lists columns in order, each plus one, and ends in zeros.
type set [MaxWeight]int32

type candidate struct {
	set
	parity float64
	shots  int
}

type search struct {
	columns   []column
	down      gf2.Matrix // a row for each site
	rows      int
	threshold float64
	accepted  map[set]float64
	found     atomic.Int64
}

// LoopWork is the number of sets that a search tries, and an error if it is too many.
func LoopWork(s *spins.Samples, maxWeight int) (sets float64, err error) {
	letters := 1.0
	if s.Mixed() {
		letters = 3
	}
	for w := 2; w <= min(maxWeight, s.Sites()); w++ {
		sets += math.Round(combin.GeneralizedBinomial(float64(s.Sites()), float64(w))) * math.Pow(letters, float64(w))
	}
	if sets*float64(gf2.Words(s.Rows)+20)*letters*letters > mostWork {
		err = fmt.Errorf("%w: %.2g sets of up to %d among %d sites are too many to try on %d rows", ErrTooMany, sets, maxWeight, s.Sites(), s.Rows)
	}
	return sets, err
}

// FindLoops tries every set of 2 to maxWeight sites, in every basis that was measured.
// A set is kept unless its parity agrees with a product over disjoint smaller loops and
// single spins, or it is the symmetric difference of smaller loops at least as strong.
func FindLoops(ctx context.Context, crew work.Crew, s *spins.Samples, maxWeight int) ([]Loop, error) {
	sets, err := LoopWork(s, maxWeight)
	if err != nil {
		return nil, err
	}
	f := &search{rows: s.Rows, threshold: math.Log(2 * sets / falseAlarm), accepted: map[set]float64{}}
	f.columns, f.down = columnsOf(s)
	var loops []Loop
	for weight, done := 2, 0.0; weight <= min(maxWeight, s.Sites()); weight++ {
		upTo, _ := LoopWork(s, weight)
		found := make([][]candidate, len(f.columns))
		err := bySets(crew.Stage(done/sets, upTo/sets), weight).Each(ctx, len(f.columns), func(first int) error {
			found[first] = f.scan(ctx, first, weight)
			if f.found.Load() > mostCandidates {
				return fmt.Errorf("%w: more than %d sets of %d sites are correlated", ErrTooMany, mostCandidates, weight)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		done = upTo
		for _, c := range f.independent(slices.Concat(found...), loops, s.Sites()) {
			f.accepted[c.set] = c.parity
			loops = append(loops, f.loop(c))
		}
	}
	return loops, nil
}

// bySets turns progress through the first columns into progress through the sets of one
// weight, of which most begin early.
func bySets(crew work.Crew, weight int) work.Crew {
	if report := crew.Progress; report != nil {
		crew.Progress = func(done float64) { report(1 - math.Pow(1-done, float64(weight))) }
	}
	return crew
}

func columnsOf(s *spins.Samples) (columns []column, down gf2.Matrix) {
	transposed := func(m gf2.Matrix) gf2.Matrix {
		t := simd.NewBits(s.Sites(), s.Rows)
		m.TransposeInto(t, s.Rows, s.Sites())
		return t
	}
	down = transposed(s.Bits)
	if !s.Mixed() {
		for site := range s.Sites() {
			c := column{site, spins.Z, down.Row(site), nil, 1 - 2*float64(down.Row(site).Weight())/float64(s.Rows)}
			if s.Bases != nil {
				c.basis = s.Bases.At(0, site)
			}
			columns = append(columns, c)
		}
		return columns, down
	}
	x, y := transposed(s.Bases.X), transposed(s.Bases.Y)
	for site := range s.Sites() {
		z := simd.NewBits(1, s.Rows).Row(0)
		for w := range gf2.Words(s.Rows) {
			z[w] = ^(x.Row(site)[w] | y.Row(site)[w])
		}
		z.Trim(s.Rows)
		for basis, measured := range []gf2.Vector{x.Row(site), y.Row(site), z} {
			if n := measured.Weight(); n > 0 {
				columns = append(columns, column{site, spins.Basis(basis), down.Row(site), measured, 1 - 2*float64(measured.Common(down.Row(site)))/float64(n)})
			}
		}
	}
	return columns, down
}

// scan returns the unexplained sets of one weight that begin with one column.
func (f *search) scan(ctx context.Context, first, weight int) (found []candidate) {
	parities, masks := simd.NewBits(weight, f.rows), simd.NewBits(weight, f.rows)
	odd, shots := make([]uint64, len(f.columns)), slices.Repeat([]int{f.rows}, len(f.columns))
	var members set
	var extend func(size, index int, product float64)
	extend = func(size, index int, product float64) {
		c, parity, mask := &f.columns[index], parities.Row(size), masks.Row(size)
		members[size], product = int32(index+1), product*c.mean
		copy(parity, c.down)
		copy(mask, c.measured)
		if size > 0 {
			parity.Add(parities.Row(size - 1))
			for w, measured := range masks.Row(size - 1)[:len(c.measured)] {
				mask[w] &= measured
			}
		}
		next := index + 1
		for next < len(f.columns) && f.columns[next].site == c.site {
			next++
		}
		if size+2 < weight {
			for ; next < len(f.columns) && ctx.Err() == nil && f.found.Load() <= mostCandidates; next++ {
				extend(size+1, next, product)
			}
			return
		}
		f.countOdd(odd, shots, parity, mask, next)
		for ; next < len(f.columns); next++ {
			n, expected := float64(shots[next]), product*f.columns[next].mean
			// χ² bounds the divergence from above, and rules nearly every set out without a logarithm.
			if excess := n - 2*float64(odd[next]) - n*expected; excess*excess <= f.threshold*n*(1-expected*expected) {
				continue
			}
			members[size+1] = int32(next + 1)
			if whole := (candidate{members, 1 - 2*float64(odd[next])/n, shots[next]}); f.differs(whole, expected) && !f.factorises(whole, 1<<weight-1, 1) {
				found = append(found, whole)
				f.found.Add(1)
			}
		}
	}
	extend(0, first, 1)
	return found
}

// countOdd completes a parity with each column from first on.
func (f *search) countOdd(odd []uint64, shots []int, parity, mask gf2.Vector, first int) {
	if f.columns[0].measured == nil {
		simd.Distances(odd[first:], parity, f.down.From(first))
		return
	}
	for i := first; i < len(f.columns); i++ {
		last, differing, measured := &f.columns[i], 0, 0
		for w, word := range last.measured {
			measured += bits.OnesCount64(word & mask[w])
			differing += bits.OnesCount64((parity[w] ^ last.down[w]) & word & mask[w])
		}
		odd[i], shots[i] = uint64(differing), measured
	}
}
