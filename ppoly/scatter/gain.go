package scatter

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// A row's gain is the sum of the sizes of its weights. It multiplies the noise in the values, and whatever part of the
// field the local polynomial misses. Its excess is its ratio to the gain of points that are well spread.
const (
	poorExcess = 10.0 // above this a row is widened
	goodExcess = 2.0  // widening stops here
	maxExcess  = 30.0 // a row that stays above this is refused
)

// A yardstick holds, for each order of derivative, about the gain at the corner of a regular grid, for a reach of 1.
type yardstick []float64

func newYardstick(d design, moments []float64) yardstick {
	const perDegree = 1.3 // measured on grids, beyond Markov's bound
	y := make(yardstick, d.degree+1)
	for i, term := range d.basis {
		factorials := 1.0
		for _, n := range term.Exponents {
			factorials *= math.Gamma(float64(n + 1))
		}
		y[term.Order] += math.Abs(moments[i]) / factorials * markovBound(d.degree, term.Order) * math.Pow(perDegree, float64(d.degree))
	}
	return y
}

// markovBound returns the largest derivative of an order among polynomials of a degree that stay within ±1 on [0, 1].
func markovBound(degree, order int) float64 {
	bound := 1.0
	for k := range order {
		bound *= 2 * float64(degree*degree-k*k) / float64(2*k+1)
	}
	return bound
}

// extrapolationBound returns the largest value that those polynomials reach at a distance outside the interval.
func extrapolationBound(degree int, distance float64) float64 {
	return math.Cosh(float64(degree) * math.Acosh(1+2*distance))
}

// excess is infinite for a degenerate row. The reach is in the user's units.
func (y yardstick) excess(gain, reach float64) float64 {
	if gain == engine.Degenerate {
		return math.Inf(1)
	}
	if gain == 0 {
		return 0
	}
	usual := 0.0
	for order, size := range y {
		if size != 0 {
			usual += monomial.TimesPower(size, 1/reach, order)
		}
	}
	return gain / usual
}
