package spins

import (
	"math"
	"testing"

	"spinscope/physics/check"
	"spinscope/physics/internal/reference"
)

func TestSortedRowsSplitFairly(t *testing.T) {
	s := New(NewLine(1), 10000)
	for row := 7000; row < s.Rows; row++ {
		s.Bits.Row(row).Flip(0)
	}
	train, test := s.Split()
	check.Near(t, "test rows", float64(len(test)), 2000, 0)
	check.Near(t, "training share of −1", s.Histogram(train)[1]/8000, 0.3, 0.01)
	check.Near(t, "test share of −1", s.Histogram(test)[1]/2000, 0.3, 0.03)

	s.Temperatures = make([]float64, s.Rows)
	for row := range s.Temperatures {
		s.Temperatures[row] = float64(row % 50)
	}
	_, test = s.Split()
	for _, group := range s.ByTemperature(test) {
		check.Near(t, "test rows at one temperature", float64(len(group.Rows)), 100, 0)
	}
}

func TestPatternMeasures(t *testing.T) {
	layout := Layout{Geometry: Geometry{Grid, 12, 8}}
	wave, board := make([]float64, 96), make([]float64, 96)
	for i := range wave {
		wave[i], board[i] = math.Cos(2*math.Pi*float64(i%12)/6), float64(1-(i%12+i/12)%2*2)
	}
	power, wavelength := layout.Power(wave)
	check.Near(t, "wavelength", wavelength, 6, 1e-12)
	check.Near(t, "power at the peak", power[4*12+8], 0.5, 1e-12)
	check.Near(t, "structure of a wave", Structure(wave, layout.Bonds()), (1+math.Cos(math.Pi/3))/2, 1e-12)
	check.Near(t, "structure of a checkerboard", Structure(board, layout.Bonds()), -1, 1e-12)
	check.Near(t, "participation", Participation(board), 96, 1e-12)
}

func TestBondsJoinNearestNeighbours(t *testing.T) {
	for kind, length := range map[Kind]float64{Grid: 1, Toric: math.Sqrt(0.5), Honeycomb: 1 / math.Sqrt(3)} {
		g := NewSquare(kind, 4)
		for _, bond := range g.Bonds() {
			check.Near(t, string(kind), g.Distance(bond[0], bond[1]), length, 1e-12)
		}
	}
}

func TestNoiseAndBasesHaveTheirRates(t *testing.T) {
	s, clean := New(NewLine(3), 50000), []float64{1, 0, 0, 0, 0, 0, 0, 0}
	s.AddReadoutNoise(0.1, 1)
	Blur(clean, 0.1)
	check.Near(t, "all flipped", clean[7], 1e-3, 1e-15)
	reference.ChiSquared(t, "noise", s.Histogram(Range(s.Rows)), clean)

	bases, counts := RandomBases(9000, 2, 1), make([]float64, 9)
	for row := range 9000 {
		counts[3*bases.At(row, 0)+bases.At(row, 1)]++
	}
	reference.ChiSquared(t, "bases", counts, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1})
}
