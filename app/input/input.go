// Package input checks what users type and open, and words its refusals.
package input

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// Error is bad input, as opposed to a failure.
type Error struct {
	Flag    string // the parameter at fault, if there is one
	Message string
}

func (e *Error) Error() string {
	if e.Flag == "" {
		return e.Message
	}
	return "--" + e.Flag + ": " + e.Message
}

// Bad marks err as the input's fault, and as that of a parameter if flag names one.
func Bad(flag string, err error) error {
	if err == nil {
		return nil
	}
	return &Error{flag, err.Error()}
}

// Refuse is Bad for a plain message.
func Refuse(flag, message string) error { return &Error{flag, message} }

// Faults lists the input errors in a tree of joined errors.
func Faults(err error) (faults []*Error) {
	var joined interface{ Unwrap() []error }
	var fault *Error
	if errors.As(err, &joined) {
		for _, one := range joined.Unwrap() {
			faults = append(faults, Faults(one)...)
		}
	} else if errors.As(err, &fault) {
		faults = append(faults, fault)
	}
	return faults
}

// NotWhole is what Whole returns for anything else. No range includes it.
const NotWhole = math.MinInt

// Real reads a number, or returns NaN, which no range includes.
func Real(text string) float64 {
	x, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "−", "-"), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// Whole reads a whole number, which may be written as 1e5.
func Whole(text string) int {
	if x := Real(text); x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return int(x)
	}
	return NotWhole
}

// Within checks a range that includes its ends.
func Within[T int | float64](flag string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	kind := "a number"
	if half := 0.5; T(half) == 0 {
		kind = "a whole number"
	}
	return &Error{flag, fmt.Sprintf("must be %s from %v to %v", kind, low, high)}
}

// Optional is Within for a value that may be left to the program.
func Optional[T int | float64](flag string, value *T, low, high T) error {
	if value == nil {
		return nil
	}
	return Within(flag, *value, low, high)
}

// OneOf checks a choice.
func OneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return &Error{flag, "must be one of " + strings.Join(choices, ", ")}
}

// Seed checks a seed.
func Seed(seed int) error { return Within("seed", seed, 0, math.MaxUint32) }

// Fits refuses work that needs more memory than the machine has.
func Fits(flag string, bytes float64) error {
	if total := float64(memory.TotalMemory()); total > 0 && bytes > 0.8*total {
		return &Error{flag, fmt.Sprintf("needs about %.1f GB of memory, and this machine has %.1f GB", bytes/1e9, total/1e9)}
	}
	return nil
}
