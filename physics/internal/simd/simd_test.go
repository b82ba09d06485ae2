package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
)

// everyKernel runs a test once for each instruction set of this CPU.
func everyKernel(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(k *kernelSet) { active = k }(active)
	for _, active = range available {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func filled(rng *rand.Rand, rows, columns int) Matrix {
	m := NewMatrix(rows, columns)
	for r := range rows {
		for c := range columns {
			m.Row(r)[c] = float32(rng.NormFloat64())
		}
	}
	return m
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		for range 60 {
			rows, depth, columns := RowTile*(1+rng.IntN(6)), 1+rng.IntN(300), 1+rng.IntN(270)
			a, b, start := filled(rng, depth, rows), filled(rng, depth, columns), filled(rng, rows, columns)
			signs := gf2.NewMatrix(rows, depth)
			for i := range signs.Words {
				signs.Words[i] = rng.Uint64()
			}
			dense, signed := NewMatrix(rows, columns), NewMatrix(rows, columns)
			Product(dense, start, a.Transposed(), b, rows, depth)
			NewTables().SignProduct(signed, start, signs, b, rows, depth)
			for r := range rows {
				for c := range columns {
					wantDense, wantSigned := float64(start.Row(r)[c]), float64(start.Row(r)[c])
					for k := range depth {
						wantDense += float64(a.Row(k)[r]) * float64(b.Row(k)[c])
						wantSigned += (1 - 2*float64(signs.Row(r).Bit(k))) * float64(b.Row(k)[c])
					}
					if math.Abs(float64(dense.Row(r)[c])-wantDense) > 1e-4 || math.Abs(float64(signed.Row(r)[c])-wantSigned) > 1e-4 {
						t.Fatalf("%d×%d×%d at (%d, %d): got %g and %g, want %g and %g", rows, depth, columns, r, c, dense.Row(r)[c], signed.Row(r)[c], wantDense, wantSigned)
					}
				}
			}
		}
	})
}

func TestTanhIsAccurateAndBounded(t *testing.T) {
	everyKernel(t, func(t *testing.T, _ *rand.Rand) {
		x := make([]float32, 1<<16)
		for i := range x {
			x[i] = float32(i-len(x)/2) / 2000
		}
		y := slices.Clone(x)
		Tanh(y, -1)
		for i := range x {
			if got := -float64(y[i]); math.Abs(got-math.Tanh(float64(x[i]))) > 2e-6 || math.Abs(got) > 1 {
				t.Fatalf("tanh %g = %g", x[i], got)
			}
		}
	})
}

func TestSampleHasTheRightMeansAndNoCorrelation(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		const n, draws = 70, 40000
		field := filled(rng, 1, n).Row(0)
		signs, twin := gf2.NewVector(n), gf2.NewVector(n)
		var means, pairs [n]float64
		disagreements := 0
		for row := range draws {
			Sample(gf2.Matrix{Words: signs, Stride: len(signs)}, Matrix{field, len(field), 0}, 1, n, 1, row)
			samplePlain(twin, field, uint64(random.Key(1).At(row)))
			twin.Trim(n)
			disagreements += signs.Distance(twin)
			for i := range n {
				means[i] += (1 - 2*float64(signs.Bit(i))) / draws
				pairs[i] += (1 - 2*float64(signs.Bit(i)^signs.Bit((i+1)%n))) / draws
			}
		}
		if disagreements > 3 { // rounding decides about one draw in 10⁷
			t.Errorf("%d spins differ from the plain twin's", disagreements)
		}
		for i := range n {
			want, next := math.Tanh(float64(field[i])), math.Tanh(float64(field[(i+1)%n]))
			if limit := 4.5 / math.Sqrt(draws); math.Abs(means[i]-want) > limit || math.Abs(pairs[i]-want*next) > limit {
				t.Errorf("spin %d: mean %g, pair %g; want %g, %g", i, means[i], pairs[i], want, want*next)
			}
		}
	})
}

func TestStepAndTranspose(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		m, transposed := filled(rng, 24, 40), NewMatrix(40, 24)
		Transpose(transposed, m)
		for i := range 24 * 40 {
			if transposed.Row(i % 40)[i/40] != m.Row(i / 40)[i%40] {
				t.Fatalf("element %d is misplaced", i)
			}
		}
		x, velocity := slices.Clone(m.Row(0)), slices.Clone(m.Row(1))
		Step(x, velocity, m.Row(2), 0.5, 0.25)
		for i := range x {
			if want := 0.5*m.Row(1)[i] + 0.25*m.Row(2)[i]; velocity[i] != want || x[i] != m.Row(0)[i]+want {
				t.Fatalf("element %d: velocity %g, want %g", i, velocity[i], want)
			}
		}
	})
}

func TestAddRowsSumsInOrder(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		for range 30 {
			count := 1 + rng.IntN(9)
			m := filled(rng, count+1, 1+rng.IntN(200))
			got, want := slices.Clone(m.Row(0)), slices.Clone(m.Row(0))
			AddRows(got, m.From(1), count)
			for i := range count * m.Columns {
				want[i%m.Columns] += m.Row(1 + i/m.Columns)[i%m.Columns]
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%d rows of %d: got %v, want %v", count, m.Columns, got, want)
			}
		}
	})
}

func TestMetropolisEqualsItsTwinBitForBit(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		const sites = 9
		lattice, neighbours, order := NewLattice(sites), make([]uint32, 4*sites), make([]uint32, 3000)
		var acceptance Acceptance
		var state Generators
		for w := range ReplicaWords {
			for k := range 64 {
				acceptance[k/2][k%2][w], state[k%4][w], lattice[k%sites*ReplicaWords+w] = rng.Uint64(), rng.Uint64(), rng.Uint64()
			}
		}
		for i := range neighbours {
			neighbours[i] = uint32(i/4+1+rng.IntN(sites-1)) % sites
		}
		for i := range order {
			order[i] = rng.Uint32N(sites)
		}
		twin, twinState := slices.Clone(lattice), state
		Metropolis(lattice, neighbours, order, &acceptance, &state)
		metropolisPlain(twin, neighbours, order, &acceptance, &twinState)
		if !slices.Equal(lattice, twin) || state != twinState {
			t.Error("the lattices or generators differ")
		}
	})
}

func TestDistancesCountEveryBit(t *testing.T) {
	everyKernel(t, func(t *testing.T, rng *rand.Rand) {
		m, counts := NewBits(5, 3000), make([]uint64, 5)
		for i := range m.Words {
			m.Words[i] = rng.Uint64()
		}
		Distances(counts, m.Row(2), m)
		for r, count := range counts {
			if want := m.Row(2).Distance(m.Row(r)); int(count) != want {
				t.Errorf("row %d: %d, want %d", r, count, want)
			}
		}
	})
}
