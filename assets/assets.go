// Package assets holds the icon, the font and the help text.
package assets

import (
	_ "embed" // for the files below

	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensedbold"
)

// Font and BoldFont are DejaVu Sans Condensed, which has ⟨ ⟩ − ≈ √ and the subscripts.
var (
	Font     = dejavusanscondensed.TTF
	BoldFont = dejavusanscondensedbold.TTF
)

// Icon is a PNG of icon.svg.
//
//go:embed icon.png
var Icon []byte

// Help is Markdown with a second-level heading for each view.
//
//go:embed help.md
var Help string
