// Package minimise drives gonum's L-BFGS on the caller's goroutine, where a panic
// can be recovered and progress can pause it.
package minimise

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// LBFGS minimises f, which also fills in its gradient, for at most the given
// number of iterations. visit sees every iterate, and ends the search with an error.
func LBFGS(start []float64, iterations int, f func(gradient, x []float64) float64, visit func(x []float64) error) ([]float64, error) {
	best := slices.Clone(start)
	at := &optimize.Location{X: slices.Clone(start), Gradient: make([]float64, len(start))}
	at.F = f(at.Gradient, at.X)
	evaluated := slices.Clone(start)
	method := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: 15}, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}}
	const flat = 1e-7
	if floats.Norm(at.Gradient, 2) < flat {
		return best, nil
	}
	// The line search fails only where rounding hides any further descent.
	for step, stuck := method.Init(at); stuck == nil && iterations > 0; step, stuck = method.Iterate(at) {
		if step != optimize.MajorIteration {
			if !slices.Equal(evaluated, at.X) {
				at.F = f(at.Gradient, at.X)
				copy(evaluated, at.X)
			}
			continue
		}
		copy(best, at.X)
		iterations--
		if err := visit(best); err != nil || floats.Norm(at.Gradient, 2) < flat {
			return best, err
		}
	}
	return best, nil
}
