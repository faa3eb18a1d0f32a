// Package quad integrates Go functions. It integrates their approximations, and where an end is infinite or singular it
// closes in on it by steps, and extrapolates.
package quad

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/approx"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

const (
	eps = 0x1p-52
	// The error is accepted up to this share of ∫|f| if no tolerance is given, and never has to be below finest.
	defaultTolerance, finest = 1e-9, 1e-13
)

// An estimate is an integral with its error, and with about ∫|f| as the scale of both.
type estimate struct{ value, err, size float64 }

func (a estimate) plus(b estimate) estimate {
	return estimate{a.value + b.value, a.err + b.err, a.size + b.size}
}

type integrator struct {
	approx.Problem // the settings of every fit
	f              func(float64) float64
}

// Integral returns ∫ f from lo to hi, and an estimate of its error. f may be singular at the limits, at 0 and at the breaks.
func Integral(settings approx.Problem, f func(float64) float64, lo, hi float64, breaks []float64) (value, errorEstimate float64) {
	switch {
	case math.IsNaN(lo) || math.IsNaN(hi):
		panic(fault.New(settings.Op, fault.Invalid, "the limits are %v and %v", lo, hi))
	case lo == hi:
		return 0, 0
	case lo > hi:
		value, errorEstimate = Integral(settings, f, hi, lo, breaks)
		return 0 - value, errorEstimate
	}
	cuts := append(slices.Clone(breaks), lo, hi)
	if !finite.Is(hi - lo) {
		cuts = append(cuts, 0)
	}
	cuts = slices.DeleteFunc(cuts, func(x float64) bool { return x < lo || x > hi })
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	q, allowed := integrator{settings, f}, defaultTolerance
	if settings.Tolerance > 0 {
		allowed = max(settings.Tolerance, finest)
	}
	// A fit's tolerance goes by the largest value, so for a narrow peak it has to be far below the integral's.
	for q.Tolerance = settings.Tolerance / 4; ; q.Tolerance /= 1e4 {
		if q.Tolerance < finest {
			q.Tolerance = 0
		}
		total, worst := q.between(cuts)
		if total.size == 0 && !finite.All(lo, hi) && len(breaks) == 0 {
			panic(fault.New(q.Op, fault.NoConvergence, "the function is zero at every sample, which on an infinite interval proves little; "+
				"say in Breakpoints where to look"))
		}
		if finite.Result(q.Op, total.value); total.err <= allowed*total.size {
			return total.value, total.err
		}
		if q.Tolerance == 0 {
			panic(fault.New(q.Op, fault.NoConvergence, "the integral is about %.6g, but its error may be %.2g, most of it between %v and %v: "+
				"it diverges, converges too slowly, or is noisier than the Tolerance", total.value, total.err, cuts[worst], cuts[worst+1]))
		}
	}
}

// between integrates from each cut to the next, and says which part has the largest error.
func (q *integrator) between(cuts []float64) (total estimate, worst int) {
	largest := 0.0
	for i, hi := range cuts[1:] {
		var part estimate
		switch lo := cuts[i]; {
		case math.IsInf(lo, 0):
			part = q.toInfinity(hi, -1)
		case math.IsInf(hi, 0):
			part = q.toInfinity(lo, 1)
		default:
			part = q.bounded(lo, hi)
		}
		if total = total.plus(part); part.err > largest {
			worst, largest = i, part.err
		}
	}
	return total, worst
}

// toInfinity integrates over the half line that starts at x and leads away from 0, in the given direction.
func (q *integrator) toInfinity(x, direction float64) estimate {
	edge := direction * powerOfTwoBelow(max(1, 4*math.Abs(x)))
	if !finite.Is(edge * 0x1p16) {
		panic(fault.New(q.Op, fault.TooLarge, "the limit %v leaves no room in float64 to follow the function to infinity", x))
	}
	near := q.bounded(min(x, edge), max(x, edge))
	return near.plus(q.approach(path{distance: edge, ratio: 2}, near.size))
}

func powerOfTwoBelow(x float64) float64 { return math.Ldexp(1, math.Ilogb(min(x, math.MaxFloat64))) }

// bounded integrates over a bounded interval.
func (q *integrator) bounded(lo, hi float64) estimate {
	whole, err := q.fit(q.Problem, lo, hi)
	regular := err == nil && !q.singularAt(lo, hi, whole.size) && !q.singularAt(hi, lo, whole.size)
	if regular {
		if x, found := q.hiddenFeature(whole); found {
			return q.bounded(lo, x).plus(q.bounded(x, hi))
		}
	}
	if regular && whole.err <= max(finest, q.Tolerance)*whole.size {
		return whole.estimate
	}
	var parts estimate
	partsErr := fault.Catch(func() {
		if lo < 0 && 0 < hi {
			parts = q.bounded(lo, 0).plus(q.bounded(0, hi))
		} else {
			parts = q.fromBothEnds(lo, hi)
		}
	})
	// Extrapolation can be fooled by a singularity just outside, so it does not overrule a fit that it disagrees with.
	if regular && (partsErr != nil || parts.err >= whole.err || math.Abs(parts.value-whole.value) > whole.err) {
		return whole.estimate
	}
	fault.Check(q.Op, partsErr)
	return parts
}

// singularAt reports whether f is large at an end and still grows in the last floats, as tan x does at π/2 rounded.
// What is meant then is the integral up to the singularity.
func (q *integrator) singularAt(end, other, size float64) bool {
	step := math.Nextafter(end, other) - end
	if math.Abs(other-end) < 0x1p24*math.Abs(step) {
		return false
	}
	last := math.Abs(q.f(end + step))
	return last > 1.25*math.Abs(q.f(end+256*step)) && last*math.Abs(other-end) > 16*size
}

// fromBothEnds integrates over an interval that may be singular at either end.
func (q *integrator) fromBothEnds(lo, hi float64) estimate {
	distance := powerOfTwoBelow((hi - lo) / 3)
	total := q.mustFit(lo+distance, hi-distance).estimate
	for _, p := range [2]path{{lo, distance, 0.5}, {hi, -distance, 0.5}} {
		brief := q.Problem
		brief.MaxCells = min(brief.MaxCells, 64)
		if plain, err := q.fit(brief, p.end, p.at(0)); err == nil && plain.err <= finest*plain.size && !q.singularAt(p.end, p.at(0), plain.size) {
			total = total.plus(plain.estimate)
		} else {
			total = total.plus(q.improved(p, q.approach(p, total.size)))
		}
	}
	return total
}
