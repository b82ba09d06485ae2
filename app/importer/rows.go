package importer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"spinscope/app/input"
	"spinscope/app/store"
	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

// Every format becomes rows of bytes that hold 0, 1, minusOne or notSpin.
const (
	minusOne = 0xff
	notSpin  = 2
)

func classify(value float64) byte {
	if small := int8(value); float64(small) == value && uint8(small+1) <= 2 {
		return byte(small)
	}
	return notSpin
}

// rows packs such bytes. A set bit is a 1 until finish learns what a 1 means.
type rows struct {
	sites, count      int
	ones              []uint64
	sawZero, sawMinus bool
}

var errMixed = errors.New("0 and −1 both occur, so these are neither bits nor ±1 spins")

// add appends a row, or returns the position of a value that is no spin.
func (b *rows) add(row []byte) (bad int, err error) {
	const ones = 0x0101010101010101
	var zeros, minuses, wrong uint64
	for first := 0; first < len(row); first += 64 {
		var word uint64
		block := row[first:min(first+64, len(row))]
		for i := 0; i < len(block); i += 8 {
			var x uint64
			if rest := block[i:]; len(rest) >= 8 {
				x = binary.LittleEndian.Uint64(rest)
			} else {
				x = ones
				for _, value := range slices.Backward(rest) {
					x = x<<8 | uint64(value)
				}
			}
			low, high := x&ones, x>>7&ones
			zeros, minuses, wrong = zeros|(low^ones), minuses|high, wrong|(x^(low|high*0xff))
			word |= (low &^ high) * 0x0102040810204080 >> 56 << i
		}
		if len(b.ones) == cap(b.ones) {
			b.ones = slices.Grow(b.ones, len(b.ones)/2+64)
		}
		b.ones = append(b.ones, word&(1<<len(block)-1))
	}
	if wrong != 0 {
		return slices.IndexFunc(row, func(v byte) bool { return v+1 > 2 }), errors.New("is not a spin: spins are 0/1 or ±1")
	}
	b.count++
	if b.sawZero, b.sawMinus = b.sawZero || zeros != 0, b.sawMinus || minuses != 0; b.sawZero && b.sawMinus {
		return -1, errMixed
	}
	return -1, nil
}

// expand repeats each row by its count, sorted, as the keys of counts have no order.
func (b *rows) expand(counts []int) {
	distinct, order := gf2.Matrix{Words: b.ones, Stride: gf2.Words(b.sites)}, spins.Range(b.count)
	slices.SortFunc(order, func(i, j int) int { return slices.Compare(distinct.Row(i), distinct.Row(j)) })
	b.ones, b.count = nil, 0
	for _, i := range order {
		b.ones, b.count = append(b.ones, slices.Repeat(distinct.Row(i), counts[i])...), b.count+counts[i]
	}
}

// finish turns the rows into samples.
func (r *reading) finish(b *rows) error {
	if b.count == 0 || b.sites == 0 {
		return errors.New("it holds no rows of spins")
	}
	if err := store.CheckSize("", float64(b.count), float64(b.sites)); err != nil {
		return err
	}
	bits := gf2.Matrix{Words: b.ones, Stride: gf2.Words(b.sites)}
	r.Samples = &spins.Samples{Layout: spins.Layout{Geometry: spins.NewLine(b.sites)}, Rows: b.count, Bits: bits}
	switch {
	case b.sawZero && r.Zero == "up":
		r.chose("values: 0 is up (+1) and 1 is down (−1)")
		return nil
	case b.sawZero:
		r.chose("values: 0 is down (−1) and 1 is up (+1)")
	case r.Meta == nil:
		r.chose("values: ±1")
	}
	for row := range b.count {
		v := bits.Row(row)
		for w := range v {
			v[w] = ^v[w]
		}
		v.Trim(b.sites)
	}
	return nil
}

// readB8 reads Stim's packed rows: lowest bit first, each row padded to whole bytes.
func (r *reading) readB8(stream io.Reader) error {
	if r.Width == nil {
		return input.Refuse("width", "it is binary, and no NumPy file. If it is Stim's b8, give the bits in a row")
	}
	b := &rows{sites: *r.Width, sawZero: true}
	size, stride := (b.sites+7)/8, gf2.Words(b.sites)
	buffered, row := bufio.NewReaderSize(stream, 1<<16), make([]byte, 8*stride)
	for {
		switch n, err := io.ReadFull(buffered, row[:size]); {
		case errors.Is(err, io.EOF):
			r.chose(fmt.Sprintf("Stim b8, %d bits in a row", b.sites))
			return r.finish(b)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("row %d has %d of %d bytes: the file is cut off, or the width is not %d", b.count+1, n, size, b.sites)
		case err != nil:
			return err
		case b.sites%8 != 0 && row[size-1]>>(b.sites%8) != 0:
			return input.Refuse("width", fmt.Sprintf("row %d has bits set past a width of %d", b.count+1, b.sites))
		}
		for w := range stride {
			b.ones = append(b.ones, binary.LittleEndian.Uint64(row[8*w:]))
		}
		if b.count++; b.count*size%(1<<20) < size {
			if err := r.source.project(b.count, b.sites); err != nil {
				return err
			}
		}
	}
}
