package approx

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// nearby is the share of a cell's width over which the noise at a point is measured. No such share is a
// power of two, since at steps of that kind a formula can round in the same way every time.
const nearby = 1.0 / 8191

// largestStep returns the height of a discontinuity between a and b, which may be a jump or just a step of rounding.
// Unlike differences at a fixed spacing, this finds the noise of a formula whose values form a staircase. It stops early
// if the height is below the least that is of interest.
func (r *run) largestStep(a, b, least float64) float64 {
	height, _, _ := closeInOnStep(r.probe, a, b, least)
	return height
}

// closeInOnStep halves a window about the largest second difference, which dies away wherever f is smooth. It returns
// the last one, and the window.
func closeInOnStep(f func(float64) float64, from, to, least float64) (height, newFrom, newTo float64) {
	finest := max(4*ulp(from, to), math.Abs(to-from)*0x1p-44)
	if math.Abs(to-from) < finest {
		return 0, from, to
	}
	between := func(a, b sample) sample {
		x := a.x + (b.x-a.x)/2
		return sample{x, f(x)}
	}
	// The middle is rounded to a float, and that must not look like noise.
	bend := func(a, b, c sample) float64 { return 2 * math.Abs(b.y-a.y-(c.y-a.y)*((b.x-a.x)/(c.x-a.x))) }
	a, e := sample{from, f(from)}, sample{to, f(to)}
	for c := between(a, e); ; {
		b, d := between(a, c), between(c, e)
		left, middle, right := bend(a, b, c), bend(b, c, d), bend(c, d, e)
		height, rise := max(left, middle, right), math.Abs(e.y-a.y)
		// Stairs can lie on a line by chance, so a smooth function must have stopped rising too.
		smooth := height <= 4*eps*math.Abs(c.y) && rise <= 0x1p-36*math.Abs(c.y)
		switch {
		case !(height <= largestValue):
			return 0, from, to
		case smooth, math.Abs(e.x-a.x) < 2*finest, max(height, rise) <= least:
			return height, a.x, e.x
		case middle == height:
			a, e = b, d
		case left == height:
			c, e = b, c
		default:
			a, c = c, d
		}
	}
}

// coarseNoise returns the height of steps of rounding near x that roughness does not see, if it lies between the least
// and the tallest that are of interest.
func (r *run) coarseNoise(t *adapt.Trial, x, least, tallest float64) float64 {
	if y := math.Abs(r.probe(x)); y != 0 && y < least/4 { // no value lies so far below the first stair
		return 0
	}
	noise := r.flicker(x, t.Width()*nearby, least)
	if noise < least && least > eps*t.Peak/2 { // the fit's own rounding would hide anything lower
		noise = r.sparseSteps(t, x, least)
	}
	for _, stride := range [2]float64{t.Width() / 251, -t.Width() / 251} {
		if noise < least {
			noise = r.stairHeight(x, stride, tallest)
		}
	}
	return noise
}

// flicker returns the height of low steps that lie close to x on both sides, as where the difference of two rounded
// values is now and then off by one step.
func (r *run) flicker(x, width, least float64) float64 {
	lo, hi := r.bounds()
	if x-width <= lo || x+width >= hi {
		return 0
	}
	height := r.largestStep(x, x-width, least)
	if height > least {
		height = min(height, r.largestStep(x, x+width, least))
	}
	if height <= least || height > math.Abs(r.probe(x))/16 {
		return 0
	}
	return height
}

// sparseSteps returns the height of low steps that lie all over the part of a cell near x, too far apart for roughness
// to see, as where a small term with absolute noise is added to a smooth one. The fit takes the smooth one away.
func (r *run) sparseSteps(t *adapt.Trial, x, least float64) float64 {
	const windows, lowest = 3, 1e-3
	residual := func(x float64) float64 { return r.probe(x) - legendre.Eval(t.Row, (x-t.Lo)/t.Width()) }
	width, height := t.Width()/9, math.Inf(1)
	start := min(max(x-1.5*width, t.Lo+width/64), t.Hi-(windows+1.0/64)*width)
	for i := range windows {
		bend, from, to := closeInOnStep(residual, start+float64(i)*width, start+float64(i+1)*width, least)
		if bend <= least {
			return 0
		}
		// The fit rounds too, so the height is that of the function alone.
		before := r.probe(from)
		own := max(math.Abs(r.probe(to)-before), r.largestStep(from, to, least))
		if height = min(height, bend, own); height <= least || height > lowest*math.Abs(before) {
			return 0
		}
	}
	return height
}

// roughness returns the noise in the function's values beside x. It takes the median over three windows of the given
// width, so that a true jump does not count.
func (r *run) roughness(x, width, least float64) float64 {
	lo, hi := r.bounds()
	return r.roughnessWithin(x, width, least, lo, hi)
}

func (r *run) roughnessWithin(x, width, least, lo, hi float64) float64 {
	width = min(max(width, 16*ulp(x, x)), (hi-lo)/4)
	start := min(max(x-1.45*width, lo+width/7), hi-3.15*width)
	a, b := r.largestStep(start, start+width, least), r.largestStep(start+2*width, start+3*width, least)
	if max(a, b) <= max(2*min(a, b), least) {
		return min(a, b)
	}
	return median([]float64{a, b, r.largestStep(start+width, start+2*width, least)})
}

// stairHeight returns the height of the steps of rounding around x, where they are too far apart for roughness to see,
// as in the tail of 1 − tanh(x). It looks from x in the direction of stride for a step of at most tallest. That is
// rounding if the steps are not much taller where the function is far larger.
func (r *run) stairHeight(x, stride, tallest float64) float64 {
	lo, hi := r.bounds()
	y, height := r.probe(x), 0.0
	for from := x; ; stride *= 2 {
		to := from + stride
		if to <= lo || to >= hi {
			if to = from + (min(max(to, lo), hi)-from)*0.75; math.Abs(to-from) < math.Abs(from-x)/64 {
				return 0
			}
		}
		rise, far := math.Abs(r.probe(to)-y), 64*max(height, math.Abs(y))
		switch {
		case to == from || !(rise <= largestValue):
			return 0
		case height > 0 && rise > far:
			// Close in on where the rise is just so much, since further on a smooth function has noise of its own.
			for range 12 {
				if middle := from + (to-from)/2; math.Abs(r.probe(middle)-y) > far {
					to = middle
				} else {
					from = middle
				}
			}
			if there := r.roughness(to, math.Abs(to-x)/31, height/8); there > height/8 && there < 24*height {
				return height
			}
			return 0
		case height > 0 || rise == 0:
		case y == 0:
			height = r.magnitude(r.endOfZeros(from, to))
		default:
			if height = r.largestStep(from, to, rise/16); height <= rise/16 {
				if height = 0; rise > min(tallest, math.Abs(y)/2) {
					return 0
				}
			}
		}
		if height > tallest || y != 0 && height > 4*math.Abs(y) {
			return 0
		}
		if height == 0 || rise <= 64*max(height, math.Abs(y)) {
			from = to
		}
	}
}

// endOfZeros returns a point just past the last zero on the way from a zero of the function to another value.
func (r *run) endOfZeros(from, to float64) float64 {
	for range 200 {
		middle := from + (to-from)/2
		if middle == from || middle == to {
			break
		}
		if r.magnitude(middle) == 0 {
			from = middle
		} else {
			to = middle
		}
	}
	return to
}
