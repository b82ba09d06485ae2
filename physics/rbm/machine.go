// Package rbm trains restricted Boltzmann machines on ±1 spins and reads what
// they have learned.
package rbm

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

// MaxFew is the most visible units whose states are enumerated.
const MaxFew = 20

// Machine is p(v, h) ∝ exp(a·v + b·h + vᵀWh) with ±1 units.
type Machine struct {
	Visible, Hidden int
	// Theta is W (visible × hidden, by rows), then a, then b.
	Theta []float64
}

// New returns a machine of zeros.
func New(visible, hidden int) *Machine {
	return &Machine{visible, hidden, make([]float64, visible*hidden+visible+hidden)}
}

func newRandom(visible, hidden int, spread float64, rng *rand.Rand) *Machine {
	m := New(visible, hidden)
	for i := range m.W() {
		m.Theta[i] = float64(float32(spread * rng.NormFloat64()))
	}
	return m
}

// W returns the weights.
func (m *Machine) W() []float64 { return m.Theta[:m.Visible*m.Hidden] }

// Row returns the weights of visible unit i.
func (m *Machine) Row(i int) []float64 { return m.Theta[i*m.Hidden:][:m.Hidden] }

// Unit returns a copy of the weights of hidden unit j.
func (m *Machine) Unit(j int) []float64 {
	weights := make([]float64, m.Visible)
	for i := range weights {
		weights[i] = m.Row(i)[j]
	}
	return weights
}

// A returns the visible biases.
func (m *Machine) A() []float64 { return m.Theta[m.Visible*m.Hidden:][:m.Visible] }

// B returns the hidden biases.
func (m *Machine) B() []float64 { return m.Theta[m.Visible*(m.Hidden+1):] }

// Clone returns an independent copy.
func (m *Machine) Clone() *Machine { return &Machine{m.Visible, m.Hidden, slices.Clone(m.Theta)} }

// FromOccupations reads m's numbers as a machine of 0/1 units, and returns the
// ±1 machine with the same distribution under n = (1 − σ)/2.
func (m *Machine) FromOccupations() *Machine {
	s := New(m.Visible, m.Hidden)
	floats.ScaleTo(s.W(), 0.25, m.W())
	floats.ScaleTo(s.B(), -0.5, m.B())
	for i, a := range m.A() {
		s.A()[i] = -a/2 - floats.Sum(s.Row(i))
		floats.Sub(s.B(), s.Row(i))
	}
	return s
}

// LogWeight is ln Σ_h exp(a·v + b·h + vᵀWh).
func (m *Machine) LogWeight(v gf2.Vector) float64 {
	values, field := spins.Values(v, m.Visible), slices.Clone(m.B())
	for i, s := range values {
		floats.AddScaled(field, s, m.Row(i))
	}
	return floats.Dot(values, m.A()) + logCoshSum(field, field)
}

// logCoshSum returns Σ ln 2cosh x, and writes tanh x.
func logCoshSum(tanh, x []float64) (sum float64) {
	product := 1.0
	for j, v := range x {
		decay := math.Exp(-2 * math.Abs(v))
		sum += math.Abs(v)
		tanh[j] = math.Copysign((1-decay)/(1+decay), v)
		if product *= 1 + decay; product > 1e300 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}

// enumerate visits every state, in which bit i is set where spin i is −1, with
// its log weight and ⟨h|v⟩. A Gray code changes one spin at a time.
func (m *Machine) enumerate(visit func(state int, logWeight float64, hidden []float64)) {
	field, hidden, bias := slices.Clone(m.B()), make([]float64, m.Hidden), floats.Sum(m.A())
	for i := range m.Visible {
		floats.Add(field, m.Row(i))
	}
	for n, state := 1, 0; ; n++ {
		visit(state, bias+logCoshSum(hidden, field), hidden)
		if n == 1<<m.Visible {
			return
		}
		i := bits.TrailingZeros(uint(n))
		state ^= 1 << i
		change := float64(2 - 4*(state>>i&1))
		floats.AddScaled(field, change, m.Row(i))
		bias += change * m.A()[i]
	}
}

// LogProbabilities returns ln p of every state, and ln Z, for few visible units.
func (m *Machine) LogProbabilities() (logP []float64, logZ float64) {
	logP = make([]float64, 1<<m.Visible)
	m.enumerate(func(state int, logWeight float64, _ []float64) { logP[state] = logWeight })
	logZ = floats.LogSumExp(logP)
	floats.AddConst(-logZ, logP)
	return logP, logZ
}

// Embed multiplies in a smaller machine on some of the sites. Its hidden units replace those
// of m from first on.
func (m *Machine) Embed(part *Machine, sites []int, first int) {
	for site := range m.Visible {
		clear(m.Row(site)[first:][:part.Hidden])
	}
	for i, site := range sites {
		copy(m.Row(site)[first:], part.Row(i))
		m.A()[site] += part.A()[i]
	}
	copy(m.B()[first:], part.B())
}
