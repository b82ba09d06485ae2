// Package honeycomb is Kitaev's honeycomb model, H = −Σ J_α σᵅσᵅ.
package honeycomb

import (
	"spinscope/physics/pauli"
	"spinscope/physics/spins"
)

// Lattice is size × size periodic cells of two qubits.
type Lattice struct{ spins.Geometry }

// New returns the lattice.
func New(size int) Lattice { return Lattice{spins.NewSquare(spins.Honeycomb, size)} }

// Hamiltonian has the given couplings on x, y and z bonds.
func (l Lattice) Hamiltonian(jx, jy, jz float64) pauli.Sum {
	h := pauli.Sum{Qubits: l.Sites()}
	for i, bond := range l.Bonds() {
		h.Add(-[3]float64{jx, jy, jz}[i%3], pauli.All(spins.Basis(i%3), bond[:]...))
	}
	return h
}

// Hexagon lists the sites around one hexagon, and the basis of each one's outward
// bond. Their product is conserved.
func (l Lattice) Hexagon(x, y int) ([]int, []spins.Basis) {
	return []int{l.Site(x, y, 1), l.Site(x+1, y, 0), l.Site(x+1, y, 1), l.Site(x+1, y+1, 0), l.Site(x, y+1, 1), l.Site(x, y+1, 0)},
		[]spins.Basis{spins.Z, spins.Y, spins.X, spins.Z, spins.Y, spins.X}
}
