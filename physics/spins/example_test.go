package spins_test

import (
	"fmt"

	"spinscope/physics/spins"
)

func ExampleSamples_Select() {
	s := spins.New(spins.NewSquare(spins.Grid, 3), 1)
	s.Bits.Row(0).Flip(s.Geometry.Site(1, 1, 0))
	column := s.Select([]int{1, 4, 7})
	fmt.Println(column.Columns, column.Values(0))
	// Output: [1 4 7] [1 -1 1]
}
