package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// zero is an interval of one cell, perhaps a single point, on which the row is within noise of zero.
type zero struct {
	t             float64    // the best guess at the root
	order         int16      // how many derivatives vanish there too
	before, after noise.Sign // the signs beside it; 0 where it reaches the cell's end
}

// sample is a point of the cell, with the value and the sign there.
type sample struct {
	t, value float64
	sign     noise.Sign
}

// findZeros returns the zeros of the loaded row, in order, valid until the next call. The caller gives the signs at the
// ends, since a neighbouring cell may know them better.
func (s *rowSolver) findZeros(left, right noise.Sign) []zero {
	s.findNodes()
	s.zeros = s.zeros[:0]
	last := sample{0, s.value(0, 0), left} // the latest point that is clear of zero, or the left end
	// The nodes since then, if any, are within noise of zero and lie in [firstSmall, lastSmall]. The threshold for touching
	// zero is half that for leaving it, so that values that hover at a threshold do not make a root each.
	firstSmall, lastSmall, touches := math.NaN(), 0.0, false
	for i := range len(s.nodes) + 1 {
		next := sample{t: 1, sign: right}
		if i < len(s.nodes) {
			next.t = s.nodes[i]
		}
		next.value = s.value(0, next.t)
		if i < len(s.nodes) {
			if next.sign = noise.SignOf(next.value, s.noise); next.sign == 0 {
				if math.IsNaN(firstSmall) {
					firstSmall = next.t
				}
				lastSmall, touches = next.t, touches || next.value*float64(last.sign) <= s.noise
				continue
			}
		}
		switch crosses := last.sign*next.sign < 0; {
		case crosses && math.IsNaN(firstSmall):
			s.zeros = append(s.zeros, zero{t: s.crossing(0, last, next), before: last.sign, after: next.sign})
		case crosses || last.sign == 0 || next.sign == 0,
			// Small values up to an end are no root if a more precise neighbour says that the end is not zero.
			touches && min(math.Abs(last.value), math.Abs(next.value)) > 2*s.noise:
			s.zeros = append(s.zeros, s.locate(last, next, (firstSmall+lastSmall)/2))
		}
		last, firstSmall, touches = next, math.NaN(), false
	}
	return s.zeros
}

// locate places the one root between a and b, which may be multiple. The values alone would give a root of
// multiplicity m to 1/m of the digits, but it is a simple root of derivative m−1, which gives all of them.
func (s *rowSolver) locate(a, b sample, guess float64) zero {
	z := zero{t: guess, before: a.sign, after: b.sign}
	switch {
	case a.sign == 0 && b.sign == 0:
		z.t = 0.5
		return z
	case a.sign == 0:
		z.t = 0
	case b.sign == 0:
		z.t = 1
	case a.sign != b.sign:
		z.t = s.crossing(0, a, b)
		if s.inherited > legendre.SumAbs(s.row)/1024 {
			return z // with so large an error every derivative would seem to vanish
		}
	}
	// Alternate derivatives change sign at the root, so the search ends after two in a row that do not.
	for order, misses := 1, 0; order < len(s.row)-1 && misses < 2; order++ {
		a.value, b.value = s.value(order, a.t), s.value(order, b.t)
		a.sign, b.sign = noise.SignOf(a.value, 0), noise.SignOf(b.value, 0)
		var t float64
		switch {
		case z.before == 0 && s.vanishes(order, 0):
			t = 0
		case z.after == 0 && s.vanishes(order, 1):
			t = 1
		case a.sign*b.sign < 0:
			t = s.crossing(order, a, b)
		default:
			misses++
			continue
		}
		misses = 0
		if t == z.t && int(z.order) == order-1 || s.vanishBelow(order, t) {
			z.t, z.order = t, int16(order)
		}
	}
	return z
}

// vanishes reports whether a derivative is within noise of zero at t. It takes the derivative to be as precise,
// for its size, as the row. At the cell's ends, inherited error is magnified as the last coefficient is.
func (s *rowSolver) vanishes(order int, t float64) bool {
	// basisMax is the largest value of the basis function that multiplies c.
	relativeNoise, tolerance, basisMax := s.noise/legendre.SumAbs(s.row), 0.0, 1.0
	for k, c := range s.row[order:] {
		tolerance += basisMax * (relativeNoise*math.Abs(c) + s.underflow)
		if order+k == len(s.row)-1 && order > 0 && (t == 0 || t == 1) {
			tolerance += basisMax * s.inherited
		}
		basisMax *= float64(k+2*order+1) / float64(k+1)
	}
	return math.Abs(s.value(order, t)) <= 2*tolerance
}

// vanishBelow reports whether all derivatives below the given order vanish at t.
func (s *rowSolver) vanishBelow(order int, t float64) bool {
	for lower := range order {
		if !s.vanishes(lower, t) {
			return false
		}
	}
	return true
}

// crossing returns where a derivative changes sign between a and b, by Newton's method held inside the bracket.
func (s *rowSolver) crossing(order int, a, b sample) float64 {
	const maxSteps = 128
	if order == 0 && len(s.row) <= cubicWidth {
		if t, ok := s.powers.crossing(a.t, b.t, a.value, b.value); ok {
			return t
		}
	}
	lo, hi, direction := a.t, b.t, float64(b.sign)
	t := lo + (hi-lo)*a.value/(a.value-b.value)
	for range maxSteps {
		if !(t >= lo && t <= hi) {
			t = (lo + hi) / 2
		}
		value, slope := s.value(order, t), float64(4*order+2)*legendre.EvalDerived(s.row, order+1, t)
		next := t - value/slope
		if value == 0 || hi-lo <= eps {
			return t
		}
		if math.Abs(next-t) <= 16*eps {
			return min(max(next, lo), hi)
		}
		if value*direction > 0 {
			hi = t
		} else {
			lo = t
		}
		if t = next; t == lo || t == hi {
			t = (lo + hi) / 2
		}
	}
	return (lo + hi) / 2
}
