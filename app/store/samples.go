package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"spinscope/app/input"
	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

// Packed is the array that holds the spins of a compact file, 64 to a word.
const Packed = "packed_spins"

// spread puts eight bits of a row into the lowest bits of eight bytes.
func spread(row gf2.Vector, site int) uint64 {
	const ones = 0x0101010101010101
	return ((row[site/64]>>(site%64)&0xff*ones)&0x8040201008040201 + 0x7f*ones) >> 7 & ones
}

// WriteSamples stores samples for NumPy, with a byte for each spin.
func WriteSamples(ctx context.Context, path string, s *spins.Samples, made json.RawMessage) error {
	const ones = 0x0101010101010101
	return writeSamples(path, s, made, func(w *writer) {
		w.bytes(ctx, "spins", "|i1", s.Rows, s.Sites(), func(row, site int) uint64 { return ones | 0xff*spread(s.Bits.Row(row), site) })
		if s.Bases != nil {
			w.bytes(ctx, "bases", "|u1", s.Rows, s.Sites(), func(row, site int) uint64 {
				x, y := s.Bases.Row(row)
				return 2*ones - 2*spread(x, site) - spread(y, site)
			})
		}
	})
}

// WritePacked stores samples in an eighth of the space.
func WritePacked(path string, s *spins.Samples, made json.RawMessage) error {
	return writeSamples(path, s, made, func(w *writer) {
		write := func(name string, m gf2.Matrix) { w.words(name, m.Words, len(m.Words)/m.Stride, m.Stride) }
		write(Packed, s.Bits)
		if s.Bases != nil {
			write("packed_x", s.Bases.X)
			write("packed_y", s.Bases.Y)
		}
	})
}

func writeSamples(path string, s *spins.Samples, made json.RawMessage, writeSpins func(*writer)) error {
	return writeArchive(path, Meta{Kind: "samples", Layout: &s.Layout, Made: made}, func(w *writer) {
		writeSpins(w)
		if s.Temperatures != nil {
			w.floats("temperatures", s.Temperatures, s.Rows)
		}
	})
}

// CheckSize refuses samples past the limits, before anything is allocated.
func CheckSize(flag string, rows, sites float64) error {
	if rows > spins.MaxRows || sites > spins.MaxSites || rows*sites > spins.MaxSpins {
		return input.Refuse(flag, fmt.Sprintf("%.3g rows of %.0f sites are past the limits of %d rows, %d sites and %d spins in all",
			rows, sites, spins.MaxRows, spins.MaxSites, int64(spins.MaxSpins)))
	}
	return input.Fits(flag, rows*(sites/2+48))
}

// ReadPacked reads the spins and bases that WritePacked stored.
func (a *Archive) ReadPacked() (*spins.Samples, error) {
	if a.Meta == nil || a.Meta.Layout == nil {
		return nil, errors.New("packed spins need the layout in meta.json")
	}
	s := &spins.Samples{Layout: *a.Meta.Layout}
	if err := s.Check(s.Sites()); err != nil {
		return nil, err
	}
	read := func(name string) (m gf2.Matrix, rows int, err error) {
		array, err := a.Array(name)
		if err != nil {
			return m, 0, err
		}
		m.Stride = gf2.Words(s.Sites())
		if err := CheckSize("", array.Count()/float64(m.Stride), float64(s.Sites())); err != nil {
			return m, 0, err
		}
		rows = max(1, int(array.Count())/m.Stride)
		if m.Words, err = a.Words(name, rows*m.Stride); err == nil {
			for row := range rows {
				m.Row(row).Trim(s.Sites())
			}
		}
		return m, rows, err
	}
	var err error
	if s.Bits, s.Rows, err = read(Packed); err != nil || !a.Has("packed_x") {
		return s, err
	}
	x, rows, xErr := read("packed_x")
	y, _, yErr := read("packed_y")
	if err := errors.Join(xErr, yErr); err != nil {
		return nil, err
	}
	if len(x.Words) != len(y.Words) || rows != 1 && rows != s.Rows || gf2.Vector(x.Words).Common(y.Words) > 0 {
		return nil, errors.New("its bases do not fit its spins")
	}
	s.Bases = &spins.Bases{X: x, Y: y}
	return s, nil
}
