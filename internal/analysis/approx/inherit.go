package approx

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// uncertainty returns the rounding error of a cell's values plus what the operand has inherited there. A fit need not
// allow for the second, which is smooth, but a test for zero or for leaving a domain must.
func (o operand) uncertainty(cell int) float64 {
	return o.noise(cell) + o.Inherited().Over(o.Mesh().Break(cell), o.Mesh().Break(cell+1))[0]
}

// passOn returns the result with the operand's inherited error added to its own. gain is the factor by which a change
// in the operand changes the result, at x in one of the operand's cells.
func (o operand) passOn(result core.Func, gain func(cell int, x float64) float64) core.Func {
	e := o.Inherited()
	if e == nil {
		return result
	}
	var gains inherited.Builder
	m := result.Mesh()
	for i, cell := 0, 0; i < m.N; i++ {
		lo, hi, largest := m.Break(i), m.Break(i+1), 0.0
		for o.Mesh().Break(cell+1) <= mesh.Middle(lo, hi) {
			cell++
		}
		for _, t := range [3]float64{1.0 / 64, 0.5, 63.0 / 64} {
			if g := math.Abs(gain(cell, lo+t*(hi-lo))); g > largest {
				largest = g
			}
		}
		gains.Add(lo, hi, inherited.Flat(largest))
	}
	return result.WithInherited(inherited.Sum(result.Inherited(), e.Times(gains.Error())))
}
