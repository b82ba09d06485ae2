// Command gen writes the assembly for package simd. Each kernel is described
// once for any vector width; its Go twin in ../plain.go says what it computes.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type isa struct {
	name      string
	lanes     int
	registers []reg.VecPhysical
}

var (
	avx2 = isa{"AVX2", 8, []reg.VecPhysical{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
		reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
	}}
	avx512 = isa{"AVX512", 16, []reg.VecPhysical{
		reg.Z0, reg.Z1, reg.Z2, reg.Z3, reg.Z4, reg.Z5, reg.Z6, reg.Z7,
		reg.Z8, reg.Z9, reg.Z10, reg.Z11, reg.Z12, reg.Z13, reg.Z14, reg.Z15,
		reg.Z16, reg.Z17, reg.Z18, reg.Z19, reg.Z20, reg.Z21, reg.Z22, reg.Z23,
	}}
)

func main() {
	for _, v := range []isa{avx2, avx512} {
		for width := 1; width <= 4; width++ {
			if 5*width < len(v.registers) {
				v.product(width)
			}
			v.signProduct(width)
		}
		v.tanh()
		v.sample()
		v.step()
		v.addRows()
		v.metropolis()
		v.distances()
	}
	avx2.transpose()
	Generate()
}

func (v isa) wide() bool { return v.lanes == 16 }
func (v isa) bytes() int { return 4 * v.lanes }

// take hands out n registers. Methods that begin a kernel hold their own copy of v.
func (v *isa) take(n int) []reg.VecPhysical {
	taken := v.registers[:n]
	v.registers = v.registers[n:]
	return taken
}

func (v *isa) one() reg.VecPhysical { return v.take(1)[0] }

func (v isa) begin(name, parameters string) {
	TEXT(name+v.name, NOSPLIT, fmt.Sprintf("func(%s)", parameters))
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

// stride loads a count of 4-byte elements as bytes.
func stride(name string) reg.Register {
	r := integer(name)
	SHLQ(U8(2), r)
	return r
}

// argument is a parameter left in memory.
func argument(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func at(pointer reg.Register, offset int) Mem { return Mem{Base: pointer, Disp: offset} }

func clone(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func triple(r reg.Register) reg.Register {
	t := GP64()
	LEAQ(Mem{Base: r, Index: r, Scale: 2}, t)
	return t
}

// row addresses one of four rows, given the stride and three times the stride.
func row(pointer, step, threeSteps reg.Register, i int) Mem {
	return [4]Mem{
		{Base: pointer}, {Base: pointer, Index: step, Scale: 1},
		{Base: pointer, Index: step, Scale: 2}, {Base: pointer, Index: threeSteps, Scale: 1},
	}[i]
}

// while repeats body as long as count is at least unit, counting it down.
func while(label string, count reg.Register, unit int, body func()) {
	CMPQ(count, I32(unit))
	JL(LabelRef(label + "Done"))
	Label(label)
	body()
	SUBQ(I32(unit), count)
	CMPQ(count, I32(unit))
	JGE(LabelRef(label))
	Label(label + "Done")
}
