package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/physics/rbm"
)

type trainCommand struct {
	File       string                 `arg:"" help:"Samples: NumPy, text, JSON or b8."`
	Params     experiment.TrainParams `embed:""`
	Resume     string                 `placeholder:"MACHINE" help:"Go on from this machine with its own settings, and write back to it unless --out is given."`
	Checkpoint float64                `default:"10" placeholder:"SECONDS" help:"Time between checkpoints to --out."`
	Saved      saved                  `embed:""`
	Import     importer.Options       `embed:"" group:"Import"`
}

func (trainCommand) Help() string {
	return "Example: spinscope train ising.npz --hidden 64 --method mean-field --out machine.npz"
}

func (c trainCommand) begin(ctx context.Context, s *session, d *experiment.Dataset) (*experiment.Model, error) {
	if c.Resume == "" {
		return c.Params.Begin(ctx, s.crew("Preparing"), d)
	}
	m, err := s.model(ctx, c.Resume, input.Defaults[importer.Options]())
	if err != nil {
		return nil, err
	}
	if m.Run == nil || m.Origin.Train == nil {
		return nil, input.Refuse("resume", c.Resume+" holds no training to go on with")
	}
	// Repeating the first command with --resume added is fine; asking for anything else is not.
	given, own := c.Params, input.Arguments(*m.Origin.Train)
	given.Updates = nil
	for pair := range slices.Chunk(input.Arguments(given), 2) {
		if at := slices.Index(own, pair[0]); at < 0 || own[at+1] != pair[1] {
			return nil, input.Refuse(pair[0][2:], "differs from the machine's own setting, which --resume keeps")
		}
	}
	if c.Params.Updates != nil {
		return m.Extended(*c.Params.Updates)
	}
	return m, nil
}

func (c trainCommand) Run(ctx context.Context, s *session) error {
	path := cmp.Or(c.Saved.Out, c.Resume)
	if err := errors.Join(input.Within("checkpoint", c.Checkpoint, 0, 86400), checkOut(path, c.File)); err != nil {
		return err
	}
	d, err := s.dataset(ctx, c.File, c.Import)
	if err != nil {
		return err
	}
	m, err := c.begin(ctx, s, d)
	if err != nil {
		return err
	}
	watch := experiment.Watch{Every: time.Duration(c.Checkpoint * float64(time.Second))}
	if path != "" {
		watch.Save = func(m *experiment.Model) error { return m.Save(path) }
	}
	if c.Resume == "" {
		s.tellChoices()
		s.note("Training " + experiment.Describe(m.Run.Settings))
	}
	start := time.Now()
	m, err = m.Train(ctx, s.crew("Training"), d, watch)
	if errors.Is(err, context.Canceled) && m != nil && path != "" {
		return fmt.Errorf("%w after update %d: add --resume %s to go on", err, m.Run.Update, path)
	} else if err != nil {
		return err
	}
	last := m.Run.History[len(m.Run.History)-1]
	out := struct {
		Updates   int          `json:"updates"`
		Seconds   float64      `json:"train_seconds"`
		Method    rbm.Method   `json:"method"`
		Outcome   rbm.Outcome  `json:"outcome"`
		TrainLoss number       `json:"train_loss"`
		TestLoss  number       `json:"test_loss"`
		Settings  rbm.Settings `json:"settings"`
	}{m.Run.Update, time.Since(start).Seconds(), m.Run.Settings.Method, m.Run.Outcome, number(last.Train), number(last.Test), m.Run.Settings}
	return emit(ctx, s, out, result{summary: m.Summary(), source: m.Origin.Training(), figures: func() ([]figure.Figure, error) {
		look, err := m.Look(ctx, s.crew("Reading the machine"))
		if err != nil {
			return nil, err
		}
		return figure.Training(look, input.Defaults[experiment.SpectrumParams]().Threshold), nil
	}})
}
