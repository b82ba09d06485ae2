package importer

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"spinscope/app/store"
	"spinscope/physics/gf2"
	"spinscope/physics/spins"
)

// textReader makes one pass over a table.
type textReader struct {
	*table
	*lines
	source       *source
	reversed     bool
	spins        rows
	bases        basisRows
	temperatures []float64
	spellings    spellings
	fields       []span
	row, letters []byte
	lastExtra    string
	lastValue    float64
	// Lattices are often saved as blocks of lines with a blank line between them.
	previousLine int
	blocks       bool
}

// edgeError is a number at the edge of a row that is no spin.
type edgeError struct {
	error
	column int
}

func (r *reading) readText() error {
	l, err := r.source.lines()
	if err != nil {
		return err
	}
	t, err := plan(l)
	if err != nil {
		return err
	}
	pass, err := r.scan(t)
	// A ladder of temperatures can begin with thousands of rows at 0 or 1.
	if edge := (*edgeError)(nil); errors.As(err, &edge) {
		t.roles[edge.column] = unnamedColumn
		original := err
		if pass, err = r.scan(t); err != nil {
			return err
		}
		if pass.spins.sites < 2 || !likeTemperatures(pass.temperatures) {
			return fmt.Errorf("%w. If this column is a temperature, an index or a count, name it T, index or count in a header", original)
		}
		t.choices = append(t.choices, fmt.Sprintf("column %d is the temperature", edge.column+1))
	}
	if err != nil {
		return err
	}
	r.Choices = append(r.Choices, t.choices...)
	if slices.Contains(t.roles, bitsColumn) {
		r.choseOrder(pass.reversed)
	}
	b := &pass.spins
	if side := b.sites; pass.blocks && side > 2 && b.count > side && b.count%side == 0 && pass.temperatures == nil && pass.bases.x == nil && r.Geometry != "line" {
		r.chose(fmt.Sprintf("each block of %d lines is one lattice", side))
		b.join(side)
	}
	if err := r.finish(b); err != nil {
		return err
	}
	if order := t.siteOrder(); order != nil && len(order) == b.sites {
		r.chose("sites are in the order of the numbers in the header")
		r.Samples = r.Samples.Select(order)
	}
	if r.Samples.Temperatures = pass.temperatures; pass.bases.x != nil {
		return pass.bases.attach(r.Samples)
	}
	return nil
}

func (r *reading) choseOrder(reversed bool) {
	if reversed {
		r.chose("bit order: qubit 0 is on the right")
	} else {
		r.chose("bit order: qubit 0 is on the left")
	}
}

// likeTemperatures is a few values that repeat, are not all whole, and are no probabilities.
func likeTemperatures(values []float64) bool {
	distinct, fractions, sum := map[float64]bool{}, 0, 0.0
	for _, t := range values {
		if distinct[t] = true; 2*len(distinct) > len(values) || t < 0 {
			return false
		}
		if sum += t; t != math.Trunc(t) {
			fractions++
		}
	}
	return 4*fractions >= len(values) && fractions > 1 && math.Abs(sum-1) > 0.01
}

func (r *reading) scan(t *table) (*textReader, error) {
	l, err := r.source.lines()
	if err != nil {
		return nil, err
	}
	p := &textReader{table: t, lines: l, source: r.source, reversed: r.BitOrder == "right", blocks: true}
	for read := 0; l.next(); {
		if l.number < t.firstLine {
			continue
		}
		if err := p.readRow(); err != nil && !bytes.Equal(l.text, []byte(t.header)) { // joined files repeat their header
			if cut := l.err(); cut != nil {
				return nil, cut
			}
			return nil, l.fault(err)
		}
		if read += len(l.text); read > 1<<22 {
			if err := r.source.project(p.spins.count, p.spins.sites); err != nil {
				return nil, err
			}
			read = 0
		}
	}
	return p, l.err()
}

func (p *textReader) readRow() error {
	var gap int
	if p.fields, gap = split(p.fields[:0], p.text, p.separator); len(p.fields) != len(p.roles) {
		return fmt.Errorf("%d values, where line %d has %d: the row is ragged or cut off", len(p.fields), p.firstLine, len(p.roles))
	} else if gap > 0 {
		return fmt.Errorf("value %d is empty", gap+1)
	}
	row, copies, temperature := p.row[:0], 1.0, math.NaN()
	p.letters = p.letters[:0]
	for c, f := range p.fields {
		switch field, role := p.text[f.from:f.to], p.roles[c]; role {
		case spinColumn:
			value := p.spellings.spin(field)
			if row = append(row, value); value == notSpin {
				return p.refuse(c, field)
			}
		case bitsColumn:
			row = appendBits(row, field)
		case basisColumn:
			p.letters = append(p.letters, field...)
		case ignoredColumn:
		case countColumn:
			copies = number(string(field))
			if err := checkCount(field, copies); err != nil {
				return err
			}
		default:
			if p.lastExtra != string(field) {
				p.lastExtra, p.lastValue = string(field), number(string(field))
			}
			if temperature = p.lastValue; role == betaColumn {
				temperature = 1 / temperature
			}
			if math.IsNaN(temperature) || math.IsInf(temperature, 0) || temperature < 0 && role != unnamedColumn {
				return fmt.Errorf("column %d: %q gives no temperature", c+1, field)
			}
		}
	}
	if p.row = row; p.reversed && slices.Contains(p.roles, bitsColumn) {
		slices.Reverse(row)
		slices.Reverse(p.letters)
	}
	err := p.keep(copies, temperature)
	for c := 0; errors.Is(err, errMixed) && c < len(p.fields); c++ { // the 0 may be a temperature
		if f := p.fields[c]; p.roles[c] == spinColumn && p.atEdge(c) && number(string(p.text[f.from:f.to])) == 0 {
			return &edgeError{err, c}
		}
	}
	return err
}

func (p *textReader) refuse(column int, field []byte) error {
	err := fmt.Errorf("column %d: %.40q is not a spin: spins are 0/1 or ±1", column+1, field)
	if math.Abs(number(string(field))) < math.Inf(1) && p.atEdge(column) {
		return &edgeError{err, column}
	}
	return err
}

func (p *textReader) keep(copies, temperature float64) error {
	b := &p.spins
	if b.sites == 0 {
		b.sites = len(p.row)
	}
	if len(p.row) != b.sites || b.sites == 0 {
		return fmt.Errorf("%d bits, where line %d has %d: the row is ragged or cut off", len(p.row), p.firstLine, b.sites)
	}
	if copies != 1 || b.sites > spins.MaxSites {
		if err := store.CheckSize("", float64(b.count)+copies, float64(b.sites)); err != nil {
			return err
		}
	}
	p.blocks = p.blocks && (b.count == 0 || (p.number > p.previousLine+1) == (b.count%b.sites == 0))
	p.previousLine = p.number
	for range int(copies) {
		if bad, err := b.add(p.row); bad >= 0 {
			b.ones = b.ones[:b.count*gf2.Words(b.sites)]
			return fmt.Errorf("a character of the bit string %w", err)
		} else if err != nil {
			return err
		}
		if !math.IsNaN(temperature) {
			p.temperatures = append(p.temperatures, temperature)
		}
		if len(p.letters) > 0 {
			if err := p.bases.add(p.letters, b.sites); err != nil {
				return err
			}
		}
	}
	return nil
}

// join makes one row of every side rows.
func (b *rows) join(side int) {
	lines := gf2.Matrix{Words: b.ones, Stride: gf2.Words(side)}
	lattices := gf2.NewMatrix(b.count/side, side*side)
	for line := range b.count {
		for w, word := range lines.Row(line) {
			for x := range gf2.Ones(word) {
				lattices.Row(line / side).Flip(line%side*side + 64*w + x)
			}
		}
	}
	b.ones, b.count, b.sites = lattices.Words, b.count/side, side*side
}

func checkCount(field []byte, count float64) error {
	if count >= 0 && count == math.Trunc(count) {
		return nil
	}
	return fmt.Errorf("%.40s is not a count: probabilities need multiplying by the number of shots", field)
}
