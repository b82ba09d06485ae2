package spins

import (
	"fmt"
	"math"
	"slices"
)

// Kind is a way of laying sites out in the plane. All lattices are periodic.
type Kind string

// The kinds of lattice.
const (
	Line      Kind = "line"      // a plain row of Width sites
	Grid      Kind = "grid"      // site (x, y) is y·Width + x
	Toric     Kind = "toric"     // qubit 2(y·Width + x) on the edge to (x+1, y), the next on the edge to (x, y+1)
	Honeycomb Kind = "honeycomb" // A(x, y) is 2(y·Width + x), and B(x, y) the next
)

// Geometry is a lattice of Width × Height cells.
type Geometry struct {
	Kind   Kind `json:"kind"`
	Width  int  `json:"width"`
	Height int  `json:"height"`
}

// NewLine returns a row of n sites.
func NewLine(n int) Geometry { return Geometry{Line, n, 1} }

// NewSquare returns a lattice of size × size cells.
func NewSquare(kind Kind, size int) Geometry { return Geometry{kind, size, size} }

// PerCell is the number of sites in each cell.
func (g Geometry) PerCell() int {
	if g.Kind == Toric || g.Kind == Honeycomb {
		return 2
	}
	return 1
}

// Sites is the number of sites.
func (g Geometry) Sites() int { return g.Width * g.Height * g.PerCell() }

// Site returns site sub of cell (x, y), wrapping around the edges.
func (g Geometry) Site(x, y, sub int) int {
	return g.PerCell()*((y%g.Height+g.Height)%g.Height*g.Width+(x%g.Width+g.Width)%g.Width) + sub
}

// Cell is the inverse of Site.
func (g Geometry) Cell(site int) (x, y, sub int) {
	cell := site / g.PerCell()
	return cell % g.Width, cell / g.Width, site % g.PerCell()
}

// Shift translates a site by whole cells.
func (g Geometry) Shift(site, dx, dy int) int {
	x, y, sub := g.Cell(site)
	return g.Site(x+dx, y+dy, sub)
}

// Position places a site in the plane, in units of the cell's side.
func (g Geometry) Position(site int) (x, y float64) {
	cx, cy, sub := g.Cell(site)
	x, y = float64(cx), float64(cy)
	switch g.Kind {
	case Toric:
		return x + float64(1-sub)/2, y + float64(sub)/2
	case Honeycomb:
		return (x - y) / 2, (x+y)*math.Sqrt(3)/2 + float64(sub)/math.Sqrt(3)
	default:
		return x, y
	}
}

// Distance is the shortest way between two sites on the torus.
func (g Geometry) Distance(a, b int) float64 {
	ax, ay := g.Position(a)
	bx, by := g.Position(b)
	shortest := math.Inf(1)
	for image := range 9 {
		dx, dy := float64((image%3-1)*g.Width), float64((image/3-1)*g.Height)
		if g.Kind == Honeycomb {
			dx, dy = (dx-dy)/2, (dx+dy)*math.Sqrt(3)/2
		}
		shortest = min(shortest, math.Hypot(bx-ax+dx, by-ay+dy))
	}
	return shortest
}

// Bonds lists the nearest neighbours. On the honeycomb they come as x, y, z for each cell.
func (g Geometry) Bonds() (bonds [][2]int) {
	var steps [][3]int // from site 0 of a cell to (dx, dy, sub)
	switch g.Kind {
	case Line:
		steps = [][3]int{{1, 0, 0}}
	case Grid:
		steps = [][3]int{{1, 0, 0}, {0, 1, 0}}
	case Toric:
		steps = [][3]int{{0, 0, 1}, {1, 0, 1}, {0, -1, 1}, {1, -1, 1}}
	case Honeycomb:
		steps = [][3]int{{-1, 0, 1}, {0, -1, 1}, {0, 0, 1}}
	}
	for site := 0; site < g.Sites(); site += g.PerCell() {
		x, y, _ := g.Cell(site)
		for _, step := range steps {
			bonds = append(bonds, [2]int{site, g.Site(x+step[0], y+step[1], step[2])})
		}
	}
	return bonds
}

func (g Geometry) String() string {
	switch g.Kind {
	case Line:
		return fmt.Sprintf("row of %d sites", g.Width)
	case Grid:
		return fmt.Sprintf("%d×%d lattice", g.Width, g.Height)
	case Toric:
		return fmt.Sprintf("%d×%d toric code", g.Width, g.Height)
	default:
		return fmt.Sprintf("%d×%d honeycomb", g.Width, g.Height)
	}
}

// Layout says where the sites of some samples, or a machine's visible units, lie.
type Layout struct {
	Geometry Geometry `json:"geometry"`
	// Columns gives each site's number on the whole lattice, or is nil for all of it.
	Columns []int `json:"columns,omitempty"`
}

// Sites is the number of sites present.
func (l Layout) Sites() int {
	if l.Columns == nil {
		return l.Geometry.Sites()
	}
	return len(l.Columns)
}

// IsGrid reports whether the sites are a whole rectangular lattice.
func (l Layout) IsGrid() bool { return l.Columns == nil && l.Geometry.Kind == Grid }

// Column returns the lattice's number for site i.
func (l Layout) Column(i int) int {
	if l.Columns == nil {
		return i
	}
	return l.Columns[i]
}

// ColumnsOf returns the lattice's numbers for some sites.
func (l Layout) ColumnsOf(sites []int) []int {
	columns := make([]int, len(sites))
	for i, site := range sites {
		columns[i] = l.Column(site)
	}
	return columns
}

// Locate is the inverse of ColumnsOf.
func (l Layout) Locate(columns []int) ([]int, error) {
	sites := slices.Clone(columns)
	for i, column := range columns {
		if l.Columns != nil {
			if sites[i] = slices.Index(l.Columns, column); sites[i] < 0 {
				return nil, fmt.Errorf("site %d is not among the sites %v", column, l.Columns[:min(len(l.Columns), 24)])
			}
		} else if column < 0 || column >= l.Sites() {
			return nil, fmt.Errorf("site %d does not exist: the sites are 0 to %d", column, l.Sites()-1)
		}
	}
	return sites, nil
}

// Bonds lists the neighbours among the sites present.
func (l Layout) Bonds() (bonds [][2]int) {
	place := make([]int, l.Geometry.Sites()) // site + 1
	for i := range l.Sites() {
		place[l.Column(i)] = i + 1
	}
	for _, bond := range l.Geometry.Bonds() {
		if a, b := place[bond[0]], place[bond[1]]; a > 0 && b > 0 && a != b {
			bonds = append(bonds, [2]int{a - 1, b - 1})
		}
	}
	return bonds
}

// Check reports a layout that contradicts itself or the number of sites.
func (l Layout) Check(sites int) error {
	g := l.Geometry
	if !slices.Contains([]Kind{Line, Grid, Toric, Honeycomb}, g.Kind) || min(g.Width, g.Height) < 1 ||
		max(g.Width, g.Height) > MaxSites || g.Sites() > MaxSites || l.Sites() != sites ||
		slices.ContainsFunc(l.Columns, func(c int) bool { return c < 0 || c >= g.Sites() }) {
		return fmt.Errorf("a %v does not fit %d sites", g, sites)
	}
	return nil
}
