package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// Shift returns the distribution of X + a. It panics if a is not finite.
func (d Dist) Shift(a float64) Dist {
	const op = "Dist.Shift"
	d.check(op)
	if !finite.Is(a) {
		panic(fault.New(op, fault.Invalid, "the shift is %v", a))
	}
	d.origin, d.lo, d.hi = d.origin+a, d.lo+a, d.hi+a
	return d.finished(op)
}

// Scale returns the distribution of s·X. A negative s reflects. It panics if s is zero or not finite.
func (d Dist) Scale(s float64) Dist { return d.scale("Dist.Scale", s) }

func (d Dist) scale(op string, s float64) Dist {
	d.check(op)
	if s == 0 || !finite.Is(s) {
		panic(fault.New(op, fault.Invalid, "the factor is %v, and must be finite and not zero", s))
	}
	// Adding zero turns −0 into 0.
	d.origin, d.lo, d.hi = d.origin*s, min(d.lo*s, d.hi*s)+0, max(d.lo*s, d.hi*s)+0
	f, moved := d.finished(op).f.mapped(op, s, 0)
	d.f, d.loss = f, d.plus(moved)
	return d
}

// Truncate returns the distribution of X given that lo ≤ X ≤ hi, as of parts that have passed inspection.
// The limits may be infinite. [Dist.CutMass] reports the probability outside them. It panics if there is none inside.
func (d Dist) Truncate(lo, hi float64) Dist {
	const op = "Dist.Truncate"
	d.check(op)
	if !(lo < hi) {
		panic(fault.New(op, fault.Invalid, "the limits %v and %v must increase", lo, hi))
	}
	part := d.f.between(op, lo-d.origin, hi-d.origin)
	kept := part.accumulate()
	if kept == 0 {
		panic(fault.New(op, fault.Invalid, "there is no mass between %v and %v", lo, hi))
	}
	f, _ := newDensity(op, part.Func, 0)
	d.loss = loss{d.cut, d.misfit / kept}.plus(loss{cut: min(d.CDF(lo)+d.Survival(hi), 1)})
	d.f, d.lo, d.hi = f, max(d.lo, lo), min(d.hi, hi)
	return d
}

// Mixture returns the distribution of a draw from one of the parts, chosen with a probability in proportion to its
// weight. It panics if the lengths differ, a weight is negative or not finite, or none is positive.
func Mixture(weights []float64, parts []Dist) Dist {
	const op = "dist.Mixture"
	if len(weights) != len(parts) {
		panic(fault.New(op, fault.Invalid, "%d weights for %d parts", len(weights), len(parts)))
	}
	shares := proportions(op, "weight", weights)
	mix := Dist{lo: math.Inf(1), hi: math.Inf(-1)}
	for i, part := range parts {
		part.check(op)
		if shares[i] > 0 {
			mix.lo, mix.hi = min(mix.lo, part.lo), max(mix.hi, part.hi)
		}
	}
	mix.origin = originFor(mix.lo, mix.hi)
	mix = mix.finished(op)
	terms := make([]*core.Func, len(parts))
	for i, part := range parts {
		if terms[i] = new(core.Func); shares[i] > 0 {
			f, moved := part.about(op, mix.origin)
			terms[i] = &f.Func
			mix.cut += shares[i] * part.cut
			mix.misfit += shares[i] * (part.misfit + moved.misfit)
		}
	}
	mix.f, _ = newDensity(op, core.Combine(op, shares, terms), 0)
	return mix
}

// proportions returns the amounts divided by their sum.
func proportions(op, noun string, amounts []float64) []float64 {
	largest, sum := 0.0, 0.0
	for i, amount := range amounts {
		if amount < 0 || !finite.Is(amount) {
			panic(fault.New(op, fault.Invalid, "%s %d is %v, and must be finite and not negative", noun, i, amount))
		}
		largest = max(largest, amount)
	}
	if largest == 0 {
		panic(fault.New(op, fault.Invalid, "no %s is positive, so there is no mass", noun))
	}
	shares := slices.Clone(amounts)
	for i := range shares {
		shares[i] /= largest
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}
