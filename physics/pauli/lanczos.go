package pauli

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"spinscope/physics/internal/random"
	"spinscope/physics/work"
)

// Ground is the lowest state found.
type Ground struct {
	State
	Energy float64
	// Degenerate says that another state lies within 10⁻⁶, so that this one is a choice.
	Degenerate bool
}

const (
	mostSteps  = 600
	degeneracy = 1e-6
)

// Ground runs Lanczos twice, to hold three vectors in place of hundreds: once for the
// tridiagonal matrix and once to add up its lowest eigenvector. A third run, from
// another start, looks for a second state at the same energy.
func (h Sum) Ground(ctx context.Context, crew work.Crew) (Ground, error) {
	o := h.operator()
	rng := random.New(0, random.Lanczos).Stream()
	start, other := make([]float64, len(o.diagonal)), make([]float64, len(o.diagonal))
	// Without positive off-diagonal elements a ground state has none negative
	// (Perron–Frobenius), and a uniform start keeps every lattice symmetry.
	positive := !slices.ContainsFunc(o.flips, func(t term) bool { return t.Z != 0 || t.coefficient > 0 })
	for i := range start {
		start[i], other[i] = rng.Float64()-0.5, rng.Float64()-0.5
		if positive {
			start[i] = 1
		}
	}
	lowest, err := o.converge(ctx, crew.Stage(0, 0.35), start, nil, func(r ritz) bool { return r.residual < 1e-10 })
	if err != nil {
		return Ground{}, err
	}
	g := Ground{State: State{h.Qubits, make([]float64, len(start))}, Energy: lowest.value}
	err = o.iterate(ctx, crew.Stage(0.35, 0.7), start, nil, func(alpha, _, v []float64) bool {
		floats.AddScaled(g.Amplitudes, lowest.vector[len(alpha)-1], v)
		return len(alpha) == len(lowest.vector)
	})
	if err != nil {
		return Ground{}, err
	}
	floats.Scale(1/floats.Norm(g.Amplitudes, 2), g.Amplitudes)
	next, err := o.converge(ctx, crew.Stage(0.7, 1), other, g.Amplitudes, func(r ritz) bool {
		return r.value-g.Energy < degeneracy || r.residual < 0.01*(r.value-g.Energy)
	})
	g.Degenerate = next.value-g.Energy < degeneracy
	return g, err
}

// ritz is the lowest eigenpair of the tridiagonal matrix so far.
type ritz struct {
	value, residual float64
	vector          []float64
}

func (o operator) converge(ctx context.Context, crew work.Crew, start, avoid []float64, enough func(ritz) bool) (r ritz, err error) {
	converged := false
	err = o.iterate(ctx, crew, start, avoid, func(alpha, beta, _ []float64) bool {
		n := len(alpha)
		exhausted := beta[n-1] < 1e-10
		if n%max(4, n/20) != 0 && !exhausted {
			return false
		}
		values, vectors := slices.Clone(alpha), make([]float64, n*n)
		if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, values, slices.Clone(beta), vectors, n, make([]float64, 2*n)) {
			return true
		}
		r = ritz{values[0], math.Abs(beta[n-1] * vectors[(n-1)*n]), make([]float64, n)}
		for i := range n {
			r.vector[i] = vectors[i*n]
		}
		converged = exhausted || enough(r)
		return converged
	})
	if err == nil && !converged {
		err = errors.New("the ground state did not converge: its lowest levels are too close")
	}
	return r, err
}

// iterate runs the recurrence β_n·v_(n+1) = (H − α_n)v_n − β_(n−1)·v_(n−1), orthogonal
// to avoid, until visit, which sees v_n, returns true.
func (o operator) iterate(ctx context.Context, crew work.Crew, start, avoid []float64, visit func(alpha, beta, v []float64) bool) error {
	const block = 1 << 11
	v, next := slices.Clone(start), make([]float64, len(start))
	deflate := func(x []float64) {
		if avoid != nil {
			floats.AddScaled(x, -floats.Dot(x, avoid), avoid)
		}
	}
	deflate(v)
	floats.Scale(1/floats.Norm(v, 2), v)
	var alpha, beta []float64
	for norm := 0.0; len(alpha) < mostSteps; v, next = next, v {
		err := crew.Silent().Blocks(ctx, len(v), block, func(from, to int) error {
			floats.Scale(-norm, next[from:to])
			o.apply(next, v, from, to)
			return nil
		})
		if err != nil {
			return err
		}
		a := floats.Dot(next, v)
		floats.AddScaled(next, -a, v)
		deflate(next)
		norm = math.Sqrt(floats.Dot(next, next))
		alpha, beta = append(alpha, a), append(beta, norm)
		if visit(alpha, beta, v) {
			break
		}
		floats.Scale(1/norm, next)
		if err := crew.Report(ctx, 1-math.Exp(-float64(len(alpha))/60)); err != nil {
			return err
		}
	}
	return nil
}
