package dist

import (
	"math"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// maxCopiedValues bounds the coefficients in all the copies of a density that point masses make.
const maxCopiedValues = 1 << 26

// An operation is what is done to one outcome of each of two variables.
type operation struct {
	apply   func(x, y float64) float64
	inverts bool // it is applied to x and 1/y
}

var (
	adding      = operation{apply: func(x, y float64) float64 { return x + y }}
	multiplying = operation{apply: func(x, y float64) float64 { return x * y }}
	dividing    = operation{multiplying.apply, true}
	maximising  = operation{apply: func(x, y float64) float64 { return max(x, y) }}
)

// byParts returns the distribution of an operation on d and e. It calls combine on each of the pairs that their
// continuous and discrete parts make, with no loss, and mixes the results.
func byParts(op string, d, e Dist, o operation, combine func(a, b Dist) Dist) Dist {
	d.check(op)
	e.check(op)
	var weights []float64
	var results []Dist
	first, second := operandOf(d, false), operandOf(e, o.inverts)
	for i, a := range first.parts {
		for j, b := range second.parts {
			weight := a.weight * b.weight
			if weight == 0 {
				continue
			}
			r := combine(a.Dist, b.Dist)
			if r.missing > 0 {
				lost := first.kept[i]().paired(second.kept[j](), o.apply).rarerThan(r.missing)
				if a.f == nil || b.f == nil { // nothing was fitted, so what is inside is whole
					lost = lost.outside(r.extent())
				}
				r.beyond = r.beyond.or(lost)
			}
			weights, results = append(weights, weight), append(results, r)
		}
	}
	result := mix(op, weights, results)
	result.beyond = result.beyond.or(first.lostWith(second, o.apply).plus(second.lostWith(first, o.apply)))
	result.loss = result.plus(d.loss).plus(e.loss)
	// A deep fit still describes the result only if the other operand was all points, which may lack a tail.
	switch {
	case result.deep.f == nil || d.f != nil && e.f != nil:
		result.deep = deepTails{}
	case d.f == nil:
		result.deep.missing += d.missing
	default:
		result.deep.missing += e.missing
	}
	return result
}

func (d Dist) parts() (parts []term) {
	if d.f != nil {
		parts = append(parts, term{d.share(), d.continuous()})
	}
	if d.points != nil {
		parts = append(parts, term{d.points.total(), discrete(d.points.masses)})
	}
	return parts
}

// operand is a variable as an operation needs it. Its fringes are those of its reciprocal if the operation inverts it.
type operand struct {
	parts []term
	kept  []func() *fringe // the sketch of each part, which exact work never asks for
	cut   *fringe
}

func operandOf(d Dist, inverted bool) operand {
	reciprocal := func(x float64) float64 { return 1 / x }
	o := operand{parts: d.parts(), cut: d.beyond}
	if inverted {
		o.cut = o.cut.through(reciprocal)
	}
	for _, part := range o.parts {
		part.loss = d.loss // it says how far the density can be trusted
		o.kept = append(o.kept, sync.OnceValue(func() *fringe {
			if inverted {
				return part.sketchThrough(reciprocal)
			}
			return part.sketch(0)
		}))
	}
	return o
}

// lostWith returns the fringe of a commutative operation on what was cut from o and all of another operand.
func (o operand) lostWith(other operand, apply func(x, y float64) float64) *fringe {
	if o.cut == nil {
		return nil
	}
	all := other.cut
	for i, part := range other.parts {
		all = all.or(other.kept[i]().times(part.weight))
	}
	return o.cut.paired(all, apply)
}

// extent returns the ends of what d has kept, which its bounds may pass.
func (d Dist) extent() (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	if d.f != nil {
		lo, hi = d.origin+d.f.first(), d.origin+d.f.last()
	}
	if masses := d.points.list(); len(masses) > 0 {
		lo, hi = min(lo, masses[0].x), max(hi, masses[len(masses)-1].x)
	}
	return lo, hi
}

// overPoints returns the mixture of what an operation makes of a continuous variable and each value of a discrete one.
func overPoints(op string, values, d Dist, apply func(d Dist, op string, x float64) Dist) Dist {
	if len(values.points.masses) > 1 {
		values = values.withoutNegligiblePoints()
	}
	masses := values.points.masses
	if len(masses) > 1 && len(masses)*d.f.Len()*d.f.Width() > maxCopiedValues {
		panic(fault.New(op, fault.TooLarge, "%d point masses and a density of %d cells make too many cells; use a histogram", len(masses), d.f.Len()))
	}
	weights, parts := make([]float64, len(masses)), make([]Dist, len(masses))
	for i, m := range masses {
		weights[i], parts[i] = m.p, apply(d, op, m.x)
	}
	result := mix(op, weights, parts)
	if result.loss = result.plus(values.loss); result.deep.f != nil {
		result.deep.missing += values.missing
	}
	return result
}
