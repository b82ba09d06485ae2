package experiment

import (
	"fmt"

	"spinscope/physics/honeycomb"
	"spinscope/physics/info"
	"spinscope/physics/spins"
	"spinscope/physics/toric"
)

// Shape is a region that can be put anywhere on a lattice.
type Shape struct {
	Name     string
	Kind     spins.Kind
	Smallest int // size of lattice
	// At returns its parts around a cell. OnVertex says that it is centred on the cell's corner.
	At       func(g spins.Geometry, x, y int) [][]int
	OnVertex bool
}

// Shapes lists the preset regions.
func Shapes() []Shape {
	onCode := func(name string, smallest int, onVertex bool, at func(c toric.Code, x, y int) [][]int) Shape {
		return Shape{name, spins.Toric, smallest, func(g spins.Geometry, x, y int) [][]int { return at(toric.Code{Geometry: g}, x, y) }, onVertex}
	}
	shapes := []Shape{
		onCode("Plaquette", 2, false, func(c toric.Code, x, y int) [][]int { return info.Singles(c.Plaquette(x, y)) }),
		onCode("Star", 2, true, func(c toric.Code, x, y int) [][]int { return info.Singles(c.Star(x, y)) }),
		onCode("Loop of 6", 3, false, func(c toric.Code, x, y int) [][]int { return c.Loop(x, y, 2, 1) }),
		onCode("Loop of 8", 3, false, func(c toric.Code, x, y int) [][]int { return c.Loop(x, y, 2, 2) }),
		onCode("Collinear", 5, true, toric.Code.Collinear),
		onCode("Kitaev–Preskill, plaquette", 6, false, func(c toric.Code, x, y int) [][]int { return c.Disk(float64(x)+0.5, float64(y)+0.5) }),
		onCode("Kitaev–Preskill, vertex", 6, true, func(c toric.Code, x, y int) [][]int { return c.Disk(float64(x), float64(y)) }),
		onCode("Levin–Wen annulus", 10, true, toric.Code.LevinWen),
	}
	for n := 4; n <= 8; n++ {
		shapes = append(shapes, onCode(fmt.Sprintf("Annulus in %d parts", n), 10, true, func(c toric.Code, x, y int) [][]int { return c.Annulus(x, y, n) }))
	}
	return append(shapes, Shape{"Hexagon", spins.Honeycomb, 2, func(g spins.Geometry, x, y int) [][]int {
		sites, _ := honeycomb.Lattice{Geometry: g}.Hexagon(x, y)
		return info.Singles(sites)
	}, false})
}
