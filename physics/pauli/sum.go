// Package pauli finds and measures ground states of real Pauli-sum Hamiltonians.
// Bit q of a state's index is set where qubit q is ↓.
package pauli

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/spins"
)

// MaxQubits is the largest system that is diagonalised.
const MaxQubits = 18

// String is a product of Pauli operators, with Y where both bits are set. It must
// have an even number of those, which makes it real.
type String struct{ X, Z uint }

// Product has each qubit in its own basis.
func Product(qubits []int, bases []spins.Basis) (p String) {
	for i, q := range qubits {
		if bases[i] != spins.Z {
			p.X ^= 1 << q
		}
		if bases[i] != spins.X {
			p.Z ^= 1 << q
		}
	}
	return p
}

// All has every qubit in the same basis.
func All(basis spins.Basis, qubits ...int) String {
	return Product(qubits, slices.Repeat([]spins.Basis{basis}, len(qubits)))
}

// element is ⟨row|P|row ⊕ X⟩.
func (p String) element(row uint) float64 {
	return float64(1 - (bits.OnesCount(p.X&p.Z)/2+bits.OnesCount((row^p.X)&p.Z))&1*2)
}

// Sum is a Hamiltonian.
type Sum struct {
	Qubits int
	terms  []term
}

type term struct {
	String
	coefficient float64
}

// Add appends a term.
func (h *Sum) Add(coefficient float64, p String) {
	if coefficient != 0 {
		h.terms = append(h.terms, term{p, coefficient})
	}
}

// operator is a Sum made ready to apply: its diagonal is added up once.
type operator struct {
	diagonal []float64
	flips    []term
}

func (h Sum) operator() operator {
	o := operator{diagonal: make([]float64, 1<<h.Qubits)}
	for _, t := range h.terms {
		if t.X != 0 {
			o.flips = append(o.flips, t)
			continue
		}
		for row := range o.diagonal {
			o.diagonal[row] += t.coefficient * t.element(uint(row))
		}
	}
	return o
}

// apply adds rows [from, to) of H·in to out. The range is an aligned power of two.
func (o operator) apply(out, in []float64, from, to int) {
	out = out[from:to]
	for i, d := range o.diagonal[from:to] {
		out[i] += d * in[from+i]
	}
	low := uint(len(out) - 1)
	for _, t := range o.flips {
		source, c := in[uint(from)^t.X&^low:][:len(out)], t.coefficient*t.element(uint(from))
		x, z := t.X&low, t.Z&low
		if run := 1 << bits.TrailingZeros(x|z|(low+1)); run >= 16 { // the same sign and order throughout
			for i := 0; i < len(out); i += run {
				floats.AddScaled(out[i:i+run], t.coefficient*t.element(uint(from+i)), source[uint(i)^x:][:run])
			}
			continue
		}
		signed := [2]float64{c, -c}
		for i := range out {
			out[i] += signed[bits.OnesCount(uint(i)&z)&1] * source[uint(i)^x]
		}
	}
}
