package experiment

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"spinscope/physics/stats"
)

// Fixed writes a number with a true minus sign, which a rounded zero loses.
func Fixed(x float64, decimals int) string {
	switch {
	case math.IsNaN(x):
		return "–"
	case math.IsInf(x, 0):
		return strings.NewReplacer("+Inf", "∞", "-Inf", "−∞").Replace(fmt.Sprintf("%+g", x))
	case math.Abs(x) < 0.5*math.Pow10(-decimals):
		x = 0
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', decimals, 64), "-", "−", 1)
}

// WithError writes an estimate to one or two digits of its error, and at most four decimals.
func WithError(e stats.Estimate) string {
	if !(e.Error > 0) || math.IsInf(e.Error, 0) {
		return Fixed(e.Value, 3)
	}
	decimals := min(4, max(0, int(math.Ceil(0.4-math.Log10(e.Error)))))
	return Fixed(e.Value, decimals) + " ± " + Fixed(max(e.Error, 1e-4), decimals)
}

// InLn2 writes an entropy as a multiple of ln 2.
func InLn2(nats float64) string { return Fixed(nats/math.Ln2, 2) + " ln 2" }

// Subscript writes a number as a subscript.
func Subscript(n int) string {
	return strings.Map(func(digit rune) rune { return '₀' + digit - '0' }, strconv.Itoa(n))
}

// Count writes a number with thousands apart, and what it counts.
func Count(n int, thing string) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && n > 9999; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n != 1 {
		thing += "s"
	}
	return digits + " " + thing
}

// Duration writes a time roughly.
func Duration(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", math.Ceil(d.Seconds()))
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	default:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
}

// orElse returns an optional value, or its default.
func orElse[T int | float64](value *T, usual T) T {
	if value == nil {
		return usual
	}
	return *value
}
