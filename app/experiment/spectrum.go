package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/input"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// SpectrumParams say what counts as structured.
type SpectrumParams struct {
	Threshold float64 `json:"threshold" default:"0.3" help:"An eigenvector is structured when its |structure score| is above this."`
}

// Validate checks the threshold.
func (p SpectrumParams) Validate() error { return input.Within("threshold", p.Threshold, 0, 1) }

// PatternKind is what some patterns on the visible sites are.
type PatternKind string

// The kinds of pattern.
const (
	Eigenvectors PatternKind = "eigenvectors"
	HiddenUnits  PatternKind = "hidden units"
	Components   PatternKind = "principal components"
)

// Patterns is vectors on a machine's visible sites, each with a size and a structure score.
type Patterns struct {
	rbm.Spectrum
	Kind      PatternKind
	Layout    spins.Layout
	Structure []float64
	Overlap   []float64 // of components with the machine's eigenvectors
	Update    int
}

const largestSpectrum = 4096

func newPatterns(kind PatternKind, s rbm.Spectrum, layout spins.Layout) *Patterns {
	p, bonds := &Patterns{Spectrum: s, Kind: kind, Layout: layout}, layout.Bonds()
	for _, u := range s.Vectors {
		p.Structure = append(p.Structure, spins.Structure(u, bonds))
	}
	return p
}

// Eigenvectors returns those of WWᵀ.
func (m *Model) Eigenvectors() (*Patterns, error) {
	if min(m.Visible, m.Hidden) > largestSpectrum {
		return nil, input.Refuse("", fmt.Sprintf("a spectrum has at most %d eigenvalues", largestSpectrum))
	}
	s, err := m.Spectrum()
	p := newPatterns(Eigenvectors, s, m.Layout)
	if m.Run != nil {
		p.Update = m.Run.Update
	}
	return p, err
}

// AlignedTo turns signs and nearly degenerate groups to follow an earlier picture.
func (p *Patterns) AlignedTo(reference *Patterns) *Patterns {
	aligned := newPatterns(p.Kind, p.Spectrum.AlignedTo(reference.Spectrum), p.Layout)
	aligned.Update = p.Update
	return aligned
}

// Units returns each hidden unit's weights, sized by their sum of squares.
func (m *Model) Units() *Patterns {
	var s rbm.Spectrum
	for j := range m.Hidden {
		u := m.Unit(j)
		s.Values, s.Vectors = append(s.Values, floats.Dot(u, u)), append(s.Vectors, u)
	}
	return newPatterns(HiddenUnits, s, m.Layout)
}

// Components returns as many principal components of the data as the machine has eigenvectors.
func (m *Model) Components(d *Dataset) (*Patterns, error) {
	if m.Visible > largestSpectrum {
		return nil, input.Refuse("", fmt.Sprintf("principal components take at most %d sites", largestSpectrum))
	}
	samples, err := m.SamplesIn(d)
	if err != nil {
		return nil, err
	}
	own, err := m.Spectrum()
	if err != nil {
		return nil, err
	}
	s, err := rbm.Components(samples)
	if err != nil {
		return nil, err
	}
	p := newPatterns(Components, rbm.Spectrum{Values: s.Values[:len(own.Values)], Vectors: s.Vectors[:len(own.Values)]}, m.Layout)
	for _, u := range p.Vectors {
		p.Overlap = append(p.Overlap, own.Overlap(u))
	}
	return p, nil
}

// History returns the eigenvectors at each snapshot, each aligned to the one after it.
func (m *Model) History(ctx context.Context, crew work.Crew) ([]*Patterns, error) {
	if m.Run == nil {
		return nil, nil
	}
	history := make([]*Patterns, len(m.Run.Snapshots))
	err := crew.Each(ctx, len(history), func(i int) (err error) {
		snapshot := m.Run.Snapshots[i]
		if history[i], err = (&Model{Machine: snapshot.Machine(m.Visible), Layout: m.Layout}).Eigenvectors(); err == nil {
			history[i].Update = snapshot.Update
		}
		return err
	})
	for i := len(history) - 2; i >= 0 && err == nil; i-- {
		history[i], err = history[i].AlignedTo(history[i+1]), ctx.Err()
	}
	return history, err
}

// Structured lists the patterns whose score passes a threshold.
func (p *Patterns) Structured(threshold float64) []int {
	return slices.DeleteFunc(spins.Range(len(p.Values)), func(k int) bool { return math.Abs(p.Structure[k]) <= threshold })
}

// Summary counts the structured patterns and finds the gap.
func (p *Patterns) Summary(threshold float64) string {
	structured, n := p.Structured(threshold), len(p.Values)
	text := fmt.Sprintf("%d of %d %s are structured", len(structured), n, p.Kind)
	if count := len(structured); count > 0 && count < n && p.Kind != HiddenUnits {
		if structured[0] == n-count {
			text += ": those with the smallest eigenvalues"
		} else if structured[count-1] == count-1 {
			text += ": those with the largest eigenvalues"
		}
	}
	switch p.Kind {
	case Components:
		return text + fmt.Sprintf(". On average %.0f %% of each lies in the span of the machine's eigenvectors.", 100*floats.Sum(p.Overlap)/float64(n))
	case Eigenvectors:
		gaps := p.Gaps(2)
		slices.Sort(gaps)
		for i, k := range gaps {
			text += fmt.Sprintf("%sλ%s/λ%s = %.2f", []string{". The largest gaps: ", ", "}[i], Subscript(k+1), Subscript(k+2), p.Values[k]/p.Values[k+1])
		}
	}
	return text + "."
}
