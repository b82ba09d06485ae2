package pauli

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// State is a real, normalised wave function.
type State struct {
	Qubits     int
	Amplitudes []float64
}

// Expectation is ⟨ψ|P|ψ⟩.
func (s State) Expectation(p String) (sum float64) {
	for row, amplitude := range s.Amplitudes {
		sum += amplitude * p.element(uint(row)) * s.Amplitudes[uint(row)^p.X]
	}
	return sum
}

// gather returns the function that packs the listed qubits' bits of an index.
func gather(qubits []int) func(index int) int {
	const half = MaxQubits / 2
	var tables [2][1 << half]int
	for i, q := range qubits {
		for value := range 1 << half {
			tables[q/half][value] |= value >> (q % half) & 1 << i
		}
	}
	return func(index int) int { return tables[0][index%(1<<half)] | tables[1][index>>half] }
}

// Entropy is the von Neumann entropy of some qubits.
func (s State) Entropy(qubits []int) (float64, error) {
	rest := slices.DeleteFunc(spins.Range(s.Qubits), func(q int) bool { return slices.Contains(qubits, q) })
	if len(qubits) > len(rest) {
		qubits, rest = rest, qubits
	}
	split, row, column := mat.NewDense(1<<len(qubits), 1<<len(rest), nil), gather(qubits), gather(rest)
	for index, amplitude := range s.Amplitudes {
		split.Set(row(index), column(index), amplitude)
	}
	var density mat.SymDense
	density.SymOuterK(1, split)
	var eigen mat.EigenSym
	if !eigen.Factorize(&density, false) {
		return 0, errors.New("the density matrix's eigenvalues did not converge")
	}
	return info.Shannon(eigen.Values(nil)), nil
}

// Entropies returns the von Neumann entropy of every union of parts.
func (s State) Entropies(ctx context.Context, crew work.Crew, parts [][]int) (info.Entropies, error) {
	h := make(info.Entropies, 1<<len(parts))
	return h, crew.Each(ctx, len(h)-1, func(i int) (err error) {
		h[i+1], err = s.Entropy(info.Union(parts, i+1))
		return err
	})
}

// Probabilities returns the distribution of some qubits in the given bases.
func (s State) Probabilities(qubits []int, bases []spins.Basis) []float64 {
	psi := s.complex()
	for i, q := range qubits {
		for block := range slices.Chunk(psi, 2<<q) {
			rotate(block, block, bases[i])
		}
	}
	p, outcome := make([]float64, 1<<len(qubits)), gather(qubits)
	for index, amplitude := range psi {
		p[outcome(index)] += real(amplitude)*real(amplitude) + imag(amplitude)*imag(amplitude)
	}
	return p
}

func (s State) complex() []complex128 {
	psi := make([]complex128, len(s.Amplitudes))
	for i, amplitude := range s.Amplitudes {
		psi[i] = complex(amplitude, 0)
	}
	return psi
}

// rotate writes psi with its top qubit in a basis: the half for +1, then the half for −1.
func rotate(dst, psi []complex128, basis spins.Basis) {
	if basis == spins.Z {
		copy(dst, psi)
		return
	}
	half := len(psi) / 2
	for i, up := range psi[:half] {
		down := psi[half+i]
		if basis == spins.Y {
			down = complex(imag(down), -real(down))
		}
		plus, minus := up+down, up-down
		dst[i] = complex(real(plus)*(1/math.Sqrt2), imag(plus)*(1/math.Sqrt2))
		dst[half+i] = complex(real(minus)*(1/math.Sqrt2), imag(minus)*(1/math.Sqrt2))
	}
}
