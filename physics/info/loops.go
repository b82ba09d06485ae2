package info

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// The limits of a loop search.
const (
	MaxWeight      = 6
	falseAlarm     = 1e-3 // over all sets together
	mostWork       = 4e11 // sets × words
	mostCandidates = 3_000_000
)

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
		sets += combin.GeneralizedBinomial(float64(s.Sites()), float64(w)) * math.Pow(letters, float64(w))
	}
	if sets*float64(gf2.Words(s.Rows)+20) > mostWork {
		err = fmt.Errorf("%.2g sets of up to %d among %d sites are too many to try on %d rows: choose fewer sites or a lower weight", sets, maxWeight, s.Sites(), s.Rows)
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
	f := &search{columns: columnsOf(s), rows: s.Rows, threshold: math.Log(2 * sets / falseAlarm), accepted: map[set]float64{}}
	var loops []Loop
	for weight, done := 2, 0.0; weight <= min(maxWeight, s.Sites()); weight++ {
		upTo, _ := LoopWork(s, weight)
		found := make([][]candidate, len(f.columns))
		err := crew.Stage(done/sets, upTo/sets).Each(ctx, len(f.columns), func(first int) error {
			found[first] = f.scan(ctx, first, weight)
			if f.found.Load() > mostCandidates {
				return fmt.Errorf("more than %d sets of %d sites are correlated: choose fewer sites or a lower weight", mostCandidates, weight)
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

func columnsOf(s *spins.Samples) (columns []column) {
	transposed := func(m gf2.Matrix) gf2.Matrix {
		t := gf2.NewMatrix(s.Sites(), s.Rows)
		m.TransposeInto(t, s.Rows, s.Sites())
		return t
	}
	down := transposed(s.Bits)
	if !s.Mixed() {
		for site := range s.Sites() {
			c := column{site, spins.Z, down.Row(site), nil, 1 - 2*float64(down.Row(site).Weight())/float64(s.Rows)}
			if s.Bases != nil {
				c.basis = s.Bases.At(0, site)
			}
			columns = append(columns, c)
		}
		return columns
	}
	x, y := transposed(s.Bases.X), transposed(s.Bases.Y)
	for site := range s.Sites() {
		z := gf2.NewVector(s.Rows)
		for w := range z {
			z[w] = ^(x.Row(site)[w] | y.Row(site)[w])
		}
		z.Trim(s.Rows)
		for basis, measured := range []gf2.Vector{x.Row(site), y.Row(site), z} {
			if n := measured.Weight(); n > 0 {
				columns = append(columns, column{site, spins.Basis(basis), down.Row(site), measured, 1 - 2*float64(measured.Common(down.Row(site)))/float64(n)})
			}
		}
	}
	return columns
}

// scan returns the unexplained sets of one weight that begin with one column.
func (f *search) scan(ctx context.Context, first, weight int) (found []candidate) {
	parities, masks := gf2.NewMatrix(weight, f.rows), gf2.NewMatrix(weight, f.rows)
	var extend func(members set, size, index int, product float64)
	extend = func(members set, size, index int, product float64) {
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
		for next := index + 1; next < len(f.columns); next++ {
			switch last := &f.columns[next]; {
			case last.site == c.site:
			case size+2 < weight:
				if ctx.Err() == nil && f.found.Load() <= mostCandidates {
					extend(members, size+1, next, product)
				}
			default:
				members[size+1] = int32(next + 1)
				odd, shots := f.countOdd(parity, mask, last)
				whole := candidate{members, 1 - 2*float64(odd)/float64(shots), shots}
				if shots > 0 && f.differs(whole, product*last.mean) && !f.factorises(whole, 1<<weight-1, 1) {
					found = append(found, whole)
					f.found.Add(1)
				}
			}
		}
	}
	extend(set{}, 0, first, 1)
	return found
}

func (f *search) countOdd(parity, mask gf2.Vector, last *column) (odd, shots int) {
	if last.measured == nil {
		return parity.Distance(last.down), f.rows
	}
	for w, measured := range last.measured {
		both := mask[w] & measured
		shots += bits.OnesCount64(both)
		odd += bits.OnesCount64((parity[w] ^ last.down[w]) & both)
	}
	return odd, shots
}

// differs tests a parity by Chernoff's bound, which holds in the far tails of biased
// spins where a normal approximation does not.
func (f *search) differs(c candidate, expected float64) bool {
	q, p, n := (1+c.parity)/2, (1+expected)/2, float64(c.shots)
	if n*(q-p)*(q-p) <= f.threshold*p*(1-p) { // χ² bounds the divergence from above
		return false
	}
	return n*stat.KullbackLeibler([]float64{q, 1 - q}, []float64{p, 1 - p}) > f.threshold
}

// factorises looks for a way to divide the members whose bits are left into single spins
// and accepted sets, whose parities' product agrees with the candidate's.
func (f *search) factorises(c candidate, left uint64, product float64) bool {
	if left == 0 {
		return !f.differs(c, product)
	}
	lowest := left & -left
	for others := left ^ lowest; ; others = (others - 1) & (left ^ lowest) {
		var block set
		size := 0
		for i := range gf2.Ones(others | lowest) {
			block[size] = c.set[i]
			size++
		}
		parity, known := f.columns[block[0]-1].mean, true
		if size > 1 {
			parity, known = f.accepted[block]
		}
		if known && f.factorises(c, left^lowest^others, product*parity) {
			return true
		}
		if others == 0 {
			return false
		}
	}
}

// independent drops candidates that are products of smaller loops which overlap, such as
// the loop around two plaquettes, unless they are clearly stronger than those.
func (f *search) independent(candidates []candidate, smaller []Loop, sites int) []candidate {
	floor := func(c candidate) float64 {
		return math.Abs(c.parity) - 2*math.Sqrt(f.threshold)*parityError(c.parity, c.shots)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(floor(b), floor(a)) })
	smaller = slices.Clone(smaller)
	slices.SortStableFunc(smaller, func(a, b Loop) int { return cmp.Compare(math.Abs(b.Parity.Value), math.Abs(a.Parity.Value)) })
	span := gf2.NewEchelon(2 * sites)
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		for ; len(smaller) > 0 && math.Abs(smaller[0].Parity.Value) >= floor(c); smaller = smaller[1:] {
			span.Insert(smaller[0].operator(sites))
		}
		return span.Reduce(f.loop(c).operator(sites)) < 0
	})
	slices.SortFunc(candidates, func(a, b candidate) int { return slices.Compare(a.set[:], b.set[:]) })
	return candidates
}

// operator is the loop's Pauli string, in which y is both x and z.
func (l Loop) operator(sites int) gf2.Vector {
	v := gf2.NewVector(2 * sites)
	for i, site := range l.Sites {
		if l.Bases[i] != spins.Z {
			v.Flip(2 * site)
		}
		if l.Bases[i] != spins.X {
			v.Flip(2*site + 1)
		}
	}
	return v
}

func (f *search) loop(c candidate) Loop {
	l := Loop{Parity: stats.Estimate{Value: c.parity, Error: parityError(c.parity, c.shots)}}
	for _, member := range c.set {
		if member > 0 {
			l.Sites, l.Bases = append(l.Sites, f.columns[member-1].site), append(l.Bases, f.columns[member-1].basis)
		}
	}
	return l
}
