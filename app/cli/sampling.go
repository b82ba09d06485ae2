package cli

import (
	"cmp"
	"context"
	"math"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/input"
	"spinscope/physics/info"
	"spinscope/physics/stats"
)

type saved struct {
	Out string `placeholder:"FILE" help:"Write the result to this .npz file."`
}

type isingCommand struct {
	Params experiment.IsingParams `embed:""`
	Saved  saved                  `embed:""`
}

func (isingCommand) Help() string {
	return "Example: spinscope ising --size 20 --temps 100 --out ising.npz"
}

func (c isingCommand) Run(ctx context.Context, s *session) error {
	if err := checkOut(c.Saved.Out); err != nil {
		return err
	}
	t, err := c.Params.Run(ctx, s.crew("Sampling"))
	if err == nil && c.Saved.Out != "" {
		err = t.Save(ctx, c.Saved.Out)
	}
	if err != nil {
		return err
	}
	var out struct {
		Temperatures        []number `json:"temperatures"`
		Energy              []number `json:"energy"`
		EnergyError         []number `json:"energy_error"`
		Magnetisation       []number `json:"magnetisation"`
		MagnetisationError  []number `json:"magnetisation_error"`
		SpecificHeat        []number `json:"specific_heat"`
		SpecificHeatError   []number `json:"specific_heat_error"`
		Susceptibility      []number `json:"susceptibility"`
		SusceptibilityError []number `json:"susceptibility_error"`
		Binder              []number `json:"binder"`
		BinderError         []number `json:"binder_error"`
		Seconds             float64  `json:"sample_seconds"`
	}
	out.Seconds = t.Sampling.Seconds()
	var rows [][]figure.Cell
	for _, o := range t.Curve {
		add := func(values, errors *[]number, e stats.Estimate) {
			*values, *errors = append(*values, number(e.Value)), append(*errors, number(e.Error))
		}
		out.Temperatures = append(out.Temperatures, number(o.Temperature))
		add(&out.Energy, &out.EnergyError, o.Energy)
		add(&out.Magnetisation, &out.MagnetisationError, o.Magnetisation)
		add(&out.SpecificHeat, &out.SpecificHeatError, o.SpecificHeat)
		add(&out.Susceptibility, &out.SusceptibilityError, o.Susceptibility)
		add(&out.Binder, &out.BinderError, o.Binder)
		rows = append(rows, []figure.Cell{figure.Number(o.Temperature), figure.Text(experiment.WithError(o.Energy)), figure.Text(experiment.WithError(o.Magnetisation))})
	}
	return emit(ctx, s, out, result{t.Summary(), figure.Listed([]string{"T", "energy", "|m|"}, rows), experiment.Command(t.Origin.Recipe()), func() ([]figure.Figure, error) {
		return append(figure.Observables(t), figure.Gallery(t)), nil
	}})
}

type measuring struct {
	Region experiment.RegionParams `embed:""`
	Sweep  experiment.SweepParams  `embed:""`
	Saved  saved                   `embed:""`
}

type toricCommand struct {
	Params    experiment.ToricParams `embed:""`
	Measuring measuring              `embed:""`
}

func (toricCommand) Help() string {
	return "Example: spinscope toric --shots 5000 --parts 52/55/76/53 --out shots.npz"
}

func (c toricCommand) Run(ctx context.Context, s *session) error {
	return c.Measuring.run(ctx, s, experiment.Origin{Toric: &c.Params})
}

type honeycombCommand struct {
	Params    experiment.HoneycombParams `embed:""`
	Measuring measuring                  `embed:""`
}

func (honeycombCommand) Help() string {
	return "Example: spinscope honeycomb --parts 1/2/3/8/7/6 --out hexagon.npz"
}

func (c honeycombCommand) Run(ctx context.Context, s *session) error {
	return c.Measuring.run(ctx, s, experiment.Origin{Honeycomb: &c.Params})
}

type exactJSON struct {
	Quantum number  `json:"quantum"`
	Z       number  `json:"z_basis"`
	X       number  `json:"x_basis"`
	Own     *number `json:"own_basis,omitempty"`
	Reason  string  `json:"reason,omitempty"`
}

type sweepJSON struct {
	Value         number `json:"value"`
	Quantum       number `json:"quantum"`
	Exact         number `json:"exact"`
	Information   number `json:"information"`
	Error         number `json:"error"`
	Coupling      number `json:"coupling"`
	CouplingError number `json:"coupling_error"`
	ExactCoupling number `json:"exact_coupling"`
}

type quantumJSON struct {
	Energy     number      `json:"energy"`
	Star       *number     `json:"star,omitempty"`
	Plaquette  *number     `json:"plaquette,omitempty"`
	Hexagon    *number     `json:"hexagon,omitempty"`
	Degenerate bool        `json:"degenerate"`
	Reason     string      `json:"reason,omitempty"`
	Exact      *exactJSON  `json:"exact,omitempty"`
	Sweep      []sweepJSON `json:"sweep,omitempty"`
}

func exactOf(r *experiment.Region) *exactJSON {
	value := func(c experiment.Column) number { return number(c.ExactValue(info.Entropies.Information)) }
	out := &exactJSON{Quantum: value(r.Quantum), Z: value(r.Columns[0]), X: value(r.Columns[1])}
	for _, c := range r.Columns {
		out.Reason = cmp.Or(out.Reason, c.NoExact)
	}
	if len(r.Columns) > 2 {
		out.Own = new(value(r.Columns[2]))
	}
	return out
}

func (c measuring) run(ctx context.Context, s *session, o experiment.Origin) error {
	if c.Sweep.Sweep != "" && c.Region.Parts == "" {
		return input.Refuse("sweep", "needs --parts")
	}
	if err := checkOut(c.Saved.Out); err != nil {
		return err
	}
	q, err := o.Measure(ctx, s.crew("Measuring"))
	if err != nil {
		return err
	}
	out := quantumJSON{Energy: number(q.Energy), Star: new(number(q.Star)), Plaquette: new(number(q.Plaquette)), Degenerate: q.State.Degenerate()}
	if o.Honeycomb != nil {
		out.Star, out.Plaquette, out.Hexagon = nil, nil, new(number(q.Hexagon))
	} else if math.IsNaN(q.Energy) {
		out.Reason = "the deformed state is known only through its z shots"
	}
	text := result{summary: q.Summary(), source: experiment.Command(o.Recipe(), input.Arguments(c.Region), input.Arguments(c.Sweep))}
	var figures []figure.Figure
	var region *experiment.Region
	if c.Region.Parts != "" {
		if region, err = c.analyse(ctx, s, q); err != nil {
			return err
		}
		out.Exact, text.table, figures = exactOf(region), figure.Information(region).Table, figure.Region(region)
		text.summary += "\n" + region.Summary()
	}
	if c.Sweep.Sweep != "" {
		sweep, err := c.Sweep.Run(ctx, s.crew("Sweeping"), o, c.Region)
		if err != nil {
			return err
		}
		for _, p := range sweep.Points {
			out.Sweep = append(out.Sweep, sweepJSON{number(p.Value), number(p.Quantum), number(p.Exact), number(p.Sampled.Value), number(p.Sampled.Error), number(p.Coupling.Value), number(p.Coupling.Error), number(p.ExactCoupling)})
		}
		figures, text.summary = append(figures, figure.Sweep(sweep)...), text.summary+"\n"+sweep.Summary()
	}
	if c.Saved.Out != "" {
		if err := q.Save(ctx, c.Saved.Out); err != nil {
			return err
		}
	}
	text.figures = func() ([]figure.Figure, error) { return append(figures, boardOf(q.Dataset, region)), nil }
	return emit(ctx, s, out, text)
}

// analyse leaves out the estimates from shots where only JSON is wanted, which has none.
func (c measuring) analyse(ctx context.Context, s *session, q *experiment.Quantum) (*experiment.Region, error) {
	region, err := q.Exact(ctx, s.crew("Exact entropies"), c.Region)
	if err == nil && (!s.JSON || s.Figures != "") {
		region, err = q.Sample(ctx, s.crew("Estimating"), region)
	}
	if err == nil && s.Figures != "" {
		return region.WithGrowth(ctx, s.crew("Estimating"))
	}
	return region, err
}

func boardOf(d *experiment.Dataset, r *experiment.Region) figure.Figure {
	var parts [][]int
	if r != nil {
		for _, part := range r.Parts {
			parts = append(parts, d.ColumnsOf(part))
		}
	}
	return figure.Shot(d, 0, parts).Figure()
}
