package rbm

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
)

// Spectrum is eigenvalues in descending order, with their unit eigenvectors.
type Spectrum struct {
	Values  []float64
	Vectors [][]float64
}

// Spectrum returns the min(visible, hidden) leading eigenpairs of WWᵀ, through the
// smaller of WWᵀ and WᵀW. Where W lacks full rank, the vectors it leaves open are zero.
func (m *Machine) Spectrum() (Spectrum, error) {
	w := mat.NewDense(m.Visible, m.Hidden, m.W())
	var gram mat.SymDense
	if m.Hidden >= m.Visible {
		gram.SymOuterK(1, w)
		return decompose(&gram, nil)
	}
	gram.SymOuterK(1, w.T())
	return decompose(&gram, w)
}

// decompose diagonalises a symmetric matrix, and maps its eigenvectors through lift.
func decompose(symmetric *mat.SymDense, lift *mat.Dense) (Spectrum, error) {
	// LAPACK walks down columns, which at a stride of a power of two share a few cache sets.
	n := symmetric.SymmetricDim()
	vectors := mat.NewDense(n, n|15+9, nil).Slice(0, n, 0, n).(*mat.Dense)
	vectors.Copy(symmetric)
	raw, s, size := vectors.RawMatrix(), Spectrum{Values: make([]float64, n)}, []float64{0}
	upper := blas64.Symmetric{N: n, Stride: raw.Stride, Data: raw.Data, Uplo: blas.Upper}
	lapack64.Syev(lapack.EVCompute, upper, s.Values, size, -1)
	if !lapack64.Syev(lapack.EVCompute, upper, s.Values, make([]float64, int(size[0])), int(size[0])) {
		return Spectrum{}, errors.New("the eigenvalues did not converge")
	}
	if lift != nil {
		lifted := &mat.Dense{}
		lifted.Mul(lift, vectors)
		vectors = lifted
	}
	slices.Reverse(s.Values)
	for k := range s.Values {
		u := mat.Col(nil, len(s.Values)-1-k, vectors)
		if s.Values[k] > 1e-13*s.Values[0] {
			floats.Scale(math.Copysign(1/floats.Norm(u, 2), floats.Sum(u)), u)
		} else {
			s.Values[k] = 0
			clear(u)
		}
		s.Vectors = append(s.Vectors, u)
	}
	return s, nil
}

// Components returns the eigenpairs of the samples' covariance, from at most 32768 rows.
func Components(s *spins.Samples) (Spectrum, error) {
	some, n := s.Keep(spins.Spread(spins.Range(s.Rows), 1<<15)), s.Sites()
	columns, differing := simd.NewBits(n, some.Rows), make([]uint64, n)
	some.Bits.TransposeInto(columns, some.Rows, n)
	mean := func(differing int) float64 { return 1 - 2*float64(differing)/float64(some.Rows) }
	covariance, means := mat.NewSymDense(n, nil), make([]float64, n)
	for i := range n {
		means[i] = mean(columns.Row(i).Weight())
		simd.Distances(differing[:i+1], columns.Row(i), columns)
		for j := range i + 1 {
			covariance.SetSym(i, j, mean(int(differing[j]))-means[i]*means[j])
		}
	}
	return decompose(covariance, nil)
}

// Overlap is the share of a unit vector that lies in the span of the eigenvectors.
func (s Spectrum) Overlap(u []float64) (share float64) {
	for _, v := range s.Vectors {
		share += math.Pow(floats.Dot(u, v), 2)
	}
	return share
}

// Gaps returns the positions k of the n largest ratios λ_k/λ_(k+1), largest first.
func (s Spectrum) Gaps(n int) []int {
	var gaps []int
	for k := 0; k+1 < len(s.Values) && s.Values[k+1] > 0; k++ {
		gaps = append(gaps, k)
	}
	slices.SortStableFunc(gaps, func(a, b int) int { return cmp.Compare(s.Values[b]/s.Values[b+1], s.Values[a]/s.Values[a+1]) })
	return gaps[:min(n, len(gaps))]
}

// AlignedTo returns s with each group of nearly equal eigenvalues rotated within its
// own subspace to lie closest to the reference (orthogonal Procrustes). For a lone
// eigenvalue that is a choice of sign. A group spans at most 5 % of its eigenvalue.
func (s Spectrum) AlignedTo(reference Spectrum) Spectrum {
	aligned := Spectrum{s.Values, slices.Clone(s.Vectors)}
	stack := func(vectors [][]float64) *mat.Dense {
		return mat.NewDense(len(vectors), len(vectors[0]), slices.Concat(vectors...))
	}
	for from, to := 0, 0; from < len(s.Values) && s.Values[from] > 0; from = to {
		for to < len(s.Values) && s.Values[to] >= 0.95*s.Values[from] {
			to++
		}
		own := stack(s.Vectors[from:to])
		var overlap, left, right, rotated mat.Dense
		overlap.Mul(stack(reference.Vectors[from:to]), own.T())
		var svd mat.SVD
		if !svd.Factorize(&overlap, mat.SVDThin) {
			continue
		}
		svd.UTo(&left)
		svd.VTo(&right)
		rotated.Product(&left, right.T(), own)
		for k := from; k < to; k++ {
			aligned.Vectors[k] = rotated.RawRowView(k - from)
		}
	}
	return aligned
}
