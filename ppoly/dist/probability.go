package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// PDF returns the density at x. It is never negative, and NaN only at NaN.
func (d Dist) PDF(x float64) float64 {
	d.check("Dist.PDF")
	// The bounds and the density's ends differ by rounding, or by a tail that was dropped.
	at, slack := rounding.ExactSum(x, -d.origin), 4*epsilon*math.Abs(x)
	if x < d.lo || x > d.hi || at.Minus(d.f.first()) < -slack || at.Minus(d.f.last()) > slack {
		return 0
	}
	if math.IsNaN(x) {
		return x
	}
	return max(d.f.value(d.f.find(at), at), 0)
}

// CDF returns P(X ≤ x). It is exactly 0 and 1 from the bounds outward, and NaN only at NaN.
func (d Dist) CDF(x float64) float64 {
	below, _ := d.sides("Dist.CDF", x)
	return below
}

// Survival returns P(X > x). Unlike 1 − CDF(x), it keeps its digits in the right tail.
func (d Dist) Survival(x float64) float64 {
	_, above := d.sides("Dist.Survival", x)
	return above
}

func (d Dist) sides(op string, x float64) (below, above float64) {
	d.check(op)
	switch {
	case math.IsNaN(x):
		return x, x
	case x >= d.hi:
		return 1, 0
	case x <= d.lo:
		return 0, 1
	}
	at := rounding.ExactSum(x, -d.origin)
	if below, above = d.f.sides(d.f.find(at), at); below <= above {
		return below, 1 - below
	}
	return 1 - above, above
}

func checkProbability(op string, p float64) {
	if !(p >= 0 && p <= 1) {
		panic(fault.New(op, fault.Invalid, "the probability %v is outside [0, 1]", p))
	}
}
