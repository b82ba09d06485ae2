package rbm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spinscope/physics/check"
	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/reference"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

var crew = work.Crew{Workers: 2}

func referenceMachine(t *testing.T) *Machine {
	r := reference.Load(t).Machine
	return &Machine{len(r.VisibleBias), len(r.HiddenBias), slices.Concat(slices.Concat(r.Weights...), r.VisibleBias, r.HiddenBias)}
}

func biased(visible, hidden int, spread float64) *Machine {
	m, rng := New(visible, hidden), rand.New(rand.NewPCG(1, 1))
	for i := range m.Theta {
		m.Theta[i] = spread * rng.NormFloat64()
	}
	return m
}

// widened adds uncoupled visible units, which takes a machine past enumeration.
func widened(m *Machine) *Machine {
	wide := New(MaxFew+5, m.Hidden)
	copy(wide.W(), m.W())
	copy(wide.A(), m.A())
	copy(wide.B(), m.B())
	return wide
}

func TestCouplingsMatchTheReference(t *testing.T) {
	m, want := referenceMachine(t), reference.Load(t).Machine
	_, logZ := m.LogProbabilities()
	check.Near(t, "ln Z", logZ, want.LogZ, 1e-9)
	logP, _ := m.FromOccupations().LogProbabilities()
	empty := 0.0
	for _, b := range m.B() {
		empty += math.Log1p(math.Exp(b))
	}
	check.Near(t, "ln Z of 0/1 units", empty-logP[0], want.LogZ01, 1e-9)
	for _, form := range []func(*Machine) *Machine{(*Machine).Clone, widened} {
		spin, err := form(m).Couplings(t.Context(), crew, Sets(6, 6), Spin)
		check.OK(t, err)
		occupation, err := form(m.FromOccupations()).Couplings(t.Context(), crew, Sets(6, 6), Occupation)
		check.OK(t, err)
		for i, c := range want.Couplings {
			check.Near(t, fmt.Sprint("spin ", c.Sites), spin[i], c.Spin, 1e-9)
			check.Near(t, fmt.Sprint("occupation ", c.Sites), occupation[i], c.Occupation, 1e-9)
		}
	}
}

func TestLargeMachineMatchesTheReference(t *testing.T) {
	want := reference.Load(t).Large
	m := New(want.Visible, want.Hidden)
	for unit := range m.Hidden {
		j := float64(unit)
		m.B()[unit] = 0.5 * math.Sin(j+1)
		for site := range m.Visible {
			i := float64(site)
			m.Row(site)[unit] = 0.3 * math.Cos(0.37*i*(j+1)+j) * math.Exp(-(i-6*j)*(i-6*j)/625)
		}
	}
	for _, c := range want.Couplings {
		got, err := m.Couplings(t.Context(), crew, [][]int{c.Sites}, Spin)
		check.OK(t, err)
		check.Near(t, fmt.Sprint(c.Sites), got[0], c.Spin, 1e-9)
	}
}

func TestDecoupleRoundTrips(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 20 {
		v, want := []Variables{Spin, Occupation}[trial%2], make([]float64, 1<<9)
		var terms []Coupling
		for range 3 {
			term := Coupling{rng.Perm(9)[:1+rng.IntN(MaxDecoupled)], 3 * rng.NormFloat64()}
			terms = append(terms, term)
			want[SetIndex(term.Sites)] += term.Value
		}
		m, err := Decouple(9, InSpins(terms, v), 1<<14)
		check.OK(t, err)
		check.Near(t, fmt.Sprint(terms), floats.Distance(m.AllCouplings(v)[1:], want[1:], math.Inf(1)), 0, 1e-6)
	}
	check.Near(t, "weight for eight spins", auxiliaryWeight(8, 1), 1.262, 5e-4)
}

func TestExactGradientMatchesFiniteDifferences(t *testing.T) {
	m, q := referenceMachine(t), make([]float64, 64)
	for state := range q {
		q[state] = float64(state % 7)
	}
	o, gradient := newObjective(6, 4, shares(q), 0.01), make([]float64, len(m.Theta))
	want := fd.Gradient(nil, func(theta []float64) float64 { return o.evaluate(gradient, theta) }, m.Theta, &fd.Settings{Formula: fd.Central})
	o.evaluate(gradient, m.Theta)
	check.Near(t, "largest difference", floats.Distance(gradient, want, math.Inf(1)), 0, 1e-8)
}

func TestGibbsSamplingMatchesEnumeration(t *testing.T) {
	m, start := biased(6, 4, 0.4), spins.New(spins.NewLine(6), 40000)
	end := spins.New(start.Geometry, start.Rows)
	check.OK(t, m.Flow(t.Context(), crew, start, 1, 40, 1, func(_, chain int, v gf2.Vector, _ []float32) { copy(end.Bits.Row(chain), v) }))
	p := make([]float64, 64)
	for state := range p {
		p[state] = math.Exp(m.LogWeight(gf2.Vector{uint64(state)}))
	}
	reference.ChiSquared(t, "Gibbs", end.Histogram(spins.Range(end.Rows)), p)
}

func TestAnnealingFindsTheExactPartitionFunction(t *testing.T) {
	m := biased(16, 30, 0.3)
	_, want := m.LogProbabilities()
	got, err := newLayers(m).anneal(t.Context(), crew, 256, 1000, random.New(1, random.Anneal))
	check.OK(t, err)
	check.Near(t, "ln Z", got.Value, want, 4*got.Error)
	check.Near(t, "its error", got.Error, 0, 0.03)
}

func TestSpectrumMatchesTheSVD(t *testing.T) {
	for _, m := range []*Machine{biased(30, 7, 1), biased(7, 30, 1)} {
		s, err := m.Spectrum()
		check.OK(t, err)
		var svd mat.SVD
		var u mat.Dense
		svd.Factorize(mat.NewDense(m.Visible, m.Hidden, m.W()), mat.SVDThin)
		svd.UTo(&u)
		for k, sigma := range svd.Values(nil) {
			check.Near(t, "eigenvalue", s.Values[k], sigma*sigma, 1e-10)
			check.Near(t, "overlap", math.Abs(floats.Dot(s.Vectors[k], mat.Col(nil, k, &u))), 1, 1e-10)
		}
	}
}

func TestAlignmentUndoesSignsAndRotations(t *testing.T) {
	fixed := Spectrum{[]float64{5, 2, 1.99}, [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
	turned := Spectrum{fixed.Values, [][]float64{{-1, 0, 0}, {0, 0.6, 0.8}, {0, 0.8, -0.6}}}
	for k, u := range turned.AlignedTo(fixed).Vectors {
		check.Near(t, "distance", floats.Distance(u, fixed.Vectors[k], 2), 0, 1e-12)
	}
}

func TestFixedPointNoticesDriftAndMemory(t *testing.T) {
	series := func(value func(chain, step int) float64) FixedPoint {
		all, rng := make([][]float32, 90), rand.New(rand.NewPCG(1, 3))
		for chain := range all {
			for step := range 200 {
				all[chain] = append(all[chain], float32(value(chain, step)+0.1*rng.NormFloat64()))
			}
		}
		return NewFixedPoint(all)
	}
	flat := series(func(int, int) float64 { return -1 })
	check.Near(t, "fixed point", flat.Value, -1, 4*flat.Error)
	if flat.Drifting() || flat.Remembers() ||
		!series(func(_, step int) float64 { return float64(step) / 1000 }).Drifting() ||
		!series(func(chain, _ int) float64 { return float64(chain) / 500 }).Remembers() {
		t.Error("only the flat series has settled")
	}
}
