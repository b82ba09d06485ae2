package experiment

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spinscope/physics/spins"
	"spinscope/physics/stats"
)

// PairMatrix is the coupling of every two sites.
type PairMatrix struct {
	Layout    spins.Layout
	Values    []float64
	Distances []float64
	Profile   []stats.Estimate // mean and standard deviation at each distance
	Bond      float64          // the true 1/T, or 0
}

// PairMatrix returns nil unless all pairs were computed.
func (c *Couplings) PairMatrix() *PairMatrix {
	layout, n := c.Model.Layout, c.Model.Visible
	if n < 2 || len(c.Sets) < n+n*(n-1)/2 {
		return nil
	}
	p, byDistance := &PairMatrix{Layout: layout, Values: make([]float64, n*n)}, map[float64][]float64{}
	for i, set := range c.Sets[n:][:n*(n-1)/2] {
		p.Values[set[0]*n+set[1]], p.Values[set[1]*n+set[0]] = c.Values[n+i], c.Values[n+i]
		distance := math.Round(1e6*layout.Geometry.Distance(layout.Column(set[0]), layout.Column(set[1]))) / 1e6
		byDistance[distance] = append(byDistance[distance], c.Values[n+i])
	}
	p.Distances = slices.Sorted(maps.Keys(byDistance))
	for _, distance := range p.Distances {
		mean, spread := stat.MeanStdDev(byDistance[distance], nil)
		p.Profile = append(p.Profile, stats.Estimate{Value: mean, Error: spread})
	}
	if c.Exact != nil && c.Model.Origin.Ising != nil {
		p.Bond = slices.Max(c.Exact)
	}
	return p
}

// Pairs returns the mean and standard deviation of the couplings of nearest neighbours, and
// of all other pairs. They are NaN where there are none.
func (c *Couplings) Pairs() (neighbours, others [2]float64) {
	bonded := map[[2]int]bool{}
	for _, bond := range c.Model.Layout.Bonds() {
		bonded[bond], bonded[[2]int{bond[1], bond[0]}] = true, true
	}
	var near, far []float64
	for i, set := range c.Sets {
		if len(set) == 2 && bonded[[2]int(set)] {
			near = append(near, c.Values[i])
		} else if len(set) == 2 {
			far = append(far, c.Values[i])
		}
	}
	neighbours[0], neighbours[1] = stat.MeanStdDev(near, nil)
	others[0], others[1] = stat.MeanStdDev(far, nil)
	return neighbours, others
}
