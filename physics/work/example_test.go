package work_test

import (
	"context"
	"fmt"

	"spinscope/physics/work"
)

func ExampleCrew_Each() {
	squares := make([]int, 4)
	err := work.Crew{Workers: 2}.Each(context.Background(), len(squares), func(i int) error {
		squares[i] = i * i
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9] <nil>
}
