// Package finite tests for NaN and ±Inf, and raises the errors that go with them.
package finite

import "github.com/piecewisepoly/piecewise/internal/base/fault"

// Is reports whether x is neither NaN nor infinite.
func Is(x float64) bool { return x-x == 0 }

// FirstNot returns the index of the first value that is not finite, or −1 if all are.
func FirstNot(values []float64) int {
	for i, v := range values {
		if !Is(v) {
			return i
		}
	}
	return -1
}

// All reports whether every value is finite.
func All(values ...float64) bool { return FirstNot(values) < 0 }

// Argument panics with an error of kind Invalid unless x, which the message calls name, is finite.
func Argument(op, name string, x float64) {
	if !Is(x) {
		panic(fault.New(op, fault.Invalid, "%s is %v", name, x))
	}
}

// Result returns a value that was computed from finite ones, and panics with an error of kind TooLarge if it overflowed.
func Result(op string, value float64) float64 {
	if !Is(value) {
		panic(fault.New(op, fault.TooLarge, "the result overflows float64"))
	}
	return value
}

// Tolerance panics with an error of kind Invalid unless a tolerance is finite and not negative.
func Tolerance(op string, tolerance float64) {
	if tolerance < 0 || !Is(tolerance) {
		panic(fault.New(op, fault.Invalid, "the tolerance %v is negative or not finite", tolerance))
	}
}
