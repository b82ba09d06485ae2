package experiment

import (
	"fmt"
	"math"
	"slices"

	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/stats"
)

// Estimate returns coupling i with its error, which may be NaN.
func (c *Couplings) Estimate(i int) stats.Estimate {
	if c.Errors == nil {
		return stats.Estimate{Value: c.Values[i], Error: math.NaN()}
	}
	return stats.Estimate{Value: c.Values[i], Error: c.Errors[i]}
}

// Summary names what stands out, and how far to trust it.
func (c *Couplings) Summary() (text string) {
	top, next := c.Strongest()
	near, far := c.Pairs()
	if c.Model.Visible > fewSpins && len(c.Sets[top]) <= 2 && !math.IsNaN(near[1]+far[1]) {
		text = fmt.Sprintf("Neighbours couple by %s (spread %.3f) and other pairs by %s (spread %.3f)", Fixed(near[0], 3), near[1], Fixed(far[0], 3), far[1])
		if c.Exact != nil {
			text += fmt.Sprintf("; the true bond is 1/T = %.3f", slices.Max(c.Exact))
		}
	} else {
		text = fmt.Sprintf("J%s = %s on sites %s", Subscript(len(c.Sets[top])), WithError(c.Estimate(top)), input.FormatList(c.Columns(top)))
		if len(c.Sets) > 1 {
			text += fmt.Sprintf(" is the strongest coupling, and no other passes %.2g", next)
		}
		if c.Exact != nil && !math.IsInf(c.Exact[top], 0) {
			text += "; its exact value is " + Fixed(c.Exact[top], 3)
		}
	}
	text += "."
	switch {
	case c.Model.Run != nil && c.Model.Run.Settings.Method == rbm.MeanField:
		text += " Mean-field training is not maximum likelihood, so these are not the data's couplings."
	case c.unbroken(top) && c.Model.Run.Settings.Method == rbm.Exact:
		text += " No shot breaks that parity, so the true coupling is infinite and the penalty sets this value."
	case c.unbroken(top):
		text += " No shot breaks that parity, so the true coupling is infinite and the length of training sets this value."
	case c.Model.Run != nil && c.Model.Run.Loops > 0:
		if len(c.Sets[top]) <= 2 {
			text += " The data's loops are couplings of higher order: ask for that order, or for a loop's sites."
		}
	case c.Model.Run != nil && c.Model.Run.Outcome == rbm.Overfitted:
		text += " Training stopped early for want of rows, which leaves couplings too weak."
	}
	if f := c.Fit; f != nil && !math.IsNaN(f.KL) {
		text += fmt.Sprintf(" Fit: KL divergence %.2g from the data, where counting noise alone gives %.2g.", f.KL, f.Floor)
	} else if f != nil {
		text += fmt.Sprintf(" Fit: test log-likelihood %s, against %s for independent spins.", WithError(f.LogLikelihood), Fixed(f.Independent, 1))
	}
	return text
}

// unbroken reports whether coupling i rests on a parity that every training row shares.
func (c *Couplings) unbroken(i int) bool {
	return c.Model.Origin.Counts != nil && c.Model.Run != nil && rbm.Unbounded(c.Model.Origin.Counts, c.Variables)[rbm.SetIndex(c.Sets[i])]
}
