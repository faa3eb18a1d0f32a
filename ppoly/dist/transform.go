package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// Shift returns the distribution of X + a. It panics if a is not finite.
func (d Dist) Shift(a float64) Dist { return d.shift("Dist.Shift", a) }

func (d Dist) shift(op string, a float64) Dist {
	d.check(op)
	if !finite.Is(a) {
		panic(fault.New(op, fault.Invalid, "the shift is %v", a))
	}
	if d.f != nil {
		d.loss = d.plus(d.f.magnifying(d.origin, func(x float64) float64 { return d.origin + a + x }).times(d.share()))
	}
	d.origin, d.points = d.origin+a, d.points.each(point{x: a, p: 1}, point.plus)
	d.beyond = d.beyond.moved(func(x float64) float64 { return x + a })
	return d.bounded(op, d.lo+a, d.hi+a)
}

// Scale returns the distribution of s·X. A negative s reflects. It panics if s is not finite.
func (d Dist) Scale(s float64) Dist { return d.scale("Dist.Scale", s) }

func (d Dist) scale(op string, s float64) Dist {
	d.check(op)
	switch {
	case !finite.Is(s):
		panic(fault.New(op, fault.Invalid, "the factor is %v", s))
	case s == 0:
		return Point(0)
	}
	d.origin, d.deep.scale, d.points = d.origin*s, d.deep.scale*s, d.points.each(point{x: s, p: 1}, point.times)
	d.beyond = d.beyond.moved(func(x float64) float64 { return x * s })
	if d = d.bounded(op, min(d.lo*s, d.hi*s), max(d.lo*s, d.hi*s)); d.f != nil {
		f, moved := d.f.mapped(op, s, 0)
		d.f, d.loss = f, d.plus(moved)
	}
	if size := math.Abs(d.deep.scale); size < narrowest || size > tallest {
		d.deep = deepTails{}
	}
	return d
}

// Truncate returns the distribution of X given that lo ≤ X ≤ hi, as of parts that have passed inspection.
// The limits may be infinite. [Dist.CutMass] reports the probability outside them. It panics if there is none inside,
// and with a ppoly.ErrNoConvergence if they lie so far out that the tail is not known there.
func (d Dist) Truncate(lo, hi float64) Dist {
	const op = "Dist.Truncate"
	d.check(op)
	checkLimits(op, lo, hi)
	part, kept := d.given(op, lo, hi)
	masses := d.points.list()[d.points.before(lo):d.points.upTo(hi)]
	kept *= d.share()
	total, missing := kept+totalOf(masses), d.missing
	if deep, ok := d.deepened(op); ok && total < 1 {
		missing = deep.missing
	}
	switch {
	case total == 0 && (missing == 0 || lo == hi):
		panic(fault.New(op, fault.Invalid, "there is no mass between %v and %v", lo, hi))
	case total == 0:
		panic(fault.New(op, fault.Invalid, "there is no mass between %v and %v, or less than the %.2g at which the tails were cut", lo, hi, missing))
	case missing > tailTolerance/100*total:
		panic(fault.New(op, fault.NoConvergence,
			"the probability between %v and %v is about %.2g, too near the %.2g at which the tails were cut", lo, hi, total, missing))
	}
	result := mixWithPoints(op, []float64{kept}, []Dist{part}, masses)
	misfit := d.misfit / total
	if d.deep.f != nil { // its error is relative
		misfit = min(misfit, troughTolerance+d.misfit*troughTolerance/peakTolerance)
	}
	below, above := d.CDF(lo)-d.Prob(lo), d.Survival(hi)
	if total > deepBelow {
		missing = d.missing
	}
	if min(below, above)*tailTolerance > missing { // no tail is left
		missing = 0
	}
	result.loss = result.plus(loss{d.cut, misfit, missing / total}).plus(loss{cut: clamp(below+above, 0, 1)})
	result.beyond = d.beyond.within(lo, hi).times(1 / max(total, faintest)).rarerThan(result.missing)
	if d.f == nil {
		return result
	}
	return result.bounded(op, max(min(d.lo, result.lo), lo), min(max(d.hi, result.hi), hi))
}

// deepBelow is the probability of an interval below which the deep fit is asked about it.
const deepBelow = 0.01

// given returns the continuous part of d given that it lies between lo and hi, and the probability of that within the
// part. Its loss is only what this step adds.
func (d Dist) given(op string, lo, hi float64) (part Dist, kept float64) {
	if d.f == nil {
		return Dist{}, 0
	}
	part = Dist{origin: d.origin, lo: max(d.lo, lo), hi: min(d.hi, hi)}
	part.f, kept = d.f.within(op, lo-d.origin, hi-d.origin)
	deep, ok := d.deepened(op)
	if !ok {
		return part, kept
	}
	f, deepKept := deep.f.within(op, lo-d.origin, hi-d.origin)
	if f == nil {
		return part, kept
	}
	part.deep = deepTails{f, 1, deep.missing / deepKept}
	if kept > deepBelow {
		return part, kept
	}
	var dropped float64
	part.f, dropped = newDensity(op, f.Func, negligible)
	part.loss = dropping(dropped)
	part.lo, part.hi = max(min(d.lo, d.origin+part.f.first()), lo), min(max(d.hi, d.origin+part.f.last()), hi)
	if lo > d.hi {
		part.lo = lo
	} else if hi < d.lo {
		part.hi = hi
	}
	return part, deepKept
}

// Clamp returns the distribution of min(max(X, lo), hi): the probability beyond each limit becomes a point mass there.
// The limits may be infinite. With a deductible of 500, an insurer pays loss.Shift(-500).Clamp(0, math.Inf(1)).
// It panics unless lo ≤ hi, with a finite number between them.
func (d Dist) Clamp(lo, hi float64) Dist {
	const op = "Dist.Clamp"
	d.check(op)
	checkLimits(op, lo, hi)
	below, _ := d.farSides(op, lo)
	_, above := d.farSides(op, hi)
	masses := []point{{x: lo + 0, p: below}}
	for _, m := range d.points.list() {
		if m.x-m.slack <= lo || m.x+m.slack >= hi {
			m.x, m.slack = clamp(m.x+math.Copysign(2*m.slack, (m.x-lo)-(hi-m.x)), lo, hi), 0
		}
		masses = append(masses, m)
	}
	part, kept := d.given(op, lo, hi)
	result := mixWithPoints(op, []float64{kept * d.share()}, []Dist{part}, mergePoints(append(masses, point{x: hi + 0, p: above}), nil))
	result.loss, result.beyond = result.plus(d.loss), d.beyond.moved(func(x float64) float64 { return clamp(x, lo, hi) })
	return result.bounded(op, min(clamp(d.lo, lo, hi), result.lo), max(clamp(d.hi, lo, hi), result.hi))
}

func checkLimits(op string, lo, hi float64) {
	if !(lo <= hi) || math.IsInf(lo, 1) || math.IsInf(hi, -1) {
		panic(fault.New(op, fault.Invalid, "the limits %v and %v must increase", lo, hi))
	}
}

// bounded returns d with the given bounds, widened to its point masses, unless they leave the range of float64.
func (d Dist) bounded(op string, lo, hi float64) Dist {
	if masses := d.points.list(); len(masses) > 0 {
		lo, hi = min(lo, masses[0].x), max(hi, masses[len(masses)-1].x)
	}
	d.lo, d.hi = lo+0, hi+0 // adding zero turns −0 into 0
	return d.finished(op)
}
