package info

import (
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/spins"
)

// mostDense is the most sites whose outcomes index an array.
const mostDense = 22

// reader turns a row into a key for its outcome on some sites, a byte at a time. Up to
// 64 sites the key is their bits, and beyond that a hash that is linear over GF(2).
type reader []byteCodes

type byteCodes struct {
	position int
	codes    [256]uint64
}

// newReader reads sites that have the places from first on in a region of total sites.
func newReader(sites []int, first, total int) (r reader) {
	for i, site := range sites {
		code := uint64(1) << (first + i)
		if total > 64 {
			code = uint64(random.Key(0).At(first + i))
		}
		at := slices.IndexFunc(r, func(b byteCodes) bool { return b.position == site/8 })
		if at < 0 {
			at, r = len(r), append(r, byteCodes{position: site / 8})
		}
		for value := range 256 {
			r[at].codes[value] ^= code * uint64(value>>(site%8)&1)
		}
	}
	return r
}

func (r reader) key(row gf2.Vector) (key uint64) {
	for i := range r {
		key ^= r[i].codes[uint8(row[r[i].position>>3]>>(r[i].position&7*8))]
	}
	return key
}

// tally is the distinct outcomes of a region, called cells, and how often each came up.
type tally struct {
	parts  [][]int
	sites  int
	total  int
	keys   []uint64
	counts []int32
	byPart [][]uint64 // each part's share of each cell's key, for large regions
	// cells lists each shot's cell under every placement, if there are several.
	cells []int32
	shots int
}

// count tallies every shot under each placement of the region's sites.
func count(s *spins.Samples, parts [][]int, placements [][]int) *tally {
	t := &tally{parts: parts, sites: len(placements[0]), total: s.Rows * len(placements), shots: s.Rows}
	var dense []int32 // cell + 1
	sparse := map[uint64]int32{}
	if t.sites <= mostDense {
		dense = make([]int32, 1<<t.sites)
	} else {
		t.byPart = make([][]uint64, len(parts))
	}
	if len(placements) > 1 {
		t.cells = make([]int32, t.total)
	}
	for p, sites := range placements {
		whole, first := newReader(sites, 0, t.sites), 0
		readers := make([]reader, len(t.byPart))
		for i := range readers {
			readers[i] = newReader(sites[first:][:len(parts[i])], first, t.sites)
			first += len(parts[i])
		}
		for row := range s.Rows {
			bits := s.Bits.Row(row)
			key := whole.key(bits)
			var cell int32
			if dense != nil {
				cell = dense[key]
			} else {
				cell = sparse[key]
			}
			if cell == 0 {
				t.keys, t.counts = append(t.keys, key), append(t.counts, 0)
				if cell = int32(len(t.keys)); dense != nil {
					dense[key] = cell
				} else {
					sparse[key] = cell
				}
				for i, r := range readers {
					t.byPart[i] = append(t.byPart[i], r.key(bits))
				}
			}
			t.counts[cell-1]++
			if t.cells != nil {
				t.cells[row*len(placements)+p] = cell - 1
			}
		}
	}
	return t
}

// partKey is the share of a cell's key that belongs to one part.
func (t *tally) partKey(part, cell int) uint64 {
	if t.byPart != nil {
		return t.byPart[part][cell]
	}
	first := 0
	for _, earlier := range t.parts[:part] {
		first += len(earlier)
	}
	return t.keys[cell] & ((1<<len(t.parts[part]) - 1) << first)
}
