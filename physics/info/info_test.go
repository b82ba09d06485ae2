package info_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
	"spinscope/physics/work"
)

var crew = work.Crew{Workers: 2}

func zShots(t *testing.T, c toric.Code, shots int, noise float64, seed uint64) *spins.Samples {
	s, err := c.Shots(t.Context(), work.Crew{}, shots, spins.NewBases(1, c.Sites()), seed)
	check.OK(t, err)
	s.AddReadoutNoise(noise, seed)
	return s
}

// noisyLoop is Iₙ = ln 2 − H(parity) for an even loop.
func noisyLoop(n int, noise float64) float64 {
	even := (1 + math.Pow(1-2*noise, float64(n))) / 2
	return math.Ln2 - info.Shannon([]float64{even, 1 - even})
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	c := toric.New(5)
	cases := []struct {
		name  string
		parts [][]int
		shots int
		pool  bool
		want  float64
	}{
		{"plaquette", c.Loop(0, 0, 1, 1), 5000, false, noisyLoop(4, 0.05)},
		{"loop of six", c.Loop(0, 0, 2, 1), 5000, false, noisyLoop(6, 0.05)},
		{"independent spins", c.Collinear(0, 0), 5000, false, 0},
		{"pooled plaquette", c.Loop(0, 0, 1, 1), 60, true, noisyLoop(4, 0.05)},
	}
	for _, test := range cases {
		covered := 0
		for seed := range uint64(1000) {
			sampled, err := info.FromShots(t.Context(), crew, zShots(t, c, test.shots, 0.05, seed), test.parts, info.Options{Pool: test.pool, Seed: seed})
			check.OK(t, err)
			if e := sampled.Estimate(info.Entropies.Information); math.Abs(e.Value-test.want) < 1.96*e.Error {
				covered++
			}
		}
		if t.Logf("%s: %d of 1000", test.name, covered); covered < 900 {
			t.Fail()
		}
	}
}

func TestEstimatesOfEveryUnion(t *testing.T) {
	c := toric.New(6)
	parts := c.Disk(2.5, 2.5)
	sampled, err := info.FromShots(t.Context(), crew, zShots(t, c, 100_000, 0, 1), parts, info.Options{})
	check.OK(t, err)
	_, z, _ := c.Entropies(parts)
	for set := range z {
		check.Near(t, fmt.Sprint("union ", set), sampled.Entropies[set], z[set], 0.005)
	}
}

func TestRegionsWiderThanAWord(t *testing.T) {
	s, rng := spins.New(spins.NewLine(150), 20000), rand.New(rand.NewPCG(1, 1))
	for row := range s.Rows {
		a, b := rng.IntN(2), rng.IntN(2)
		for site := range 150 {
			if []int{a, b, a ^ b}[site/50] == 1 {
				s.Bits.Row(row).Flip(site)
			}
		}
	}
	sampled, err := info.FromShots(t.Context(), crew, s, slices.Collect(slices.Chunk(spins.Range(150), 50)), info.Options{})
	check.OK(t, err)
	check.Near(t, "I₃", sampled.Information(), -math.Ln2, 0.001)
}

func TestTooFewShotsGiveNoNumber(t *testing.T) {
	c := toric.New(12)
	var few *info.TooFewError
	if _, err := info.FromShots(t.Context(), crew, zShots(t, c, 2000, 0.05, 1), c.LevinWen(6, 6), info.Options{}); !errors.As(err, &few) || few.Needed < 1e15 {
		t.Fatalf("the annulus gave %v", err)
	}
	loop := c.Loop(0, 0, 3, 3)
	if _, err := info.FromShots(t.Context(), crew, zShots(t, c, 1000, 0, 1), loop, info.Options{}); !errors.As(err, &few) {
		t.Fatalf("a loop of twelve gave %v", err)
	}
	if _, err := info.FromShots(t.Context(), crew, zShots(t, c, int(1.2*few.Needed), 0, 1), loop, info.Options{NoErrors: true}); err != nil {
		t.Errorf("the advice was %.0f shots, but then: %v", few.Needed, err)
	}
}

func TestLoopsFindsThePlaquettesAndNothingElse(t *testing.T) {
	for _, test := range []struct{ size, weight int }{{6, 4}, {7, 5}} {
		c := toric.New(test.size)
		order := rand.New(rand.NewPCG(1, 1)).Perm(c.Sites())
		s := zShots(t, c, 10000, 0.02, 1).Select(order)
		loops, err := info.FindLoops(t.Context(), crew, s, test.weight)
		check.OK(t, err)
		if len(loops) != test.size*test.size {
			t.Errorf("found %d loops on %v", len(loops), c)
		}
		for _, loop := range loops {
			found := slices.Sorted(slices.Values(s.ColumnsOf(loop.Sites)))
			if !slices.ContainsFunc(c.Plaquettes(), func(p []int) bool { return slices.Equal(slices.Sorted(slices.Values(p)), found) }) {
				t.Errorf("%v is no plaquette", found)
			}
		}
	}
}

func TestTwoPlaquettesExplainTheLoopAroundThem(t *testing.T) {
	c := toric.New(6)
	s := zShots(t, c, 10000, 0.02, 1).Select(append(slices.Concat(c.Loop(0, 0, 2, 1)...), c.Site(1, 0, 1)))
	if loops, err := info.FindLoops(t.Context(), crew, s, 6); err != nil || len(loops) != 2 {
		t.Errorf("found %v, %v", loops, err)
	}
}

func TestIndependentSpinsHaveNoLoops(t *testing.T) {
	for seed, bias := range []float64{0.5, 0.3, 0.1, 0.01, 0.001} {
		s := spins.New(spins.NewLine(40), 10000)
		s.AddReadoutNoise(bias, uint64(seed))
		if loops, err := info.FindLoops(t.Context(), crew, s, 4); err != nil || len(loops) > 0 {
			t.Errorf("p = %g: %d loops, error %v", bias, len(loops), err)
		}
	}
}

func TestLoopsInRandomBases(t *testing.T) {
	c := toric.New(5)
	s, err := c.Shots(t.Context(), crew, 8000, spins.RandomBases(8000, c.Sites(), 1), 1)
	check.OK(t, err)
	region := slices.Compact(slices.Sorted(slices.Values(append(c.Star(1, 1), c.Plaquette(1, 1)...))))
	loops, err := info.FindLoops(t.Context(), crew, s.Select(region), 6)
	check.OK(t, err)
	if len(loops) != 2 || spins.Letters(loops[0].Bases)+spins.Letters(loops[1].Bases) != "xxxxzzzz" {
		t.Errorf("found %v", loops)
	}
}
