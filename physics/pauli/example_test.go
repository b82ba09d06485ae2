package pauli_test

import (
	"context"
	"fmt"

	"spinscope/physics/pauli"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

func ExampleSum_Ground() {
	h := pauli.Sum{Qubits: 2}
	for _, basis := range []spins.Basis{spins.X, spins.Y, spins.Z} {
		h.Add(1, pauli.All(basis, 0, 1))
	}
	singlet, _ := h.Ground(context.Background(), work.Crew{})
	entropy, _ := singlet.Entropy([]int{0})
	fmt.Printf("energy %.3f, entanglement %.3f\n", singlet.Energy, entropy)
	// Output: energy -3.000, entanglement 0.693
}
