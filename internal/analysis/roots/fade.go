package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
)

// A function that is within its inherited error of zero may have a root there, or may be a tail that has sunk below
// that error. Away from a root it grows as a power of the distance, and a tail does not.

// The widths of a set of zeros, as shares of the bounds, that decide how it is judged.
const (
	pointShare    = 0x1p-30  // below this it is a point, whatever its shape
	narrowShare   = 0x1p-10  // below this it is a point if the function rises clear of its error at once
	widestAtBound = 1.0 / 16 // above this it is no root on a bound: from so far away, a tail can pass for a power
)

// settleInexact decides what a cluster is that owes its zeros to inherited error, and does not change sign.
func (z *zeroSet) settleInexact(c *cluster) (x float64, isRoot bool) {
	m := z.f.Mesh()
	if c.from == c.to {
		start := max(min(narrowShare*(m.Hi-m.Lo), m.Width(m.Find(c.x))/16), 0x1p-50*math.Abs(c.x), math.SmallestNonzeroFloat64*4)
		left, right := clearOfError(z.f, c.x, -start, c.inexactBy), clearOfError(z.f, c.x, start, c.inexactBy)
		if c.bothSides(func(direction float64) bool { return max(direction*left, direction*right) == start }) && !c.spurious() {
			return c.x, true
		}
		if right-left <= pointShare*(m.Hi-m.Lo) {
			return c.x, true
		}
		centre, radius := c.x+(left+right)/2, (right-left)/2
		if c.before*c.after == 0 {
			if centre, radius = c.x, -left; c.before == 0 {
				radius = right
			}
			if radius > widestAtBound*(m.Hi-m.Lo) {
				return c.x, false
			}
		}
		grows := func(direction float64) bool { return growsAsPower(z.f, centre, direction*radius) }
		// Close to a bound, only the other side has room for the test.
		switch reach := powerTestReach * radius; {
		case c.before*c.after != 0 && centre+reach > m.Hi:
			return c.x, grows(-1)
		case c.before*c.after != 0 && centre-reach < m.Lo:
			return c.x, grows(1)
		}
		return c.x, c.bothSides(grows)
	}
	// Whole cells are zero around a root that is too flat to be resolved.
	lo, hi := m.Break(c.from), m.Break(c.to)
	switch x = lo + (hi-lo)/2; {
	case c.from == 0:
		x = lo
	case c.to == m.N:
		x = hi
	}
	return x, hi-lo <= narrowShare*(m.Hi-m.Lo) && c.bothSides(func(direction float64) bool {
		return growsAsPower(z.f, x, direction*16*(hi-lo))
	})
}

// bothSides reports whether a test holds in each direction, ±1, in which the function leaves zero.
func (c *cluster) bothSides(test func(direction float64) bool) bool {
	return (c.before == 0 || test(-1)) && (c.after == 0 || test(1))
}

// clearOfError widens a signed distance from x until the function is well above the noise, or the bounds end.
func clearOfError(f *difference.Func, x, distance, noise float64) float64 {
	for m := f.Mesh(); x+distance >= m.Lo && x+distance <= m.Hi; distance *= 1.05 {
		if math.Abs(f.At(x+distance)) > 8*noise {
			break
		}
	}
	return distance
}

const powerTestReach = 1.5 * 1.5

// growsAsPower reports whether the function grows by the same factor in two steps outward from a signed distance from x,
// each to half as far again.
func growsAsPower(f *difference.Func, x, distance float64) bool {
	far := x + powerTestReach*distance
	if far < f.Mesh().Lo || far > f.Mesh().Hi {
		return false
	}
	middle := f.At(x + 1.5*distance)
	first, second := math.Log(middle/f.At(x+distance)), math.Log(f.At(far)/middle)
	return math.Abs(second-first) < 0.1*first
}
