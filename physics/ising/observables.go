package ising

import (
	"context"
	"math"
	"math/bits"

	"spinscope/physics/gf2"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// Correlator measures ⟨σᵢσⱼ⟩ at one distance along both axes of a grid.
type Correlator struct {
	sites int
	pairs []shifted
}

// shifted pairs each site in mask with the one offset further on.
type shifted struct {
	offset int
	mask   gf2.Vector
}

// NewCorrelator prepares for a distance smaller than either side.
func NewCorrelator(g spins.Geometry, distance int) Correlator {
	c := Correlator{sites: g.Sites()}
	for _, step := range [2][2]int{{distance, 0}, {0, distance}} {
		var within, around shifted
		within.mask, around.mask = gf2.NewVector(c.sites), gf2.NewVector(c.sites)
		for site := range c.sites {
			if other := g.Shift(site, step[0], step[1]); other >= site {
				within.offset = other - site
				within.mask.Flip(site)
			} else {
				around.offset = site - other
				around.mask.Flip(other)
			}
		}
		c.pairs = append(c.pairs, within, around)
	}
	return c
}

// Mean returns the correlation in one configuration.
func (c Correlator) Mean(row gf2.Vector) float64 {
	opposite := 0
	for _, p := range c.pairs {
		ahead, shift := row[p.offset/64:], uint(p.offset%64)
		for w, other := range ahead {
			other >>= shift
			if w+1 < len(ahead) {
				other |= ahead[w+1] << 1 << (63 - shift)
			}
			opposite += bits.OnesCount64((row[w] ^ other) & p.mask[w])
		}
	}
	return 1 - float64(opposite)/float64(c.sites)
}

// EnergyOn returns the function that gives a configuration's energy per site, over the
// nearest neighbours of any layout.
func EnergyOn(l spins.Layout) func(row gf2.Vector) float64 {
	if l.IsGrid() {
		c := NewCorrelator(l.Geometry, 1)
		return func(row gf2.Vector) float64 { return -2 * c.Mean(row) }
	}
	bonds := l.Bonds()
	return func(row gf2.Vector) float64 {
		var opposite uint64
		for _, bond := range bonds {
			opposite += row.Bit(bond[0]) ^ row.Bit(bond[1])
		}
		return (2*float64(opposite) - float64(len(bonds))) / float64(l.Sites())
	}
}

// Magnetisation is the mean spin.
func Magnetisation(row gf2.Vector, sites int) float64 {
	return 1 - 2*float64(row.Weight())/float64(sites)
}

// Correlation estimates ⟨σᵢσⱼ⟩ at distances 0 … L/2.
func Correlation(s *spins.Samples) []stats.Estimate {
	estimates, values := make([]stats.Estimate, min(s.Geometry.Width, s.Geometry.Height)/2+1), make([]float64, s.Rows)
	for distance := range estimates {
		c := NewCorrelator(s.Geometry, distance)
		for row := range values {
			values[row] = c.Mean(s.Bits.Row(row))
		}
		estimates[distance] = stats.Jackknife(first, blocks, values)
	}
	return estimates
}

// Observables are per site. The fluctuation formulas hold in equilibrium only,
// and are NaN at T = 0.
type Observables struct {
	Temperature    float64
	Energy         stats.Estimate
	Magnetisation  stats.Estimate // ⟨|m|⟩
	SpecificHeat   stats.Estimate // N(⟨e²⟩ − ⟨e⟩²)/T²
	Susceptibility stats.Estimate // N(⟨m²⟩ − ⟨|m|⟩²)/T
	Binder         stats.Estimate // 1 − ⟨m⁴⟩/3⟨m²⟩²
}

const blocks = 40

func first(means []float64) float64 { return means[0] }

// Measure returns the observables at each temperature.
func Measure(ctx context.Context, crew work.Crew, s *spins.Samples) ([]Observables, error) {
	groups, energy, n := s.ByTemperature(spins.Range(s.Rows)), EnergyOn(s.Layout), float64(s.Sites())
	all := make([]Observables, len(groups))
	return all, crew.Each(ctx, len(groups), func(g int) error {
		rows, t := groups[g].Rows, groups[g].Temperature
		series := func() []float64 { return make([]float64, len(rows)) }
		e, e2, m, m2, m4 := series(), series(), series(), series(), series()
		for i, row := range rows {
			e[i], m[i] = energy(s.Bits.Row(row)), math.Abs(Magnetisation(s.Bits.Row(row), s.Sites()))
			e2[i], m2[i] = e[i]*e[i], m[i]*m[i]
			m4[i] = m2[i] * m2[i]
		}
		fluctuation := func(over float64) func([]float64) float64 {
			if over == 0 {
				over = math.NaN()
			}
			return func(x []float64) float64 { return n * (x[1] - x[0]*x[0]) / over }
		}
		all[g] = Observables{
			t, stats.Jackknife(first, blocks, e), stats.Jackknife(first, blocks, m),
			stats.Jackknife(fluctuation(t*t), blocks, e, e2), stats.Jackknife(fluctuation(t), blocks, m, m2),
			stats.Jackknife(func(x []float64) float64 { return 1 - x[1]/(3*x[0]*x[0]) }, blocks, m2, m4),
		}
		return nil
	})
}
