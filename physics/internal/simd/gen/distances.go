package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// distances counts bits by looking each nibble up with a byte shuffle.
func (v isa) distances() {
	v.begin("distances", "counts, x, rows []uint64")
	counts, rows := base("counts"), base("rows")
	table, nibbles, zero, total, low, high := v.one(), v.one(), v.one(), v.one(), v.one(), v.one()
	half, sum := low.AsX(), total.AsX()
	word := GP64()
	MOVQ(U64(0x0302020102010100), word) // the weights of 0 to 7; those of 8 to 15 are one more
	VMOVQ(word, half)
	MOVQ(U64(0x0403030203020201), word)
	VPINSRQ(U8(1), word, half, half)
	VINSERTI128(U8(1), half, low.AsY(), table.AsY())
	if v.wide() {
		VINSERTI64X4(U8(1), table.AsY(), table, table)
	}
	MOVQ(U32(0x0f), word)
	VMOVQ(word, half)
	VPBROADCASTB(half, nibbles)
	VXORPS(zero, zero, zero)
	while("rows", Load(Param("counts").Len(), GP64()), 1, func() {
		x := base("x")
		VXORPS(total, total, total)
		while("words", Load(Param("x").Len(), GP64()), v.lanes/2, func() {
			VMOVUPS(at(x, 0), low)
			VXORPS(at(rows, 0), low, low)
			VPSRLW(U8(4), low, high)
			for _, part := range []reg.VecPhysical{low, high} {
				VANDPS(nibbles, part, part)
				VPSHUFB(part, table, part)
			}
			VPADDB(high, low, low)
			VPSADBW(zero, low, low)
			VPADDQ(low, total, total)
			ADDQ(U8(v.bytes()), x)
			ADDQ(U8(v.bytes()), rows)
		})
		if v.wide() {
			VEXTRACTI64X4(U8(1), total, low.AsY())
			VPADDQ(low.AsY(), total.AsY(), total.AsY())
		}
		VEXTRACTI128(U8(1), total.AsY(), half)
		VPADDQ(half, sum, sum)
		VPSRLDQ(U8(8), sum, half)
		VPADDQ(half, sum, sum)
		VMOVQ(sum, at(counts, 0))
		ADDQ(U8(8), counts)
	})
	end()
}
