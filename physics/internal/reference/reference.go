// Package reference gives tests their independent truth: exact values computed by a
// separate NumPy and SciPy program, and a χ² test against enumeration.
package reference

import (
	_ "embed" // for exact.json
	"encoding/json"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"spinscope/physics/check"
)

//go:embed exact.json
var exact []byte

// Coupling is one coupling read both ways.
type Coupling struct {
	Sites            []int
	Spin, Occupation float64
}

// Values is the contents of exact.json.
type Values struct {
	Ising []struct {
		Size                int
		Temperature, Energy float64
		SpecificHeat        float64 `json:"specific_heat"`
	}
	Regions []struct {
		Name    string
		Size    int
		Parts   [][]int
		Quantum float64
		Z       float64 `json:"z_basis"`
		X       float64 `json:"x_basis"`
	} `json:"toric_regions"`
	InField []struct {
		Size                                     int
		Hx, Hz, Energy, Star, Plaquette, Quantum float64
		Parts                                    [][]int
		Z                                        float64 `json:"z_basis"`
	} `json:"toric_in_field"`
	Honeycomb []struct {
		Size                        int
		Jx, Jy, Jz, Energy, Hexagon float64
		Sites                       []int  `json:"hexagon_sites"`
		Basis                       string `json:"hexagon_basis"`
	}
	Machine struct {
		Weights     [][]float64
		VisibleBias []float64 `json:"visible_bias"`
		HiddenBias  []float64 `json:"hidden_bias"`
		LogZ        float64   `json:"ln_z_spin"`
		LogZ01      float64   `json:"ln_z_01"`
		Couplings   []Coupling
	}
	Large struct {
		Visible, Hidden int
		Couplings       []Coupling
	} `json:"large_machine"`
}

// Load returns the exact values.
func Load(t testing.TB) (v Values) {
	t.Helper()
	check.OK(t, json.Unmarshal(exact, &v))
	return v
}

// ChiSquared fails if counts are too unlikely (p < 10⁻⁴) under probabilities
// proportional to weights. Outcomes expected fewer than 5 times share a bin.
func ChiSquared(t testing.TB, what string, counts, weights []float64) {
	t.Helper()
	scale := floats.Sum(counts) / floats.Sum(weights)
	var statistic, bins, rareSeen, rareExpected float64
	for i, seen := range counts {
		if expected := scale * weights[i]; expected >= 5 {
			statistic += (seen - expected) * (seen - expected) / expected
			bins++
		} else if expected < 1e-9 && seen > 0 {
			t.Errorf("%s: impossible outcome %d came up", what, i)
			return
		} else {
			rareSeen, rareExpected = rareSeen+seen, rareExpected+expected
		}
	}
	statistic += (rareSeen - rareExpected) * (rareSeen - rareExpected) / max(rareExpected, 1)
	if p := (distuv.ChiSquared{K: max(bins, 1)}).Survival(statistic); p < 1e-4 {
		t.Errorf("%s: χ² = %.1f on %.0f bins, p = %.2g", what, statistic, bins, p)
	}
}
