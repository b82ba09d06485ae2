package rbm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/stats"
	"spinscope/physics/work"
)

// Fit says how well a machine describes held-out rows, in nats for each row.
type Fit struct {
	LogLikelihood stats.Estimate
	// Independent is the log-likelihood under independent spins with the data's means.
	Independent float64
	// KL is the divergence from all rows' frequencies, and Floor what counting alone
	// would leave of it. Both are NaN where Z was annealed.
	KL, Floor float64
}

// Assess sums Z exactly for few visible units, and otherwise anneals it.
func (m *Machine) Assess(ctx context.Context, crew work.Crew, samples *spins.Samples, seed uint64) (Fit, error) {
	train, test := samples.Split()
	if len(test) == 0 {
		test = train
	}
	test = spins.Spread(test, 50_000)
	fit, l := Fit{KL: math.NaN(), Floor: math.NaN(), Independent: independent(samples, spins.Spread(train, 20_000), test)}, newLayers(m)
	var logZ stats.Estimate
	if m.Visible <= MaxFew {
		var logP []float64
		logP, logZ.Value = m.LogProbabilities()
		fit.KL, fit.Floor = 0, -0.5/float64(samples.Rows)
		for state, q := range shares(samples.Histogram(spins.Range(samples.Rows))) {
			if q > 0 {
				fit.KL += q * (math.Log(q) - logP[state])
				fit.Floor += 0.5 / float64(samples.Rows)
			}
		}
	} else {
		var err error
		if logZ, err = l.anneal(ctx, crew, 256, 2000, random.New(seed, random.Anneal)); err != nil {
			return fit, err
		}
	}
	mean := stats.Mean(l.logWeights(samples, test))
	fit.LogLikelihood = stats.Estimate{Value: mean.Value - logZ.Value, Error: math.Hypot(mean.Error, logZ.Error)}
	return fit, nil
}

func independent(samples *spins.Samples, train, test []int) (logLikelihood float64) {
	downs := func(rows []int) []float64 {
		counts := make([]float64, samples.Sites())
		for _, row := range rows {
			for w, word := range samples.Bits.Row(row) {
				for i := range gf2.Ones(word) {
					counts[64*w+i]++
				}
			}
		}
		return counts
	}
	seen := downs(test)
	for i, count := range downs(train) {
		p, q := (count+0.5)/float64(len(train)+1), seen[i]/float64(len(test))
		logLikelihood += q*math.Log(p) + (1-q)*math.Log(1-p)
	}
	return logLikelihood
}

// logWeights is Machine.LogWeight for many rows.
func (l *layers) logWeights(samples *spins.Samples, rows []int) (weights []float64) {
	scaled := simd.NewRow(l.hidden).Data
	for block := range slices.Chunk(rows, 2*rowBlock) {
		c := l.load(samples, block, 0)
		c.up()
		for r := range c.rows {
			weights = append(weights, c.logWeight(r, 1, scaled))
		}
	}
	return weights
}

// logWeight is β·a·v + Σ ln 2cosh(β·field), by 2cosh x = 2e^|x|/(1 + tanh|x|).
func (c *chains) logWeight(r int, beta float32, scaled []float32) float64 {
	var linear float64
	v := c.v.Row(r)
	for i, a := range c.a.Data[:c.visible] {
		linear += float64(withSign(a, v.Bit(i)))
	}
	for j, field := range c.hField.Row(r)[:c.hidden] {
		size := math.Float32frombits(math.Float32bits(field) &^ (1 << 31))
		linear += float64(size)
		scaled[j] = beta * size
	}
	simd.Tanh(scaled, 0.5)
	sum := float64(beta) * linear
	for block := range slices.Chunk(scaled[:c.hidden], 512) {
		product := 1.0
		for _, t := range block {
			product *= 0.5 + float64(t)
		}
		sum -= math.Log(product)
	}
	return sum
}

// anneal estimates ln Z by annealed importance sampling, scaling every parameter
// by β from 0 to 1.
func (l *layers) anneal(ctx context.Context, crew work.Crew, runs, steps int, key random.Key) (stats.Estimate, error) {
	weights := make([]float64, runs)
	err := crew.Blocks(ctx, runs, 32, func(from, to int) error {
		c, scaled := l.newChains(from, to-from), simd.NewRow(l.hidden).Data
		cool := func(field simd.Matrix, beta float32) {
			values := field.Rows(c.rows)
			for i := range values {
				values[i] *= beta
			}
		}
		for step := range steps {
			before, beta := float32(step)/float32(steps), float32(step+1)/float32(steps)
			c.down()
			cool(c.vField, before)
			c.drawVisible(key.At(step))
			c.up()
			for r := range c.rows {
				weights[from+r] += c.logWeight(r, beta, scaled) - c.logWeight(r, before, scaled)
			}
			cool(c.hField, beta)
			c.drawHidden(key.At(step))
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	top := floats.Max(weights)
	for i, w := range weights {
		weights[i] = math.Exp(w - top)
	}
	mean := stats.Mean(weights)
	return stats.Estimate{Value: float64(l.visible+l.hidden)*math.Ln2 + top + math.Log(mean.Value), Error: mean.Error / mean.Value}, err
}
