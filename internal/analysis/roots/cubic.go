package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
)

// cubicWidth is the longest row whose stationary points have a closed form.
const cubicWidth = 4

// cubic holds ascending powers of s = 2t−1.
type cubic struct{ p0, p1, p2, p3 float64 }

func cubicOf(row []float64) cubic {
	c0, c1, c2, c3 := padded(row)
	return cubic{c0 - c2/2, c1 - 1.5*c3, 1.5 * c2, 2.5 * c3}
}

// padded returns the coefficients of a row of degree 3 or less.
func padded(row []float64) (c0, c1, c2, c3 float64) {
	switch len(row) {
	case 1:
		return row[0], 0, 0, 0
	case 2:
		return row[0], row[1], 0, 0
	case 3:
		return row[0], row[1], row[2], 0
	}
	return row[0], row[1], row[2], row[3]
}

func (p cubic) at(s float64) float64 { return p.p0 + s*p.p1 + s*s*(p.p2+s*p.p3) }

// crossing tries Halley's method, unguarded, on the one root in [lo, hi], given the values at both ends.
func (p cubic) crossing(lo, hi, atLo, atHi float64) (t float64, ok bool) {
	const maxSteps = 6
	s := 2*(lo+(hi-lo)*atLo/(atLo-atHi)) - 1
	for range maxSteps {
		value, slope, halfCurvature := p.at(s), p.p1+s*(2*p.p2+3*p.p3*s), p.p2+3*p.p3*s
		s -= value * slope / (slope*slope - value*halfCurvature)
		// The new error is about (value/slope)³·((halfCurvature/slope)² + p3/slope).
		if square := slope * slope; math.Abs(value*value*value)*(halfCurvature*halfCurvature+math.Abs(p.p3*slope)) < eps/8*square*square*math.Abs(slope) &&
			math.Abs(value) <= 0x1p-10*math.Abs(slope) {
			t = (s + 1) / 2
			return t, t >= lo && t <= hi
		}
	}
	return 0, false
}

// descartes settles the commonest cells by Descartes' rule on their Bézier points. It returns how many roots the
// row has, 0 or 1, and where; or false if the rule does not settle it.
func descartes(row []float64, c *noise.Cell) (count int, t float64, ok bool) {
	c0, c1, c2, c3 := padded(row)
	even, odd := c0-c2, c1/3-3*c3
	b0, b1, b2, b3 := c.Left, even-odd, even+odd, c.Right
	if min(math.Abs(b0), math.Abs(b1), math.Abs(b2), math.Abs(b3)) <= 4*c.Noise {
		return 0, 0, false
	}
	count = signChange(b0, b1) + signChange(b1, b2) + signChange(b2, b3)
	if count != 1 {
		return 0, 0, count == 0
	}
	scale := normalisingFactor(c.Size)
	t, ok = cubic{scale * (c0 - c2/2), scale * (c1 - 1.5*c3), scale * 1.5 * c2, scale * 2.5 * c3}.crossing(0, 1, b0, b3)
	return 1, t, ok
}

// signChange returns 1 if the signs of a and b differ, and otherwise 0.
func signChange(a, b float64) int { return int((math.Float64bits(a) ^ math.Float64bits(b)) >> 63) }
