package rbm

import (
	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
)

// layers is a machine in padded float32, which every stochastic method runs on. It may
// hold only some of the visible units, from offset on; b is then zero unless offset is.
type layers struct {
	offset, visible, hidden int
	w, transposed, a, b     simd.Matrix
}

func newLayers(m *Machine) *layers { return newLayersOf(m, 0, m.Visible) }

func newLayersOf(m *Machine, from, to int) *layers {
	l := &layers{
		offset: from, visible: to - from, hidden: m.Hidden,
		w: simd.NewMatrix(to-from, m.Hidden), transposed: simd.NewMatrix(m.Hidden, to-from),
		a: simd.NewRow(to - from), b: simd.NewRow(m.Hidden),
	}
	l.pair(m, func(narrow []float32, wide []float64) {
		for i, x := range wide {
			narrow[i] = float32(x)
		}
	})
	l.transpose(0, l.visible)
	return l
}

// transpose copies rows [from, to) of W to Wᵀ.
func (l *layers) transpose(from, to int) {
	simd.Transpose(l.transposed.Band(from, simd.Pad(to, simd.Lanes())), l.w.From(from))
}

func (l *layers) pair(m *Machine, visit func(narrow []float32, wide []float64)) {
	for i := range l.visible {
		visit(l.w.Row(i), m.Row(l.offset+i))
	}
	visit(l.a.Data, m.A()[l.offset:][:l.visible])
	if l.offset == 0 {
		visit(l.b.Data, m.B())
	}
}

func (l *layers) copyTo(m *Machine) {
	l.pair(m, func(narrow []float32, wide []float64) {
		for i := range wide {
			wide[i] = float64(narrow[i])
		}
	})
}

// chains is some rows of Gibbs chains with the fields that act on them.
type chains struct {
	*layers
	first, rows    int // the first row's number keys the random draws
	v, h           gf2.Matrix
	vField, hField simd.Matrix
	tables         simd.Tables
}

func (l *layers) newChains(first, rows int) chains {
	return chains{
		l, first, rows, gf2.NewMatrix(rows, l.visible), gf2.NewMatrix(rows, l.hidden),
		simd.NewMatrix(rows, l.visible), simd.NewMatrix(rows, l.hidden), simd.NewTables(),
	}
}

// slice returns rows [from, to) of c for one worker, sharing memory.
func (c *chains) slice(from, to int, tables simd.Tables) chains {
	return chains{c.layers, c.first + from, to - from, c.v.From(from), c.h.From(from), c.vField.From(from), c.hField.From(from), tables}
}

// up sets the hidden field to b + Wᵀv.
func (c *chains) up() { c.tables.SignProduct(c.hField, c.b, c.v, c.w, c.rows, c.visible) }

// down sets the visible field to a + Wh.
func (c *chains) down() { c.tables.SignProduct(c.vField, c.a, c.h, c.transposed, c.rows, c.hidden) }

func (c *chains) drawHidden(key random.Key)  { c.draw(c.h, c.hField, c.hidden, key.At(0)) }
func (c *chains) drawVisible(key random.Key) { c.draw(c.v, c.vField, c.visible, key.At(1)) }

func (c *chains) draw(signs gf2.Matrix, field simd.Matrix, n int, key random.Key) {
	simd.Sample(signs, field, c.rows, n, key, c.first)
}

// expect sets the visible field to tanh(a + Wh) for real h.
func (c *chains) expect(h simd.Matrix) {
	rows := simd.Pad(c.rows, simd.RowTile)
	simd.Product(c.vField, c.a, h.Factor(), c.transposed, rows, c.hidden)
	simd.Tanh(c.vField.Rows(rows), 1)
}
