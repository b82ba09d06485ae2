package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// CouplingsParams choose which terms of ln p to read.
type CouplingsParams struct {
	Order     *int   `json:"order,omitempty" help:"Every coupling up to this order. By default all for up to 12 sites, and pairs beyond."`
	Sites     string `json:"sites" help:"Only the coupling of these sites, such as 0,1,4-7."`
	Variables string `json:"variables" default:"spin" help:"Expand in spins σ = ±1, or in occupations n = (1 − σ)/2: spin or occupation."`
	Seed      int    `json:"seed" default:"1" help:"Seed of the random numbers."`
}

// Validate checks what can be checked without the machine.
func (p CouplingsParams) Validate() error {
	if p.Order != nil && p.Sites != "" {
		return input.Refuse("sites", "cannot go with an order: ask for one or the other")
	}
	return errors.Join(input.Optional("order", p.Order, 1, 64), input.OneOf("variables", p.Variables, string(rbm.Spin), string(rbm.Occupation)), input.Seed(p.Seed))
}

const (
	mostCouplings = 2_000_000
	mostRefitted  = 10
)

// Couplings is terms of a machine's ln p, and what they can be held against.
type Couplings struct {
	Model     *Model
	Variables rbm.Variables
	Sets      [][]int // of visible units
	Values    []float64
	Errors    []float64 // or nil
	Exact     []float64 // or nil
	Fit       *rbm.Fit  // or nil
}

func (p CouplingsParams) sets(m *Model) ([][]int, error) {
	if p.Sites != "" {
		sites, err := input.Sites(p.Sites, m.Layout)
		if err == nil && len(sites) > rbm.MaxFew && rbm.Variables(p.Variables) == rbm.Occupation {
			err = input.Refuse("sites", fmt.Sprintf("a coupling of occupations has at most %d sites", rbm.MaxFew))
		}
		return [][]int{sites}, err
	}
	order := orElse(p.Order, 2)
	if m.Visible <= fewSpins {
		order = orElse(p.Order, m.Visible)
	}
	if count := rbm.CountSets(m.Visible, order); count > mostCouplings {
		return nil, input.Refuse("order", fmt.Sprintf("%d sites have %.0f couplings up to order %d, and the limit is %d: ask for a lower order, or for one set", m.Visible, count, order, mostCouplings))
	}
	return rbm.Sets(m.Visible, order), nil
}

// Run reads the couplings, with their errors where the spins are few.
func (p CouplingsParams) Run(ctx context.Context, crew work.Crew, m *Model) (c *Couplings, err error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	c = &Couplings{Model: m, Variables: rbm.Variables(p.Variables)}
	if c.Sets, err = p.sets(m); err != nil {
		return nil, err
	}
	if c.Values, err = m.Couplings(ctx, crew, c.Sets, c.Variables); err != nil {
		return nil, err
	}
	if m.Origin.Counts != nil && m.Visible <= mostRefitted && m.Run != nil && m.Run.Settings.Method != rbm.MeanField && m.Run.Outcome != rbm.Unfinished {
		refit := exactSettings(m.Visible, p.Seed)
		if refit.Hidden = max(refit.Hidden, m.Hidden); m.Run.Settings.Method == rbm.Exact {
			refit.Penalty = m.Run.Settings.Penalty
		}
		spread, err := m.CouplingErrors(ctx, crew, m.Origin.Counts, refit, c.Variables)
		if err != nil {
			return nil, err
		}
		c.Errors = c.pick(spread)
	}
	return c, c.findExact(ctx, crew)
}

func (c *Couplings) pick(all []float64) []float64 {
	picked := make([]float64, len(c.Sets))
	for i, set := range c.Sets {
		picked[i] = all[rbm.SetIndex(set)]
	}
	return picked
}

// exactCouplings expands the entanglement Hamiltonian's diagonal (Paper T, Eq. 35). The
// couplings that forbid outcomes are infinite.
func exactCouplings(p []float64, v rbm.Variables) []float64 {
	finite, forbidden := make([]float64, len(p)), make([]float64, len(p))
	for state := range p {
		if p[state] > 1e-14 {
			finite[state] = math.Log(p[state])
		} else {
			forbidden[state] = -1
		}
	}
	rbm.Expand(finite, v)
	for set, pull := range rbm.Expand(forbidden, v) {
		if math.Abs(pull) > 1e-9 {
			finite[set] = math.Inf(int(math.Copysign(1, pull)))
		}
	}
	return finite
}

// findExact fills in the true couplings, where the data came from a known state.
func (c *Couplings) findExact(ctx context.Context, crew work.Crew) error {
	m, o := c.Model, c.Model.Origin
	if p := o.Ising; p != nil && p.Temperature != nil && *p.Temperature > 0 && !p.Quenched() && m.Layout.IsGrid() && c.Variables == rbm.Spin {
		bonds := map[[2]int]float64{}
		for _, bond := range m.Layout.Bonds() {
			bonds[[2]int{min(bond[0], bond[1]), max(bond[0], bond[1])}] += 1 / *p.Temperature
		}
		c.Exact = make([]float64, len(c.Sets))
		for i, set := range c.Sets {
			if len(set) == 2 {
				c.Exact[i] = bonds[[2]int{slices.Min(set), slices.Max(set)}]
			}
		}
	}
	if o.Toric == nil && o.Honeycomb == nil || m.Visible > fewSpins || o.Bases == "" {
		return nil
	}
	bases, err := spins.ParseBases(o.Bases, m.Visible)
	if err != nil {
		return err
	}
	state, err := o.prepare(ctx, crew)
	if err != nil || state.Geometry != m.Layout.Geometry {
		return err
	}
	if p := state.probabilities(m.Layout.ColumnsOf(spins.Range(m.Visible)), bases, o.readout().Noise); p != nil {
		c.Exact = c.pick(exactCouplings(p, c.Variables))
	}
	return nil
}

// Assessed returns the couplings with the machine's fit to a dataset.
func (c *Couplings) Assessed(ctx context.Context, crew work.Crew, d *Dataset, seed int) (*Couplings, error) {
	samples, err := c.Model.SamplesIn(d)
	if err != nil {
		return nil, err
	}
	fit, err := c.Model.Assess(ctx, crew, samples, uint64(seed))
	assessed := *c
	assessed.Fit = &fit
	return &assessed, err
}

// Columns returns the sites of coupling i as columns of the data.
func (c *Couplings) Columns(i int) []int { return c.Model.Layout.ColumnsOf(c.Sets[i]) }

// Strongest returns the index of the largest coupling, and the size of the next.
func (c *Couplings) Strongest() (top int, next float64) {
	for i, value := range c.Values {
		if math.Abs(value) > math.Abs(c.Values[top]) {
			top, next = i, math.Abs(c.Values[top])
		} else if i != top {
			next = max(next, math.Abs(value))
		}
	}
	return top, next
}
