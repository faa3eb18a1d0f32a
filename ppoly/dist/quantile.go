package dist

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Quantile returns the least x with CDF(x) ≥ p, so a stretch without mass gives its left end. It never falls as p
// rises, and gives the bounds at 0 and 1. It panics unless 0 ≤ p ≤ 1, and with a ppoly.ErrNoConvergence if
// the answer lies in a tail that was cut.
func (d Dist) Quantile(p float64) float64 {
	const op = "Dist.Quantile"
	d.check(op)
	checkProbability(op, p)
	return d.keptQuantile(op, p, 1-p)
}

// InverseSurvival returns the least x with Survival(x) ≤ p. Unlike Quantile(1 − p), it keeps its digits for a tiny p.
// It panics as [Dist.Quantile] does.
func (d Dist) InverseSurvival(p float64) float64 {
	const op = "Dist.InverseSurvival"
	d.check(op)
	checkProbability(op, p)
	return d.keptQuantile(op, 1-p, p)
}

// keptQuantile is quantile, unless the probability that was cut would put the answer elsewhere.
func (d Dist) keptQuantile(op string, p, q float64) float64 {
	x, rare := d.quantile(p, q), min(p, q)
	if rare == 0 || rare >= min(d.missing, maxMisfit) || d.beyond == nil {
		return x
	}
	// Only one side may have been cut. There, what was cut lies beyond a quantile that is rarer still.
	level := levelOf(rare)
	rarer := max(math.Pow10(-level-1), math.SmallestNonzeroFloat64)
	outwards := d.quantile(rarer, 1) - d.beyond.sides[0][level]
	if q < p {
		outwards = d.beyond.sides[1][level] - d.quantile(1, rarer)
	}
	if outwards > tailTolerance*min(math.Abs(x), math.Abs(x-d.quantile(0.5, 0.5))) {
		panic(fault.New(op, fault.NoConvergence,
			"the probability %.2g lies in a tail that was cut at %.2g; Truncate or Clamp it, or ask for the Bounds", rare, d.missing))
	}
	return x
}

// quantile returns the point with the probabilities p below and q above. It goes by the smaller.
func (d Dist) quantile(p, q float64) float64 {
	switch {
	case p == 0:
		return d.lo
	case q == 0:
		return d.hi
	case d.points != nil:
		return d.quantileAmongPoints(p, q)
	}
	f := d.f
	i := f.cellAt(p, q)
	lo, hi := clamp(d.origin+f.start(i), d.lo, d.hi), clamp(d.origin+f.start(i+1), d.lo, d.hi)
	// Rounding must not carry the answer across a stretch without mass.
	if i > 0 && f.mass(i-1) == 0 && (p <= q && p <= f.below[i]*(1+4*epsilon) || p > q && q >= f.above[i]-min(2*epsilon, q/1024)) {
		for f.mass(i-1) == 0 {
			i--
		}
		return clamp(d.origin+f.start(i), d.lo, d.hi)
	}
	// Bisection over the float64 values is monotone in p, whatever rounding does to the probabilities.
	left, right := rank(lo), rank(hi)
	for right-left > 1 {
		mid := left + (right-left)/2
		if below, above := f.sides(i, rounding.ExactSum(unrank(mid), -d.origin)); p <= q && below >= p || p > q && above <= q {
			right = mid
		} else {
			left = mid
		}
	}
	x := unrank(right) + 0
	if p > q && p < 0.501 { // the two halves are summed from opposite ends
		return max(x, d.quantile(0.5, 0.5))
	}
	return x
}

func (d Dist) quantileAmongPoints(p, q float64) float64 {
	// A probability within rounding of a step of the CDF is that step's top: half of a die's throws are 3 or less.
	const slack = 1 + 4*epsilon
	masses := d.points.masses
	k := sort.Search(len(masses), func(k int) bool {
		below, above := d.continuousSides(masses[k].x)
		if p <= q {
			return (below+d.points.below[k+1])*slack >= p
		}
		return above+d.points.above[k+1] <= q+min(2*epsilon, q/1024)
	})
	if d.f == nil {
		return masses[min(k, len(masses)-1)].x
	}
	lo, hi := d.lo, d.hi
	if k > 0 {
		lo = masses[k-1].x
	}
	if k < len(masses) {
		hi = masses[k].x
	}
	// What the point masses leave is a question to the continuous part, unless that does not reach it before the next.
	below, above := d.continuousSides(hi)
	if p <= q {
		if p -= d.points.below[k]; p > below*slack {
			return hi
		}
		p = clamp(p/d.share(), 0, 1)
		q = 1 - p
	} else {
		if q -= d.points.above[k]; q*slack < above {
			return hi
		}
		q = clamp(q/d.share(), 0, 1)
		p = 1 - q
	}
	return clamp(d.continuous().quantile(p, q), lo, hi)
}

// cellAt returns the first cell whose right end has at least p below it, or at most q above it if q is the smaller.
func (f *density) cellAt(p, q float64) int {
	if p <= q {
		return sort.SearchFloat64s(f.below[1:], p)
	}
	return sort.Search(f.Len()-1, func(i int) bool { return f.above[i+1] <= q })
}

// rank numbers the float64 values in order.
func rank(x float64) uint64 {
	if math.Signbit(x) {
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | 1<<63
}

func unrank(r uint64) float64 {
	if r>>63 == 0 {
		return math.Float64frombits(^r)
	}
	return math.Float64frombits(r &^ (1 << 63))
}

// Sample returns n independent draws. A seeded source, such as rand.NewPCG(1, 2) of math/rand/v2, repeats them; nil
// gives new ones each time. It panics if n is negative.
func (d Dist) Sample(n int, source rand.Source) []float64 {
	const op = "Dist.Sample"
	d.check(op)
	if n < 0 {
		panic(fault.New(op, fault.Invalid, "the number of draws is %d", n))
	}
	fault.Check(op, limit.Values(n, 1))
	next := rand.Uint64
	if source != nil {
		next = source.Uint64
	}
	draws := make([]float64, n)
	for i := range draws {
		p := (float64(next()>>12) + 0.5) * 0x1p-52
		if share := d.share(); p < share {
			draws[i] = clamp(d.origin+d.f.invert(p/share), d.lo, d.hi)
		} else {
			masses := d.points.masses
			draws[i] = masses[min(sort.SearchFloat64s(d.points.below[1:], p-share), len(masses)-1)].x
		}
	}
	return draws
}

// invert returns a quantile by Newton's method, which is several times faster than bisection but not monotone to the bit.
func (f *density) invert(p float64) float64 { return f.invertSides(p, 1-p) }

// invertSides is invert for the probabilities p below and q above. It goes by the smaller.
func (f *density) invertSides(p, q float64) float64 {
	i := f.cellAt(p, q)
	w := f.length(i)
	lo, hi, t := 0.0, 1.0, 0.5
	for range 64 {
		below, above := f.split(i, w, t*w, (1-t)*w)
		excess := below - p
		if p > q {
			excess = q - above
		}
		if excess > 0 {
			hi = t
		} else {
			lo = t
		}
		step := excess / (w * legendre.Eval(f.Row(i), t))
		if math.Abs(step) < 1e-9*min(t, 1-t) {
			t -= step
			break
		}
		if t -= step; !(lo < t && t < hi) {
			t = (lo + hi) / 2
		}
	}
	return f.start(i) + t*w
}
