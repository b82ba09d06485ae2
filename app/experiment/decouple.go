package experiment

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
)

// DecoupleParams say what many-body terms multiply.
type DecoupleParams struct {
	Variables string `json:"variables" default:"auto" help:"What the terms multiply: spin or occupation. By default what the file says, else spin."`
}

// Validate checks the choice.
func (p DecoupleParams) Validate() error {
	return input.OneOf("variables", p.Variables, "auto", string(rbm.Spin), string(rbm.Occupation))
}

// Terms is many-body couplings, as the couplings command prints them.
type Terms struct {
	Couplings []rbm.Coupling `json:"couplings"`
	Variables rbm.Variables  `json:"variables,omitempty"`
}

// ReadText returns a small text file as UTF-8.
func ReadText(path string) (string, error) {
	const most = 1 << 24
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), most))
		_ = file.Close()
	}
	if err != nil {
		return "", input.Refuse("", path+": "+store.Cause(err).Error())
	} else if len(text) == most {
		return "", input.Refuse("", path+": it is larger than 16 MB")
	}
	return string(text), nil
}

// ParseTerms reads JSON, or lines such as "0,1,2: 0.5".
func ParseTerms(text string) (t Terms, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		var document struct {
			Variables rbm.Variables
			Couplings []struct {
				Sites []int
				Value *float64
			}
		}
		if err := json.Unmarshal([]byte(text), &document); err != nil {
			return t, input.Refuse("", `the terms are not {"couplings": [{"sites": [...], "value": ...}]}: `+err.Error())
		}
		for _, term := range document.Couplings {
			t.Couplings = append(t.Couplings, rbm.Coupling{Sites: term.Sites, Value: orElse(term.Value, math.NaN())})
		}
		t.Variables = document.Variables
		return t, t.check()
	}
	for i, line := range strings.Split(text, "\n") {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
			continue
		}
		list, value, _ := strings.Cut(line, ":")
		sites, err := input.List("", list, spins.MaxSites-1)
		if err != nil || math.IsNaN(input.Real(value)) {
			return t, input.Refuse("", fmt.Sprintf("line %d is not distinct sites and a value, such as 0,1,2: 0.5", i+1))
		}
		t.Couplings = append(t.Couplings, rbm.Coupling{Sites: sites, Value: input.Real(value)})
	}
	return t, t.check()
}

// String writes the terms a line each, as ParseTerms reads them.
func (t Terms) String() string {
	lines := make([]string, len(t.Couplings))
	for i, term := range t.Couplings {
		lines[i] = fmt.Sprintf("%s: %g", input.FormatList(term.Sites), term.Value)
	}
	return strings.Join(lines, "\n")
}

func (t Terms) check() error {
	if len(t.Couplings) == 0 || len(t.Couplings) > store.MaxHidden {
		return input.Refuse("", fmt.Sprintf("there must be 1 to %d terms", store.MaxHidden))
	}
	if !slices.Contains([]rbm.Variables{"", rbm.Spin, rbm.Occupation}, t.Variables) {
		return input.Refuse("", fmt.Sprintf("the variables %q are neither spin nor occupation", t.Variables))
	}
	for i, term := range t.Couplings {
		sites := slices.Compact(slices.Sorted(slices.Values(term.Sites)))
		if n := len(sites); n == 0 || n != len(term.Sites) || n > rbm.MaxDecoupled || sites[0] < 0 || sites[n-1] >= spins.MaxSites {
			return input.Refuse("", fmt.Sprintf("term %d needs 1 to %d distinct sites, from 0 to %d", i+1, rbm.MaxDecoupled, spins.MaxSites-1))
		}
		if !(math.Abs(term.Value) <= 100) {
			return input.Refuse("", fmt.Sprintf("term %d needs a value from -100 to 100", i+1))
		}
	}
	return nil
}

// Decoupled is a machine whose two-body terms give some many-body couplings exactly.
type Decoupled struct {
	*Model
	Terms     int
	Variables rbm.Variables
	Residual  float64
}

// Run builds the machine on the sites that the terms name (Paper T, section VI).
func (p DecoupleParams) Run(t Terms) (*Decoupled, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	v := rbm.Variables(p.Variables)
	switch {
	case v != "auto" && t.Variables != "" && v != t.Variables:
		return nil, input.Refuse("variables", fmt.Sprintf("the terms say that they are of %s variables", t.Variables))
	case v == "auto" && t.Variables == "":
		v = rbm.Spin
	case v == "auto":
		v = t.Variables
	}
	var columns []int
	for _, term := range t.Couplings {
		columns = append(columns, term.Sites...)
	}
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	layout := spins.Layout{Geometry: spins.NewLine(slices.Max(columns) + 1)}
	if layout.Sites() > len(columns) {
		layout.Columns = columns
	}
	local := make([]rbm.Coupling, len(t.Couplings))
	for i, term := range t.Couplings {
		sites, _ := layout.Locate(term.Sites)
		local[i] = rbm.Coupling{Sites: sites, Value: term.Value}
	}
	// Terms this small are the rounding of couplings that are zero.
	terms := rbm.InSpins(local, v)
	needed := slices.DeleteFunc(slices.Clone(terms), func(c rbm.Coupling) bool { return math.Abs(c.Value) < 1e-13 })
	m, err := rbm.Decouple(len(columns), needed, min(store.MaxHidden, store.MaxWeights/len(columns)))
	if err != nil {
		return nil, input.Bad("", err)
	}
	name := "auxiliary fields for " + Count(len(t.Couplings), "term")
	return &Decoupled{&Model{Machine: m, Name: name, Layout: layout, Origin: Origin{File: "machine.npz"}}, len(t.Couplings), v, m.Residual(terms)}, nil
}

// Summary gives the size and the residual.
func (d *Decoupled) Summary() string {
	return fmt.Sprintf("With %s and two-body terms alone, the machine has the %s asked for and no other, to within %.0e.",
		Count(d.Hidden, "hidden unit"), Count(d.Terms, "coupling"), d.Residual)
}

// Command is the shell line that writes the terms and decouples them.
func (p DecoupleParams) Command(t Terms) string {
	text, _ := json.Marshal(t) // checked terms are finite
	return WithFile("terms.json", string(text), Command([]string{"decouple", "terms.json"}, input.Arguments(p), []string{"--out", "machine.npz"}))
}
