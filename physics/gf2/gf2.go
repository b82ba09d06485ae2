// Package gf2 is linear algebra on bits.
package gf2

import (
	"iter"
	"math/bits"
)

// Vector holds bit i in word i/64, lowest bit first.
type Vector []uint64

// Words is the length of a vector of n bits.
func Words(n int) int { return (n + 63) / 64 }

// NewVector returns n bits, of which those listed are set.
func NewVector(n int, ones ...int) Vector {
	v := make(Vector, Words(n))
	for _, i := range ones {
		v.Flip(i)
	}
	return v
}

// Bit returns bit i as 0 or 1.
func (v Vector) Bit(i int) uint64 { return v[i>>6] >> (i & 63) & 1 }

// Flip inverts bit i.
func (v Vector) Flip(i int) { v[i>>6] ^= 1 << (i & 63) }

// Add sets v to v ⊕ w.
func (v Vector) Add(w Vector) {
	v = v[:len(w)]
	for i, word := range w {
		v[i] ^= word
	}
}

// Weight counts the set bits.
func (v Vector) Weight() (n int) {
	for _, word := range v {
		n += bits.OnesCount64(word)
	}
	return n
}

// Common counts the bits set in both.
func (v Vector) Common(w Vector) (n int) {
	v = v[:len(w)]
	for i, word := range w {
		n += bits.OnesCount64(v[i] & word)
	}
	return n
}

// Distance counts the bits that differ.
func (v Vector) Distance(w Vector) (n int) {
	v = v[:len(w)]
	for i, word := range w {
		n += bits.OnesCount64(v[i] ^ word)
	}
	return n
}

// Trim clears the bits of the last word from n on.
func (v Vector) Trim(n int) {
	if n&63 != 0 {
		v[n>>6] &= 1<<(n&63) - 1
	}
}

// Echelon holds independent vectors, indexed by their lowest set bit. Words
// past its width ride along, to carry a right-hand side or a history.
type Echelon []Vector

// NewEchelon returns an empty basis for vectors of n bits.
func NewEchelon(n int) Echelon { return make(Echelon, 64*Words(n)) }

// Reduce subtracts basis vectors from v in place. It returns the lowest bit that
// it cannot clear, or −1 if v lies in the span.
func (e Echelon) Reduce(v Vector) int {
	for w := range len(e) / 64 {
		for v[w] != 0 {
			pivot := 64*w + bits.TrailingZeros64(v[w])
			if e[pivot] == nil {
				return pivot
			}
			v[w:].Add(e[pivot][w:])
		}
	}
	return -1
}

// Insert reduces v, keeps it if it is independent, and reports whether it was.
func (e Echelon) Insert(v Vector) bool {
	pivot := e.Reduce(v)
	if pivot >= 0 {
		e[pivot] = v
	}
	return pivot >= 0
}

// Transpose swaps bit j of word i with bit i of word j.
func Transpose(m *[64]uint64) {
	for i := range 8 {
		swapBlocks(&m[i], &m[i+8], &m[i+16], &m[i+24], &m[i+32], &m[i+40], &m[i+48], &m[i+56], 8, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff)
	}
	for i := 0; i < 64; i += 8 {
		swapBlocks(&m[i], &m[i+1], &m[i+2], &m[i+3], &m[i+4], &m[i+5], &m[i+6], &m[i+7], 1, 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f)
	}
}

// swapBlocks does three of the six rounds of block swaps, in registers.
func swapBlocks(p0, p1, p2, p3, p4, p5, p6, p7 *uint64, s uint, near, middle, far uint64) {
	a, e := swap(*p0, *p4, 4*s, far)
	b, f := swap(*p1, *p5, 4*s, far)
	c, g := swap(*p2, *p6, 4*s, far)
	d, h := swap(*p3, *p7, 4*s, far)
	a, c = swap(a, c, 2*s, middle)
	b, d = swap(b, d, 2*s, middle)
	e, g = swap(e, g, 2*s, middle)
	f, h = swap(f, h, 2*s, middle)
	*p0, *p1 = swap(a, b, s, near)
	*p2, *p3 = swap(c, d, s, near)
	*p4, *p5 = swap(e, f, s, near)
	*p6, *p7 = swap(g, h, s, near)
}

func swap(low, high uint64, shift uint, mask uint64) (uint64, uint64) {
	t := (low>>(shift&63) ^ high) & mask
	return low ^ t<<(shift&63), high ^ t
}

// Matrix is rows of bits, each Stride words long.
type Matrix struct {
	Words  []uint64
	Stride int
}

// NewMatrix returns rows × columns zeros.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{make([]uint64, rows*Words(columns)), Words(columns)}
}

// Row returns row r, sharing memory.
func (m Matrix) Row(r int) Vector { return m.Words[r*m.Stride : (r+1)*m.Stride] }

// From returns the rows from r on, sharing memory.
func (m Matrix) From(r int) Matrix { return Matrix{m.Words[r*m.Stride:], m.Stride} }

// FromWord returns every row from word w on, sharing memory.
func (m Matrix) FromWord(w int) Matrix { return Matrix{m.Words[w:], m.Stride} }

// GatherInto copies the given number of columns, from first on, of the listed rows to dst.
func (m Matrix) GatherInto(dst Matrix, rows []int, first, columns int) {
	shift := uint(first) % 64
	for w := range Words(columns) {
		width := min(64, columns-64*w)
		mask := ^uint64(0) >> (64 - width)
		low, high, to := m.Words[first/64+w:], m.Words[(first+64*w+width-1)/64:], dst.Words[w:]
		for r, row := range rows {
			to[r*dst.Stride] = (low[row*m.Stride]>>shift | high[row*m.Stride]<<1<<(63-shift)) & mask
		}
	}
}

// TransposeInto writes the first rows × columns bits of m to the first
// columns × rows of dst, and zeros up to the end of each row's last word.
func (m Matrix) TransposeInto(dst Matrix, rows, columns int) {
	var block [64]uint64
	for r := 0; r < rows; r += 64 {
		for c := 0; c < columns; c += 64 {
			height := min(64, rows-r)
			for i := range height {
				block[i] = m.Words[(r+i)*m.Stride+c/64]
			}
			clear(block[height:])
			Transpose(&block)
			for i := range min(64, columns-c) {
				dst.Words[(c+i)*dst.Stride+r/64] = block[i]
			}
		}
	}
}

// Ones yields the positions of a word's set bits, lowest first.
func Ones(word uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for w := word; w != 0 && yield(bits.TrailingZeros64(w)); {
			w &= w - 1
		}
	}
}
