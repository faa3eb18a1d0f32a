package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// tailTolerance is the share of an expectation that the cut tails may hold.
const tailTolerance = 1e-7

// overTails has an expectation computed, on the deep fit too if the tails matter at all, and panics if they still do.
// compute returns the share of the expectation that the cut tails would have added.
func (d Dist) overTails(op string, compute func(Dist) (missed float64)) {
	try := func(d Dist) (float64, error) {
		missed, err := fault.Try(op, func() float64 { return compute(d) })
		if err != nil || math.IsNaN(missed) {
			return math.Inf(1), err
		}
		return missed, nil
	}
	missed, err := try(d)
	if missed > epsilon {
		if deep, ok := d.deepened(op); ok {
			if deepMissed, deepErr := try(deep); deepMissed <= missed && deepErr == nil {
				d, missed, err = deep, deepMissed, nil
			} else { // a user's function may fail so far out
				missed, err = try(d)
			}
		}
	}
	fault.Check(op, err)
	if !(missed <= tailTolerance) {
		panic(fault.New(op, fault.NoConvergence,
			"it does not exist, or depends on the tails beyond a probability of %.2g, which were cut; Truncate or Clamp them", d.missing))
	}
}

// missedShare estimates what the cut tails would add to E|g(X)|, as a share of its size. That expectation is the
// integral of |g| at the quantile of p, over p.
func (d Dist) missedShare(g func(float64) float64, size float64) float64 {
	missed := max(d.missedByTrend(g), d.beyond.through(func(x float64) float64 { return math.Abs(g(x)) }).integral())
	if missed == 0 {
		return 0
	}
	return missed / size
}

// integral returns about the integral of the upper strand over the probability. It is infinite if the levels' shares do
// not fall in the end, however small they are.
func (f *fringe) integral() (sum float64) {
	if f == nil {
		return 0
	}
	// A level stands for a factor of ten, and a lump of probability can lie just short of one.
	const weight = 2 * math.Ln10
	s := &f.sides[1]
	first, last := s.first(), 0
	share := func(j int) float64 { return math.Log10(min(s[j], math.MaxFloat64)) - float64(j) }
	for j := first; j < levels && (j == first || finite.Is(s[j-1])); j++ {
		if sum += math.Pow(10, share(j)); finite.Is(s[j]) {
			last = j
		}
	}
	if span := min((last-first)/2, 48); span >= 4 {
		stillGrows := share(last)-share(last-min(span, 16)) > -0.5*float64(min(span, 16))
		if stillGrows && share(last)-share(last-span) > -0.002*float64(span) {
			return math.Inf(1)
		}
	}
	return weight * f.crowd * sum
}

// missedByTrend is finer than the fringe, for a tail that goes on as it began. There the integrand is about a power of
// p, which is measured a little inside the cut, where the density can still be trusted, and followed outwards.
func (d Dist) missedByTrend(g func(float64) float64) float64 {
	if d.missing == 0 {
		return 0
	}
	const gap = 1e3
	inner := min(100*gap*d.missing, 0.01)
	outer, missed := inner/gap, 0.0
	for _, upper := range []bool{false, true} {
		// The greatest of a few values, in case g oscillates.
		level := func(p float64) (most float64) {
			for _, q := range []float64{p, 2 * p, 5 * p} {
				x := d.quantile(q, 1-q)
				if upper {
					x = d.quantile(1-q, q)
				}
				if y := math.Abs(g(x)); y > most {
					most = y
				}
			}
			return most
		}
		far, near := level(outer), level(inner)
		if far == 0 { // g may start further out, even beyond the cut
			bound := d.lo
			if upper {
				bound = d.hi
			}
			last := level(min(d.missing, outer))
			if y := math.Abs(g(bound)); last == 0 && y > 0 {
				last = y
			}
			missed += d.missing * last
			continue
		}
		// p·|g| goes as p^power. The integral stops where float64 does, so that it is finite for a power of 0.
		power := min(1-math.Log(far/near)/math.Log(gap), 1)
		reach := math.Log(d.missing / 1e-308)
		if power != 0 {
			reach = -math.Expm1(-power*reach) / power
		}
		missed += outer * far * math.Pow(d.missing/outer, power) * reach
	}
	return missed
}
