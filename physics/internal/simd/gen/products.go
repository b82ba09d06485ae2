package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// product keeps a tile of C in registers: 4 rows, or 8 where 4 would leave too
// few independent sums to hide the latency.
func (v isa) product(width int) {
	v.begin(fmt.Sprint("product", width*v.lanes), "c, start, a, b []float32, cStride, startStride, aRow, aColumn, bStride, rows, depth int")
	c, start, a := base("c"), base("start"), base("a")
	aRow, aColumn, bStride, rows := stride("aRow"), stride("aColumn"), stride("bStride"), integer("rows")
	aRow3 := triple(aRow)
	for _, height := range []int{8, 4} {
		if height == 8 && (width > 2 || 9*width >= len(v.registers)) {
			continue
		}
		free := v
		sums, right, left := free.take(height*width), free.take(width), free.one()
		eachRow := func(pointer reg.Register, strideName string, move func(sum reg.VecPhysical, m Mem)) {
			step := stride(strideName)
			for r := range height {
				for j := range width {
					move(sums[r*width+j], at(pointer, j*v.bytes()))
				}
				ADDQ(step, pointer)
			}
		}
		while(fmt.Sprint("rows", height), rows, height, func() {
			eachRow(start, "startStride", func(sum reg.VecPhysical, m Mem) { VMOVUPS(m, sum) })
			var quads []reg.Register
			for range height / 4 {
				quads = append(quads, clone(a))
				LEAQ(Mem{Base: a, Index: aRow, Scale: 4}, a)
			}
			b, depth, loop := base("b"), integer("depth"), fmt.Sprint("depth", height)
			Label(loop)
			for j := range width {
				VMOVUPS(at(b, j*v.bytes()), right[j])
			}
			for r := range height {
				VBROADCASTSS(row(quads[r/4], aRow, aRow3, r%4), left)
				for j := range width {
					VFMADD231PS(left, right[j], sums[r*width+j])
				}
			}
			for _, quad := range quads {
				ADDQ(aColumn, quad)
			}
			ADDQ(bStride, b)
			DECQ(depth)
			JNZ(LabelRef(loop))
			eachRow(c, "cStride", func(sum reg.VecPhysical, m Mem) { VMOVUPS(sum, m) })
		})
	}
	end()
}

// signProduct lays its tables out as [group][vector][16 sums].
func (v isa) signProduct(width int) {
	v.begin(fmt.Sprint("signProduct", width*v.lanes),
		"c, start []float32, signs []uint64, b, tables []float32, cStride, startStride, signStride, half, bStride, rows, groups int")
	tables, groups := base("tables"), integer("groups")
	v.tabulate(tables, groups, width)

	c, start, signs, half := base("c"), base("start"), base("signs"), integer("half")
	LEAQ(Mem{Base: signs, Index: half, Scale: 4}, signs)
	cStride, startStride, signStride := stride("cStride"), stride("startStride"), integer("signStride")
	sums := v.take(width)
	shift := bits.TrailingZeros(uint(v.bytes()))
	while("rows", integer("rows"), 1, func() {
		nibbles, offset := GP64(), GP64()
		MOVL(at(signs, 0), nibbles.As32())
		for j, sum := range sums {
			VMOVUPS(at(start, j*v.bytes()), sum)
		}
		for g := range 8 {
			RORXL(U8((4*g-shift+32)%32), nibbles.As32(), offset.As32())
			ANDL(U32(15<<shift), offset.As32())
			for j, sum := range sums {
				VADDPS(Mem{Base: tables, Index: offset, Scale: 1, Disp: (g*width + j) * 16 * v.bytes()}, sum, sum)
			}
			if g < 7 {
				CMPQ(groups, U8(g+1))
				JE(LabelRef("store"))
			}
		}
		Label("store")
		for j, sum := range sums {
			VMOVUPS(sum, at(c, j*v.bytes()))
		}
		ADDQ(cStride, c)
		ADDQ(startStride, start)
		LEAQ(Mem{Base: signs, Index: signStride, Scale: 8}, signs)
	})
	end()
}

func (v isa) tabulate(tables, groups reg.Register, width int) {
	b, bStride, table := base("b"), stride("bStride"), clone(tables)
	bStride3 := triple(bStride)
	low, high, x, y, zero := v.take(4), v.take(4), v.one(), v.one(), v.one()
	VXORPS(zero, zero, zero)
	while("groups", clone(groups), 1, func() {
		for j := range width {
			for i, pair := range [][]reg.VecPhysical{low, high} {
				VMOVUPS(row(b, bStride, bStride3, 2*i).Offset(j*v.bytes()), x)
				VMOVUPS(row(b, bStride, bStride3, 2*i+1).Offset(j*v.bytes()), y)
				VADDPS(y, x, pair[0])
				VSUBPS(x, y, pair[1])
				VSUBPS(y, x, pair[2])
				VSUBPS(pair[0], zero, pair[3])
			}
			for n := range 16 {
				VADDPS(low[n&3], high[n>>2], x)
				VMOVUPS(x, at(table, (16*j+n)*v.bytes()))
			}
		}
		LEAQ(Mem{Base: b, Index: bStride, Scale: 4}, b)
		ADDQ(U32(16*width*v.bytes()), table)
	})
}

// transpose moves 8 × 4 blocks: rows r and r+4 share a register, and a 4 × 4
// transpose runs in each half.
func (v isa) transpose() {
	v.begin("transpose", "dst, src []float32, dstStride, srcStride, columns int")
	dst, top, dstStride, srcStride := base("dst"), base("src"), stride("dstStride"), stride("srcStride")
	srcStride3, bottom := triple(srcStride), GP64()
	LEAQ(Mem{Base: top, Index: srcStride, Scale: 4}, bottom)
	r, t := v.take(4), v.take(4)
	while("columns", integer("columns"), 4, func() {
		for i := range 4 {
			VMOVUPS(row(top, srcStride, srcStride3, i), r[i].AsX())
			VINSERTF128(U8(1), row(bottom, srcStride, srcStride3, i), r[i], r[i])
		}
		for i := range 2 {
			VUNPCKLPS(r[2*i+1], r[2*i], t[i])
			VUNPCKHPS(r[2*i+1], r[2*i], t[2+i])
		}
		for i := range 4 {
			VSHUFPS(U8([]int{0x44, 0xee}[i%2]), t[i&2+1], t[i&2], r[i])
			VMOVUPS(r[i], at(dst, 0))
			ADDQ(dstStride, dst)
		}
		ADDQ(U8(16), top)
		ADDQ(U8(16), bottom)
	})
	end()
}

func (v isa) step() {
	v.begin("step", "x, velocity, gradient []float32, momentum, rate float32")
	x, velocity, gradient := base("x"), base("velocity"), base("gradient")
	momentum, rate, d := v.one(), v.one(), v.one()
	VBROADCASTSS(argument("momentum"), momentum)
	VBROADCASTSS(argument("rate"), rate)
	while("loop", Load(Param("x").Len(), GP64()), v.lanes, func() {
		VMULPS(at(velocity, 0), momentum, d)
		VFMADD231PS(at(gradient, 0), rate, d)
		VMOVUPS(d, at(velocity, 0))
		VADDPS(at(x, 0), d, d)
		VMOVUPS(d, at(x, 0))
		for _, pointer := range []reg.Register{x, velocity, gradient} {
			ADDQ(U8(v.bytes()), pointer)
		}
	})
	end()
}

func (v isa) addRows() {
	v.begin("addRows", "x, rows []float32, stride, count int")
	x, rows, step, left := base("x"), base("rows"), stride("stride"), Load(Param("x").Len(), GP64())
	for width := 8; width > 0; width-- {
		sums := v.registers[:width]
		while(fmt.Sprint("columns", width), left, width*v.lanes, func() {
			for j, sum := range sums {
				VMOVUPS(at(x, j*v.bytes()), sum)
			}
			next := clone(rows)
			while(fmt.Sprint("rows", width), integer("count"), 1, func() {
				for j, sum := range sums {
					VADDPS(at(next, j*v.bytes()), sum, sum)
				}
				ADDQ(step, next)
			})
			for j, sum := range sums {
				VMOVUPS(sum, at(x, j*v.bytes()))
			}
			ADDQ(U32(width*v.bytes()), x)
			ADDQ(U32(width*v.bytes()), rows)
		})
	}
	end()
}
