package toric

import (
	"math"
	"slices"

	"spinscope/physics/info"
)

// Loop returns the edges around width × height plaquettes from (x, y), one to a part.
func (c Code) Loop(x, y, width, height int) [][]int {
	var edges []int
	for i := range width {
		edges = append(edges, c.Site(x+i, y, 0), c.Site(x+i, y+height, 0))
	}
	for j := range height {
		edges = append(edges, c.Site(x, y+j, 1), c.Site(x+width, y+j, 1))
	}
	slices.Sort(edges)
	return info.Singles(edges)
}

// Collinear returns four edges in a row from (x, y), one to a part.
func (c Code) Collinear(x, y int) [][]int {
	return info.Singles([]int{c.Site(x, y, 0), c.Site(x+1, y, 0), c.Site(x+2, y, 0), c.Site(x+3, y, 0)})
}

// Disk returns Kitaev and Preskill's three sectors, which meet at (x, y): a vertex at
// whole numbers, and a plaquette at halves. It needs a lattice of 6 or more.
func (c Code) Disk(x, y float64) [][]int {
	return c.carve(x, y, 3, func(dx, dy float64) (int, bool) { return sector(dx, dy, 3), math.Hypot(dx, dy) < 1.7 })
}

// LevinWen returns a thick annulus around vertex (x, y): two opposite sides, then the
// rest. It needs a lattice of 10 or more.
func (c Code) LevinWen(x, y int) [][]int {
	return c.carve(float64(x), float64(y), 3, func(dx, dy float64) (int, bool) {
		switch {
		case math.Abs(dx) > 1.5:
			return 2, inAnnulus(dx, dy)
		case dy > 0:
			return 0, inAnnulus(dx, dy)
		default:
			return 1, inAnnulus(dx, dy)
		}
	})
}

// Annulus returns the same annulus in n sectors.
func (c Code) Annulus(x, y, n int) [][]int {
	return c.carve(float64(x), float64(y), n, func(dx, dy float64) (int, bool) { return sector(dx, dy, n), inAnnulus(dx, dy) })
}

func inAnnulus(dx, dy float64) bool {
	radius := max(math.Abs(dx), math.Abs(dy))
	return radius > 1.5 && radius <= 3.5
}

// sector turns the cuts a little, so that none passes through a qubit.
func sector(dx, dy float64, n int) int {
	return int(math.Mod(math.Atan2(dy, dx)+0.1+2*math.Pi, 2*math.Pi) / (2 * math.Pi) * float64(n))
}

func (c Code) carve(x, y float64, n int, partAt func(dx, dy float64) (part int, inside bool)) [][]int {
	parts := make([][]int, n)
	for q := range c.Sites() {
		qx, qy := c.Position(q)
		if part, inside := partAt(math.Remainder(qx-x, float64(c.Width)), math.Remainder(qy-y, float64(c.Height))); inside {
			parts[part] = append(parts[part], q)
		}
	}
	return parts
}
