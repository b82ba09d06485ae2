package stats_test

import (
	"fmt"

	"spinscope/physics/stats"
)

func ExampleMean() {
	fmt.Printf("%.2f\n", stats.Mean([]float64{1, 2, 3, 4}))
	// Output: {2.50 0.65}
}
