package importer

import (
	"fmt"
	"math"
	"strings"

	"spinscope/app/input"
	"spinscope/physics/spins"
)

// geometryFor reads the geometry option. With no sites it only checks the spelling.
func geometryFor(choice string, sites int) (spins.Geometry, error) {
	side := func(perCell int) int { return max(1, int(math.Sqrt(float64(sites/perCell)))) }
	var g spins.Geometry
	switch choice {
	case "auto":
		if g = spins.NewSquare(spins.Grid, side(1)); g.Sites() != sites || sites < 9 {
			g = spins.NewLine(sites)
		}
	case "line":
		g = spins.NewLine(sites)
	case "square":
		g = spins.NewSquare(spins.Grid, side(1))
	case "toric", "honeycomb":
		g = spins.NewSquare(spins.Kind(choice), side(2))
	default:
		width, height, _ := strings.Cut(strings.ReplaceAll(choice, "×", "x"), "x")
		g = spins.Geometry{Kind: spins.Grid, Width: input.Whole(width), Height: input.Whole(height)}
		if min(g.Width, g.Height) < 2 || max(g.Width, g.Height) > spins.MaxSites {
			return g, input.Refuse("geometry", "must be auto, line, square, toric, honeycomb, or width x height such as 16x8")
		}
	}
	if sites > 0 && (g.Sites() != sites || g.Kind != spins.Line && g.Width < 2) {
		return g, input.Refuse("geometry", fmt.Sprintf("%d sites do not make a %s lattice", sites, choice))
	}
	return g, nil
}

// arrange settles the layout: the user's, else the file's, else a guess from the number of sites.
func (r *reading) arrange() (err error) {
	var sites int
	if r.Samples != nil {
		sites = r.Samples.Sites()
	} else {
		sites = r.Machine.Visible
	}
	switch {
	case r.Geometry != "auto":
		r.Layout.Geometry, err = geometryFor(r.Geometry, sites)
	case r.Meta != nil && r.Meta.Layout != nil:
		r.Layout = *r.Meta.Layout
	case r.Layout.Geometry.Kind == "" && r.Samples != nil && (r.Samples.Bases != nil || r.Bases != ""):
		r.Layout.Geometry = spins.NewLine(sites)
	case r.Layout.Geometry.Kind == "":
		r.Layout.Geometry, err = geometryFor("auto", sites)
	}
	if err != nil {
		return err
	}
	if r.Samples != nil {
		r.Samples.Layout = r.Layout
	}
	if r.Meta == nil {
		r.chose("geometry: " + r.Layout.Geometry.String())
	}
	return r.Layout.Check(sites)
}
