package spins

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// Structure is the mean product of neighbours over the mean square: 1 for a uniform
// pattern, about 0 for noise and −1 for a checkerboard. For a unit vector on a grid it
// is ½ Σ⟨ij⟩ uᵢuⱼ.
func Structure(u []float64, bonds [][2]int) float64 {
	var sum float64
	for _, bond := range bonds {
		sum += u[bond[0]] * u[bond[1]]
	}
	if sum == 0 {
		return 0
	}
	return sum / float64(len(bonds)) * float64(len(u)) / floats.Dot(u, u)
}

// Participation is (Σu²)²/Σu⁴, the number of sites that a pattern covers.
func Participation(u []float64) float64 {
	var fourth float64
	for _, x := range u {
		fourth += x * x * x * x
	}
	return math.Pow(floats.Dot(u, u), 2) / fourth
}

// Power returns the share of a pattern's Fourier power at each wave vector, by rows
// of cells with k = 0 at (Width/2, Height/2), summed over the sites of a cell. It
// also returns the strongest wavelength, which is infinite at k = 0.
func (l Layout) Power(u []float64) (power []float64, wavelength float64) {
	g := l.Geometry
	w, h := g.Width, g.Height
	power = make([]float64, w*h)
	across, down, column := fourier.NewCmplxFFT(w), fourier.NewCmplxFFT(h), make([]complex128, h)
	for sub := range g.PerCell() {
		field := make([]complex128, w*h)
		for i, value := range u {
			if site := l.Column(i); site%g.PerCell() == sub {
				field[site/g.PerCell()] = complex(value, 0)
			}
		}
		for y := range h {
			across.Coefficients(field[y*w:][:w], field[y*w:][:w])
		}
		for x := range w {
			for y := range h {
				column[y] = field[y*w+x]
			}
			for y, c := range down.Coefficients(column, column) {
				power[(y+h/2)%h*w+(x+w/2)%w] += real(c)*real(c) + imag(c)*imag(c)
			}
		}
	}
	if total := floats.Sum(power); total > 0 {
		floats.Scale(1/total, power)
	}
	peak := floats.MaxIdx(power)
	return power, 1 / math.Hypot(float64(peak%w-w/2)/float64(w), float64(peak/w-h/2)/float64(h))
}
