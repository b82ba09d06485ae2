package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"spinscope/app/experiment"
	"spinscope/app/figure"
	"spinscope/app/importer"
	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/work"
)

// output is the flags that every command takes.
type output struct {
	JSON    bool        `help:"Print one JSON object, and nothing else on stdout."`
	Figures string      `placeholder:"DIR" help:"Write the figures that the window shows for this result."`
	Page    figure.Page `embed:""`
	Threads *int        `help:"Number of cores to use. All by default."`
}

type session struct {
	output
	stdout, stderr io.Writer
	bar            *progressbar.ProgressBar
	choices        []string
}

func (s *session) prepare() error {
	if err := errors.Join(input.Optional("threads", s.Threads, 1, 4096), s.Page.Validate()); err != nil || s.Figures == "" {
		return err
	}
	return input.Bad("figures", os.MkdirAll(s.Figures, 0o777))
}

func (s *session) workers() int {
	if s.Threads != nil {
		return *s.Threads
	}
	return runtime.GOMAXPROCS(0)
}

// crew reports one stage of work: as a bar on a terminal, and otherwise as a line now and then.
func (s *session) crew(stage string) work.Crew {
	const steps = 1000
	s.clearBar()
	file, isFile := s.stderr.(*os.File)
	onTerminal, start := isFile && term.IsTerminal(int(file.Fd())), time.Now()
	printed := start
	return work.Crew{Workers: s.workers(), Progress: func(done float64) {
		switch {
		case !onTerminal && time.Since(printed) > 30*time.Second:
			printed = time.Now()
			s.note(fmt.Sprintf("%s: %.0f %%", stage, 100*done))
		case onTerminal && time.Since(start) > 300*time.Millisecond:
			if s.bar == nil {
				s.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(s.stderr), progressbar.OptionSetDescription(stage),
					progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(true))
			}
			_ = s.bar.Set(min(steps-1, int(done*steps)))
		}
	}}
}

func (s *session) clearBar() {
	if s.bar != nil {
		_ = s.bar.Clear()
		s.bar = nil
	}
}

// note goes to stderr, where it cannot disturb the result.
func (s *session) note(line string) {
	s.clearBar()
	_, _ = fmt.Fprintln(s.stderr, line)
}

func (s *session) dataset(ctx context.Context, path string, o importer.Options) (*experiment.Dataset, error) {
	d, err := experiment.OpenDataset(ctx, s.crew("Reading"), path, o)
	if err == nil {
		s.choices = append(s.choices, prefixed(d.Name, d.Choices)...)
	}
	return d, err
}

func (s *session) model(ctx context.Context, path string, o importer.Options) (*experiment.Model, error) {
	m, err := experiment.OpenModel(ctx, s.crew("Reading"), path, o)
	if err == nil {
		s.choices = append(s.choices, prefixed(m.Name, m.Choices)...)
	}
	return m, err
}

func prefixed(name string, choices []string) (lines []string) {
	for _, choice := range choices {
		lines = append(lines, name+": "+choice)
	}
	return lines
}

// tellChoices says how the files were read, once it is clear that they will be used.
func (s *session) tellChoices() {
	for _, choice := range s.choices {
		s.note(choice)
	}
	s.choices = nil
}

// checkOut tries an output file before work is spent on it, and guards the inputs.
func checkOut(path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	for _, other := range inputs {
		a, _ := os.Stat(path)
		if b, _ := os.Stat(other); a != nil && b != nil && os.SameFile(a, b) {
			return input.Refuse("out", "would replace the input "+other)
		}
	}
	return input.Bad("out", store.Writable(path))
}

// result is what a command shows to people.
type result struct {
	summary string
	table   figure.Table
	source  string // the command line behind it
	figures func() ([]figure.Figure, error)
}

func shown(figures ...figure.Figure) ([]figure.Figure, error) { return figures, nil }

// emit writes the figures, and then either the value as JSON or the result as text.
func emit[T any](ctx context.Context, s *session, value T, r result) error {
	s.tellChoices()
	if s.Figures != "" {
		figures, err := r.figures()
		if err != nil {
			return err
		}
		if err := s.crew("Drawing").Each(ctx, len(figures), func(i int) error { return s.Page.Save(s.Figures, figures[i], r.source) }); err != nil {
			return err
		}
	}
	s.clearBar()
	if s.JSON {
		return json.NewEncoder(s.stdout).Encode(value)
	}
	out := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)
	line := func(cells []string) {
		_, _ = fmt.Fprintln(out, strings.ReplaceAll(strings.Join(cells, "\t"), "−", "-"))
	}
	if r.table.Rows > 0 {
		line(r.table.Header)
	}
	for row := range r.table.Rows {
		var cells []string
		for _, cell := range r.table.Row(row) {
			cells = append(cells, cell.String())
		}
		line(cells)
	}
	_, _ = fmt.Fprintln(out, r.summary)
	return out.Flush()
}

// number is null in JSON where it is undefined.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}
