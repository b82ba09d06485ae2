package gf2_test

import (
	"fmt"

	"spinscope/physics/gf2"
)

func ExampleEchelon_Insert() {
	span := gf2.NewEchelon(3)
	fmt.Println(span.Insert(gf2.NewVector(3, 0, 1)), span.Insert(gf2.NewVector(3, 1, 2)), span.Insert(gf2.NewVector(3, 0, 2)))
	// Output: true true false
}
