// Package npy streams NumPy arrays, without allocating what a header only claims.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Magic begins every .npy file.
const Magic = "\x93NUMPY"

// Array is a header and the stream of elements that follows it.
type Array struct {
	Shape   []int
	Fortran bool
	Kind    byte // b, i, u or f
	Size    int  // of an element, in bytes
	swapped bool // big-endian
	body    io.Reader
	block   []byte
}

// ErrCut is an array that ends before its header says.
var ErrCut = errors.New("it is cut off: the array ends early")

var (
	descrPattern = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([A-Za-z])(\d*)['"]`)
	orderPattern = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapePattern = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\dL,\s]*)\)`)
)

// Open reads a header of version 1, 2 or 3.
func Open(r io.Reader) (*Array, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != Magic {
		return nil, errors.New("it is not a NumPy array, or is cut off in its header")
	}
	if start[6] > 1 {
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return nil, cut(err)
		}
	}
	header := make([]byte, min(binary.LittleEndian.Uint32(start[8:]), 1<<16))
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, cut(err)
	}
	descr, order, shape := descrPattern.FindSubmatch(header), orderPattern.FindSubmatch(header), shapePattern.FindSubmatch(header)
	switch {
	case order == nil || shape == nil || start[6] > 3:
		return nil, errors.New("its NumPy header is damaged")
	case descr == nil:
		return nil, errors.New("it holds records, not plain numbers")
	case descr[2][0] == 'O':
		return nil, errors.New("it holds pickled Python objects: save an array of numbers")
	}
	a := &Array{Fortran: string(order[1]) == "True", Kind: descr[2][0], swapped: string(descr[1]) == ">", body: r}
	a.Size, _ = strconv.Atoi(string(descr[3]))
	if !slices.Contains(strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8"), fmt.Sprintf("%c%d", a.Kind, a.Size)) {
		return nil, fmt.Errorf("its type %s%s is not bool, integer or real", descr[2], descr[3])
	}
	for _, digits := range bytes.FieldsFunc(shape[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, err := strconv.Atoi(string(digits))
		if err != nil {
			return nil, fmt.Errorf("its header claims a length of %s", digits)
		}
		a.Shape = append(a.Shape, n)
	}
	return a, nil
}

func cut(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCut
	}
	return err
}

// Count is the number of elements, which a header can put past any integer.
func (a *Array) Count() float64 {
	count := 1.0
	for _, n := range a.Shape {
		count *= float64(n)
	}
	return count
}

// Next returns the bytes of n more elements, valid until the next call.
func (a *Array) Next(n int) ([]byte, error) {
	if cap(a.block) < n*a.Size {
		a.block = make([]byte, n*a.Size)
	}
	_, err := io.ReadFull(a.body, a.block[:n*a.Size])
	return a.block[:n*a.Size], cut(err)
}

// End checks that nothing follows the elements, which also makes an archive test its checksum.
func (a *Array) End() error {
	switch n, err := io.ReadFull(a.body, make([]byte, 1)); {
	case n > 0:
		return errors.New("it has more data after its array: save one array to a file, or use numpy.savez")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return cut(err)
	}
}

// Word returns the bits of element i of a block.
func (a *Array) Word(block []byte, i int) (word uint64) {
	switch a.Size {
	case 1:
		return uint64(block[i])
	case 2:
		word = uint64(binary.LittleEndian.Uint16(block[2*i:]))
	case 4:
		word = uint64(binary.LittleEndian.Uint32(block[4*i:]))
	default:
		word = binary.LittleEndian.Uint64(block[8*i:])
	}
	if a.swapped {
		return bits.ReverseBytes64(word) >> (64 - 8*a.Size)
	}
	return word
}

// Value returns element i of a block.
func (a *Array) Value(block []byte, i int) float64 {
	switch word, spare := a.Word(block, i), 64-8*a.Size; {
	case a.Kind == 'i':
		return float64(int64(word<<spare) >> spare)
	case a.Kind != 'f':
		return float64(word)
	case a.Size == 8:
		return math.Float64frombits(word)
	case a.Size == 4:
		return float64(math.Float32frombits(uint32(word)))
	default: // half precision is single precision with a shorter, shifted exponent
		return float64(math.Float32frombits(uint32(word>>15<<31|word&0x7fff<<13))) * 0x1p112
	}
}

// Read returns all elements in file order, as decoded by Word or Value.
func Read[T uint64 | float64](a *Array, most int, decode func(block []byte, i int) T) (values []T, err error) {
	if a.Count() > float64(most) {
		return nil, fmt.Errorf("its shape %v has more than the %d values allowed", a.Shape, most)
	}
	for left := int(a.Count()); left > 0; left = int(a.Count()) - len(values) {
		n := min(left, 1<<16)
		block, err := a.Next(n)
		if err != nil {
			return nil, err
		}
		for i := range n {
			values = append(values, decode(block, i))
		}
	}
	return values, a.End()
}

// WriteHeader begins a C-ordered array with a type such as <f8.
func WriteHeader(w io.Writer, descr string, shape ...int) error {
	var lengths strings.Builder
	for _, n := range shape {
		fmt.Fprintf(&lengths, "%d, ", n)
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, lengths.String())
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n"
	_, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(len(header))), header...))
	return err
}
