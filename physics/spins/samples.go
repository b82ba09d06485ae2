// Package spins holds sets of ±1 samples and the lattices that they live on.
package spins

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"math"
	"slices"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
)

// The limits on one set of samples.
const (
	MaxSites = 1 << 18
	MaxRows  = 50_000_000
	MaxSpins = 1 << 32 // rows × sites
)

// Samples is rows of spins, one bit each: 0 is +1 and 1 is −1. It is never
// changed once it has been handed on.
type Samples struct {
	Layout
	Rows         int
	Bits         gf2.Matrix
	Temperatures []float64 // of each row, or nil
	Bases        *Bases    // or nil, if these are not measurements
}

// New returns rows of +1 on a whole lattice.
func New(g Geometry, rows int) *Samples {
	return &Samples{Layout: Layout{Geometry: g}, Rows: rows, Bits: gf2.NewMatrix(rows, g.Sites())}
}

// Values returns one row as ±1.
func (s *Samples) Values(row int) []float64 { return Values(s.Bits.Row(row), s.Sites()) }

// Values returns the first n bits as ±1.
func Values(bits gf2.Vector, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = 1 - 2*float64(bits.Bit(i))
	}
	return values
}

// Range returns 0 … n−1.
func Range(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Head returns the first n rows, sharing memory.
func (s *Samples) Head(n int) *Samples {
	head := *s
	head.Rows = min(n, s.Rows)
	head.Bits.Words = s.Bits.Words[:head.Rows*s.Bits.Stride]
	return &head
}

// Keep returns the listed rows.
func (s *Samples) Keep(rows []int) *Samples {
	pick := func(m gf2.Matrix) gf2.Matrix {
		picked := gf2.NewMatrix(len(rows), s.Sites())
		for i, row := range rows {
			copy(picked.Row(i), m.Row(row))
		}
		return picked
	}
	kept := &Samples{Layout: s.Layout, Rows: len(rows), Bits: pick(s.Bits), Bases: s.Bases}
	if s.Bases != nil && !s.Bases.Shared() {
		kept.Bases = &Bases{pick(s.Bases.X), pick(s.Bases.Y)}
	}
	if s.Temperatures != nil {
		for _, row := range rows {
			kept.Temperatures = append(kept.Temperatures, s.Temperatures[row])
		}
	}
	return kept
}

// Select returns the listed sites, which remember their column numbers.
func (s *Samples) Select(sites []int) *Samples {
	pick := func(m gf2.Matrix) gf2.Matrix {
		rows := len(m.Words) / m.Stride
		picked := gf2.NewMatrix(rows, len(sites))
		for r := range rows {
			from, to := m.Row(r), picked.Row(r)
			for i, site := range sites {
				to[i>>6] |= from.Bit(site) << (i & 63)
			}
		}
		return picked
	}
	selected := *s
	selected.Columns = s.ColumnsOf(sites)
	if slices.Equal(sites, Range(s.Sites())) {
		return s
	}
	selected.Bits = pick(s.Bits)
	if s.Bases != nil {
		selected.Bases = &Bases{pick(s.Bases.X), pick(s.Bases.Y)}
	}
	return &selected
}

// Mixed reports whether the shots were measured in more than one basis.
func (s *Samples) Mixed() bool {
	if s.Bases == nil || s.Bases.Shared() {
		return false
	}
	firstX, firstY := s.Bases.Row(0)
	for row := range s.Rows {
		if x, y := s.Bases.Row(row); !slices.Equal(x, firstX) || !slices.Equal(y, firstY) {
			return true
		}
	}
	return false
}

// Uniform reports whether every qubit of every shot was measured in the same basis.
func (s *Samples) Uniform() bool {
	first := s.Bases.Of(0, Range(s.Sites()))
	return !s.Mixed() && slices.Min(first) == slices.Max(first)
}

// InBasis returns the shots in which the listed sites were measured in the given bases.
func (s *Samples) InBasis(sites []int, bases []Basis) *Samples {
	mask, wanted := gf2.NewVector(s.Sites(), sites...), NewBases(1, s.Sites())
	for i, site := range sites {
		wanted.Set(0, site, bases[i])
	}
	matches := func(row int) bool {
		x, y := s.Bases.Row(row)
		for w := range mask {
			if x[w]&mask[w] != wanted.X.Words[w] || y[w]&mask[w] != wanted.Y.Words[w] {
				return false
			}
		}
		return true
	}
	if s.Bases.Shared() && matches(0) {
		return s
	}
	return s.Keep(slices.DeleteFunc(Range(s.Rows), func(row int) bool { return !matches(row) }))
}

// Group is the rows that share a temperature.
type Group struct {
	Temperature float64
	Rows        []int
}

// ByTemperature sorts rows into groups, coldest first. Without temperatures they
// form one group at NaN.
func (s *Samples) ByTemperature(rows []int) []Group {
	if s.Temperatures == nil {
		return []Group{{math.NaN(), rows}}
	}
	members := map[float64][]int{}
	for from, to := 0, 0; from < len(rows); from = to {
		t := s.Temperatures[rows[from]]
		for to++; to < len(rows) && s.Temperatures[rows[to]] == t; {
			to++
		}
		members[t] = append(members[t], rows[from:to]...)
	}
	var groups []Group
	for _, t := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, Group{t, members[t]})
	}
	return groups
}

// Split divides rows of one basis into training and test rows, by a fixed shuffle
// within each temperature, so that sorted rows divide fairly. Half are held out
// where there are temperatures, as in Paper I, and otherwise a fifth.
func (s *Samples) Split() (train, test []int) {
	every := 5
	if s.Temperatures != nil {
		every = 2
	}
	rng := random.New(0, random.Split).Stream()
	heldOut, dealt := make([]bool, s.Rows), 0
	for _, group := range s.ByTemperature(Range(s.Rows)) {
		rows := group.Rows
		for i := range rows {
			j := i + rng.Below(len(rows)-i)
			rows[i], rows[j] = rows[j], rows[i]
			dealt++
			heldOut[rows[i]] = dealt%every == 0
		}
	}
	for row, out := range heldOut {
		if out {
			test = append(test, row)
		} else {
			train = append(train, row)
		}
	}
	return train, test
}

// Histogram counts each of the 2ᴺ states among the rows, for few sites.
func (s *Samples) Histogram(rows []int) []float64 {
	counts := make([]float64, 1<<s.Sites())
	for _, row := range rows {
		counts[s.Bits.Words[row]]++
	}
	return counts
}

// Hash identifies the spins and their temperatures.
func (s *Samples) Hash() string {
	digest := sha256.New()
	block := binary.LittleEndian.AppendUint64(nil, uint64(s.Sites()))
	add := func(word uint64) {
		if block = binary.LittleEndian.AppendUint64(block, word); len(block) >= 1<<16 {
			digest.Write(block)
			block = block[:0]
		}
	}
	for _, word := range s.Bits.Words {
		add(word)
	}
	for _, t := range s.Temperatures {
		add(math.Float64bits(t))
	}
	digest.Write(block)
	return hex.EncodeToString(digest.Sum(nil))
}

// Spread picks at most n evenly spaced items, the first and last among them.
func Spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return picked
}
