package ising_test

import (
	"context"
	"fmt"

	"spinscope/physics/ising"
	"spinscope/physics/work"
)

func ExampleEquilibrium() {
	ctx, crew := context.Background(), work.Crew{Workers: 2}
	samples, _ := ising.Equilibrium(ctx, crew, ising.Plan{Size: 20, Temperatures: []float64{3}, PerTemperature: 4000, Seed: 1})
	measured, _ := ising.Measure(ctx, crew, samples)
	exact, _ := ising.Exact(20, 3)
	fmt.Printf("sampled %.2f, exact %.5f\n", measured[0].Energy.Value, exact)
	// Output: sampled -0.82, exact -0.81736
}
