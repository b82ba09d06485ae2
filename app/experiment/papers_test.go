package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"spinscope/app/input"
	"spinscope/physics/check"
	"spinscope/physics/info"
	"spinscope/physics/rbm"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

var crew = work.Crew{Workers: 2}

func trained(t testing.TB, p Preset) (*Model, *Dataset) {
	d, err := p.Data.Generate(t.Context(), crew)
	check.OK(t, err)
	m, err := p.Train.Begin(t.Context(), crew, d)
	check.OK(t, err)
	m, err = m.Train(t.Context(), crew, d, Watch{})
	check.OK(t, err)
	return m, d
}

func couplingsOf(t testing.TB, m *Model) *Couplings {
	c, err := input.Defaults[CouplingsParams]().Run(t.Context(), crew, m)
	check.OK(t, err)
	return c
}

// topOrder returns the coupling of all spins, and its ratio to the largest other one.
func topOrder(t *testing.T, p Preset) (value, ratio float64) {
	m, _ := trained(t, p)
	c := couplingsOf(t, m)
	last := len(c.Values) - 1
	return c.Values[last], c.Values[last] / max(slices.Max(c.Values[:last]), -slices.Min(c.Values[:last]))
}

func TestAPlaquetteIsOneFourthOrderCoupling(t *testing.T) {
	for seed := 1; seed <= 20; seed++ {
		p := PaperT()
		p.Data.Toric.Seed, p.Train.Seed = seed, seed
		if value, ratio := topOrder(t, p); value < 2.5 || ratio < 10 {
			t.Errorf("seed %d: J₄ = %g, %g times the next", seed, value, ratio)
		}
		p.Data.Toric.Noise = 0.05
		value, _ := topOrder(t, p)
		check.Near(t, fmt.Sprint("noisy J₄, seed ", seed), value, 0.79, 0.07)
	}
	for _, method := range []rbm.Method{rbm.CD, rbm.PCD} {
		p := PaperT()
		p.Train.Method = string(method)
		if value, ratio := topOrder(t, p); value < 2.5 || ratio < 10 {
			t.Errorf("%s: J₄ = %g, %g times the next", method, value, ratio)
		}
	}
}

func TestCouplingErrorsCoverTheExactValues(t *testing.T) {
	for _, test := range []struct {
		name, method  string
		noise         float64
		hidden, seeds int
	}{
		{"noisy shots", "exact", 0.05, 6, 30}, {"forbidden outcomes", "exact", 0, 6, 20},
		{"too few hidden units", "exact", 0.05, 2, 4}, {"noisy updates", "cd", 0.05, 8, 10},
	} {
		var count, covered, misses, errors float64
		for seed := 1; seed <= test.seeds; seed++ {
			p := PaperT()
			p.Data.Toric.Seed, p.Data.Toric.Noise, p.Train.Seed, p.Train.Hidden, p.Train.Method = seed, test.noise, seed, &test.hidden, test.method
			m, _ := trained(t, p)
			c := couplingsOf(t, m)
			for i, exact := range c.Exact {
				if miss := math.Abs(c.Values[i] - exact); !math.IsInf(exact, 0) {
					if count, misses, errors = count+1, math.Hypot(misses, miss), math.Hypot(errors, c.Errors[i]); miss < 1.96*c.Errors[i] {
						covered++
					}
				}
			}
		}
		if covered < 0.88*count || errors < 0.8*misses || errors > 2*misses {
			t.Errorf("%s: %g of %g are covered, and the errors are %.2f of the misses", test.name, covered, count, errors/misses)
		}
	}
}

func TestInfiniteCouplingsHaveNoError(t *testing.T) {
	m, _ := trained(t, PaperT())
	for _, variables := range []rbm.Variables{rbm.Spin, rbm.Occupation} {
		c, err := CouplingsParams{Variables: string(variables), Seed: 1}.Run(t.Context(), crew, m)
		check.OK(t, err)
		for i, exact := range c.Exact {
			if math.IsInf(exact, 0) != math.IsNaN(c.Errors[i]) {
				t.Errorf("%s %v: exactly %g, with error %g", variables, c.Sets[i], exact, c.Errors[i])
			}
		}
	}
}

const hexagon = "1,2,3,8,7,6"

func TestAHexagonIsOneSixthOrderCoupling(t *testing.T) {
	for seed := 1; seed <= 10; seed++ {
		data, train := input.Defaults[HoneycombParams](), input.Defaults[TrainParams]()
		data.Seed, train.Seed, train.Sites, train.Hidden = seed, seed, hexagon, new(12)
		if value, ratio := topOrder(t, Preset{Data: Origin{Honeycomb: &data}, Train: train}); ratio < 3 {
			t.Errorf("seed %d: J₆ = %g, %g times the next", seed, value, ratio)
		}
	}
}

func TestTheRightBasisRanksFirst(t *testing.T) {
	code, comb := input.Defaults[ToricParams](), input.Defaults[HoneycombParams]()
	code.Size, code.Basis, comb.Basis, comb.Shots = 5, "random", "random", 50_000
	for _, test := range []struct {
		data         Origin
		sites, basis string
	}{
		{Origin{Toric: &code}, input.FormatList(toric.New(5).Plaquette(1, 1)), "zzzz"},
		{Origin{Toric: &code}, input.FormatList(toric.New(5).Star(1, 1)), "xxxx"},
		{Origin{Honeycomb: &comb}, hexagon, "zyxzyx"},
	} {
		d, err := test.data.Generate(t.Context(), crew)
		check.OK(t, err)
		found, err := LoopsParams{Sites: test.sites, Seed: 1}.Run(t.Context(), crew, d)
		check.OK(t, err)
		if found.Ranking[0].Basis != test.basis {
			t.Errorf("want %s: %s", test.basis, found.Summary())
		}
	}
}

func TestRegionsGivenASpinAndUnderNoise(t *testing.T) {
	p := input.Defaults[ToricParams]()
	p.Noise = 0.05
	q, err := Origin{Toric: &p}.Measure(t.Context(), crew)
	check.OK(t, err)
	r, err := q.Exact(t.Context(), crew, RegionParams{Parts: "52/55/76", Given: new(53), GivenValue: -1})
	check.OK(t, err)
	r, err = q.Sample(t.Context(), crew, r)
	check.OK(t, err)
	even := (1 + math.Pow(0.9, 4)) / 2
	want, sampled := info.Shannon([]float64{even, 1 - even})-math.Ln2, r.Columns[0].SampledValue(info.Entropies.Information)
	check.Near(t, "quantum", r.Quantum.Exact.Information(), -math.Ln2, 1e-12)
	check.Near(t, "z", r.Columns[0].Exact.Information(), want, 1e-12)
	check.Near(t, "z shots", sampled.Value, want, 4*sampled.Error)
	if !strings.Contains(r.Summary(), "x shots have no such loop") {
		t.Error(r.Summary())
	}
}

func TestSweepFollowsTheClosedForm(t *testing.T) {
	s, err := SweepParams{Sweep: "noise", SweepTo: new(0.1), Points: 3}.Run(t.Context(), crew, PaperT().Data, RegionParams{Parts: "52/55/76/53", GivenValue: 1})
	check.OK(t, err)
	if !math.IsNaN(s.Points[0].Coupling.Error) {
		t.Errorf("the infinite coupling is %v", s.Points[0].Coupling)
	}
	for _, point := range s.Points[1:] {
		want := math.Atanh(math.Pow(1-2*point.Value, 4))
		check.Near(t, "exact coupling", point.ExactCoupling, want, 1e-9)
		check.Near(t, "the machine's", point.Coupling.Value, want, 4*point.Coupling.Error)
	}
}

func TestPaperIEigenvectorsAndFixedPoints(t *testing.T) {
	for _, want := range []struct {
		temps             int
		energy, tolerance float64
	}{{30, -1.66, 0.08}, {60, -1.53, 0.05}, {100, -1.35, 0.05}, {700, -1.04, 0.15}} {
		m, d := trained(t, PaperI(20, want.temps, 64, 1))
		flow, err := input.Defaults[FlowParams]().Run(t.Context(), crew, m, d)
		check.OK(t, err)
		check.Near(t, fmt.Sprint("fixed point at N_temp = ", want.temps), flow.Fixed.Value, want.energy, want.tolerance)
		p, err := m.Eigenvectors()
		check.OK(t, err)
		structured := p.Structured(0.3)
		n := len(structured)
		if flow.Unsettled != "" || want.temps == 100 && (n != 64 || p.Values[4]/p.Values[5] < 1.15) || want.temps == 700 && (n < 5 || n > 15 || structured[0] != 64-n) {
			t.Errorf("N_temp = %d: %s %s", want.temps, p.Summary(0.3), flow.Summary())
		}
	}
}

func TestTheIsingHamiltonianIsRecovered(t *testing.T) {
	m, _ := trained(t, Recovery())
	near, far := couplingsOf(t, m).Pairs()
	check.Near(t, "neighbours", near[0], 0.385, 0.02)
	check.Near(t, "other pairs", far[0], 0, 0.01)
}

func TestAWholeToricCodeIsLearnedByDefault(t *testing.T) {
	data, train := input.Defaults[ToricParams](), input.Defaults[TrainParams]()
	data.Size, train.Updates = 5, new(1000)
	m, d := trained(t, Preset{Data: Origin{Toric: &data}, Train: train})
	fit, err := m.Assess(t.Context(), crew, d.Samples, 1)
	check.OK(t, err)
	check.Near(t, "ln p of one of the 2²⁴ noise-free shots", fit.LogLikelihood.Value, -24*math.Ln2, 1)

	data.Noise, data.Shots, train.Updates = 0.05, 10_000, nil
	m, _ = trained(t, Preset{Data: Origin{Toric: &data}, Train: train})
	var plaquettes [][]int
	for cell := range 25 {
		plaquettes = append(plaquettes, toric.New(5).Plaquette(cell%5, cell/5))
	}
	values, err := m.Couplings(t.Context(), crew, plaquettes, rbm.Spin)
	check.OK(t, err)
	for i, value := range values { // the code's other loops share a little of the one loop's closed form
		check.Near(t, fmt.Sprint("plaquette ", i), value, math.Atanh(math.Pow(0.9, 4)), 0.15)
	}
}

func TestOverfittingStopsUnlessUpdatesAreGiven(t *testing.T) {
	scarce := Recovery()
	scarce.Data.Ising.PerTemperature = new(2000)
	m, _ := trained(t, scarce)
	if near, _ := couplingsOf(t, m).Pairs(); m.Run.Outcome != rbm.Overfitted || near[0] > 0.42 {
		t.Errorf("neighbours couple by %g: %s", near[0], m.Summary())
	}
	scarce.Train.Updates = new(3000)
	if m, _ := trained(t, scarce); m.Run.Update != 3000 {
		t.Error(m.Summary())
	}
	scarce.Data.Ising.Size, scarce.Data.Ising.PerTemperature, scarce.Train = 3, new(200), input.Defaults[TrainParams]()
	if m, _ := trained(t, scarce); m.Run.Settings.Method != rbm.Exact || m.Run.Outcome != rbm.Overfitted {
		t.Error(m.Summary())
	}
}

func TestExactTrainingMakesEveryUpdateAskedFor(t *testing.T) {
	for _, updates := range []int{1, 1001, 30_000} {
		p := PaperT()
		p.Train.Updates = &updates
		if m, _ := trained(t, p); m.Run.Update != updates {
			t.Errorf("%d updates of %d", m.Run.Update, updates)
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("0,1,4-6: 0.5 # a term\n2: -1")
	f.Add(`{"couplings": [{"sites": [3, 1], "value": 2}], "variables": "occupation"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if terms, err := ParseTerms(text); err == nil {
			if again, err := ParseTerms(terms.String()); err != nil || again.String() != terms.String() {
				t.Fatalf("%q became %q: %v", terms, again, err)
			}
		}
	})
}
