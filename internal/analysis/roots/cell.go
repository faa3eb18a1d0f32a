package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// sign is −1 or 1, or 0 for a value within noise of zero.
type sign int8

func signOf(value, noise float64) (s sign) {
	if value > 2*noise {
		s = 1
	}
	if value < -2*noise {
		s = -1
	}
	return s
}

// zero is a connected part of one cell on which the row is within noise of zero.
type zero struct {
	t             float64 // the best guess at the root
	order         int16   // how many derivatives vanish there too
	before, after sign    // 0 where the part reaches the cell's end
}

// sample is a point of the cell, with the value and the sign there.
type sample struct {
	t, value float64
	sign     sign
}

// scan returns the zeros of the loaded row, in order, until the next call. The caller gives the signs at the ends,
// since a neighbouring cell may know them better.
func (f *finder) scan(left, right sign) []zero {
	f.findNodes()
	f.zeros = f.zeros[:0]
	last := sample{0, f.value(0, 0), left} // the latest point that is clear of zero, or the left end
	// The nodes since then, if any, lie from lowFrom to lowTo. Touching zero takes half the noise that leaving it does,
	// so that values at the threshold do not make a root each.
	lowFrom, lowTo, touches := math.NaN(), 0.0, false
	for i := range len(f.nodes) + 1 {
		next := sample{t: 1, sign: right}
		if i < len(f.nodes) {
			next.t = f.nodes[i]
		}
		next.value = f.value(0, next.t)
		if i < len(f.nodes) {
			if next.sign = signOf(next.value, f.noise); next.sign == 0 {
				if math.IsNaN(lowFrom) {
					lowFrom = next.t
				}
				lowTo, touches = next.t, touches || next.value*float64(last.sign) <= f.noise
				continue
			}
		}
		switch crosses := last.sign*next.sign < 0; {
		case crosses && math.IsNaN(lowFrom):
			f.zeros = append(f.zeros, zero{t: f.crossing(0, last, next), before: last.sign, after: next.sign})
		case crosses || last.sign == 0 || next.sign == 0,
			// A dip that reaches an end is no root if a more precise neighbour says that the end is not zero.
			touches && min(math.Abs(last.value), math.Abs(next.value)) > 2*f.noise:
			f.zeros = append(f.zeros, f.locate(last, next, (lowFrom+lowTo)/2))
		}
		last, lowFrom, touches = next, math.NaN(), false
	}
	return f.zeros
}

// locate places the one root between a and b, which may be multiple. The values alone would give a root of
// multiplicity m to 1/m of the digits, but it is a simple root of derivative m−1, which gives all of them.
func (f *finder) locate(a, b sample, guess float64) zero {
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
		z.t = f.crossing(0, a, b)
	}
	// Every other derivative changes sign at the root, so two misses in a row end the search.
	for order, misses := 1, 0; order < len(f.row)-1 && misses < 2; order++ {
		a.value, b.value = f.value(order, a.t), f.value(order, b.t)
		a.sign, b.sign = signOf(a.value, 0), signOf(b.value, 0)
		var t float64
		switch {
		case z.before == 0 && f.vanishes(order, 0):
			t = 0
		case z.after == 0 && f.vanishes(order, 1):
			t = 1
		case a.sign*b.sign < 0:
			t = f.crossing(order, a, b)
		default:
			misses++
			continue
		}
		misses = 0
		if t == z.t && int(z.order) == order-1 || f.vanishBelow(order, t) {
			z.t, z.order = t, int16(order)
		}
	}
	return z
}

// vanishes reports whether a derivative is within noise of zero at t. It takes the derivative to be as precise,
// for its size, as the row.
func (f *finder) vanishes(order int, t float64) bool {
	share, noise, peak := f.noise/sumAbs(f.row), 0.0, 1.0
	for k, c := range f.row[order:] {
		noise += peak * (share*math.Abs(c) + f.underflow)
		peak *= float64(k+2*order+1) / float64(k+1)
	}
	return math.Abs(f.value(order, t)) <= 2*noise
}

func (f *finder) vanishBelow(order int, t float64) bool {
	for lower := range order {
		if !f.vanishes(lower, t) {
			return false
		}
	}
	return true
}

// crossing returns where a derivative changes sign between a and b, by Newton's method held inside the bracket.
func (f *finder) crossing(order int, a, b sample) float64 {
	const maxSteps = 128
	if order == 0 && len(f.row) <= cubicWidth {
		if t, ok := f.powers.crossing(a.t, b.t, a.value, b.value); ok {
			return t
		}
	}
	lo, hi, direction := a.t, b.t, float64(b.sign)
	t := lo + (hi-lo)*a.value/(a.value-b.value)
	for range maxSteps {
		if !(t >= lo && t <= hi) {
			t = (lo + hi) / 2
		}
		value, slope := f.value(order, t), float64(4*order+2)*legendre.EvalDerived(f.row, order+1, t)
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
