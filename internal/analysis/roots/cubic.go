package roots

import "math"

// cubicWidth is the longest row whose turning points have a closed form.
const cubicWidth = 4

// cubic holds ascending powers of s = 2t−1.
type cubic struct{ p0, p1, p2, p3 float64 }

func cubicOf(row []float64) cubic {
	c0, c1, c2, c3 := padded(row)
	return cubic{c0 - c2/2, c1 - 1.5*c3, 1.5 * c2, 2.5 * c3}
}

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

// crossing tries Halley's method, unguarded, on the one root between two points with the given values.
func (p cubic) crossing(lo, hi, atLo, atHi float64) (t float64, ok bool) {
	const maxSteps = 6
	s := 2*(lo+(hi-lo)*atLo/(atLo-atHi)) - 1
	for range maxSteps {
		value, slope, bend := p.at(s), p.p1+s*(2*p.p2+3*p.p3*s), p.p2+3*p.p3*s
		s -= value * slope / (slope*slope - value*bend)
		// The new error is about (value/slope)³·((bend/slope)² + p3/slope).
		if square := slope * slope; math.Abs(value*value*value)*(bend*bend+math.Abs(p.p3*slope)) < eps/8*square*square*math.Abs(slope) &&
			math.Abs(value) <= 0x1p-10*math.Abs(slope) {
			t = (s + 1) / 2
			return t, t >= lo && t <= hi
		}
	}
	return 0, false
}

// plainCubic settles the commonest cells by Descartes' rule on their Bézier points. It returns how many roots the
// row has, 0 or 1, and where; or false if that takes a closer look.
func plainCubic(row []float64, c *cell) (count int, t float64, ok bool) {
	c0, c1, c2, c3 := padded(row)
	even, odd := c0-c2, c1/3-3*c3
	b0, b1, b2, b3 := c.left, even-odd, even+odd, c.right
	if min(math.Abs(b0), math.Abs(b1), math.Abs(b2), math.Abs(b3)) <= 4*c.noise {
		return 0, 0, false
	}
	count = differ(b0, b1) + differ(b1, b2) + differ(b2, b3)
	if count != 1 {
		return 0, 0, count == 0
	}
	scale := scaleFor(c.size)
	t, ok = cubic{scale * (c0 - c2/2), scale * (c1 - 1.5*c3), scale * 1.5 * c2, scale * 2.5 * c3}.crossing(0, 1, b0, b3)
	return 1, t, ok
}

// differ returns 1 if the signs of a and b differ, and otherwise 0.
func differ(a, b float64) int { return int((math.Float64bits(a) ^ math.Float64bits(b)) >> 63) }
