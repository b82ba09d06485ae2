package study

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"spinscope/app/experiment"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
)

// Forecast is what the unfinished cells will take.
type Forecast struct {
	Cells, Left   int
	Time, Longest time.Duration // on all workers, and of one cell on one core
	Bytes         float64
}

// Forecast times a few updates of the smallest, a middling and the largest cell on this
// machine, and scales each cell from the nearest.
func (p Plan) Forecast(results []Result, workers int) (Forecast, error) {
	left := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Finished })
	slices.SortFunc(left, func(a, b Result) int { return cmp.Compare(a.cost(), b.cost()) })
	f := Forecast{Cells: len(results), Left: len(left)}
	timed, perCost := spins.Spread(left, 3), []float64{}
	for _, r := range timed {
		pace, err := rbm.Pace(p.settings(r.Cell), r.Size*r.Size)
		if err != nil {
			return f, err
		}
		perCost = append(perCost, float64(pace)/r.cost())
	}
	const flowInUpdates = 8000 // 1000 chains, for as many steps as flows take on average
	for i, r := range left {
		nearest := (2*i*(len(timed)-1) + len(left)) / (2 * len(left))
		own := time.Duration(min(1e17, perCost[nearest]*r.cost()*float64(p.settings(r.Cell).Updates+flowInUpdates)))
		f.Time, f.Longest = min(f.Time+own/time.Duration(min(workers, len(left))), 1e18), max(f.Longest, own)
		f.Bytes += 3*8*float64((r.Size*r.Size+1)*(r.Hidden+1)) + 12_000
	}
	return f, nil
}

func (f Forecast) String() string {
	if f.Left == 0 {
		return experiment.Count(f.Cells, "cell") + ", all finished."
	}
	return fmt.Sprintf("%s, %d to run: about %s and %.1f MB.", experiment.Count(f.Cells, "cell"), f.Left, experiment.Duration(f.Time), f.Bytes/1e6)
}
