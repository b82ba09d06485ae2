package ising

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/minimise"
	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
)

const (
	channels    = 3
	patterns    = 16 // of a 2×2 window
	kernelSize  = 5  // four weights and a bias
	classSize   = channels + 1
	mostClasses = 48
	rowsToLearn = 3000
	gain        = 8 // brings the averages, which vary little, to the scale of the logits
)

// Network is Paper I's first thermometer: a 2×2 convolution with tanh, a global
// average, and a softmax over temperatures, whose peak is the reading.
type Network struct {
	geometry     spins.Geometry
	temperatures []float64
	centre       [patterns]float64
	weights      []float64 // the kernels, then each class's weights and bias
}

type example struct {
	shares [patterns]float64
	class  int
}

// TrainNetwork learns from the listed rows, at temperatures spread evenly in energy.
func TrainNetwork(ctx context.Context, s *spins.Samples, rows []int, curve Thermometer, seed uint64) (*Network, error) {
	n := &Network{geometry: s.Geometry}
	groups := curve.Spread(s.ByTemperature(rows), mostClasses)
	var examples []example
	for class, group := range groups {
		n.temperatures = append(n.temperatures, group.Temperature)
		for _, row := range spins.Spread(group.Rows, rowsToLearn/len(groups)) {
			examples = append(examples, example{n.shares(s.Bits.Row(row)), class})
		}
	}
	for i := range examples {
		floats.AddScaled(n.centre[:], 1/float64(len(examples)), examples[i].shares[:])
	}
	for i := range examples {
		floats.Sub(examples[i].shares[:], n.centre[:])
	}
	rng, start := random.New(seed, random.Network).Rand(), make([]float64, channels*kernelSize+classSize*len(groups))
	for i := range channels * kernelSize {
		start[i] = 0.5 * rng.NormFloat64()
	}
	var err error
	n.weights, err = minimise.LBFGS(start, 150, func(gradient, weights []float64) float64 {
		return crossEntropy(gradient, weights, examples)
	}, func([]float64) error { return ctx.Err() })
	return n, err
}

// shares returns how often each pattern occurs, which is all that a convolution
// followed by an average can see.
func (n *Network) shares(row gf2.Vector) (shares [patterns]float64) {
	w, h := n.geometry.Width, n.geometry.Height
	for y := range h {
		top, bottom := y*w, (y+1)%h*w
		left := row.Bit(top+w-1) | row.Bit(bottom+w-1)<<1
		for x := range w {
			right := row.Bit(top+x) | row.Bit(bottom+x)<<1
			shares[left|right<<2]++
			left = right
		}
	}
	floats.Scale(1/float64(w*h), shares[:])
	return shares
}

// input is entry k of a window: its four spins, then 1 for the bias.
func input(pattern, k int) float64 { return float64(1 - 2*(pattern>>k&1)) }

func responses(weights []float64) (r [channels][patterns]float64) {
	for c := range r {
		for pattern := range patterns {
			for k := range kernelSize {
				r[c][pattern] += weights[c*kernelSize+k] * input(pattern, k)
			}
			r[c][pattern] = math.Tanh(r[c][pattern])
		}
	}
	return r
}

func forward(logits, weights []float64, r *[channels][patterns]float64, shares *[patterns]float64) (features [classSize]float64) {
	features[channels] = 1
	for c := range r {
		features[c] = gain * floats.Dot(r[c][:], shares[:])
	}
	for class := range logits {
		logits[class] = 0
		for c, w := range weights[channels*kernelSize+class*classSize:][:classSize] {
			logits[class] += gain * w * features[c]
		}
	}
	return features
}

func crossEntropy(gradient, weights []float64, examples []example) (loss float64) {
	clear(gradient)
	r, logits := responses(weights), make([]float64, (len(weights)-channels*kernelSize)/classSize)
	var byResponse [channels][patterns]float64
	for i := range examples {
		e := &examples[i]
		features := forward(logits, weights, &r, &e.shares)
		top := floats.Max(logits)
		loss += top - logits[e.class]
		for class, logit := range logits {
			logits[class] = math.Exp(max(logit-top, -50))
		}
		total := floats.Sum(logits)
		loss += math.Log(total)
		logits[e.class] -= total
		var byFeature [classSize]float64
		for class, excess := range logits {
			at, slope := channels*kernelSize+class*classSize, gain*excess/total
			for c, feature := range features {
				gradient[at+c] += slope * feature
				byFeature[c] += slope * weights[at+c]
			}
		}
		for c := range byResponse {
			floats.AddScaled(byResponse[c][:], gain*byFeature[c], e.shares[:])
		}
	}
	for c := range r {
		for pattern, response := range r[c] {
			for k := range kernelSize {
				gradient[c*kernelSize+k] += byResponse[c][pattern] * (1 - response*response) * input(pattern, k)
			}
		}
	}
	floats.Scale(1/float64(len(examples)), gradient)
	return loss / float64(len(examples))
}

// Read returns the most probable temperature of one configuration.
func (n *Network) Read(row gf2.Vector) float64 {
	r, shares, logits := responses(n.weights), n.shares(row), make([]float64, len(n.temperatures))
	floats.Sub(shares[:], n.centre[:])
	forward(logits, n.weights, &r, &shares)
	return n.temperatures[floats.MaxIdx(logits)]
}
