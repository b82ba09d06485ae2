package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"spinscope/app/input"
	"spinscope/app/npy"
	"spinscope/app/store"
	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

func (r *reading) readNPY(stream io.Reader) error {
	array, err := npy.Open(stream)
	if err != nil {
		return err
	}
	return r.readSpins(array)
}

// measure reads a shape as rows × height × width. Extra axes of length 1 are channels.
func measure(shape []int) (rows, height, width int, err error) {
	if len(shape) == 1 {
		return 1, 1, shape[0], nil
	}
	if len(shape) > 0 {
		rest := append([]int{1, 1}, slices.DeleteFunc(slices.Clone(shape[1:]), func(n int) bool { return n == 1 })...)
		if n := len(rest); n <= 4 {
			return shape[0], rest[n-2], rest[n-1], nil
		}
	}
	return 0, 0, 0, fmt.Errorf("its shape %v is neither rows × sites nor rows × height × width", shape)
}

func (r *reading) readSpins(array *npy.Array) error {
	count, height, width, err := measure(array.Shape)
	if err != nil {
		return err
	}
	if array.Count() == 0 {
		return fmt.Errorf("its shape %v holds no spins", array.Shape)
	}
	if err := store.CheckSize("", float64(count), float64(height)*float64(width)); err != nil {
		return err
	}
	b := &rows{sites: height * width}
	lines, length := count, b.sites
	if array.Fortran {
		lines, length = length, lines
	}
	const piece = 1 << 16 // a multiple of 64, so that the pieces of a line pack as one
	values := make([]byte, min(length, piece))
	for line := range lines {
		for from := 0; from < length; from += piece {
			n := min(piece, length-from)
			block, err := array.Next(n)
			if err != nil {
				return err
			}
			if bad, err := b.add(asSpins(array, block, values[:n])); bad >= 0 {
				row, site := line, from+bad
				if array.Fortran {
					row, site = site, line%height*width+line/height
				}
				return fmt.Errorf("row %d, site %d: %g %w", row, site, array.Value(block, bad), err)
			} else if err != nil {
				return err
			}
		}
	}
	if err := array.End(); err != nil {
		return err
	}
	if b.count = count; array.Fortran {
		b.ones = fromFortran(gf2.Matrix{Words: b.ones, Stride: gf2.Words(count)}, count, height, width)
	}
	if height > 1 {
		r.Layout.Geometry = spins.Geometry{Kind: spins.Grid, Width: width, Height: height}
	}
	return r.finish(b)
}

func asSpins(array *npy.Array, block, values []byte) []byte {
	if array.Size == 1 && (array.Kind == 'i' || bytes.IndexByte(block, minusOne) < 0) {
		return block
	}
	for i := range values {
		values[i] = classify(array.Value(block, i))
	}
	return values
}

// fromFortran turns a line for each site, with y running before x, into rows.
func fromFortran(lines gf2.Matrix, count, height, width int) []uint64 {
	sites := height * width
	bySite, byRow := gf2.NewMatrix(sites, count), gf2.NewMatrix(count, sites)
	for line := range sites {
		copy(bySite.Row(line%height*width+line/height), lines.Row(line))
	}
	bySite.TransposeInto(byRow, sites, count)
	return byRow.Words
}

func (r *reading) readArchive() error {
	if r.source.gzipped {
		return errors.New("it is an archive inside gzip: unpack it first")
	}
	a, err := store.OpenArchive(r.source, r.source.size)
	if err != nil {
		return err
	}
	r.Meta = a.Meta
	switch {
	case r.Array == "" && a.Has("weights") && (a.Has("visible_bias") || a.Has("hidden_bias")):
		return r.readMachine(a)
	case a.Has(store.Packed):
		r.Samples, err = a.ReadPacked()
	default:
		err = r.readArrayOfSpins(a)
	}
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(a.Names(), isTemperature); i >= 0 {
		return r.readTemperatures(a, a.Names()[i])
	}
	return nil
}

func (r *reading) readArrayOfSpins(a *store.Archive) error {
	name := r.Array
	if name == "" && a.Has("spins") {
		name = "spins"
	} else if name == "" {
		candidates := slices.DeleteFunc(a.Names(), func(name string) bool {
			array, err := a.Array(name)
			return name == "bases" || len(a.Names()) > 1 && (err != nil || len(array.Shape) < 2)
		})
		if len(candidates) == 0 {
			return fmt.Errorf("it has no array of rows × sites (its arrays: %s)", strings.Join(a.Names(), ", "))
		} else if len(candidates) > 1 {
			return input.Refuse("array", "choose one of the arrays "+strings.Join(candidates, ", "))
		}
		name = candidates[0]
		r.chose("array: " + name)
	}
	array, err := a.Array(name)
	if err != nil {
		return err
	}
	if err := r.readSpins(array); err != nil {
		return fmt.Errorf("array %q: %w", name, err)
	}
	if !a.Has("bases") {
		return nil
	}
	if array, err = a.Array("bases"); err == nil {
		err = readBasisCodes(array, r.Samples)
	}
	return err
}

func readBasisCodes(array *npy.Array, s *spins.Samples) error {
	sites := s.Sites()
	if !slices.Equal(array.Shape, []int{s.Rows, sites}) {
		return fmt.Errorf("the bases have the shape %v, and the spins %d × %d", array.Shape, s.Rows, sites)
	}
	s.Bases = spins.NewBases(s.Rows, sites)
	var previous []byte
	for line := range s.Rows {
		block, err := array.Next(sites)
		if err != nil {
			return err
		}
		if !array.Fortran && bytes.Equal(block, previous) {
			copy(s.Bases.X.Row(line), s.Bases.X.Row(line-1))
			copy(s.Bases.Y.Row(line), s.Bases.Y.Row(line-1))
			continue
		}
		previous = append(previous[:0], block...)
		for i := range sites {
			row, site, code := line, i, array.Value(block, i)
			if array.Fortran {
				row, site = (line*sites+i)%s.Rows, (line*sites+i)/s.Rows
			}
			if basis := spins.Basis(code); float64(basis) == code && basis <= spins.Z {
				s.Bases.Set(row, site, basis)
			} else {
				return fmt.Errorf("row %d, site %d: the basis %g is not 0, 1 or 2 (x, y, z)", row, site, code)
			}
		}
	}
	shareBases(s)
	return array.End()
}

// shareBases keeps one row of bases where all are equal.
func shareBases(s *spins.Samples) {
	if !s.Mixed() {
		s.Bases = spins.Fixed(s.Bases.Of(0, spins.Range(s.Sites())))
	}
}

func isTemperature(name string) bool {
	return slices.Contains([]string{"t", "temp", "temps", "temperature", "temperatures"}, strings.ToLower(name))
}

func (r *reading) readTemperatures(a *store.Archive, name string) error {
	count := r.Samples.Rows
	if array, err := a.Array(name); err == nil && array.Count() == 1 {
		count = 1
	}
	values, err := a.Floats(name, count)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(values, func(t float64) bool { return !(t >= 0) || math.IsInf(t, 0) }); i >= 0 {
		return fmt.Errorf("row %d has the temperature %g", i, values[i])
	}
	r.Samples.Temperatures = slices.Repeat(values, r.Samples.Rows/count)
	return nil
}

func (r *reading) readMachine(a *store.Archive) (err error) {
	ours := r.Meta != nil && r.Meta.Units == "spin"
	if r.Machine, err = a.ReadMachine(r.Transpose && !ours); err != nil {
		return err
	}
	if ours {
		if r.Meta.Training != nil {
			r.Run, err = a.ReadRun(r.Machine)
		}
		return err
	}
	if r.Units == "auto" {
		return input.Refuse("units", "it does not say whether its units are ±1 or 0/1: choose spin or 01")
	}
	r.chose("units: " + r.Units)
	if r.Machine.Visible == r.Machine.Hidden && r.Transpose {
		r.chose("square weights read as hidden × visible")
	} else if r.Machine.Visible == r.Machine.Hidden {
		r.chose("square weights read as visible × hidden (QuCumber's need --transpose)")
	}
	if r.Units == "01" {
		r.chose("a unit at 0 is " + r.Zero)
		if r.Machine = r.Machine.FromOccupations(); r.Zero == "down" {
			floats.Scale(-1, r.Machine.W())
			floats.Scale(-1, r.Machine.A())
		}
	}
	return nil
}
