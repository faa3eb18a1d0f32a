package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Mul returns the distribution of X·Y, for independent X of d and Y of e. For the square of one variable, use [Dist.Map].
func (d Dist) Mul(e Dist) Dist {
	const op = "Dist.Mul"
	product := byParts(op, d, e, multiplying, func(a, b Dist) Dist {
		switch {
		case a.f != nil && b.f != nil:
			return multiply(op, logarithmsOf(op, a), logarithmsOf(op, b))
		case a.f != nil:
			return overPoints(op, b, a, Dist.scale)
		case b.f != nil:
			return overPoints(op, a, b, Dist.scale)
		}
		return pairPoints(op, a, b, point.times)
	})
	return product.widened(op, d.lo*e.lo, d.lo*e.hi, d.hi*e.lo, d.hi*e.hi)
}

// Div returns the distribution of X/Y, for independent X of d and Y of e. If Y has a density at 0, the quotient has
// tails too heavy for a mean, however small that density is. Div panics if Y has a point mass at 0.
func (d Dist) Div(e Dist) Dist {
	const op = "Dist.Div"
	d.check(op)
	e.check(op)
	if p := e.Prob(0); p > 0 {
		panic(fault.New(op, fault.Invalid, "the divisor is 0 with probability %.6g; Truncate it first", p))
	}
	quotient := byParts(op, d, e, dividing, func(a, b Dist) Dist {
		switch {
		case a.f != nil && b.f != nil:
			return multiply(op, logarithmsOf(op, a), logarithmsOf(op, b).inverted(op))
		case a.f != nil:
			return overPoints(op, b, a, Dist.divide)
		case b.f != nil:
			return overPoints(op, a, logarithmsOf(op, b).inverted(op).exponential(op), Dist.scale)
		}
		return pairPoints(op, a, b, point.over)
	})
	// The corners are the worst cases, except that a divisor of 0 has none.
	var corners []float64
	for _, y := range []float64{e.lo, e.hi} {
		if y != 0 && (e.lo >= 0 || e.hi <= 0) {
			corners = append(corners, d.lo/y, d.hi/y)
		}
	}
	if len(corners) == 4 {
		return quotient.widened(op, corners...)
	}
	return quotient.widened(op, append(corners, quotient.lo, quotient.hi)...)
}

func (d Dist) divide(op string, y float64) Dist { return d.scale(op, 1/y) }

// widened returns d with the least and the greatest of the worst cases as its bounds. Where those pass the range of
// float64, it keeps its own.
func (d Dist) widened(op string, worst ...float64) Dist {
	lo, hi := slices.Min(worst), slices.Max(worst)
	if !(hi-lo < math.MaxFloat64) {
		return d
	}
	return d.bounded(op, lo, hi)
}

// multiply adds the logarithms. In those, poles and heavy tails are exponential tails, which take few cells.
func multiply(op string, a, b logarithms) Dist {
	product := logarithms{unit: a.unit * b.unit}
	for sign := range product.sides {
		var weights []float64
		var sums []Dist
		for signA, x := range a.sides {
			if y := b.sides[sign^signA]; x.weight*y.weight > 0 {
				weights, sums = append(weights, x.weight*y.weight), append(sums, x.add(op, y.Dist))
				product.sides[sign].weight += x.weight * y.weight
			}
		}
		if len(sums) > 0 {
			product.sides[sign].Dist = mix(op, weights, sums)
		}
	}
	return product.exponential(op)
}
