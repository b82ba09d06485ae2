package spins

import (
	"fmt"
	"strings"

	"spinscope/physics/gf2"
)

// Basis is the Pauli operator that a qubit was measured in.
type Basis uint8

// The bases, numbered as in files.
const (
	X Basis = iota
	Y
	Z
)

func (b Basis) String() string { return "xyz"[b : b+1] }

// ParseBases reads one letter for each of n qubits, or one letter for all.
func ParseBases(letters string, n int) ([]Basis, error) {
	if len(letters) == 1 {
		letters = strings.Repeat(letters, n)
	}
	bases := make([]Basis, 0, n)
	for _, letter := range strings.ToLower(letters) {
		b := strings.IndexRune("xyz", letter)
		if b < 0 {
			return nil, fmt.Errorf("%q is not one of x, y, z", letter)
		}
		bases = append(bases, Basis(b))
	}
	if len(bases) != n {
		return nil, fmt.Errorf("%d letters for %d qubits: give one letter, or one for each", len(bases), n)
	}
	return bases, nil
}

// Letters is the inverse of ParseBases.
func Letters(bases []Basis) string {
	var text strings.Builder
	for _, b := range bases {
		text.WriteString(b.String())
	}
	return text.String()
}

// Bases says how each qubit of each shot was measured. A qubit in neither X nor
// Y was measured in z. A single row stands for every shot.
type Bases struct{ X, Y gf2.Matrix }

// NewBases returns rows of z.
func NewBases(rows, sites int) *Bases {
	return &Bases{gf2.NewMatrix(rows, sites), gf2.NewMatrix(rows, sites)}
}

// Fixed returns the same bases for every shot.
func Fixed(bases []Basis) *Bases {
	b := NewBases(1, len(bases))
	for site, basis := range bases {
		b.Set(0, site, basis)
	}
	return b
}

// Shared reports whether a single row stands for every shot.
func (b *Bases) Shared() bool { return len(b.X.Words) == b.X.Stride }

// Row returns the qubits of a shot that were measured in x and in y.
func (b *Bases) Row(row int) (x, y gf2.Vector) {
	if b.Shared() {
		row = 0
	}
	return b.X.Row(row), b.Y.Row(row)
}

// Set records a basis where there was z.
func (b *Bases) Set(row, site int, basis Basis) {
	if basis != Z {
		[]gf2.Matrix{b.X, b.Y}[basis].Row(row).Flip(site)
	}
}

// At returns the basis of one qubit in one shot.
func (b *Bases) At(row, site int) Basis {
	x, y := b.Row(row)
	return Z - Basis(2*x.Bit(site)+y.Bit(site))
}

// Of returns the bases of some qubits in one shot.
func (b *Bases) Of(row int, sites []int) []Basis {
	bases := make([]Basis, len(sites))
	for i, site := range sites {
		bases[i] = b.At(row, site)
	}
	return bases
}
