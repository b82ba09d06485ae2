package toric

import (
	"math"
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/info"
	"spinscope/physics/spins"
)

// Entropies returns the von Neumann entropy of every union of parts, and the Shannon
// entropies of its z and x shots. Those are ranks over GF(2), and ranks of stars cut
// down to some edges are sizes of spanning forests:
//
//	H_z(R) = forest(R),  H_x(R) = |R| + forest(rest) − forest(all),  H = H_z + H_x − |R|.
func (c Code) Entropies(parts [][]int) (quantum, z, x info.Entropies) {
	inParts := make([]bool, c.Sites())
	for _, q := range slices.Concat(parts...) {
		inParts[q] = true
	}
	outside := slices.DeleteFunc(spins.Range(c.Sites()), func(q int) bool { return inParts[q] })
	own, rest := c.forests(nil, parts), c.forests(outside, parts)
	all := len(own) - 1
	quantum, z, x = make(info.Entropies, all+1), make(info.Entropies, all+1), make(info.Entropies, all+1)
	for set := range own {
		lost, size := rest[all]-rest[all^set], 0
		for i := range gf2.Ones(uint64(set)) {
			size += len(parts[i])
		}
		quantum[set] = float64(own[set]-lost) * math.Ln2
		z[set] = float64(own[set]) * math.Ln2
		x[set] = float64(size-lost) * math.Ln2
	}
	return quantum, z, x
}

// forests returns the size of a spanning forest of base with every union of parts,
// by a union–find whose joins can be undone.
func (c Code) forests(base []int, parts [][]int) []int {
	parent := spins.Range(c.Width * c.Height)
	size := slices.Repeat([]int{1}, len(parent))
	root := func(v int) int {
		for parent[v] != v {
			v = parent[v]
		}
		return v
	}
	var joined []int
	join := func(edges [][2]int) {
		for _, edge := range edges {
			a, b := root(edge[0]), root(edge[1])
			if a != b {
				if size[a] < size[b] {
					a, b = b, a
				}
				parent[b], size[a], joined = a, size[a]+size[b], append(joined, b)
			}
		}
	}
	undo := func(mark int) {
		for _, b := range slices.Backward(joined[mark:]) {
			size[parent[b]] -= size[b]
			parent[b] = b
		}
		joined = joined[:mark]
	}
	edgesOf := func(qubits []int) [][2]int {
		edges := make([][2]int, len(qubits))
		for i, q := range qubits {
			edges[i][0], edges[i][1] = c.ends(q)
		}
		return edges
	}
	join(edgesOf(base))
	edges := make([][][2]int, len(parts))
	for i, part := range parts {
		edges[i] = edgesOf(part)
	}
	sizes := make([]int, 1<<len(parts))
	var grow func(set, from int)
	grow = func(set, from int) {
		mark := len(joined)
		sizes[set] = mark
		for i := from; i < len(parts); i++ {
			join(edges[i])
			grow(set|1<<i, i+1)
			undo(mark)
		}
	}
	grow(0, 0)
	return sizes
}
