package dist

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// Mixture returns the distribution of a draw from one of the parts, chosen with a probability in proportion to its
// weight. It panics if the lengths differ, a weight is negative or not finite, or none is positive.
func Mixture(weights []float64, parts []Dist) Dist {
	const op = "dist.Mixture"
	if len(weights) != len(parts) {
		panic(fault.New(op, fault.Invalid, "%d weights for %d parts", len(weights), len(parts)))
	}
	for _, part := range parts {
		part.check(op)
	}
	return mix(op, weights, parts)
}

// mix is Mixture for parts that may be the zero Dist where their weight is 0.
func mix(op string, weights []float64, parts []Dist) Dist {
	var result Dist
	var terms []term
	var masses []point
	var rest rounding.Total
	pointsMissing := 0.0
	lo, hi := math.Inf(1), math.Inf(-1)
	for i, share := range proportions(op, "weight", weights) {
		part := parts[i]
		if share == 0 {
			continue
		}
		lo, hi = min(lo, part.lo), max(hi, part.hi)
		lost := part.times(share)
		result.loss = loss{result.cut + lost.cut, result.misfit + lost.misfit, result.missing + lost.missing}
		result.beyond = result.beyond.plus(part.beyond.times(share))
		for _, m := range part.points.list() {
			masses = append(masses, point{m.x, share * m.p, m.slack})
		}
		if weight := share * part.share(); weight > 0 {
			terms = append(terms, term{weight, part})
			rest.Add(weight)
		} else {
			pointsMissing += lost.missing
		}
	}
	Dist{lo: lo, hi: hi}.finished(op)
	result.points = newPoints(sortPoints(masses), rest.Value())
	switch len(terms) {
	case 0:
	case 1:
		result.f, result.origin, result.deep = terms[0].f, terms[0].origin, terms[0].deep
		if result.deep.f != nil {
			result.deep.missing += pointsMissing
		}
	default:
		// Neighbours are added first, since they have most to share.
		slices.SortStableFunc(terms, func(s, t term) int { return cmp.Compare(s.origin+s.f.middle(), t.origin+t.f.middle()) })
		result.origin = commonOrigin(terms)
		f, _, lost := superpose(op, terms, result.origin)
		result.f, result.loss = f, result.plus(lost.times(rest.Value()))
		result.beyond = result.beyond.or(lostByMixing(terms, lost.missing*rest.Value()))
	}
	return result.bounded(op, lo, hi)
}

// lostByMixing returns the fringe of what the terms' densities have below the probability at which their mixture was cut.
func lostByMixing(terms []term, cut float64) (lost *fringe) {
	if cut == 0 {
		return nil
	}
	for _, t := range terms {
		lost = lost.or(t.continuous().sketch(max(levelOf(cut/t.weight)-1, 0)).times(t.weight))
	}
	return lost.rarerThan(cut)
}

// commonOrigin returns the terms' own origin if they have one, so that a pole there stays resolved.
func commonOrigin(terms []term) float64 {
	lo, hi, same := math.Inf(1), math.Inf(-1), true
	for _, t := range terms {
		lo, hi, same = min(lo, t.origin+t.f.first()), max(hi, t.origin+t.f.last()), same && t.origin == terms[0].origin
	}
	if same {
		return terms[0].origin
	}
	return originFor(lo, hi)
}

// mixWithPoints is mix with further point masses, whose probabilities are their weights.
func mixWithPoints(op string, weights []float64, parts []Dist, masses []point) Dist {
	if masses = mergePoints(masses, nil); len(masses) > 0 {
		weights, parts = append(weights, totalOf(masses)), append(parts, discrete(masses))
	}
	return mix(op, weights, parts)
}

// continuous returns the continuous part as a distribution of its own, with no loss.
func (d Dist) continuous() Dist {
	d.points, d.loss, d.beyond = nil, loss{}, nil
	return d
}

// proportions returns the amounts divided by their sum.
func proportions(op, noun string, amounts []float64) []float64 {
	var sum rounding.Total
	largest := 0.0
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
		sum.Add(shares[i])
	}
	for i := range shares {
		shares[i] /= sum.Value()
	}
	return shares
}
