package rbm

import (
	"spinscope/physics/gf2"
	"spinscope/physics/internal/random"
	"spinscope/physics/internal/simd"
	"spinscope/physics/spins"
	"spinscope/physics/work"
)

const (
	rowBlock  = 256 // rows of the batch, or of W, that stay in cache together
	smallWork = 100_000
)

// updater makes stochastic updates in rounds, which work in turn on the slabs and on the
// sums of their hidden fields.
type updater struct {
	Settings
	samples *spins.Samples
	train   []int
	slabs   []slab
	scratch []scratch
	rounds  []work.Round
	zero    simd.Matrix
	number  int // of the update under way
}

type scratch struct {
	tables             simd.Tables
	picked             [rowBlock]int
	columns            gf2.Matrix
	gradient, biasTerm simd.Matrix
}

// workers is how many threads are worth their synchronisation.
func (s Settings) workers(visible, most int) int {
	products := s.Batch * visible * (s.Hidden + 16)
	return max(1, min(most, products/smallWork, s.slabCount(visible)*(s.Batch+7)/8))
}

// passes is how often an update goes down to the visible layer and up again.
func (s Settings) passes() int {
	if s.Method == MeanField {
		return 1
	}
	return s.Steps
}

// Bytes bounds the memory of stochastic training: the fields of two phases, and the copies
// of W in the slabs, the monitor and the states handed on.
func (s Settings) Bytes(visible int) float64 {
	return 9*float64(s.Batch)*float64(visible+s.slabCount(visible)*s.Hidden) + 120*float64(visible*s.Hidden)
}

func newUpdater(state *State, samples *spins.Samples, train []int, workers int) *updater {
	s := state.Settings
	u := &updater{Settings: s, samples: samples, train: train, slabs: newSlabs(state), zero: simd.NewRow(s.Hidden)}
	for range workers {
		u.scratch = append(u.scratch, scratch{
			tables: simd.NewTables(), columns: gf2.NewMatrix(rowBlock+64, s.Batch),
			gradient: simd.NewMatrix(rowBlock, s.Hidden), biasTerm: simd.NewRow(max(rowBlock, s.Hidden)),
		})
	}
	u.rounds = []work.Round{u.onSlabs(u.load), u.onSums(u.dataHidden)}
	for step := range s.passes() {
		u.rounds = append(u.rounds,
			u.onSlabs(func(s *slab, from, to int, own *scratch) { u.reconstruct(s, from, to, own, step) }),
			u.onSums(func(from, to int) { u.modelHidden(from, to, step) }))
	}
	u.rounds = append(u.rounds, u.learn)
	return u
}

// run makes the updates numbered [from, to).
func (u *updater) run(team *work.Team, from, to int) error {
	for u.number = from; u.number < to; u.number++ {
		if err := team.Run(u.rounds...); err != nil {
			return err
		}
	}
	return nil
}

// onSlabs makes a round that visits every row of the batch in every slab.
func (u *updater) onSlabs(visit func(s *slab, from, to int, own *scratch)) work.Round {
	return func(share, shares int) {
		u.eachSlab(share, shares, simd.RowTile, func(*slab) int { return u.Batch }, func(s *slab, from, to int) {
			visit(s, from, to, &u.scratch[share])
		})
	}
}

// onSums makes a round that visits every row of the batch.
func (u *updater) onSums(visit func(from, to int)) work.Round {
	return func(share, shares int) {
		from, to := work.Span(u.Batch, simd.RowTile, share, shares)
		blocks(from, to, simd.RowTile, visit)
	}
}

func (u *updater) draws(step int) random.Key {
	return random.New(u.Seed, random.Gibbs).At(u.number).At(step)
}

// load picks the batch, and finds its hidden field.
func (u *updater) load(s *slab, from, to int, own *scratch) {
	data, picks := s.data.slice(from, to, own.tables), random.New(u.Seed, random.Batch).At(u.number)
	picked, train := own.picked[:data.rows], u.train
	for r := range picked {
		picked[r] = int(uint64(picks.At(from+r)) >> 32 * uint64(len(train)) >> 32)
	}
	for r, pick := range picked { // apart, so that the cache misses overlap
		picked[r] = train[pick]
	}
	u.samples.Bits.GatherInto(data.v, picked, s.offset, s.visible)
	data.up()
}

// sum adds up the hidden fields of one phase in the first slab.
func (u *updater) sum(from, to int, phase func(*slab) *chains) chains {
	total := phase(&u.slabs[0]).slice(from, to, nil)
	for i := 1; i < len(u.slabs); i++ {
		simd.AddRows(total.hField.Rows(total.rows), phase(&u.slabs[i]).hField.From(from), 1)
	}
	return total
}

// dataHidden turns the data's hidden field into ⟨h|v⟩, and starts the chains.
func (u *updater) dataHidden(from, to int) {
	data := u.sum(from, to, func(s *slab) *chains { return &s.data })
	if u.Method == CD || u.Method == PCD && u.number == 0 {
		data.h = u.slabs[0].model.h.From(from)
		data.drawHidden(u.draws(-1))
	}
	simd.Tanh(data.hField.Rows(data.rows), 1)
}

// reconstruct goes from the hidden layer to v′, and back to the hidden field.
func (u *updater) reconstruct(s *slab, from, to int, own *scratch, step int) {
	model := s.model.slice(from, to, own.tables)
	if u.Method == MeanField {
		model.expect(u.slabs[0].data.hField.From(from))
		simd.Product(model.hField, s.b, model.vField.Factor(), s.w, simd.Pad(model.rows, simd.RowTile), s.visible)
		return
	}
	model.down()
	model.drawVisible(u.draws(step).At(2 + s.offset))
	model.up()
}

// modelHidden draws the chains' next hidden spins, and after the last step leaves −⟨h|v′⟩.
func (u *updater) modelHidden(from, to, step int) {
	model := u.sum(from, to, func(s *slab) *chains { return &s.model })
	last := step == u.passes()-1
	if !last || u.Method == PCD {
		model.drawHidden(u.draws(step))
	}
	if last {
		simd.Tanh(model.hField.Rows(model.rows), -1)
	}
}

func (u *updater) learn(share, shares int) {
	own := &u.scratch[share]
	momentum, rate := float32(u.Momentum), float32(u.rateAt(u.number)/float64(u.Batch))
	u.eachSlab(share, shares, simd.Lanes(), func(s *slab) int { return s.visible }, func(s *slab, from, to int) {
		a := s.a.Data[from:simd.Pad(to, simd.Lanes())]
		u.gradient(s, from, to-from, own)
		simd.Step(s.w.From(from).Rows(to-from), s.velocity.w.From(from).Data, own.gradient.Data, momentum, rate)
		simd.Step(a, s.velocity.a.Data[from:], own.biasTerm.Data, momentum, rate)
		s.transpose(from, to)
	})
	if share == 0 {
		sums, bias := &u.slabs[0], own.biasTerm.Data[:u.zero.Columns]
		clear(bias)
		simd.AddRows(bias, sums.data.hField, u.Batch)
		simd.AddRows(bias, sums.model.hField, u.Batch)
		simd.Step(sums.b.Data, sums.velocity.b.Data, bias, momentum, rate)
	}
}

// gradient sums vᵀh − v′ᵀh′ and v − v′ over the batch, for some of a slab's visible units.
func (u *updater) gradient(s *slab, from, rows int, own *scratch) {
	sums, bias := &u.slabs[0], own.biasTerm.Data[:simd.Pad(rows, simd.Lanes())]
	// addSigns adds one phase's term for W, and turns the bias term t into Σv − t.
	addSigns := func(start simd.Matrix, v gf2.Matrix, h simd.Matrix) {
		v.FromWord(from/64).TransposeInto(own.columns, u.Batch, from%64+rows)
		signs := own.columns.From(from % 64)
		own.tables.SignProduct(own.gradient, start, signs, h, rows, u.Batch)
		for i := range rows {
			bias[i] = float32(u.Batch-2*signs.Row(i).Weight()) - bias[i]
		}
	}
	if clear(bias); u.Method == MeanField {
		v := s.model.vField.Band(from, from+len(bias))
		simd.Product(own.gradient, u.zero, v.Transposed(), sums.model.hField, simd.Pad(rows, simd.RowTile), u.Batch)
		simd.AddRows(bias, v, u.Batch)
	} else {
		addSigns(u.zero, s.model.v, sums.model.hField)
	}
	addSigns(own.gradient, s.data.v, sums.data.hField)
}
