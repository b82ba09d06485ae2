package pauli

import (
	"context"

	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Shots measures one qubit after another, from the last (Paper T, Eqs. 21–22). Shots
// with the same bases and results so far share their collapsed state.
func (s State) Shots(ctx context.Context, crew work.Crew, g spins.Geometry, shots int, bases *spins.Bases, seed uint64) (*spins.Samples, error) {
	samples := spins.New(g, shots)
	samples.Bases = bases
	psi := s.complex()
	m := measurement{samples, random.New(seed, random.Shots), nil}
	byBasis := m.byBasis(spins.Range(shots), s.Qubits-1)
	return samples, crew.Each(ctx, len(byBasis), func(basis int) error {
		own := m
		for q := range s.Qubits {
			own.scratch = append(own.scratch, make([]complex128, 2<<q))
		}
		own.collapse(ctx, psi, s.Qubits-1, spins.Basis(basis), byBasis[basis])
		return ctx.Err()
	})
}

type measurement struct {
	samples *spins.Samples
	key     random.Key
	scratch [][]complex128 // for each qubit
}

// partition moves the rows that pass to the front.
func partition(rows []int, passes func(row int) bool) (front, back []int) {
	n := 0
	for i, row := range rows {
		if passes(row) {
			rows[i], rows[n] = rows[n], row
			n++
		}
	}
	return rows[:n], rows[n:]
}

func (m *measurement) byBasis(rows []int, qubit int) (groups [3][]int) {
	groups[spins.X], rows = partition(rows, func(row int) bool { return m.samples.Bases.At(row, qubit) == spins.X })
	groups[spins.Y], groups[spins.Z] = partition(rows, func(row int) bool { return m.samples.Bases.At(row, qubit) == spins.Y })
	return groups
}

func (m *measurement) collapse(ctx context.Context, psi []complex128, qubit int, basis spins.Basis, rows []int) {
	if len(rows) == 0 || qubit > 8 && ctx.Err() != nil {
		return
	}
	rotated := m.scratch[qubit]
	rotate(rotated, psi, basis)
	halves := [2][]complex128{rotated[:1<<qubit], rotated[1<<qubit:]}
	var weights [2]float64
	for i, half := range halves {
		for _, amplitude := range half {
			weights[i] += real(amplitude)*real(amplitude) + imag(amplitude)*imag(amplitude)
		}
	}
	up, down := partition(rows, func(row int) bool {
		rng := m.key.At(row*MaxQubits + qubit).Stream()
		return rng.Float64()*(weights[0]+weights[1]) < weights[0]
	})
	for _, row := range down {
		m.samples.Bits.Row(row).Flip(qubit)
	}
	if qubit == 0 {
		return
	}
	for i, rows := range [2][]int{up, down} {
		for next, group := range m.byBasis(rows, qubit-1) {
			m.collapse(ctx, halves[i], qubit-1, spins.Basis(next), group)
		}
	}
}
