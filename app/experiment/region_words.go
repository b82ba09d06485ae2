package experiment

import (
	"fmt"
	"math"
	"strings"

	"spinscope/app/input"
	"spinscope/physics/info"
)

// Symbol names the region's Iₙ.
func (r *Region) Symbol() string {
	if len(r.Parts) == 1 {
		return "H"
	}
	return "I" + Subscript(len(r.Parts))
}

// Summary gives the estimate, and explains it where the state is known.
func (r *Region) Summary() string {
	c := r.Columns[r.Main]
	shots := "shot"
	if c.Name != "sampled" {
		shots = c.Name + " shot"
	}
	var sentences []string
	if e := c.SampledValue(info.Entropies.Information); c.Sampled != nil {
		text := fmt.Sprintf("%s = %s (%s) from %s", r.Symbol(), WithError(e), InLn2(e.Value), Count(r.Shots, shots))
		if c.Sampled.Placements > 1 {
			text += " at " + Count(c.Sampled.Placements, "translation")
		}
		if c.Exact != nil {
			text += "; the exact value is " + Fixed(c.Exact.Information(), 4)
		}
		sentences = append(sentences, text+".")
	} else if c.NoSample != "" {
		sentences = append(sentences, "No estimate of "+r.Symbol()+", for "+c.NoSample+".")
	}
	if why := r.explain(); why != "" {
		sentences = append(sentences, why)
	}
	return strings.Join(sentences, " ")
}

func (r *Region) explain() string {
	const visible = 0.02
	if len(r.Parts) < 3 {
		return "It takes three or more parts for the boundaries to cancel and leave the topological term."
	}
	if r.Quantum.Exact == nil {
		e := r.Columns[r.Main].SampledValue(info.Entropies.Information)
		if math.Abs(e.Value) > 3*e.Error {
			return "That is a signal: it is more than three errors from zero."
		} else if math.Abs(e.Value) <= 3*e.Error {
			return "That is no signal: it is within three errors of zero."
		}
		return ""
	}
	topological := r.Quantum.Exact.Topological()
	state := "The state has S_topo = " + InLn2(topological)
	var seeing, blind []string
	for _, c := range r.Columns {
		if value := c.ExactValue(info.Entropies.Information); math.Abs(value) > visible {
			seeing = append(seeing, c.Name)
		} else if c.Exact != nil {
			blind = append(blind, c.Name)
		}
	}
	sees, misses := strings.Join(seeing, " and "), strings.Join(blind, " and ")
	switch {
	case seeing == nil && blind == nil:
		return state + "."
	case seeing == nil && math.Abs(topological) < visible:
		return "No closed loop needs all of these parts, so the state has S_topo = 0 here and no basis sees a signal."
	case seeing == nil:
		return state + ", but " + misses + " shots miss it: noise or the basis hides the loop's parity."
	case blind == nil && math.Abs(topological/math.Ln2+2) < visible:
		return state + ": both a σᶻ loop and a σˣ loop run through every part, so γ counts twice and each basis sees half."
	case blind == nil:
		return state + ", and " + sees + " shots each see a share."
	default:
		return state + ": " + sees + " shots see it, as a loop with a fixed parity in that basis runs through every part; " + misses + " shots have no such loop and see nothing."
	}
}

// Command is the shell line that estimates the region in a dataset.
func (r *Region) Command(d *Dataset) string {
	flags := input.Arguments(r.Params)
	if d.Mixed() {
		flags = append(flags, "--basis", r.Columns[r.Main].Letters)
	}
	if r.seed != 1 {
		flags = append(flags, "--seed", fmt.Sprint(r.seed))
	}
	return d.Origin.OnSamples("info", flags)
}
