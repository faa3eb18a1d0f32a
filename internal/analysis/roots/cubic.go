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

// scaledCubic is cubicOf for a row of the given size, which it takes close to 1.
func scaledCubic(c0, c1, c2, c3, size float64) cubic {
	scale := normalisingFactor(size)
	return cubic{scale * (c0 - c2/2), scale * (c1 - 1.5*c3), scale * 1.5 * c2, scale * 2.5 * c3}
}

const maxHalleySteps = 6

// crossing tries Halley's method, unguarded, on the one root in [lo, hi], given the values at both ends.
func (p cubic) crossing(lo, hi, atLo, atHi float64) (t float64, ok bool) {
	s := secant(lo, hi, atLo, atHi)
	for range maxHalleySteps {
		var settled int
		if s, settled = p.halley(s); settled == 1 {
			t = (s + 1) / 2
			return t, t >= lo && t <= hi
		}
	}
	return 0, false
}

// secant returns the s at which the line through the values at t = lo and t = hi vanishes.
func secant(lo, hi, atLo, atHi float64) float64 { return 2*(lo+(hi-lo)*atLo/(atLo-atHi)) - 1 }

// halley takes one step from s. settled is 1 if no other is needed, and otherwise 0: a number can be used with no branch.
func (p cubic) halley(s float64) (next float64, settled int) {
	value, slope, halfCurvature := p.at(s), p.p1+s*(2*p.p2+3*p.p3*s), p.p2+3*p.p3*s
	// The new error is about (value/slope)³·((halfCurvature/slope)² + p3/slope).
	var converged, near int
	square := slope * slope
	if math.Abs(value*value*value)*(halfCurvature*halfCurvature+math.Abs(p.p3*slope)) < eps/8*square*square*math.Abs(slope) {
		converged = 1
	}
	if value*value <= 0x1p-20*square {
		near = 1
	}
	return s - value*slope/(square-value*halfCurvature), converged & near
}

// bezier returns the Bézier points of a cubic's row. The outer two have the bits of legendre.Ends.
func bezier(c0, c1, c2, c3 float64) (b0, b1, b2, b3 float64) {
	even, odd, innerEven, innerOdd := c2+c0, c3+c1, c0-c2, c1*(1.0/3)-3*c3
	return even - odd, innerEven - innerOdd, innerEven + innerOdd, even + odd
}

// descartes settles the commonest cells by Descartes' rule on their Bézier points. It returns how many roots the
// row has, 0 or 1, and where; or false if the rule does not settle it.
func descartes(row []float64, c *noise.Cell) (count int, t float64, ok bool) {
	c0, c1, c2, c3 := padded(row)
	b0, b1, b2, b3 := bezier(c0, c1, c2, c3)
	if min(math.Abs(b0), math.Abs(b1), math.Abs(b2), math.Abs(b3)) <= 4*c.Noise {
		return 0, 0, false
	}
	if count = signChanges(b0, b1, b2, b3); count != 1 {
		return 0, 0, count == 0
	}
	t, ok = scaledCubic(c0, c1, c2, c3, c.Size).crossing(0, 1, b0, b3)
	return 1, t, ok
}

// signChanges counts the neighbours that differ in sign.
func signChanges(b0, b1, b2, b3 float64) int {
	s0, s1, s2, s3 := math.Float64bits(b0), math.Float64bits(b1), math.Float64bits(b2), math.Float64bits(b3)
	return int((s0^s1)>>63 + (s1^s2)>>63 + (s2^s3)>>63)
}
