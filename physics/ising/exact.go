package ising

import (
	"math"

	hd "gonum.org/v1/gonum/num/hyperdual"
)

// Exact returns the equilibrium energy and specific heat per site of the periodic
// size × size lattice, from Kaufman's partition function. Hyperdual numbers carry
// its first two derivatives in β.
func Exact(size int, temperature float64) (energy, specificHeat float64) {
	if temperature < 0.2 { // excitations have weight e^(−8/T) < 10⁻¹⁷
		return -2, 0
	}
	beta, sites := 1/temperature, float64(size*size)
	lnZ := lnPartition(size, hd.Number{Real: beta, E1mag: 1, E2mag: 1})
	return -lnZ.E1mag / sites, max(0, beta*beta*lnZ.E1E2mag/sites)
}

// lnPartition is, up to a constant, the logarithm of
// (2 sinh 2β)^(L²/2) Σ over even and odd k of [∏ 2cosh(Lγₖ/2) + ∏ 2sinh(Lγₖ/2)].
func lnPartition(size int, beta hd.Number) hd.Number {
	one, l := hd.Number{Real: 1}, float64(size)
	sinh, cosh := hd.Sinh(hd.Scale(2, beta)), hd.Cosh(hd.Scale(2, beta))
	var lnCosh [2]hd.Number
	tanh := [2]hd.Number{one, one}
	for k := range 2 * size {
		gamma := hd.Add(hd.Scale(2, beta), hd.Log(hd.Tanh(beta)))
		if k > 0 {
			gamma = hd.Acosh(hd.Sub(hd.Mul(hd.Mul(cosh, cosh), hd.Inv(sinh)), hd.Number{Real: math.Cos(math.Pi * float64(k) / l)}))
		}
		sign := math.Copysign(1, gamma.Real)
		decay := hd.Exp(hd.Scale(-sign*l, gamma))
		lnCosh[k%2] = hd.Add(lnCosh[k%2], hd.Add(hd.Scale(sign*l/2, gamma), hd.Log(hd.Add(one, decay))))
		tanh[k%2] = hd.Mul(tanh[k%2], hd.Scale(sign, hd.Mul(hd.Sub(one, decay), hd.Inv(hd.Add(one, decay)))))
	}
	relative := hd.Add(hd.Add(one, tanh[1]), hd.Mul(hd.Exp(hd.Sub(lnCosh[0], lnCosh[1])), hd.Add(one, tanh[0])))
	return hd.Add(hd.Scale(l*l/2, hd.Log(sinh)), hd.Add(lnCosh[1], hd.Log(relative)))
}

// ExactTemperature returns the temperature at which equilibrium has this energy,
// within 0.2 to 1000.
func ExactTemperature(size int, energy float64) float64 {
	low, high := 0.2, 1000.0
	for range 40 {
		middle := math.Sqrt(low * high)
		if e, _ := Exact(size, middle); e < energy {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
