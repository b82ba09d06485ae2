package toric_test

import (
	"fmt"
	"math"

	"spinscope/physics/toric"
)

func ExampleCode_Entropies() {
	code := toric.New(12)
	quantum, z, x := code.Entropies(code.LevinWen(6, 6))
	fmt.Printf("in ln 2: quantum %.0f, z %.0f, x %.0f\n", quantum.Topological()/math.Ln2, z.Topological()/math.Ln2, x.Topological()/math.Ln2)
	// Output: in ln 2: quantum -2, z -1, x -1
}
