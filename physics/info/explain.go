package info

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

// differs tests a parity by Chernoff's bound, which holds in the far tails of biased
// spins where a normal approximation does not.
func (f *search) differs(c candidate, expected float64) bool {
	q, p, n := (1+c.parity)/2, (1+expected)/2, float64(c.shots)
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
