package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/rbm"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

// Learning is the parameters of training that a study shares with a single run.
type Learning struct {
	Method   string   `json:"method" toml:"method" default:"auto" help:"mean-field (Paper I), cd, pcd or exact. By default one that learns the true distribution: exact up to 12 spins, and beyond that pcd, or cd from the data's loops."`
	Updates  *int     `json:"updates,omitempty" toml:"updates" help:"Total number of updates, run in full. Otherwise pcd, exact and the default also stop where they overfit."`
	Batch    *int     `json:"batch,omitempty" toml:"batch" help:"Rows in each update."`
	Steps    *int     `json:"steps,omitempty" toml:"steps" help:"Gibbs steps k of cd and pcd."`
	Rate     *float64 `json:"rate,omitempty" toml:"rate" help:"Learning rate ε. For pcd it falls to zero."`
	Momentum *float64 `json:"momentum,omitempty" toml:"momentum" help:"Momentum μ."`
	Penalty  *float64 `json:"penalty,omitempty" toml:"penalty" help:"λ in the penalty ½λ‖θ‖² of exact."`
}

// Check checks every parameter.
func (p Learning) Check() error {
	return errors.Join(
		input.OneOf("method", p.Method, "auto", string(rbm.MeanField), string(rbm.CD), string(rbm.PCD), string(rbm.Exact)),
		input.Optional("updates", p.Updates, 1, 1_000_000_000), input.Optional("batch", p.Batch, 1, 100_000), input.Optional("steps", p.Steps, 1, 1000),
		input.Optional("rate", p.Rate, 1e-9, 1000), input.Optional("momentum", p.Momentum, 0, 0.999), input.Optional("penalty", p.Penalty, 1e-9, 10))
}

// TrainParams choose a machine and how it learns.
type TrainParams struct {
	Sites    string `json:"sites" help:"Columns to train on, such as 0,1,4-7. All by default."`
	Basis    string `json:"basis" placeholder:"LETTERS" help:"For shots of mixed bases: a letter for each site, which picks the shots that match."`
	Hidden   *int   `json:"hidden,omitempty" help:"Number of hidden units, N_h."`
	Learning `embed:""`
	Seed     int `json:"seed" default:"1" help:"Seed of the random numbers."`
}

// Validate checks what can be checked without the data.
func (p TrainParams) Validate() error {
	return errors.Join(input.Optional("hidden", p.Hidden, 1, store.MaxHidden), p.Check(), input.Seed(p.Seed))
}

// fewSpins is the most that are trained exactly by default, and whose counts a machine keeps.
const fewSpins = 12

// surelyFitted is the most spins whose parity exact training does not miss.
const surelyFitted = 8

const mostDefaultHidden = 2048

func exactSettings(visible, seed int) rbm.Settings {
	starts := 4
	if visible <= surelyFitted {
		starts = 8
	}
	return rbm.Settings{Method: rbm.Exact, Hidden: 2 * visible, Starts: starts, Updates: 600 * starts, Batch: 1, Steps: 1, Spread: 0.5, Penalty: 1e-4, Seed: uint64(seed)}
}

// Settings fills in what the parameters leave open, for a number of visible units.
func (p TrainParams) Settings(visible int) (rbm.Settings, error) {
	if err := p.Validate(); err != nil {
		return rbm.Settings{}, err
	}
	method, few := rbm.Method(p.Method), visible <= fewSpins
	s := rbm.Settings{Method: method, Hidden: min(2*visible, 64), Updates: 100_000, Batch: 100, Steps: 1, Rate: 1e-3, Momentum: 0.5, Spread: 0.1, Starts: 1, Seed: uint64(p.Seed)}
	switch {
	case method == rbm.Exact && visible > rbm.MaxFew:
		return s, input.Refuse("method", fmt.Sprintf("exact sums over all states, which suits up to %d sites, not %d: choose pcd, or fewer sites", rbm.MaxFew, visible))
	case method == rbm.Exact || method == "auto" && few:
		s = exactSettings(visible, p.Seed)
	case method == rbm.PCD || method == "auto":
		s.Method, s.Hidden, s.Updates, s.Batch, s.Steps, s.Momentum, s.Decay = rbm.PCD, min(2*visible, mostDefaultHidden, store.MaxWeights/visible), 40_000, 200, 5, 0, true
		if s.Rate, s.Spread = 0.02*min(1, 64/float64(visible)), 0.01; few {
			s.Rate, s.Spread = 0.1, 0.3
		}
	case method == rbm.CD && few:
		s.Updates, s.Rate, s.Momentum, s.Spread = 20_000, 0.05, 0, 0.3
	}
	s.Hidden, s.Updates, s.Guard = orElse(p.Hidden, s.Hidden), orElse(p.Updates, s.Updates), p.Updates == nil && (s.Method == rbm.PCD || s.Method == rbm.Exact)
	if visible*s.Hidden > store.MaxWeights {
		return s, input.Refuse("hidden", fmt.Sprintf("must be a whole number from 1 to %d for %d sites", store.MaxWeights/visible, visible))
	}
	if s.Method == rbm.Exact {
		s.Penalty, s.Starts = orElse(p.Penalty, s.Penalty), min(s.Starts, max(1, s.Updates/200))
		return s, input.Fits("hidden", 16*float64(s.Starts)*float64(s.Hidden<<visible))
	}
	s.Batch, s.Rate, s.Momentum = orElse(p.Batch, s.Batch), orElse(p.Rate, s.Rate), orElse(p.Momentum, s.Momentum)
	if s.Method != rbm.MeanField {
		s.Steps = orElse(p.Steps, s.Steps)
	}
	return s, input.Fits("batch", s.Bytes(visible))
}

// Describe says what some settings do.
func Describe(s rbm.Settings) string {
	text := fmt.Sprintf("%s by %s", Count(s.Hidden, "hidden unit"), s.Method)
	if s.Method == rbm.Exact {
		starts := Count(s.Starts, "start")
		if !s.Guard {
			starts = "the starts that fit in " + Count(s.Updates, "update")
		}
		return fmt.Sprintf("%s: the best of %s, λ = %g", text, starts, s.Penalty)
	}
	if s.Steps > 1 {
		text += fmt.Sprintf(" with %d steps", s.Steps)
	}
	return fmt.Sprintf("%s: %s of %d rows, ε = %.3g, μ = %g", text, Count(s.Updates, "update"), s.Batch, s.Rate, s.Momentum)
}

// visibleIn returns the samples that a machine sees in a dataset.
func (p TrainParams) visibleIn(d *Dataset) (*spins.Samples, string, error) {
	sites, err := input.Sites(p.Sites, d.Layout)
	if err != nil {
		return nil, "", err
	}
	matching, letters, err := d.inBasis(sites, p.Basis)
	if err != nil {
		return nil, "", err
	}
	return matching.Select(sites), letters, nil
}

// Begin returns the machine before its first update.
func (p TrainParams) Begin(ctx context.Context, crew work.Crew, d *Dataset) (*Model, error) {
	samples, letters, err := p.visibleIn(d)
	if err != nil {
		return nil, err
	}
	run, err := p.firstState(ctx, crew, samples)
	if err != nil {
		return nil, err
	}
	m := &Model{Machine: run.Current, Layout: samples.Layout, Run: &run, Origin: d.Origin}
	m.Name = fmt.Sprintf("%d hidden, %s, %s", run.Settings.Hidden, run.Settings.Method, d.Name)
	m.Origin.Train, m.Origin.Bases = &p, letters
	if samples.Sites() <= fewSpins {
		train, _ := samples.Split()
		m.Origin.Counts = samples.Histogram(train)
	}
	return m, nil
}

// SamplesIn returns what the machine sees of a dataset: its own columns, in its own basis.
func (m *Model) SamplesIn(d *Dataset) (*spins.Samples, error) {
	var p TrainParams
	if d.Bases != nil {
		p.Basis = m.Origin.Bases
	}
	if m.Layout.Columns != nil {
		p.Sites = input.FormatList(m.Layout.Columns)
	}
	samples, _, err := p.visibleIn(d)
	if err == nil && samples.Sites() != m.Visible {
		err = input.Refuse("", fmt.Sprintf("the machine has %d visible units, and %s has %d sites", m.Visible, d.Name, samples.Sites()))
	}
	return samples, err
}

// Extended returns the machine with a new total of updates.
func (m *Model) Extended(updates int) (*Model, error) {
	run, extended, params := *m.Run, *m, *m.Origin.Train
	if updates == run.Settings.Updates {
		return m, nil
	}
	if run.Settings.Method == rbm.Exact || run.Settings.Decay || updates < run.Update {
		return nil, input.Refuse("updates", fmt.Sprintf("can only grow, and only for mean-field and cd at a constant rate: this %s run has made %d of %d", run.Settings.Method, run.Update, run.Settings.Updates))
	}
	if run.Settings.Updates, params.Updates = updates, &updates; run.Outcome == rbm.Finished {
		run.Outcome = rbm.Unfinished
	}
	extended.Run, extended.Origin.Train = &run, &params
	return &extended, nil
}

// Watch says what to do with a machine while it trains.
type Watch struct {
	Show  func(*Model)       // several times a second, if set
	Save  func(*Model) error // at every interval and at the end, if set
	Every time.Duration
}

// CheckpointEvery is the usual time between saves.
const CheckpointEvery = 10 * time.Second

// ErrDiverged ends a run whose machine is still of use.
var ErrDiverged = errors.New("training diverged")

// Train goes on until the run ends or ctx is cancelled. Beside an error it still returns
// the machine so far, unless the run could not begin.
func (m *Model) Train(ctx context.Context, crew work.Crew, d *Dataset, w Watch) (*Model, error) {
	samples, err := m.SamplesIn(d)
	if err != nil {
		return nil, err
	}
	at := func(run rbm.State) *Model {
		now := *m
		now.Machine, now.Run = run.Machine(), &run
		return &now
	}
	saved := time.Now()
	run, err := rbm.Train(ctx, crew, samples, *m.Run, func(run rbm.State) {
		if w.Show != nil {
			w.Show(at(run))
		}
		if w.Save != nil && time.Since(saved) >= w.Every {
			_ = w.Save(at(run)) // a full disk must not end the run: the last save reports it
			saved = time.Now()
		}
	})
	if errors.Is(err, rbm.ErrChangedData) {
		return nil, input.Refuse("", d.Name+": "+err.Error())
	}
	if run.Outcome == rbm.Diverged {
		err = fmt.Errorf("%w: a weight passed ±%d after update %d. The last finite machine is kept; lower the rate or the momentum", ErrDiverged, rbm.Runaway, run.Update)
	}
	if w.Save != nil {
		if failed := w.Save(at(run)); failed != nil {
			err = failed
		}
	}
	return at(run), err
}

// Summary says where training stands.
func (m *Model) Summary() string {
	if m.Run == nil {
		return fmt.Sprintf("This machine of %d visible and %s was not trained here.", m.Visible, Count(m.Hidden, "hidden unit"))
	}
	run := m.Run
	text := Describe(run.Settings) + ". "
	if run.Loops > 0 {
		text += fmt.Sprintf("It starts from an exact fit to each of %s. ", Count(run.Loops, "loop"))
	}
	switch run.Outcome {
	case rbm.Overfitted:
		return text + fmt.Sprintf("The test likelihood began to fall, so the best machine is kept, from update %d.", run.BestUpdate)
	case rbm.Diverged:
		return text + fmt.Sprintf("It diverged after update %d; the last finite machine is kept.", run.Update)
	}
	if len(run.History) == 0 {
		return text + "It has not begun."
	}
	last, loss := run.History[len(run.History)-1], "reconstruction error"
	if run.Likelihood() {
		loss = "negative log-likelihood"
	}
	text += fmt.Sprintf("After %s the %s is %s in training and %s on test rows.", Count(max(run.Update, last.Update), "update"), loss, Fixed(last.Train, 3), Fixed(last.Test, 3))
	if m.Visible > surelyFitted && run.Likelihood() && run.Outcome == rbm.Finished && last.Test > 0.999*math.Ln2*float64(m.Visible) {
		text += " That is no better than guessing: if the data hold only many-body parities, train on fewer sites, by the default method."
	}
	return text
}
