// Package cli runs the experiments from the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/work"
)

type commands struct {
	Ising     isingCommand     `cmd:"" help:"Sample the Ising model."`
	Toric     toricCommand     `cmd:"" help:"Measure the toric code."`
	Honeycomb honeycombCommand `cmd:"" help:"Measure the ground state of Kitaev's honeycomb."`
	Info      infoCommand      `cmd:"" help:"Describe samples, and estimate Iₙ of a region."`
	Train     trainCommand     `cmd:"" help:"Train a restricted Boltzmann machine."`
	Spectrum  spectrumCommand  `cmd:"" help:"Eigenvalues and structure scores of WWᵀ."`
	Flow      flowCommand      `cmd:"" help:"Follow the RBM flow to its fixed point."`
	Couplings couplingsCommand `cmd:"" help:"Read a machine's many-body couplings."`
	Loops     loopsCommand     `cmd:"" help:"Find Wilson loops in shots."`
	Decouple  decoupleCommand  `cmd:"" help:"Build a two-body machine with given many-body couplings."`
	Study     studyCommand     `cmd:"" help:"Run a grid of Paper I's machines."`
	Reproduce reproduceCommand `cmd:"" help:"Test the claims of both papers and write a report."`

	Output  output           `embed:"" group:"Output"`
	Version kong.VersionFlag `help:"Print the version."`
}

// The exit codes.
const (
	failure     = 1
	badInput    = 2
	interrupted = 130
)

// parseNumber lets counts be written as 1e5, and leaves what is no number for Validate to
// refuse with the allowed range.
func parseNumber(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("number")
	if target.Kind() == reflect.Int {
		target.SetInt(int64(input.Whole(token.String())))
	} else {
		target.SetFloat(input.Real(token.String()))
	}
	return err
}

func newParser(c *commands, stdout, stderr io.Writer, exit func(int)) *kong.Kong {
	return kong.Must(c, kong.Name("spinscope"), kong.Writers(stdout, stderr), kong.Exit(exit), kong.Vars{"version": store.Current().Program},
		kong.Description("Sample spins, train restricted Boltzmann machines and read what they learn. With no command, or with files, it opens the window."),
		kong.WithHyphenPrefixedParameters(true), kong.KindMapper(reflect.Int, kong.MapperFunc(parseNumber)), kong.KindMapper(reflect.Float64, kong.MapperFunc(parseNumber)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}))
}

// IsCommand tells a command or flag from a file for the window.
func IsCommand(word string) bool {
	return strings.HasPrefix(word, "-") || slices.ContainsFunc(newParser(&commands{}, io.Discard, io.Discard, nil).Model.Children, func(n *kong.Node) bool { return n.Name == word })
}

// Run runs one command and returns its exit code.
func Run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
	var c commands
	helped := false
	parsed, err := newParser(&c, stdout, stderr, func(int) { helped = true }).Parse(arguments)
	if helped {
		return 0
	}
	faults := input.Faults(err)
	if err != nil && faults == nil {
		faults = []*input.Error{{Message: err.Error()}}
	} else if err == nil {
		err = run(ctx, parsed, &session{output: c.Output, stdout: stdout, stderr: stderr})
		faults = input.Faults(err)
	}
	say := func(message string) {
		_, _ = fmt.Fprintln(stderr, "spinscope:", strings.ReplaceAll(message, "\n", " "))
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		say(strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1))
		return interrupted
	case faults != nil:
		say(faults[0].Error())
		return badInput
	}
	say(err.Error())
	if fault := (*work.Panic)(nil); errors.As(err, &fault) {
		_, _ = stderr.Write(fault.Stack)
	}
	return failure
}

func run(ctx context.Context, parsed *kong.Context, s *session) (err error) {
	defer work.Recover(&err)
	defer s.clearBar()
	if err := s.prepare(); err != nil {
		return err
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run(s)
}
