// Package toric is Kitaev's toric code, H = −ΣA_s − ΣB_p, in the state
// ∏(1 + A_s)|↑…↑⟩: its shots, its exact entropies and the regions that reveal them.
package toric

import (
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
)

// Code has a qubit on each edge of a periodic square lattice.
type Code struct{ spins.Geometry }

// New returns the code on size × size vertices.
func New(size int) Code { return Code{spins.NewSquare(spins.Toric, size)} }

// Star lists the edges that meet at vertex (x, y).
func (c Code) Star(x, y int) []int {
	return []int{c.Site(x, y, 0), c.Site(x, y, 1), c.Site(x-1, y, 0), c.Site(x, y-1, 1)}
}

// Plaquette lists the edges around the square whose first corner is (x, y).
func (c Code) Plaquette(x, y int) []int {
	return []int{c.Site(x, y, 0), c.Site(x+1, y, 1), c.Site(x, y+1, 0), c.Site(x, y, 1)}
}

// Stars lists every star, in the order of the cells.
func (c Code) Stars() [][]int { return c.everywhere(c.Star) }

// Plaquettes lists every plaquette, in the order of the cells.
func (c Code) Plaquettes() [][]int { return c.everywhere(c.Plaquette) }

func (c Code) everywhere(shape func(x, y int) []int) [][]int {
	all := make([][]int, c.Width*c.Height)
	for cell := range all {
		all[cell] = shape(cell%c.Width, cell/c.Width)
	}
	return all
}

// zStabilisers adds the two loops around the torus to the plaquettes.
func (c Code) zStabilisers() [][]int {
	var across, down []int
	for i := range c.Width {
		across, down = append(across, c.Site(i, 0, 0)), append(down, c.Site(0, i, 1))
	}
	return append(c.Plaquettes(), across, down)
}

// ends returns the vertices that an edge joins.
func (c Code) ends(qubit int) (int, int) {
	x, y, vertical := c.Cell(qubit)
	return qubit / 2, c.Site(x+1-vertical, y+vertical, 0) / 2
}

// Hamiltonian is −ΣA_s − ΣB_p − h_x Σσˣ − h_z Σσᶻ.
func (c Code) Hamiltonian(hx, hz float64) pauli.Sum {
	h := pauli.Sum{Qubits: c.Sites()}
	for _, star := range c.Stars() {
		h.Add(-1, pauli.All(spins.X, star...))
	}
	for _, plaquette := range c.Plaquettes() {
		h.Add(-1, pauli.All(spins.Z, plaquette...))
	}
	for q := range c.Sites() {
		h.Add(-hx, pauli.All(spins.X, q))
		h.Add(-hz, pauli.All(spins.Z, q))
	}
	return h
}
