package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// replicas is the registers for one vector's worth of a site's 64 bytes.
type replicas struct {
	offset              int
	state               []reg.VecPhysical
	spins, open, single reg.VecPhysical
}

func (v isa) metropolis() {
	v.begin("metropolis", "lattice []uint64, neighbours, order []uint32, acceptance *[32][2][8]uint64, state *[4][8]uint64")
	lattice, neighbours, order := base("lattice"), base("neighbours"), base("order")
	acceptance, state := integer("acceptance"), integer("state")
	x, y := v.one(), v.one()
	var parts []replicas
	for offset := 0; offset < 64; offset += v.bytes() {
		parts = append(parts, replicas{offset, v.take(4), v.one(), v.one(), v.one()})
	}
	eachState := func(move func(s reg.VecPhysical, m Mem)) {
		for _, part := range parts {
			for i, s := range part.state {
				move(s, at(state, 64*i+part.offset))
			}
		}
	}
	eachState(func(s reg.VecPhysical, m Mem) { VMOVUPS(m, s) })
	while("sites", Load(Param("order").Len(), GP64()), 1, func() {
		own := GP64()
		MOVL(at(order, 0), own.As32())
		ADDQ(U8(4), order)
		SHLQ(U8(4), own)
		var near [4]Mem
		for i := range near {
			n := GP64()
			MOVL(Mem{Base: neighbours, Index: own, Scale: 1, Disp: 4 * i}, n.As32())
			SHLQ(U8(6), n)
			near[i] = Mem{Base: lattice, Index: n, Scale: 1}
		}
		site := Mem{Base: lattice, Index: own, Scale: 4}
		for _, part := range parts {
			v.classify(part, site, near, x, y)
		}
		v.decide(parts, acceptance, x, y)
		for _, part := range parts {
			VMOVUPS(part.spins, site.Offset(part.offset))
		}
	})
	eachState(func(s reg.VecPhysical, m Mem) { VMOVUPS(s, m) })
	end()
}

// classify flips the spins with two or more opposite neighbours, and opens the rest.
func (v isa) classify(r replicas, site Mem, near [4]Mem, x, y reg.VecPhysical) {
	downhill := r.open
	VMOVUPS(site.Offset(r.offset), r.spins)
	VXORPS(near[0].Offset(r.offset), r.spins, r.single)
	VXORPS(downhill, downhill, downhill)
	for _, n := range near[1:] {
		VXORPS(n.Offset(r.offset), r.spins, x)
		VANDPS(x, r.single, y)
		VORPS(y, downhill, downhill)
		VORPS(x, r.single, r.single)
	}
	VXORPS(downhill, r.spins, r.spins)
	if v.wide() {
		VPTERNLOGQ(U8(0x55), downhill, downhill, r.open)
	} else {
		VPCMPEQD(x, x, x)
		VXORPS(x, downhill, r.open)
	}
}

func (v isa) decide(parts []replicas, acceptance reg.Register, x, y reg.VecPhysical) {
	digit, count := clone(acceptance), GP64()
	XORQ(count, count)
	Label("digits")
	for k := range 4 {
		for _, r := range parts {
			v.xoshiro(r.state, x, y)
			VANDPS(r.open, x, x)
			VXORPS(x, r.open, r.open)
			VANDPS(at(digit, 128*k+64+r.offset), r.single, y)
			VXORPS(at(digit, 128*k+r.offset), y, y)
			v.flipWhereBoth(r.spins, x, y)
		}
	}
	ADDQ(U32(4*128), digit)
	ADDQ(U8(4), count)
	CMPQ(count, U8(12))
	JL(LabelRef("digits"))
	CMPQ(count, U8(32))
	JE(LabelRef("decided"))
	if v.wide() {
		VPTESTMQ(parts[0].open, parts[0].open, reg.K1)
		KORTESTW(reg.K1, reg.K1)
	} else {
		VORPS(parts[0].open, parts[1].open, x)
		VPTEST(x, x)
	}
	JNZ(LabelRef("digits"))
	Label("decided")
}

// xoshiro advances s and leaves its output in x.
func (v isa) xoshiro(s []reg.VecPhysical, x, spare reg.VecPhysical) {
	rotate := func(r reg.VecPhysical, by int) {
		if v.wide() {
			VPROLQ(U8(by), r, r)
			return
		}
		VPSLLQ(U8(by), r, spare)
		VPSRLQ(U8(64-by), r, r)
		VORPS(spare, r, r)
	}
	VPADDQ(s[0], s[3], x)
	rotate(x, 23)
	VPADDQ(s[0], x, x)
	VPSLLQ(U8(17), s[1], spare)
	VXORPS(s[1], s[3], s[3])
	if v.wide() {
		VPTERNLOGQ(U8(0x96), s[0], s[2], s[1])
		VPTERNLOGQ(U8(0x96), s[0], spare, s[2])
	} else {
		VXORPS(s[0], s[2], s[2])
		VXORPS(s[2], s[1], s[1])
		VXORPS(spare, s[2], s[2])
	}
	VXORPS(s[3], s[0], s[0])
	rotate(s[3], 45)
}

// flipWhereBoth sets spins ^= x & y, and may spoil y.
func (v isa) flipWhereBoth(spins, x, y reg.VecPhysical) {
	if v.wide() {
		VPTERNLOGQ(U8(0x78), x, y, spins)
		return
	}
	VANDPS(x, y, y)
	VXORPS(y, spins, spins)
}
