package gf2

import (
	"math/rand/v2"
	"testing"
)

func TestTransposeIntoMovesEveryBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		rows, columns := 1+rng.IntN(200), 1+rng.IntN(200)
		m, transposed := NewMatrix(rows, columns), NewMatrix(columns, rows)
		for i := range m.Words {
			m.Words[i] = rng.Uint64()
		}
		m.TransposeInto(transposed, rows, columns)
		for c := range columns {
			for r := range 64 * transposed.Stride {
				if got := transposed.Row(c).Bit(r); r < rows && got != m.Row(r).Bit(c) || r >= rows && got != 0 {
					t.Fatalf("%d×%d: bit (%d, %d) is wrong", rows, columns, r, c)
				}
			}
		}
	}
}

func TestGatherIntoCopiesAnyRunOfColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		first, columns, rows := rng.IntN(200), 1+rng.IntN(200), []int{2, 0, 2}
		m, part := NewMatrix(3, first+columns+rng.IntN(2)*70), NewMatrix(len(rows), columns)
		for i := range m.Words {
			m.Words[i] = rng.Uint64()
		}
		m.GatherInto(part, rows, first, columns)
		for r, row := range rows {
			for c := range 64 * part.Stride {
				if got := part.Row(r).Bit(c); c < columns && got != m.Row(row).Bit(first+c) || c >= columns && got != 0 {
					t.Fatalf("%d columns from %d: bit (%d, %d) is wrong", columns, first, r, c)
				}
			}
		}
	}
}

func TestEchelonKnowsItsSpan(t *testing.T) {
	e := NewEchelon(130)
	if !e.Insert(NewVector(130, 1, 70)) || !e.Insert(NewVector(130, 70, 129)) || e.Insert(NewVector(130, 1, 129)) || !e.Insert(NewVector(130, 129)) {
		t.Error("only the third vector depends on the others")
	}
}
