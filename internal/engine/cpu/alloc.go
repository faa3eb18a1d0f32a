package cpu

import (
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/unzeroed"
)

// Unzeroed is [unzeroed.Floats].
func Unzeroed(n int) []float64 { return unzeroed.Floats(n) }

var scratches = sync.Pool{New: func() any { return new([]float64) }}

// borrow returns n values with arbitrary contents, to be put back in scratches. On small work, allocating them would
// cost more than the arithmetic.
func borrow(n int) *[]float64 {
	scratch := scratches.Get().(*[]float64)
	if cap(*scratch) < n {
		*scratch = make([]float64, n)
	}
	*scratch = (*scratch)[:n]
	return scratch
}
