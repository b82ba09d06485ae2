package honeycomb_test

import (
	"context"
	"fmt"

	"spinscope/physics/honeycomb"
	"spinscope/physics/pauli"
	"spinscope/physics/work"
)

func ExampleLattice_Hexagon() {
	lattice := honeycomb.New(2)
	ground, _ := lattice.Hamiltonian(1, 1, 1).Ground(context.Background(), work.Crew{})
	fmt.Printf("%.3f\n", ground.Expectation(pauli.Product(lattice.Hexagon(0, 0))))
	// Output: -1.000
}
