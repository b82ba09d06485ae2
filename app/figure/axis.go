package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"spinscope/app/experiment"
)

type axis struct {
	label     string
	log       bool
	whole     bool      // ticks only at whole numbers
	names     []string  // of the values 0, 1, 2, …
	includes  []float64 // whatever the data are
	low, high float64   // fixed, if they differ
}

func (a axis) shows(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) && (!a.log || x > 0) }

// fit sets the range to hold the values with a margin.
func (a axis) fit(values []float64) axis {
	if a.names != nil {
		a.low, a.high = -0.5, float64(len(a.names))-0.5
	}
	if a.low != a.high {
		return a
	}
	to, from := func(x float64) float64 { return x }, func(x float64) float64 { return x }
	if a.log {
		to, from = math.Log, math.Exp
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range append(values, a.includes...) {
		if a.shows(x) {
			low, high = min(low, to(x)), max(high, to(x))
		}
	}
	if low > high {
		low, high = 0, 1
	}
	margin := 0.04 * (high - low)
	if margin < 1e-9*math.Abs(high) || margin == 0 {
		margin = max(0.1*math.Abs(high), 0.1)
	}
	if a.low, a.high = from(low-margin), from(high+margin); low == 0 && len(a.includes) > 0 && !a.log && high > 0 {
		a.low = 0
	}
	return a
}

// ticks places about n labelled ticks at round values.
func (a axis) ticks(n float64) (ticks []plot.Tick) {
	if a.names != nil {
		for i := 0; i < len(a.names); i += int(math.Ceil(float64(len(a.names)) / n)) {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: a.names[i]})
		}
		return ticks
	}
	if decades := math.Log10(a.high / a.low); a.log && decades > 0.8 {
		leads := []float64{1}
		if 3*decades < 1.2*n {
			leads = []float64{1, 2, 5}
		}
		for e := math.Floor(math.Log10(a.low)); e <= math.Log10(a.high); e += math.Ceil(decades / (1.5 * n)) {
			for _, lead := range leads {
				if x := lead * math.Pow(10, e); x >= a.low && x <= a.high {
					ticks = append(ticks, plot.Tick{Value: x, Label: powerLabel(lead, int(e))})
				}
			}
		}
		return ticks
	}
	rough := (a.high - a.low) / n
	if a.whole {
		rough = max(rough, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, lead := range []float64{1, 2, 5, 10} {
		if lead*step >= 0.85*rough {
			step *= lead
			break
		}
	}
	for k := math.Ceil(a.low/step - 1e-9); k*step <= a.high+1e-9*step && len(ticks) < 50; k++ {
		label := experiment.Fixed(k*step, max(0, int(-math.Floor(math.Log10(step)+1e-9))))
		if step < 1e-5 {
			label = short(k*step, 6)
		}
		ticks = append(ticks, plot.Tick{Value: k * step, Label: label})
	}
	return ticks
}

func powerLabel(lead float64, exponent int) string {
	if exponent >= -2 && exponent <= 3 {
		return short(lead*math.Pow10(exponent), 1)
	}
	raised := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")
	label := "10" + strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return raised[r-'0']
	}, strconv.Itoa(exponent))
	if lead != 1 {
		return short(lead, 1) + "·" + label
	}
	return label
}

// style sets up one of gonum's axes to span a length.
func (a axis) style(c canvas, target *plot.Axis, length vg.Length, horizontal bool) []plot.Tick {
	target.Min, target.Max, target.Padding = a.low, a.high, 0
	if a.log {
		target.Scale = plot.LogScale{}
	}
	label := c.textStyle(min(0.95, 0.95*length/max(1, widthOf(a.label, c.Font))), c.Ink)
	label.XAlign, label.YAlign = target.Label.TextStyle.XAlign, target.Label.TextStyle.YAlign
	target.Label.Text, target.Label.TextStyle, target.Label.Padding = a.label, label, 0.5*c.Font
	tick := c.textStyle(0.85, c.Muted)
	tick.XAlign, tick.YAlign = target.Tick.Label.XAlign, target.Tick.Label.YAlign
	spacing := 2.8 * c.Font
	if horizontal {
		spacing, tick.YAlign = 4.5*c.Font, -1.25
	}
	if a.names != nil {
		widest := vg.Length(0)
		for _, name := range a.names {
			widest = max(widest, widthOf(name, 0.85*c.Font)+0.4*c.Font)
		}
		if spacing = c.Font; horizontal && widest*vg.Length(len(a.names)) > length {
			tick.Rotation, tick.XAlign, tick.YAlign = math.Pi/2, draw.XRight, draw.YCenter
			a.names = each(a.names, func(name string) string { return name + " " })
			spacing *= 0.85
		}
	}
	ticks := a.ticks(max(2, float64(length/spacing)))
	target.LineStyle, target.Tick.LineStyle = c.pen(0.9, c.Muted), c.pen(0.9, c.Muted)
	target.Tick.Label, target.Tick.Length, target.Tick.Marker = tick, 0.3*c.Font, plot.ConstantTicks(ticks)
	return ticks
}
