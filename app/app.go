// Package app opens the window or runs a command.
package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/BurntSushi/toml"

	"spinscope/app/cli"
	"spinscope/app/store"
)

// details is the part of FyneApp.toml that the program shows.
type details struct {
	ID, Name, Version string
	Build             int
}

// Main runs the program and returns its exit code.
func Main(fyneApp string, arguments []string) int {
	var metadata struct{ Details details }
	if _, err := toml.Decode(fyneApp, &metadata); err != nil {
		panic(err)
	}
	store.Version = metadata.Details.Version
	if len(arguments) > 0 && cli.IsCommand(arguments[0]) {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
		return cli.Run(ctx, arguments, os.Stdout, os.Stderr)
	}
	for _, file := range arguments {
		if _, err := os.Stat(file); err != nil {
			fmt.Fprintf(os.Stderr, "spinscope: %q is neither a command nor a file: see spinscope --help\n", file)
			return 2
		}
	}
	return openWindow(metadata.Details, arguments)
}
