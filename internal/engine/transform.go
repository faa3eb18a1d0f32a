package engine

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// TransformLength returns the length of the complex FFT for the given number of cells, two of which share a complex
// value. It is a multiple of 4, and 1, 3 or 5 times a power of two, so beyond the smallest sizes the padding is less than
// a third.
func TransformLength(cells int) int {
	values := parallel.Chunks(cells, 2)
	unit := max(4, 1<<bits.Len(uint(values-1))/8)
	units := parallel.Chunks(values, unit)
	if units == 7 {
		units++
	}
	return units * unit
}
