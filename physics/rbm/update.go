package rbm

import (
	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

const (
	rowBlock  = 128 // rows of the batch, or of W, that stay in cache together
	smallWork = 300_000
)

// updater makes stochastic updates in two rounds. Threads share the rows of the
// batch in the first and the rows of W in the second, so no sum is ever split.
type updater struct {
	*layers
	Settings
	velocity    *layers
	samples     *spins.Samples
	train       []int
	data, model chains
	scratch     []scratch
	ones        simd.Factor
	zero        simd.Matrix
	number      int // of the update under way
}

type scratch struct {
	// own has this worker's copy of Wᵀ: making one costs less than fetching a shared one from other cores.
	own                *layers
	tables             simd.Tables
	columns            gf2.Matrix
	gradient, biasTerm simd.Matrix
}

// workers is how many threads are worth their synchronisation.
func (s Settings) workers(visible, most int) int {
	products := s.Batch * visible * (simd.Pad(s.Hidden, simd.Lanes) + simd.Lanes) * s.Steps
	return max(1, min(most, products/smallWork, (s.Batch+7)/8))
}

func newUpdater(state *State, samples *spins.Samples, train []int, workers int) *updater {
	l, batch := newLayers(state.Current), state.Settings.Batch
	u := &updater{
		layers: l, Settings: state.Settings, velocity: newLayers(state.Velocity), samples: samples, train: train,
		data: l.newChains(0, batch), model: l.newChains(0, batch),
		ones: simd.Factor{Data: []float32{1}}, zero: simd.NewRow(max(l.visible, l.hidden)),
	}
	copy(u.model.h.Words, state.Chains)
	for range workers {
		own := *l
		own.transposed = simd.NewMatrix(l.hidden, l.visible)
		u.scratch = append(u.scratch, scratch{
			&own, simd.NewTables(), gf2.NewMatrix(rowBlock+64, batch),
			simd.NewMatrix(rowBlock, l.hidden), simd.NewMatrix(simd.RowTile, max(rowBlock, l.hidden)),
		})
	}
	return u
}

// run makes the updates numbered [from, to).
func (u *updater) run(team *work.Team, from, to int) error {
	propagate, learn := u.propagate, u.learn
	for u.number = from; u.number < to; u.number++ {
		if err := team.Run(propagate); err != nil {
			return err
		}
		if err := team.Run(learn); err != nil {
			return err
		}
	}
	return nil
}

// propagate leaves ⟨h|v⟩ in the data's hidden field and −⟨h|v′⟩ in the model's.
func (u *updater) propagate(share, shares int) {
	first, last := work.Span(u.Batch, simd.RowTile, share, shares)
	picks, draws := random.New(u.Seed, random.Batch).At(u.number), random.New(u.Seed, random.Gibbs).At(u.number)
	s := &u.scratch[share]
	s.own.transpose()
	for from := first; from < last; from += rowBlock {
		to := min(from+rowBlock, last)
		data, model := u.data.slice(from, to, s), u.model.slice(from, to, s)
		for r := range data.rows {
			pick := uint64(picks.At(from+r)) >> 32 * uint64(len(u.train)) >> 32
			copy(data.v.Row(r), u.samples.Bits.Row(u.train[pick]))
		}
		data.up()
		if u.Method == CD || u.Method == PCD && u.number == 0 {
			data.draw(model.h, data.hField, u.hidden, draws.At(-1))
		}
		simd.Tanh(data.hField.Rows(data.rows), 1)
		if u.Method == MeanField {
			padded := simd.Pad(model.rows, simd.RowTile)
			model.expect(data.hField)
			simd.Product(model.hField, u.b, model.vField.Factor(), u.w, padded, u.visible)
		} else {
			u.gibbs(&model, draws)
		}
		simd.Tanh(model.hField.Rows(model.rows), -1)
	}
}

// gibbs steps from the hidden spins, which are all that a persistent chain keeps.
func (u *updater) gibbs(model *chains, draws random.Key) {
	for step := range u.Steps {
		model.down()
		model.drawVisible(draws.At(step))
		model.up()
		if step < u.Steps-1 || u.Method == PCD {
			model.drawHidden(draws.At(step))
		}
	}
}

func (u *updater) learn(share, shares int) {
	s := &u.scratch[share]
	momentum, rate := float32(u.Momentum), float32(u.rateAt(u.number)/float64(u.Batch))
	first, last := work.Span(u.visible, simd.Lanes, share, shares)
	for from := first; from < last; {
		to := last
		if last-from > rowBlock {
			to = from + simd.Pad(min(rowBlock, (last-from+1)/2), simd.Lanes)
		}
		rows, padded := to-from, simd.Pad(to-from, simd.Lanes)
		bias := s.biasTerm.Band(0, padded)
		u.gradient(s, bias, from, rows)
		simd.Step(u.w.From(from).Rows(rows), u.velocity.w.From(from).Data, s.gradient.Data, momentum, rate)
		simd.Step(u.a.Data[from:from+padded], u.velocity.a.Data[from:], bias.Data, momentum, rate)
		from = to
	}
	if share == shares-1 {
		bias := s.biasTerm.Band(0, u.b.Columns)
		simd.Product(bias, u.zero, u.ones, u.data.hField, simd.RowTile, u.Batch)
		simd.Product(bias, bias, u.ones, u.model.hField, simd.RowTile, u.Batch)
		simd.Step(u.b.Data, u.velocity.b.Data, bias.Data, momentum, rate)
	}
}

// gradient sums vᵀh − v′ᵀh′ and v − v′ over the batch, for some visible units.
func (u *updater) gradient(s *scratch, bias simd.Matrix, from, rows int) {
	// addSigns adds one phase's term for W, and turns the bias term t into Σv − t.
	addSigns := func(start simd.Matrix, c *chains) {
		c.v.FromWord(from/64).TransposeInto(s.columns, u.Batch, from%64+rows)
		signs := s.columns.From(from % 64)
		s.tables.SignProduct(s.gradient, start, signs, c.hField, rows, u.Batch)
		for i := range rows {
			bias.Data[i] = float32(u.Batch-2*signs.Row(i).Weight()) - bias.Data[i]
		}
	}
	if u.Method == MeanField {
		v := u.model.vField.Band(from, from+bias.Columns)
		simd.Product(s.gradient, u.zero, v.Transposed(), u.model.hField, simd.Pad(rows, simd.RowTile), u.Batch)
		simd.Product(bias, u.zero, u.ones, v, simd.RowTile, u.Batch)
	} else {
		clear(bias.Row(0))
		addSigns(u.zero, &u.model)
	}
	addSigns(s.gradient, &u.data)
}
