package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// maxCompoundTerms bounds how many values a count may range over.
const maxCompoundTerms = 1 << 15

// Compound returns the distribution of the sum of N independent draws, where N is a draw from count: the total of a
// year's claims, say. No draws sum to 0. The count is a distuv.Poisson or any other [Law] on 0, 1, 2, …, such as a Dist.
// Compound panics if the count can be anything else.
func (d Dist) Compound(count Law) Dist {
	const op = "Dist.Compound"
	d.check(op)
	n := fromLaw(op, count)
	if n.f != nil {
		panic(fault.New(op, fault.Invalid, "the count has a density, and must be a whole number"))
	}
	for _, m := range n.points.masses {
		if math.Round(m.x) < 0 || math.Abs(m.x-math.Round(m.x)) > m.slack || m.x > 1<<52 {
			panic(fault.New(op, fault.Invalid, "the count can be %v, and must be a whole number from 0 to 2^52", m.x))
		}
	}
	least, most := math.Round(n.lo), math.Round(n.hi)
	counts := n.points.sketch()
	n = n.withoutNegligiblePoints()
	masses := n.points.masses
	first, last := int(math.Round(masses[0].x)), int(math.Round(masses[len(masses)-1].x))
	if n.missing > 0 {
		most = float64(last)
	}
	var sum Dist
	if span := last - first + 1; len(masses)*len(masses) < span/16 { // a few counts, far apart
		sum = overCounts(op, d, masses)
	} else if span > maxCompoundTerms {
		panic(fault.New(op, fault.TooLarge, "the count ranges over %d values, and the limit is %d", span, maxCompoundTerms))
	} else {
		weights := make([]float64, span)
		for _, m := range masses {
			weights[int(math.Round(m.x))-first] += m.p
		}
		sum = d.sumOf(op, first).add(op, d.powerSeries(op, weights))
	}
	sum.loss, sum.deep.missing = sum.plus(n.loss), sum.deep.missing+n.missing
	// So many draws sum to about their number times a typical one.
	typical := d.quantile(0.5, 0.5)
	sum.beyond = sum.beyond.or(counts.outside(n.extent()).or(n.beyond).moved(func(count float64) float64 { return count * typical }))
	return sum.widened(op, least*d.lo, least*d.hi, most*d.lo, most*d.hi)
}

// overCounts mixes a separate sum for each count.
func overCounts(op string, d Dist, counts []point) Dist {
	weights, sums := make([]float64, len(counts)), make([]Dist, len(counts))
	for i, m := range counts {
		weights[i], sums[i] = m.p, d.sumOf(op, int(math.Round(m.x)))
	}
	return mix(op, weights, sums)
}

// powerSeries returns the mixture of the sums of 0, 1, 2, … draws. That is a polynomial whose product is convolution,
// so Paterson and Stockmeyer's scheme takes about 2√n sums for n weights: Horner's rule, in blocks of √n terms.
func (d Dist) powerSeries(op string, weights []float64) Dist {
	block := int(math.Ceil(math.Sqrt(float64(len(weights)))))
	sums := []Dist{Point(0), d}
	for len(sums) <= block {
		sums = append(sums, sums[len(sums)/2].add(op, sums[len(sums)-len(sums)/2]))
	}
	var result Dist
	weight := 0.0
	for from := (len(weights) - 1) / block * block; from >= 0; from -= block {
		own := weights[from:min(from+block, len(weights))]
		if weight > 0 {
			result = result.add(op, sums[block])
		}
		result = mix(op, append([]float64{weight}, own...), append([]Dist{result}, sums[:len(own)]...))
		for _, w := range own {
			weight += w
		}
	}
	return result
}
