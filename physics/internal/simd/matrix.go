package simd

import (
	"unsafe"

	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
)

const (
	// RowTile is the multiple of rows that Product works on.
	RowTile = 4

	mostLanes = 16
)

// Lanes is the multiple to which a matrix's columns are padded.
func Lanes() int { return active.lanes }

// Matrix is row-major, with zero padding. A Stride of 0 repeats one row.
type Matrix struct {
	Data            []float32
	Columns, Stride int
}

// Pad rounds n up to a multiple of unit.
func Pad(n, unit int) int { return (n + unit - 1) / unit * unit }

// NewMatrix returns zeros, padded to Lanes both ways.
func NewMatrix(rows, columns int) Matrix {
	columns = Pad(columns, Lanes())
	stride := columns
	if stride%256 == 0 {
		stride += mostLanes // or every row would fall in the same few cache sets
	}
	return Matrix{aligned[float32](Pad(rows, Lanes()) * stride), columns, stride}
}

// NewRow returns one row of zeros that stands for any number of equal rows.
func NewRow(columns int) Matrix {
	columns = Pad(columns, Lanes())
	return Matrix{aligned[float32](columns), columns, 0}
}

// aligned returns n zeros that start on a cache line.
func aligned[T float32 | uint64](n int) []T {
	data := make([]T, n+16)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) % 64 / unsafe.Sizeof(data[0]))
	return data[skip : skip+n : skip+n]
}

// Row returns row r with its padding.
func (m Matrix) Row(r int) []float32 { return m.Data[r*m.Stride:][:m.Columns] }

// Rows returns the memory of the first n rows.
func (m Matrix) Rows(n int) []float32 { return m.Data[:n*m.Stride] }

// From returns the rows from r on.
func (m Matrix) From(r int) Matrix { return Matrix{m.Data[r*m.Stride:], m.Columns, m.Stride} }

// Band returns the columns [from, to), which are multiples of Lanes.
func (m Matrix) Band(from, to int) Matrix { return Matrix{m.Data[from:], to - from, m.Stride} }

// Factor is the left factor of a product, read one element at a time.
type Factor struct {
	Data        []float32
	Row, Column int // strides
}

// Factor returns m as a left factor.
func (m Matrix) Factor() Factor { return Factor{m.Data, m.Stride, 1} }

// Transposed returns mᵀ as a left factor.
func (m Matrix) Transposed() Factor { return Factor{m.Data, 1, m.Stride} }

// strip picks the width, in vectors, of the next strip. It avoids leaving a
// single vector for the end, which would run at half the speed.
func strip(columns, lanes, widest int) int {
	left := columns / lanes
	if left == widest+1 && widest > 2 {
		return widest - 1
	}
	return min(left, widest)
}

// Product sets C = start + A·B, for A of rows × depth with rows a multiple of
// RowTile. start may be C. Each element is summed in the order of depth.
func Product(c, start Matrix, a Factor, b Matrix, rows, depth int) {
	k := active
	depthBlock := 2048 / k.lanes // keeps a strip of B in the L1 cache
	_, _, _, _ = c.Row(rows-1), start.Row(rows-1), b.Row(depth-1), a.Data[(rows-1)*a.Row+(depth-1)*a.Column]
	for column := 0; column < c.Columns; {
		width := strip(c.Columns-column, k.lanes, len(k.product))
		from := start
		for d := 0; d < depth; d += depthBlock {
			k.product[width-1](c.Data[column:], from.Data[column:], a.Data[d*a.Column:], b.Data[d*b.Stride+column:],
				c.Stride, from.Stride, a.Row, a.Column, b.Stride, rows, min(depthBlock, depth-d))
			from = c
		}
		column += width * k.lanes
	}
}

// Tables is one worker's scratch space for SignProduct.
type Tables []float32

// NewTables returns room for 8 tables of 16 sums on the widest strip.
func NewTables() Tables { return aligned[float32](8 * 16 * 64) }

// SignProduct sets C = start + S·B, where S is rows × depth signs with a set bit
// for −1. It tabulates the 16 signed sums of every four rows of B, so that one
// addition does the work of four products. B's rows past depth must be zero.
func (t Tables) SignProduct(c, start Matrix, signs gf2.Matrix, b Matrix, rows, depth int) {
	k := active
	_, _, _, _ = c.Row(rows-1), start.Row(rows-1), b.Row(Pad(depth, 4)-1), signs.Words[(rows-1)*signs.Stride+(depth-1)/64]
	for column := 0; column < c.Columns; {
		width := strip(c.Columns-column, k.lanes, len(k.signProduct))
		from := start
		for d := 0; d < depth; d += 32 {
			k.signProduct[width-1](c.Data[column:], from.Data[column:], signs.Words[d/64:], b.Data[d*b.Stride+column:], t,
				c.Stride, from.Stride, signs.Stride, d/32&1, b.Stride, rows, min(8, (depth-d+3)/4))
			from = c
		}
		column += width * k.lanes
	}
}

// AddRows adds the first count rows of m to x, whose length is a multiple of Lanes. One row
// may run on past m's columns.
func AddRows(x []float32, m Matrix, count int) {
	active.addRows(x, m.Data[:(count-1)*m.Stride+len(x)], m.Stride, count)
}

// Transpose fills the columns of dst with the first rows of src.
func Transpose(dst, src Matrix) {
	_, _ = dst.Row(src.Columns-1), src.Row(dst.Columns-1)
	for r := 0; r < dst.Columns; r += 8 {
		active.transpose(dst.Data[r:], src.Data[r*src.Stride:], dst.Stride, src.Stride, src.Columns)
	}
}

// Tanh sets x to scale·tanh x, within 2·10⁻⁶. Its length is a multiple of Lanes.
func Tanh(x []float32, scale float32) { active.tanh(x, scale) }

// Sample draws rows × n spins, each +1 with probability (1 + tanh field)/2. A draw depends
// only on the key, its column and its row's number, counted from first.
func Sample(signs gf2.Matrix, field Matrix, rows, n int, key random.Key, first int) {
	for r := range rows {
		active.sample(signs.Row(r)[:gf2.Words(n)], field.Row(r)[:Pad(n, Lanes())], uint64(key.At(first+r)))
	}
	for r := range rows { // apart, as reading a word straight after writing its pieces stalls
		signs.Row(r).Trim(n)
	}
}

// Step sets velocity = momentum·velocity + rate·gradient and adds it to x,
// whose length is a multiple of Lanes.
func Step(x, velocity, gradient []float32, momentum, rate float32) {
	active.step(x, velocity[:len(x)], gradient[:len(x)], momentum, rate)
}
