package cli

import (
	"context"
	"fmt"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/physics/gf2"
	"spinscope/physics/info"
	"spinscope/physics/spins"
)

// seeded gives --seed to the commands whose parameters have none.
type seeded struct {
	Seed int `default:"1" help:"Seed of the random numbers."`
}

func (s seeded) Validate() error { return input.Seed(s.Seed) }

type infoCommand struct {
	File   string                  `arg:"" help:"Samples: NumPy, text, JSON or b8."`
	Region experiment.RegionParams `embed:""`
	Basis  string                  `placeholder:"LETTERS" help:"For shots of mixed bases: a letter for each qubit of the parts, in their order."`
	Seeded seeded                  `embed:""`
	Saved  saved                   `embed:""`
	Import importer.Options        `embed:"" group:"Import"`
}

func (infoCommand) Help() string { return "Example: spinscope info shots.npz --parts 52/55/76/53" }

type regionJSON struct {
	Information number `json:"information"`
	Error       number `json:"error"`
	Parity      number `json:"parity"`
	ParityError number `json:"parity_error"`
	Shots       int    `json:"shots"`
	Reason      string `json:"reason,omitempty"`
}

func (c infoCommand) Run(ctx context.Context, s *session) error {
	if err := checkOut(c.Saved.Out, c.File); err != nil {
		return err
	}
	d, err := s.dataset(ctx, c.File, c.Import)
	if err != nil {
		return err
	}
	out := struct {
		Rows     int            `json:"rows"`
		Columns  int            `json:"columns"`
		Down     int            `json:"down"`
		Geometry spins.Geometry `json:"geometry"`
		Choices  []string       `json:"choices,omitempty"`
		Energy   *number        `json:"energy,omitempty"`
		*regionJSON
	}{d.Rows, d.Sites(), gf2.Vector(d.Bits.Words).Weight(), d.Geometry, d.Choices, nil, nil}
	text := result{summary: d.Summary(), source: d.Origin.OnSamples("info", nil)}
	if d.IsGrid() && d.Bases == nil && d.Temperatures == nil {
		t, err := experiment.Observe(ctx, s.crew("Measuring"), d)
		if err != nil {
			return err
		}
		out.Energy, text.summary = new(number(t.Curve[0].Energy.Value)), text.summary+"\n"+t.Summary()
	}
	text.figures = func() ([]figure.Figure, error) {
		t, err := experiment.Observe(ctx, s.crew("Measuring"), d)
		return append(figure.Observables(t), figure.Gallery(t)), err
	}
	if c.Region.Parts != "" {
		region, err := d.Information(ctx, s.crew("Estimating"), c.Region, c.Basis, c.Seeded.Seed)
		if err != nil {
			return err
		}
		e := region.Columns[0].SampledValue(info.Entropies.Information)
		out.regionJSON = &regionJSON{number(e.Value), number(e.Error), number(region.Parity.Value), number(region.Parity.Error), region.Shots, region.Columns[0].NoSample}
		text.source = region.Command(d)
		text.summary += fmt.Sprintf("\n%s Their parity is %s.", region.Summary(), experiment.WithError(region.Parity))
		text.figures = func() ([]figure.Figure, error) {
			if region, err = region.WithGrowth(ctx, s.crew("Estimating")); err != nil {
				return nil, err
			}
			return append(figure.Region(region), boardOf(d, region)), nil
		}
	}
	if c.Saved.Out != "" {
		if err := d.Save(ctx, c.Saved.Out); err != nil {
			return err
		}
	}
	return emit(ctx, s, out, text)
}

type loopsCommand struct {
	File   string                 `arg:"" help:"Shots: NumPy, text, JSON or b8."`
	Params experiment.LoopsParams `embed:""`
	Import importer.Options       `embed:"" group:"Import"`
}

func (loopsCommand) Help() string { return "Example: spinscope loops shots.npz --max-weight 3" }

func (c loopsCommand) Run(ctx context.Context, s *session) error {
	d, err := s.dataset(ctx, c.File, c.Import)
	if err != nil {
		return err
	}
	found, err := c.Params.Run(ctx, s.crew("Searching"), d)
	if err != nil {
		return err
	}
	type loop struct {
		Sites  []int   `json:"sites"`
		Basis  *string `json:"basis"`
		Parity number  `json:"parity"`
		Error  number  `json:"error"`
	}
	type ranked struct {
		Basis    string `json:"basis"`
		Shots    int    `json:"shots"`
		Coupling number `json:"coupling"`
		Parity   number `json:"parity"`
	}
	out := struct {
		Loops   []loop   `json:"loops"`
		Ranking []ranked `json:"ranking,omitempty"`
		Reason  string   `json:"reason,omitempty"`
	}{Loops: []loop{}}
	for _, l := range found.Loops {
		one := loop{l.Sites, new(spins.Letters(l.Bases)), number(l.Parity.Value), number(l.Parity.Error)}
		if !found.Measured {
			one.Basis, out.Reason = nil, "the file records no bases"
		}
		out.Loops = append(out.Loops, one)
	}
	for _, r := range found.Ranking {
		out.Ranking = append(out.Ranking, ranked{r.Basis, r.Shots, number(r.Coupling), number(r.Parity.Value)})
	}
	return emit(ctx, s, out, result{found.Summary(), figure.LoopTable(found), d.Origin.OnSamples("loops", input.Arguments(c.Params)), func() ([]figure.Figure, error) {
		return figure.Loops(found, -1), nil
	}})
}
