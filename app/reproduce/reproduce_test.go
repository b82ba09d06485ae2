package reproduce

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"spinscope/app/study"
	"spinscope/physics/check"
	"spinscope/physics/work"
)

func TestASmallRunWritesAReportAndRepeats(t *testing.T) {
	headline := study.PaperI(1)
	headline.Sizes, headline.Temps, headline.Hidden, headline.Updates, headline.PerTemperature = []int{5}, []int{100, 200}, []int{9}, new(2000), new(40)
	grid := headline
	grid.Hidden = []int{4, 9, 25}
	var reports [2]*Report
	for i := range reports {
		var err error
		reports[i], err = Params{Seed: 1}.run(t.Context(), work.Crew{Workers: 2 + i}, t.TempDir(), scope{[]study.Plan{grid}, headline, "<b>small</b>"})
		check.OK(t, err)
	}
	r := reports[0]
	if !reflect.DeepEqual(r.Claims, reports[1].Claims) {
		t.Error("the same seed gave other numbers")
	}
	// Paper T's verdicts do not depend on the grid, and this one is too small for E_min.
	for i, want := range []Verdict{Reproduced, Reproduced, Partly, Reproduced, NotReproduced, r.Claims[5].Verdict, NotTested} {
		if r.Claims[i].Verdict != want {
			t.Errorf("want %s: %v", want, r.Claims[i])
		}
	}
	page, err := os.ReadFile(r.Path())
	check.OK(t, err)
	pictures, _ := filepath.Glob(filepath.Join(r.dir, "*.png"))
	if text := string(page); strings.Count(text, "data:image/png") != len(pictures) || len(pictures) < 18 || strings.Contains(text, "<b>small") || strings.Contains(text, "http") {
		t.Errorf("the report does not hold its %d figures, or is not escaped and self-contained", len(pictures))
	}
}
