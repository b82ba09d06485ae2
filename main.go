// Spinscope samples spins, trains restricted Boltzmann machines on them and shows what they learn.
package main

import (
	_ "embed" // go build does not embed FyneApp.toml by itself
	"os"

	"spinscope/app"
)

//go:embed FyneApp.toml
var metadata string

func main() { os.Exit(app.Main(metadata, os.Args[1:])) }
