package engine

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// TransformLength returns how many complex values, of two cells each, an FFT over so many cells takes. It is a multiple
// of 4, and 1, 3 or 5 times a power of two, so beyond the smallest sizes the padding is less than a third.
func TransformLength(cells int) int {
	values := parallel.Chunks(cells, 2)
	unit := max(4, 1<<bits.Len(uint(values-1))/8)
	units := parallel.Chunks(values, unit)
	if units == 7 {
		units++
	}
	return units * unit
}
