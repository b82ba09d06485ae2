package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spinscope/app/experiment"
	"spinscope/physics/stats"
)

// Point is one number of hidden units, averaged over the seeds that settled.
type Point struct {
	Hidden              int
	Energy, Temperature stats.Estimate
}

// Row is one dataset. Its minimum over hidden units is found for each seed, then averaged.
type Row struct {
	Size, Temps int
	Points      []Point
	Data        stats.Estimate // mean and spread of the dataset's energy
	// At the minimum: √(N_h/N_v), the energy, its temperature, and the structured share.
	Ratio, Lowest, Temperature, Share stats.Estimate
	minima                            []Result
}

// Fit is E_min = −2·exp(−a·N_temp^b) on N_temp ≥ 100, for one size.
type Fit struct {
	Size int
	A, B stats.Estimate
}

// At evaluates the fit.
func (f Fit) At(temps float64) float64 { return -2 * math.Exp(-f.A.Value*math.Pow(temps, f.B.Value)) }

// groups splits results by a key, in its order.
func groups(results []Result, key func(Result) int) (all [][]Result) {
	sorted := slices.SortedStableFunc(slices.Values(results), func(a, b Result) int { return cmp.Compare(key(a), key(b)) })
	for i, r := range sorted {
		if i == 0 || key(r) != key(sorted[i-1]) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], r)
	}
	return all
}

// overSeeds averages a value. A single seed has only the error that own gives.
func overSeeds(results []Result, value func(Result) float64, own *float64) stats.Estimate {
	var values []float64
	for _, r := range results {
		values = append(values, value(r))
	}
	mean := stats.Mean(values)
	if len(values) == 1 && own != nil {
		mean.Error = *own
	}
	return mean
}

func energy(r Result) float64 { return *r.Energy }
func seed(r Result) int       { return r.Seed }

// temperature is NaN where the thermometer gives only a bound.
func temperature(r Result) float64 {
	if r.Bound != "" {
		return math.NaN()
	}
	return *r.Temperature
}

// Rows summarises the settled cells, by size and then number of temperatures.
func Rows(results []Result) (rows []Row) {
	settled := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Energy == nil || r.Temperature == nil })
	for _, cells := range groups(settled, func(r Result) int { return r.Size<<20 + r.Temps }) {
		first := cells[0]
		row := Row{Size: first.Size, Temps: first.Temps, Data: stats.Estimate{Value: first.DataEnergy, Error: first.DataSpread}}
		for _, same := range groups(cells, func(r Result) int { return r.Hidden }) {
			row.Points = append(row.Points, Point{same[0].Hidden, overSeeds(same, energy, same[0].EnergyError), overSeeds(same, temperature, same[0].TemperatureError)})
		}
		for _, same := range groups(cells, seed) {
			row.minima = append(row.minima, slices.MinFunc(same, func(a, b Result) int { return cmp.Compare(energy(a), energy(b)) }))
		}
		row.Lowest, row.Temperature = overSeeds(row.minima, energy, row.minima[0].EnergyError), overSeeds(row.minima, temperature, row.minima[0].TemperatureError)
		row.Ratio = overSeeds(row.minima, func(r Result) float64 { return math.Sqrt(float64(r.Hidden)) / float64(r.Size) }, nil)
		row.Share = overSeeds(row.minima, func(r Result) float64 { return float64(r.Structured) / float64(r.Eigenvectors) }, nil)
		rows = append(rows, row)
	}
	return rows
}

// Fits fits each seed's minima by a straight line in ln(−ln(−E/2)) against ln N_temp.
func Fits(rows []Row) (fits []Fit) {
	var minima []Result
	for _, row := range rows {
		minima = append(minima, row.minima...)
	}
	minima = slices.DeleteFunc(minima, func(r Result) bool { return r.Temps < 100 || energy(r) >= 0 || energy(r) <= -2 })
	for _, ofSize := range groups(minima, func(r Result) int { return r.Size }) {
		var as, bs []float64
		for _, ofSeed := range groups(ofSize, seed) {
			var x, y []float64
			for _, r := range ofSeed {
				x, y = append(x, math.Log(float64(r.Temps))), append(y, math.Log(-math.Log(-energy(r)/2)))
			}
			if intercept, slope := stat.LinearRegression(x, y, nil, false); len(x) > 1 {
				as, bs = append(as, math.Exp(intercept)), append(bs, slope)
			}
		}
		if as != nil {
			// a is averaged in its logarithm, so that the mean fit runs through the data.
			a := stats.Estimate{Value: stat.GeometricMean(as, nil), Error: stats.Mean(as).Error}
			fits = append(fits, Fit{ofSize[0].Size, a, stats.Mean(bs)})
		}
	}
	return fits
}

// Summary counts the cells and names the lowest fixed point.
func Summary(results []Result) string {
	var finished, unsettled, failed int
	var cause string
	for _, r := range results {
		switch {
		case r.Failed:
			failed, cause = failed+1, r.Reason
		case r.Finished && r.Energy == nil:
			finished, unsettled = finished+1, unsettled+1
		case r.Finished:
			finished++
		}
	}
	text := fmt.Sprintf("%d of %s finished", finished, experiment.Count(len(results), "cell"))
	if unsettled > 0 {
		text += fmt.Sprintf(", %d of them with a flow that did not settle", unsettled)
	}
	if rows := Rows(results); rows != nil {
		best := slices.MinFunc(rows, func(a, b Row) int { return cmp.Compare(a.Lowest.Value, b.Lowest.Value) })
		text += fmt.Sprintf(". The lowest fixed point has energy %s, for L = %d and N_temp = %d at √(N_h/N_v) = %.2f", experiment.WithError(best.Lowest), best.Size, best.Temps, best.Ratio.Value)
	}
	if failed > 0 {
		text += fmt.Sprintf(". %d failed, the last because %s", failed, cause)
	}
	return text + "."
}
