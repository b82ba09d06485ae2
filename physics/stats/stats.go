// Package stats keeps an estimate together with its error.
package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Estimate is a value and its standard error. An unknown error is NaN.
type Estimate struct{ Value, Error float64 }

// Mean estimates the mean of independent values.
func Mean(x []float64) Estimate {
	mean, deviation := stat.MeanStdDev(x, nil)
	return Estimate{mean, deviation / math.Sqrt(float64(len(x)))}
}

// Jackknife estimates f of the means of several series by leaving out one block
// of consecutive values at a time. Blocks longer than the autocorrelation time
// make the error allow for it.
func Jackknife(f func(means []float64) float64, blocks int, series ...[]float64) Estimate {
	n := len(series[0])
	blocks = min(blocks, n)
	totals, means := make([]float64, len(series)), make([]float64, len(series))
	for i, s := range series {
		totals[i] = floats.Sum(s)
		means[i] = totals[i] / float64(n)
	}
	whole := f(means)
	if blocks < 2 {
		return Estimate{whole, math.NaN()}
	}
	partial := make([]float64, blocks)
	for b := range partial {
		from, to := n*b/blocks, n*(b+1)/blocks
		for i, s := range series {
			means[i] = (totals[i] - floats.Sum(s[from:to])) / float64(n-to+from)
		}
		partial[b] = f(means)
	}
	mean, variance := stat.PopMeanVariance(partial, nil)
	k := float64(blocks - 1)
	return Estimate{whole + k*(whole-mean), math.Sqrt(k * max(variance, 0))}
}

// Split returns the values and the errors.
func Split(estimates []Estimate) (values, errors []float64) {
	values, errors = make([]float64, len(estimates)), make([]float64, len(estimates))
	for i, e := range estimates {
		values[i], errors[i] = e.Value, e.Error
	}
	return values, errors
}

// Walsh replaces x, indexed by state, with Σ_s (−1)^|s∩S| x(s), indexed by S.
func Walsh(x []float64) {
	for half := 1; half < len(x); half *= 2 {
		for block := 0; block < len(x); block += 2 * half {
			for i := block; i < block+half; i++ {
				x[i], x[i+half] = x[i]+x[i+half], x[i]-x[i+half]
			}
		}
	}
}
