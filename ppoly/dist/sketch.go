package dist

import (
	"math"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// sketch returns the fringe of the probability that d has kept, from a level on. At level 0 that is its median.
func (d Dist) sketch(from int) *fringe {
	var strands []strand
	if d.f != nil {
		for side, end := range [2]float64{d.f.first(), d.f.last()} {
			if d.origin+end == 0 { // a quotient will need to know how the tail closes in on it
				strands = append(strands, d.approach(0, float64(1-2*side)))
			} else {
				strands = append(strands, d.tail(side, from, levelOf(negligible)+2))
			}
		}
	}
	return enclosing(1, strands...).times(d.share()).or(d.points.sketch())
}

// sketchThrough returns the sketch of g(X), where g may have a pole at 0 and at the given places.
func (d Dist) sketchThrough(g func(float64) float64, poles ...float64) *fringe {
	return d.approaches(g, append(poles, 0)...).or(d.sketch(0).through(g))
}

// approaches returns the fringe of g(X) as the continuous part closes in on some places from both sides.
func (d Dist) approaches(g func(float64) float64, places ...float64) *fringe {
	var strands []strand
	for _, place := range places {
		for _, side := range [2]float64{-1, 1} {
			s := d.approach(place, side)
			strands = append(strands, s.through(g))
		}
	}
	return enclosing(1, strands...).times(d.share())
}

func (s *points) sketch() *fringe {
	if s == nil {
		return nil
	}
	f, n := newFringe(1), len(s.masses)
	for j := range levels {
		p := min(math.Pow10(-j), s.total()/2)
		lower := sort.Search(n-1, func(k int) bool { return s.below[k+1] >= p })
		upper := sort.Search(n-1, func(k int) bool { return s.above[k+1] < p || s.above[k+1] == 0 })
		if j+1 > levelOf(s.total()) {
			f.note(j, s.masses[lower].x)
			if f.note(j, s.masses[upper].x); lower == 0 && upper == n-1 {
				break
			}
		}
	}
	return f.closed()
}

// tail returns the lower or the upper tail of the continuous part, from one level on. From another, it has only the outer
// ends of cells, which are quicker to find.
func (d Dist) tail(side, from, roughFrom int) strand {
	s, f := blankStrand, d.f
	for j := from; j < levels; j++ {
		p := clamp(math.Pow10(-j), math.SmallestNonzeroFloat64, 0.5)
		q := 1 - p
		if side == 1 {
			p, q = q, p
		}
		if j < roughFrom {
			s[j] = d.origin + f.invertSides(p, q)
			continue
		}
		edge := f.cellAt(p, q) + side
		if s[j] = d.origin + f.start(edge); edge == side*f.Len() {
			break
		}
	}
	return s
}

// approach returns the strand that closes in on a place from below (−1) or from above (1): entry j has 10⁻ʲ of the
// continuous part between itself and the place. It is blank if the density does not reach there, and ends where float64 does.
func (d Dist) approach(place, side float64) strand {
	s, f, at := blankStrand, d.f, rounding.ExactSum(place, -d.origin)
	if f == nil || at.Minus(f.first()) < 0 || at.Minus(f.last()) > 0 {
		return s
	}
	distance := max(side*-at.Minus(f.first()), side*-at.Minus(f.last()))
	cell := f.find(at.Add(rounding.Pair{Hi: side * narrowest}))
	blur := d.blur(cell)
	nearest := 1e5 * epsilon * math.Abs(place)
	// Each rung of the ladder is a level and the logarithm of a distance. Between rungs, and past the last, the mass is a power.
	var level, size, slope float64
	j := 0
	fillTo := func(last float64) {
		for ; j < levels && float64(j) <= last; j++ {
			if u := math.Exp(size + slope*(float64(j)-level)); u >= nearest {
				s[j] = place + side*u
			}
		}
	}
	for rung := 0; distance > max(epsilon*f.length(cell), nearest, narrowest); distance, rung = distance/4, rung+1 {
		a, b := at, at.Add(rounding.Pair{Hi: side * distance})
		if side < 0 {
			a, b = b, a
		}
		mass := f.massBetween(a, b)
		if mass == 0 {
			return s
		}
		if mass < blur*min(distance, f.length(cell)) {
			break
		}
		next := -math.Log10(mass)
		if rung == 0 {
			j = levelOf(mass) + 1
		} else if next > level {
			slope = (math.Log(distance) - size) / (next - level)
			fillTo(next)
		}
		level, size = next, math.Log(distance)
	}
	if slope < 0 {
		fillTo(levels)
	}
	return s
}

// blur returns a generous bound on a cell's error: a density below it may be nothing else.
func (d Dist) blur(cell int) float64 {
	if d.misfit > 0 {
		return 1e8*d.f.noise[cell] + 100*d.missing/d.f.length(cell)
	}
	return 1e4 * d.f.noise[cell]
}

// cutCounts returns the fringe of what was cut from a law on the whole numbers. A tail that was followed to the deepest
// probability is light, and goes on in a straight line.
func (d Dist) cutCounts() *fringe {
	const stride = 64
	if d.missing == 0 {
		return nil
	}
	end := levelOf(deepest) - 2
	return d.points.sketch().edited(func(_ int, s *strand) {
		for j := end + 1; j < levels; j++ {
			s[j] = s[end] + math.Floor((s[end]-s[end-stride])/stride*float64(j-end))
		}
	}).rarerThan(deepest)
}

// cutTails returns the fringe of what was cut from the density of a formula on [lo, hi]. It reads the deep fit, or else
// the working one, and continues its trend.
func (d Dist) cutTails(op string, lo, hi float64) *fringe {
	const margin = 3 // levels before a cut, from which on the density is not trusted
	known, _ := d.deepened(op)
	end := max(levelOf(max(known.missing, deepest))-margin, 3)
	var strands []strand
	for side, isCut := range [2]bool{d.origin+d.f.first() > lo, d.origin+d.f.last() < hi} {
		if isCut {
			s := known.tail(side, 0, end)
			s.continueFrom(end)
			strands = append(strands, s)
		}
	}
	return enclosing(1, strands...).moved(func(x float64) float64 { return clamp(x, lo, hi) }).rarerThan(d.missing)
}
