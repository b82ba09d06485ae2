package cli

import (
	"context"
	"math"
	"slices"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/physics/rbm"
)

type spectrumCommand struct {
	Machine string                    `arg:"" help:"A machine's .npz file."`
	Params  experiment.SpectrumParams `embed:""`
	Seeded  seeded                    `embed:""`
	Import  importer.Options          `embed:"" group:"Import"`
}

func (spectrumCommand) Help() string {
	return "Example: spinscope spectrum machine.npz --figures figures"
}

func (c spectrumCommand) Run(ctx context.Context, s *session) error {
	m, err := s.model(ctx, c.Machine, c.Import)
	if err != nil {
		return err
	}
	p, err := m.Eigenvectors()
	if err != nil {
		return err
	}
	out := struct {
		Eigenvalues []float64 `json:"eigenvalues"`
		Structure   []float64 `json:"structure"`
		Structured  int       `json:"structured"`
	}{p.Values, p.Structure, len(p.Structured(c.Params.Threshold))}
	table := figure.Table{Header: []string{"number", "eigenvalue", "structure"}, Rows: len(p.Values), Row: func(k int) []figure.Cell {
		return []figure.Cell{figure.Number(float64(k + 1)), figure.Number(p.Values[k]), figure.Number(p.Structure[k])}
	}}
	view := figure.TileView{Threshold: c.Params.Threshold, Selected: -1}
	return emit(ctx, s, out, result{p.Summary(c.Params.Threshold), table, m.Origin.OnMachine("spectrum", input.Arguments(c.Params)), func() ([]figure.Figure, error) {
		return shown(figure.Tiles(p, view), figure.Spectrum(p, view))
	}})
}

type flowCommand struct {
	Machine string                `arg:"" help:"A machine's .npz file."`
	File    string                `arg:"" help:"The samples to start from."`
	Params  experiment.FlowParams `embed:""`
	Import  importer.Options      `embed:"" group:"Import"`
}

func (flowCommand) Help() string { return "Example: spinscope flow machine.npz ising.npz --steps 300" }

func (c flowCommand) Run(ctx context.Context, s *session) error {
	m, d, err := s.modelAndData(ctx, c.Machine, c.File, c.Import)
	if err != nil {
		return err
	}
	f, err := c.Params.Run(ctx, s.crew("Flowing"), m, d)
	if err != nil {
		return err
	}
	type fixedPoint struct {
		Energy           number `json:"energy"`
		EnergyError      number `json:"energy_error"`
		Temperature      number `json:"temperature"`
		TemperatureError number `json:"temperature_error"`
		Reason           string `json:"reason,omitempty"`
		Bound            string `json:"temperature_bound,omitempty"`
		Limit            number `json:"temperature_limit,omitempty"`
	}
	out := struct {
		Energy []float64   `json:"energy"`
		Fixed  *fixedPoint `json:"fixed_point"`
		Reason string      `json:"reason,omitempty"`
	}{Energy: f.Energy, Reason: f.Unsettled}
	if t, bound := f.Temperature(); f.Unsettled == "" {
		out.Fixed = &fixedPoint{Energy: number(f.Fixed.Value), EnergyError: number(f.Fixed.Error), Temperature: number(t.Value), TemperatureError: number(t.Error)}
		if point := out.Fixed; bound != "" {
			point.Temperature, point.TemperatureError = number(math.NaN()), number(math.NaN())
			point.Reason, point.Bound, point.Limit = "the energy is outside the calibrated range", string(bound), number(t.Value)
		} else if f.Thermometer == nil {
			point.Reason = "the data have no range of temperatures"
		}
	}
	return emit(ctx, s, out, result{summary: f.Summary(), source: c.Params.Command(m, d), figures: func() ([]figure.Figure, error) {
		checked, err := f.Checked(ctx, s.crew("Checking"), c.Params.Seed)
		if err != nil {
			return nil, err
		}
		return append(figure.Flow(f), figure.FlowChecks(checked.Checks)...), nil
	}})
}

// modelAndData applies the import flags to both files, except those that only samples have.
func (s *session) modelAndData(ctx context.Context, machine, file string, o importer.Options) (*experiment.Model, *experiment.Dataset, error) {
	forMachine := o
	forMachine.Array = ""
	m, err := s.model(ctx, machine, forMachine)
	if err != nil || file == "" {
		return m, nil, err
	}
	d, err := s.dataset(ctx, file, o)
	return m, d, err
}

type couplingsCommand struct {
	Machine string                     `arg:"" help:"A machine's .npz file."`
	Params  experiment.CouplingsParams `embed:""`
	Data    string                     `placeholder:"FILE" help:"Samples to measure the machine's fit on."`
	Import  importer.Options           `embed:"" group:"Import"`
}

func (couplingsCommand) Help() string {
	return "Example: spinscope couplings machine.npz --order 2 --json"
}

func (c couplingsCommand) Run(ctx context.Context, s *session) error {
	m, d, err := s.modelAndData(ctx, c.Machine, c.Data, c.Import)
	if err != nil {
		return err
	}
	found, err := c.Params.Run(ctx, s.crew("Reading couplings"), m)
	if err == nil && d != nil {
		found, err = found.Assessed(ctx, s.crew("Measuring the fit"), d, c.Params.Seed)
	}
	if err != nil {
		return err
	}
	type coupling struct {
		Sites []int   `json:"sites"`
		Value float64 `json:"value"`
		Error *number `json:"error,omitempty"`
	}
	type fit struct {
		LogLikelihood number `json:"log_likelihood"`
		Error         number `json:"error"`
		KL            number `json:"kl_divergence"`
	}
	out := struct {
		Couplings []coupling    `json:"couplings"`
		Variables rbm.Variables `json:"variables"`
		Fit       *fit          `json:"fit,omitempty"`
	}{Couplings: make([]coupling, len(found.Sets)), Variables: found.Variables}
	for i, value := range found.Values {
		if out.Couplings[i] = (coupling{Sites: slices.Sorted(slices.Values(found.Columns(i))), Value: value}); found.Errors != nil {
			out.Couplings[i].Error = new(number(found.Errors[i]))
		}
	}
	if f := found.Fit; f != nil {
		out.Fit = &fit{number(f.LogLikelihood.Value), number(f.LogLikelihood.Error), number(f.KL)}
	}
	return emit(ctx, s, out, result{found.Summary(), figure.CouplingTable(found), m.Origin.OnMachine("couplings", input.Arguments(c.Params)), func() ([]figure.Figure, error) {
		top, _ := found.Strongest()
		return append(figure.Pairs(found.PairMatrix(), 0), figure.Orders(found, -1), figure.Highlight(found, top)), nil
	}})
}

type decoupleCommand struct {
	Terms  string                    `arg:"" help:"Couplings as JSON, as the couplings command prints them."`
	Params experiment.DecoupleParams `embed:""`
	Seeded seeded                    `embed:""`
	Saved  saved                     `embed:""`
}

func (decoupleCommand) Help() string {
	return "Example: spinscope decouple terms.json --out fields.npz"
}

func (c decoupleCommand) Run(ctx context.Context, s *session) error {
	if err := checkOut(c.Saved.Out, c.Terms); err != nil {
		return err
	}
	text, err := experiment.ReadText(c.Terms)
	if err != nil {
		return err
	}
	terms, err := experiment.ParseTerms(text)
	if err != nil {
		return input.Refuse("", c.Terms+": "+err.Error())
	}
	d, err := c.Params.Run(terms)
	if err == nil && c.Saved.Out != "" {
		err = d.Save(c.Saved.Out)
	}
	if err != nil {
		return err
	}
	out := struct {
		Hidden   int     `json:"hidden"`
		Residual float64 `json:"residual"`
	}{d.Hidden, d.Residual}
	return emit(ctx, s, out, result{summary: d.Summary(), source: c.Params.Command(terms), figures: func() ([]figure.Figure, error) { return shown(figure.Weights(d.Model)) }})
}
