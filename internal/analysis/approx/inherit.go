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

// passOn returns the result with the operand's error added to its own. gain is the factor by which a change
// in the operand changes the result, at x in one of the operand's cells.
func (o operand) passOn(result core.Func, gain func(cell int, x float64) float64) core.Func {
	e, result := o.Inherited(), result.WithCuts(result.HasCuts() || o.HasCuts())
	if e == nil && result.Len() == o.Len() { // no cell was cut, so the gain is even, and the fit has seen the rounding
		return result
	}
	var gains, rounding inherited.Builder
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
		// At an end the gain may be far larger, as that of a square root is at 0. But if it moves the result visibly, it
		// belongs to a jump of the result, and not to the cell.
		for _, x := range [2]float64{lo, hi} {
			if g := math.Abs(gain(cell, x)); g > largest && g*o.uncertainty(cell) < 1e-6*result.Bound() {
				largest = g
			}
		}
		gains.Add(lo, hi, inherited.Flat(largest))
		rounding.Add(lo, hi, inherited.Sizes{min(largest, largestValue) * o.noise(cell)})
	}
	return result.WithInherited(inherited.Sum(result.Inherited(), rounding.Error(), e.Times(gains.Error())))
}
