package galerkin

import (
	"errors"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// ErrSingular is the kind of [ppoly.Error] that means a problem has no unique solution, or is so near to one that has
// none that rounding or the mesh would decide the answer.
var ErrSingular = errors.New("singular problem")

// chain is fault.Try for the methods that panic.
func chain[T any](op string, f func() T) T {
	result, err := fault.Try(op, f)
	fault.Check(op, err)
	return result
}

func check(err error) { fault.Check("", err) }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func refuse(format string, args ...any) { check(fault.Cause(fault.Invalid, format, args...)) }

func finite(x float64) bool { return x-x == 0 }

func checkOverflow(what string, values []float64) {
	for _, v := range values {
		if !finite(v) {
			check(fault.Cause(fault.TooLarge, "%s overflows float64", what))
		}
	}
}
