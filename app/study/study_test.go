package study

import (
	"math"
	"path/filepath"
	"testing"

	"spinscope/physics/check"
)

func TestMinimaAndFitOfKnownCurves(t *testing.T) {
	var results []Result
	for _, c := range (Plan{Sizes: []int{10}, Temps: []int{30, 100, 300, 700}, Seeds: []int{1, 2}}).Cells() {
		lowest := -2 * math.Exp(-0.02*math.Pow(float64(c.Temps), 0.5+0.1*float64(c.Seed)))
		energy := lowest + math.Abs(math.Sqrt(float64(c.Hidden))-4)/10
		results = append(results, Result{Cell: c, Finished: true, Energy: &energy, Temperature: new(2.0), Structured: 4, Eigenvectors: c.Hidden})
	}
	rows := Rows(results)
	check.Near(t, "√(N_h/N_v)", rows[2].Ratio.Value, 0.4, 1e-12)
	check.Near(t, "share", rows[2].Share.Value, 0.25, 1e-12)
	fit := Fits(rows)[0]
	check.Near(t, "a", fit.A.Value, 0.02, 1e-9)
	check.Near(t, "b", fit.B.Value, 0.65, 1e-9)
	check.Near(t, "error of b", fit.B.Error, 0.05, 1e-9)
}

// TestCellsKeepTheirNames guards stored studies: a change to what the name hashes would orphan every cell.
func TestCellsKeepTheirNames(t *testing.T) {
	if got := filepath.Base(PaperI(1).MachinePath("", Cell{10, 30, 1, 1})); got != "L10-T30-H1-S1-e985ad1c58.npz" {
		t.Error(got)
	}
}
