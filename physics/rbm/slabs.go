package rbm

import (
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/simd"
	"spinscope/physics/work"
)

// slab is a run of visible units with their rows of W, which one thread can keep in its own
// cache. Its hidden fields are only its terms of Wᵀv, except that the first slab's begin
// with b and receive the sums.
type slab struct {
	*layers
	velocity    *layers
	data, model chains
}

// slabCount depends on the shape alone, as it fixes the order of the sums. Threads that
// share one slab exchange W, and those with a slab each exchange hidden fields.
func (s Settings) slabCount(visible int) int {
	if visible < 64 || s.Method != MeanField && visible < s.Steps*s.Batch {
		return 1
	}
	return min(8, 2*((visible+511)/512))
}

// newSlabs cuts up a run's machine. The slabs' chains share one set of hidden spins.
func newSlabs(state *State) []slab {
	visible, batch := state.Current.Visible, state.Settings.Batch
	slabs, hidden := make([]slab, state.Settings.slabCount(visible)), gf2.NewMatrix(batch, state.Current.Hidden)
	copy(hidden.Words, state.Chains)
	for i := range slabs {
		from, to := work.Span(visible, simd.Lanes(), i, len(slabs))
		l := newLayersOf(state.Current, from, to)
		slabs[i] = slab{l, newLayersOf(state.Velocity, from, to), l.newChains(0, batch), l.newChains(0, batch)}
		slabs[i].model.h = hidden
	}
	return slabs
}

// store gives the state new copies of what training has changed.
func (u *updater) store(state *State) {
	state.Current, state.Velocity = New(state.Current.Visible, u.Hidden), New(state.Current.Visible, u.Hidden)
	for _, s := range u.slabs {
		s.copyTo(state.Current)
		s.velocity.copyTo(state.Velocity)
	}
	if u.Method == PCD {
		state.Chains = slices.Clone(u.slabs[0].model.h.Words)
	}
}

// blocks visits [from, to) in pieces that stay in cache, cut at multiples of unit.
func blocks(from, to, unit int, visit func(from, to int)) {
	count := (to - from + rowBlock - 1) / rowBlock
	for i := range count {
		first, last := work.Span(to-from, unit, i, count)
		visit(from+first, from+last)
	}
}

// eachSlab lays the slabs end to end, and visits a share's part of each. A slab counts as
// length(slab) rows.
func (u *updater) eachSlab(share, shares, unit int, length func(*slab) int, visit func(s *slab, from, to int)) {
	count := len(u.slabs)
	first, last := share*count, (share+1)*count // in units of 1/shares of a slab
	for i := first / shares; i*shares < last; i++ {
		s := &u.slabs[i]
		from, _ := work.Span(length(s), unit, max(first-i*shares, 0), shares)
		_, to := work.Span(length(s), unit, min(last-i*shares, shares)-1, shares)
		blocks(from, to, unit, func(from, to int) { visit(s, from, to) })
	}
}
