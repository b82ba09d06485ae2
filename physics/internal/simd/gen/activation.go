package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The vectors of ·constants, in order.
const (
	limit = iota
	negativeLimit
	p0
	p1
	p2
	p3
	q0
	q1
	q2
	int32Scale
	hashFirst
	hashSecond
	eight
	sixteen
	laneIndex
)

// constants returns the address of each, and keeps the first few in the
// registers that v has left.
func (v *isa) constants() []Op {
	table := GP64()
	MOVQ(NewDataAddr(Symbol{Name: "·constants"}, 0), table)
	all := make([]Op, laneIndex+1)
	for i := range all {
		all[i] = at(table, 64*i)
		if len(v.registers) > 0 && i <= q2 {
			held := v.one()
			VMOVUPS(all[i], held)
			all[i] = held
		}
	}
	return all
}

// ratio leaves the numerator and denominator of tanh(source) in p and q. It spares the
// multipliers, which set its pace: the bits are clamped as integers, and Q is monic.
func ratio(k []Op, source Mem, x, square, p, q reg.VecPhysical) {
	VMOVUPS(source, x)
	VPMINSD(k[limit], x, x)
	VPMINUD(k[negativeLimit], x, x)
	VMULPS(x, x, square)
	VMOVUPS(k[p3], p)
	VADDPS(k[q2], square, q)
	for _, next := range []int{p2, p1, p0} {
		VFMADD213PS(k[next], square, p)
	}
	for _, next := range []int{q1, q0} {
		VFMADD213PS(k[next], square, q)
	}
	VMULPS(x, p, p)
}

func (v isa) tanh() {
	v.begin("tanh", "x []float32, scale float32")
	values := base("x")
	x, square, p, q := v.one(), v.one(), v.one(), v.one()
	k := v.constants()
	VBROADCASTSS(argument("scale"), x)
	for _, coefficient := range k[p0 : p3+1] {
		VMULPS(x, coefficient, coefficient)
	}
	while("loop", Load(Param("x").Len(), GP64()), v.lanes, func() {
		ratio(k, at(values, 0), x, square, p, q)
		VDIVPS(q, p, p)
		VMOVUPS(p, at(values, 0))
		ADDQ(U8(v.bytes()), values)
	})
	end()
}

func (v isa) sample() {
	v.begin("sample", "signs []uint64, field []float32, key uint64")
	signs, field := base("signs"), base("field")
	x, square, p, q, counter, salt := v.one(), v.one(), v.one(), v.one(), v.one(), v.one()
	k := v.constants()
	key := integer("key").(reg.GPVirtual)
	for _, half := range []reg.VecPhysical{counter, salt} {
		VMOVD(key.As32(), half.AsX())
		VPBROADCASTD(half.AsX(), half)
		SHRQ(U8(32), key)
	}
	VPADDD(k[laneIndex], counter, counter)
	while("loop", Load(Param("field").Len(), GP64()), v.lanes, func() {
		ratio(k, at(field, 0), x, square, p, q)
		VPSRLD(U8(16), counter, x)
		VXORPS(counter, x, x)
		VPMULLD(k[hashFirst], x, x)
		VXORPS(salt, x, x)
		VPSRLD(U8(15), x, square)
		VXORPS(square, x, x)
		VPMULLD(k[hashSecond], x, x)
		VCVTDQ2PS(x, x)
		VMULPS(k[int32Scale], x, x)
		VMULPS(q, x, x)
		const less = 1
		if v.wide() {
			VCMPPS(U8(less), x, p, reg.K1)
			KMOVW(reg.K1, at(signs, 0))
			VPADDD(k[sixteen], counter, counter)
		} else {
			mask := GP32()
			VCMPPS(U8(less), x, p, p)
			VMOVMSKPS(p, mask)
			MOVB(mask.As8(), at(signs, 0))
			VPADDD(k[eight], counter, counter)
		}
		ADDQ(U8(v.lanes/8), signs)
		ADDQ(U8(v.bytes()), field)
	})
	end()
}
