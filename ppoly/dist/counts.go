package dist

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// isWhole reports whether a law has mass at k, a whole number, and none beside it.
func isWhole(law Law, k float64) bool {
	step := max(0x1p-40, 2*epsilon*math.Abs(k))
	return k == math.Trunc(k) && step < 1 && law.Prob(k) > 0 && law.Prob(k) <= 1 && law.Prob(k+step) == 0 && law.Prob(k-step) == 0
}

// fromCounts returns a law on the whole numbers, down to the deepest probability.
func fromCounts(op string, law Law) Dist {
	// gonum's formulas for these two lose a digit for each factor of ten in the mean, which their ratios do not.
	switch law := law.(type) {
	case distuv.Poisson:
		if !(law.Lambda >= 0 && finite.Is(law.Lambda)) {
			panic(fault.New(op, fault.Invalid, "the Poisson mean is %v; check its parameters", law.Lambda))
		}
		return fromRatios(op, math.Floor(law.Lambda), math.Inf(1), func(k float64) float64 { return law.Lambda / (k + 1) })
	case distuv.Binomial:
		if !(law.P >= 0 && law.P <= 1 && law.N >= 0 && law.N == math.Trunc(law.N) && finite.Is(law.N)) {
			panic(fault.New(op, fault.Invalid, "the binomial has N = %v and P = %v; check its parameters", law.N, law.P))
		}
		return fromRatios(op, min(math.Floor((law.N+1)*law.P), law.N), law.N, func(k float64) float64 { return (law.N - k) * law.P / ((k + 1) * (1 - law.P)) })
	}
	return fromProbabilities(op, law)
}

// fromRatios returns the law on 0, …, last that has one mode, and P(k+1) = ratio(k)·P(k).
func fromRatios(op string, mode, last float64, ratio func(k float64) float64) Dist {
	checkCounts(op, 0, mode)
	masses, missing := []point{{x: mode, p: 1}}, 0.0
	for k, p := mode-1, 1.0; k >= 0; k-- {
		if p /= ratio(k); p < deepest {
			missing = p * mode
			break
		}
		masses = append(masses, point{x: k, p: p})
		checkCounts(op, len(masses), k)
	}
	slices.Reverse(masses)
	for k, p := mode+1, 1.0; k <= last; k++ {
		if p *= ratio(k - 1); p < deepest {
			missing += p * k
			break
		}
		masses = append(masses, point{x: k, p: p})
		checkCounts(op, len(masses), k)
	}
	d := discrete(masses)
	d.cut, d.missing = missing, missing
	d.beyond = d.cutCounts()
	return d
}

// fromProbabilities walks outwards from the mean, or else from 0, until the total is 1 and the terms have died away.
func fromProbabilities(op string, law Law) Dist {
	const quiet = 1024 // terms without mass in a row
	start := 0.0
	if known, ok := law.(interface{ Mean() float64 }); ok && finite.Is(known.Mean()) {
		start = math.Floor(known.Mean())
	}
	var masses []point
	total, missing := 0.0, 0.0
	for step, last := 0, 0; step-last < quiet || total < 1-1e-9 && step < maxPoints/2; step++ {
		for _, k := range [2]float64{start + float64(step), start - float64(step) - 1} {
			p := law.Prob(k)
			switch {
			case p >= deepest && p <= 1:
				if len(masses) < quiet && law.Prob(k+0.5) > 0 {
					panic(fault.New(op, fault.Invalid, "%+v has mass between the whole numbers, and no method Quantile; use FromDensity", law))
				}
				masses, total, last = append(masses, point{x: k, p: p}), total+p, step
			case p >= 0 && p < deepest:
				missing += p
			case k >= 0 || !math.IsNaN(p): // a formula for counts need not work below 0
				panic(fault.New(op, fault.Invalid, "%+v has the probability %v at %v; check its parameters", law, p, k))
			}
		}
		checkCounts(op, 2*last, start)
	}
	total = totalOf(masses)
	checkTotal(op, law, total)
	d := discrete(sortPoints(masses))
	d.loss = loss{cut: missing, missing: missing}.plus(displacing(math.Abs(total - 1)))
	d.beyond = d.cutCounts()
	return d
}

func checkCounts(op string, n int, k float64) {
	if n > maxPoints || math.Abs(k) > 1<<52 {
		panic(fault.New(op, fault.TooLarge, "the distribution has more than %d point masses, or they pass 2^52", maxPoints))
	}
}
