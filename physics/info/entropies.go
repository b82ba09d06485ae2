// Package info computes entropies and the n-part mutual information Iₙ, exactly or
// from shots, and searches shots for sets of spins with a fixed parity.
package info

import (
	"math"
	"math/bits"

	"spinscope/physics/gf2"
)

// MaxParts is the most parts in a region.
const MaxParts = 16

// Entropies holds, in nats, the entropy of every union of parts, at the index whose
// bits are those parts.
type Entropies []float64

// Parts is the number of parts.
func (h Entropies) Parts() int { return bits.Len(uint(len(h))) - 1 }

// Information is Iₙ = Σ over non-empty sets S of (−1)^(|S|+1) H(S).
func (h Entropies) Information() (sum float64) {
	for set, entropy := range h {
		sum += float64(bits.OnesCount(uint(set))%2*2-1) * entropy
	}
	return sum
}

// Topological is S_topo = (−1)^(n−1) Iₙ.
func (h Entropies) Topological() float64 { return float64(h.Parts()%2*2-1) * h.Information() }

// Mutual is I(A:B) for the first two parts.
func (h Entropies) Mutual() float64 { return h[1] + h[2] - h[3] }

// Conditional is I(A:B|C) for the first two parts, with all the others as C.
func (h Entropies) Conditional() float64 {
	c := len(h) - 4
	return h[c|1] + h[c|2] - h[c] - h[c|3]
}

// GivenLast returns the entropies of the other parts conditioned on the last.
func (h Entropies) GivenLast() Entropies {
	given := make(Entropies, len(h)/2)
	for set := range given {
		given[set] = h[len(given)+set] - h[len(given)]
	}
	return given
}

// Singles puts each site in a part of its own.
func Singles(sites []int) [][]int {
	parts := make([][]int, len(sites))
	for i, site := range sites {
		parts[i] = []int{site}
	}
	return parts
}

// Union lists the sites of the parts whose bits are in set.
func Union(parts [][]int, set int) (sites []int) {
	for i := range gf2.Ones(uint64(set)) {
		sites = append(sites, parts[i]...)
	}
	return sites
}

// Shannon is −Σ p ln p.
func Shannon(probabilities []float64) (entropy float64) {
	for _, p := range probabilities {
		if p > 0 {
			entropy -= p * math.Log(p)
		}
	}
	return entropy
}

// OfDistribution returns the entropies of a distribution whose bits are the sites of
// the parts in order.
func OfDistribution(p []float64, parts [][]int) Entropies {
	h := make(Entropies, 1<<len(parts))
	walk := newMarginals(parts, func(set int, table []float64) { h[set] = Shannon(table) })
	walk.descend(p, len(h)-1, 0, 0, 0)
	return h
}

// marginals visits the table of every union of parts, each summed from one with a part more.
type marginals[T int32 | float64] struct {
	parts   [][]int
	visit   func(set int, table []T)
	scratch [][]T // by depth
}

func newMarginals[T int32 | float64](parts [][]int, visit func(set int, table []T)) *marginals[T] {
	return &marginals[T]{parts, visit, make([][]T, len(parts))}
}

// descend visits set, then those without any of the parts from next on. The parts
// kept below next take up the table's lowest bits.
func (m *marginals[T]) descend(table []T, set, next, lowBits, depth int) {
	m.visit(set, table)
	for part := next; part < len(m.parts); part++ {
		m.without(table, set, part, lowBits, depth)
		lowBits += len(m.parts[part])
	}
}

func (m *marginals[T]) without(table []T, set, part, lowBits, depth int) {
	size, run := len(table)>>len(m.parts[part]), 1<<lowBits
	if len(m.scratch[depth]) < size {
		m.scratch[depth] = make([]T, size)
	}
	summed, source := m.scratch[depth][:size], 0
	for from := 0; from < size; from += run {
		target := summed[from:][:run]
		first, second := table[source:][:run], table[source+run:][:run]
		for i := range target {
			target[i] = first[i] + second[i]
		}
		end := source + run<<len(m.parts[part])
		for source += 2 * run; source < end; source += run {
			for i, count := range table[source:][:run] {
				target[i] += count
			}
		}
	}
	m.descend(summed, set&^(1<<part), part+1, lowBits, depth+1)
}
