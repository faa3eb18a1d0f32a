package galerkin

import (
	"errors"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// ErrSingular is the kind of [ppoly.Error] that means a problem has no unique solution, or is so near to one that has
// none that rounding or the mesh would decide the answer.
var ErrSingular = errors.New("singular problem")

// checkOverflow panics unless values that were computed from finite ones are finite. The message calls them what.
func checkOverflow(op, what string, values []float64) {
	if !finite.All(values...) {
		panic(fault.New(op, fault.TooLarge, "%s overflows float64", what))
	}
}
