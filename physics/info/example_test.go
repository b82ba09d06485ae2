package info_test

import (
	"context"
	"fmt"

	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

func ExampleFromShots() {
	ctx, code := context.Background(), toric.New(4)
	shots, _ := code.Shots(ctx, work.Crew{}, 5000, spins.NewBases(1, code.Sites()), 1)
	sampled, _ := info.FromShots(ctx, work.Crew{}, shots, info.Singles(code.Plaquette(0, 0)), info.Options{})
	fmt.Printf("I₄ = %.2f\n", sampled.Estimate(info.Entropies.Information).Value)
	// Output: I₄ = 0.69
}
