package rbm_test

import (
	"context"
	"fmt"

	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

func ExampleTrain() {
	ctx, code := context.Background(), toric.New(4)
	shots, _ := code.Shots(ctx, work.Crew{}, 5000, spins.NewBases(1, code.Sites()), 1)
	plaquette := shots.Select(code.Plaquette(0, 0))
	settings := rbm.Settings{Method: rbm.Exact, Hidden: 6, Starts: 8, Updates: 4800, Spread: 0.5, Penalty: 1e-4}
	run, _ := rbm.Train(ctx, work.Crew{}, plaquette, rbm.NewState(settings, 4, plaquette.Hash()), func(rbm.State) {})
	fmt.Printf("J₄ = %.1f\n", run.Machine().AllCouplings(rbm.Spin)[0b1111])
	// Output: J₄ = 3.6
}

func ExampleDecouple() {
	m, _ := rbm.Decouple(3, []rbm.Coupling{{Sites: []int{0, 1, 2}, Value: 0.5}}, 100)
	fmt.Printf("%d hidden units give J₃ = %.6f\n", m.Hidden, m.AllCouplings(rbm.Spin)[0b111])
	// Output: 4 hidden units give J₃ = 0.500000
}
