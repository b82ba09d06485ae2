package rbm

import (
	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
)

// layers is a machine in padded float32, which every stochastic method runs on.
type layers struct {
	visible, hidden  int
	w, transposed, a simd.Matrix
	b                simd.Matrix
}

func newLayers(m *Machine) *layers {
	l := &layers{
		visible: m.Visible, hidden: m.Hidden,
		w: simd.NewMatrix(m.Visible, m.Hidden), transposed: simd.NewMatrix(m.Hidden, m.Visible),
		a: simd.NewRow(m.Visible), b: simd.NewRow(m.Hidden),
	}
	l.pair(m, func(narrow []float32, wide []float64) {
		for i, x := range wide {
			narrow[i] = float32(x)
		}
	})
	l.transpose()
	return l
}

func (l *layers) transpose() { simd.Transpose(l.transposed, l.w, simd.Pad(l.visible, simd.Lanes)) }

func (l *layers) pair(m *Machine, visit func(narrow []float32, wide []float64)) {
	for i := range m.Visible {
		visit(l.w.Row(i), m.Row(i))
	}
	visit(l.a.Data, m.A())
	visit(l.b.Data, m.B())
}

func (l *layers) machine() *Machine {
	m := New(l.visible, l.hidden)
	l.pair(m, func(narrow []float32, wide []float64) {
		for i := range wide {
			wide[i] = float64(narrow[i])
		}
	})
	return m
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
func (c *chains) slice(from, to int, s *scratch) chains {
	return chains{s.own, c.first + from, to - from, c.v.From(from), c.h.From(from), c.vField.From(from), c.hField.From(from), s.tables}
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
