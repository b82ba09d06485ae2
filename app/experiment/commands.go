package experiment

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"spinscope/app/input"
)

// Command is a shell command for the program, quoted.
func Command(words ...[]string) string {
	return shellescape.QuoteCommand(append([]string{"spinscope"}, slices.Concat(words...)...))
}

// Recipe is the words of the command that makes generated samples.
func (o Origin) Recipe() []string {
	switch {
	case o.Ising != nil:
		return append([]string{"ising"}, input.Arguments(*o.Ising)...)
	case o.Toric != nil:
		return append([]string{"toric"}, input.Arguments(*o.Toric)...)
	case o.Honeycomb != nil:
		return append([]string{"honeycomb"}, input.Arguments(*o.Honeycomb)...)
	}
	return nil
}

// source returns the commands that make the first file, and the words that name it.
func (o Origin) source() (commands, file []string) {
	if o.Generated() {
		return []string{Command(o.Recipe(), []string{"--out", "samples.npz"})}, []string{"samples.npz"}
	}
	if file = []string{o.File}; o.Import != nil {
		file = append(file, input.Arguments(*o.Import)...)
	}
	return nil, file
}

// OnSamples is the shell line that runs a command on the samples.
func (o Origin) OnSamples(command string, flags []string) string {
	commands, file := o.source()
	return strings.Join(append(commands, Command([]string{command}, file, flags)), " && ")
}

// Training is the shell line that makes the machine.
func (o Origin) Training() string {
	if o.Train == nil {
		return ""
	}
	return o.OnSamples("train", append(input.Arguments(*o.Train), "--out", "machine.npz"))
}

// OnMachine is the shell line that runs a command on the machine.
func (o Origin) OnMachine(command string, flags []string) string {
	if o.Train == nil {
		return o.OnSamples(command, flags)
	}
	return o.Training() + " && " + Command([]string{command, "machine.npz"}, flags)
}

// SamplesFile is the words that name the samples in those lines.
func (o Origin) SamplesFile() []string {
	_, file := o.source()
	return file
}

// WithFile is the shell line that writes a small file and then runs a command.
func WithFile(name, contents, command string) string {
	return "printf %s " + shellescape.Quote(contents) + " > " + name + " && " + command
}
