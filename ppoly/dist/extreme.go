package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// Maximum returns the distribution of max(X, Y), for independent X of d and Y of e.
func (d Dist) Maximum(e Dist) Dist { return d.maximum("Dist.Maximum", e) }

// Minimum returns the distribution of min(X, Y), for independent X of d and Y of e.
func (d Dist) Minimum(e Dist) Dist { return d.minimum("Dist.Minimum", e) }

// MaximumOf returns the distribution of the greatest of n independent draws. It panics unless n ≥ 1.
func (d Dist) MaximumOf(n int) Dist { return d.repeat("Dist.MaximumOf", n, Dist.maximum) }

// MinimumOf returns the distribution of the least of n independent draws. It panics unless n ≥ 1.
func (d Dist) MinimumOf(n int) Dist { return d.repeat("Dist.MinimumOf", n, Dist.minimum) }

func (d Dist) minimum(op string, e Dist) Dist {
	return d.scale(op, -1).maximum(op, e.scale(op, -1)).scale(op, -1)
}

func (d Dist) maximum(op string, e Dist) Dist {
	result := byParts(op, d, e, maximising, func(a, b Dist) Dist {
		switch {
		case a.f != nil && b.f != nil:
			return a.maximumOfDensities(op, b)
		case a.f != nil:
			return a.maximumWithPoints(op, b.points)
		case b.f != nil:
			return b.maximumWithPoints(op, a.points)
		}
		return discrete(maximumOfPoints(a.points, b.points))
	})
	return result.bounded(op, max(d.lo, e.lo), max(d.hi, e.hi, result.hi))
}

// maximumOfPoints counts a tie for a.
func maximumOfPoints(a, b *points) []point {
	var fromA, fromB []point
	for _, m := range a.masses {
		m.p *= b.below[b.upTo(m.x)]
		fromA = append(fromA, m)
	}
	k := 0
	for _, m := range b.masses {
		for k < len(a.masses) && m.x-m.slack > a.masses[k].x {
			k++
		}
		m.p *= a.below[k]
		fromB = append(fromB, m)
	}
	return mergePoints(fromA, fromB)
}

// maximumWithPoints has each point with the probability that d lies below it, and between two points d's density times
// the probability of the points below.
func (d Dist) maximumWithPoints(op string, others *points) Dist {
	var masses []point
	var parts []Dist
	var weights []float64
	for k, m := range others.masses {
		next := math.Inf(1)
		if k+1 < len(others.masses) {
			next = others.masses[k+1].x
		}
		if part, kept := d.given(op, m.x, next); kept > 0 {
			parts, weights = append(parts, part), append(weights, kept*others.below[k+1])
		}
		below, _ := d.farSides(op, m.x)
		m.p *= below
		masses = append(masses, m)
	}
	return mixWithPoints(op, weights, parts, masses)
}

func (d Dist) maximumOfDensities(op string, e Dist) Dist {
	result := Dist{lo: max(d.lo, e.lo), hi: max(d.hi, e.hi)}
	if d.origin+d.f.first() < e.origin+e.f.first() {
		d, e = e, d
	}
	if d.origin+d.f.first() >= e.origin+e.f.last() {
		result.f, result.origin = d.f, d.origin
		return result
	}
	// The origin of the narrower suits both.
	if result.origin = d.origin; e.f.last()-e.f.first() < d.f.last()-d.f.first() {
		result.origin = e.origin
	}
	d, e = d.condensed(op, forFit), e.condensed(op, forFit)
	f, movedF := d.about(op, result.origin)
	g, movedG := e.about(op, result.origin)
	var lost loss
	result.f, lost = fit(op, greater{f, g}, max(f.first(), g.first()), max(f.last(), g.last()))
	result.loss = movedF.plus(movedG).plus(lost).plus(d.loss).plus(e.loss)
	return result
}

// greater is the target f·G + F·g, where F and G are the distribution functions.
type greater struct{ f, g *density }

// reading is a density and its distribution function at a point, with their rounding errors.
type reading struct{ value, valueNoise, below, belowNoise, above float64 }

// read takes a point that is not left of the density.
func (f *density) read(x rounding.Pair) reading {
	if x.Minus(f.last()) >= 0 {
		return reading{below: 1}
	}
	i := f.find(x)
	below, above := f.sides(i, x)
	return reading{f.value(i, x), f.noise[i], below, epsilon*below + f.noise[i]*x.Minus(f.start(i)), above}
}

func (m greater) sample(_, _ float64, points []adapt.Point) {
	for n, p := range points {
		x := rounding.ExactSum(p.X, p.DX)
		f, g := m.f.read(x), m.g.read(x)
		points[n].Y = f.value*g.below + f.below*g.value
		points[n].Noise = f.valueNoise*g.below + math.Abs(f.value)*g.belowNoise + g.valueNoise*f.below + math.Abs(g.value)*f.belowNoise
	}
}

func (m greater) mass(a, b float64) (mass, uncertainty float64) {
	var below, above, noise [2]float64
	for n, x := range [2]float64{a, b} {
		f, g := m.f.read(rounding.Pair{Hi: x}), m.g.read(rounding.Pair{Hi: x})
		below[n], above[n] = f.below*g.below, f.above+f.below*g.above
		noise[n] = noiseMargin * (f.belowNoise*g.below + f.below*g.belowNoise)
	}
	if below[1] < above[0] {
		return below[1] - below[0], peakTolerance*below[1] + noise[0] + noise[1]
	}
	return above[0] - above[1], peakTolerance*above[0] + noise[0] + noise[1]
}

func (m greater) cut(a, b float64) float64 {
	cut := newNearestCut(a, b)
	cut.offer(m.f, 0)
	cut.offer(m.g, 0)
	return cut.best
}

func (m greater) hasBudget(cells int, _ float64) bool { return cells < maxCells+m.f.Len()+m.g.Len() }
