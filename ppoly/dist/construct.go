package dist

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Uniform returns the uniform distribution on [lo, hi]. It panics unless lo < hi and both are finite.
func Uniform(lo, hi float64) Dist {
	const op = "dist.Uniform"
	fault.Check(op, checkInterval(lo, hi))
	return fromCells(op, []float64{lo, hi}, []float64{1})
}

// Triangular returns the distribution whose density rises linearly from lo to the mode and falls to hi.
// It panics unless lo ≤ mode ≤ hi, lo < hi and all are finite.
func Triangular(lo, mode, hi float64) Dist {
	const op = "dist.Triangular"
	fault.Check(op, checkInterval(lo, hi))
	breaks, rows := []float64{lo, mode, hi}, []float64{1, 1, 1, -1}
	switch {
	case !(lo <= mode && mode <= hi):
		panic(fault.New(op, fault.Invalid, "the mode %v is outside [%v, %v]", mode, lo, hi))
	case mode == lo:
		breaks, rows = breaks[1:], rows[2:]
	case mode == hi:
		breaks, rows = breaks[:2], rows[:2]
	}
	return fromCells(op, breaks, rows)
}

// Normal returns the normal distribution, cut at about 11 standard deviations.
// It panics unless both arguments are finite and stdDev is positive.
func Normal(mean, stdDev float64) Dist {
	const op = "dist.Normal"
	if !(stdDev > 0 && finite.Is(stdDev) && finite.Is(mean)) {
		panic(fault.New(op, fault.Invalid, "the mean is %v and the standard deviation %v; both must be finite, and the second positive", mean, stdDev))
	}
	return standardNormal().scale(op, stdDev).Shift(mean)
}

var standardNormal = sync.OnceValue(func() Dist {
	const op, reach, deepReach = "dist.Normal", 11, 35.5
	bell := function{op: op, pdf: func(x float64) float64 { return math.Exp(-x * x / 2) }, lo: -deepReach, hi: deepReach, peak: 1}
	f, lost, _ := bell.fitOn([]float64{-reach, 0, reach}, 1, negligible)
	deep, _, _ := bell.fitOn([]float64{-deepReach, 0, deepReach}, 1, deepest)
	cut := math.Erfc(reach / math.Sqrt2)
	d := Dist{f: f, deep: deepTails{deep, 1, deepest}, lo: -reach, hi: reach, loss: loss{cut, lost.misfit, cut}}
	d.beyond = d.cutTails(op, math.Inf(-1), math.Inf(1))
	return d
})

// FromHistogram returns the distribution that is uniform between each two edges, with a probability in proportion to
// that bin's count. The edges increase, and are one more than the counts, which need not be whole.
func FromHistogram(edges, counts []float64) (Dist, error) {
	const op = "dist.FromHistogram"
	return fault.Try(op, func() Dist {
		if len(edges) != len(counts)+1 {
			panic(fault.New(op, fault.Invalid, "%d counts need %d edges, not %d", len(counts), len(counts)+1, len(edges)))
		}
		heights := proportions(op, "count", counts)
		for i := range heights {
			if checkInterval(edges[i], edges[i+1]) != nil {
				panic(fault.New(op, fault.Invalid, "edges %d and %d are %v and %v, and must be finite and increase", i, i+1, edges[i], edges[i+1]))
			}
			heights[i] /= edges[i+1] - edges[i]
		}
		return fromCells(op, slices.Clone(edges), heights)
	})
}

// FromPoly returns the distribution whose density is in proportion to f. It is an error if f has no mass, or is
// negative anywhere by more than 1e-12 of its largest value, which is taken for rounding, and by more than the error
// that it inherited from an approximation.
func FromPoly(f ppoly.Poly) (Dist, error) {
	const op = "dist.FromPoly"
	return fault.Try(op, func() Dist {
		if x, y := f.Min(); y < -peakRounding*f.NormMax() && y < -inheritedError(core.Func(f)) {
			panic(fault.New(op, fault.Invalid, "the density is negative: %.6g at %v", y, x))
		}
		g, _ := newDensity(op, core.Func(f), 0)
		d := located(op, g)
		d.misfit = inheritedMass(core.Func(f)) / math.Abs(f.Integral())
		return d
	})
}

const peakRounding = 1e-12

func inheritedError(f core.Func) float64 {
	if e := f.Inherited(); e != nil {
		return e.Largest()
	}
	return 0
}

// inheritedMass returns the integral of the error that f inherited.
func inheritedMass(f core.Func) (mass float64) {
	if e := f.Inherited(); e != nil {
		for i, sizes := range e.Sizes {
			mass += sizes[0] * (e.Breaks[i+1] - e.Breaks[i])
		}
	}
	return mass
}

// fromCells returns the distribution whose density is in proportion to the rows, which lie end to end.
func fromCells(op string, breaks, rows []float64) Dist {
	return located(op, densityOn(op, breaks, rows))
}

// located returns the distribution of a new density, whose breakpoints it moves to a good origin.
func located(op string, f *density) Dist {
	d := Dist{f: f, origin: originFor(f.first(), f.last()), lo: f.first(), hi: f.last()}
	breaks := f.Mesh().Breaks()
	floats.AddConst(-d.origin, breaks)
	f.Func = core.Computed(op, meshOf(op, breaks), f.Host(op), f.Width())
	return d
}

func checkInterval(lo, hi float64) error {
	if lo < hi && finite.Is(hi-lo) {
		return nil
	}
	return fault.Cause(fault.Invalid, "the interval from %v to %v must be finite and increasing", lo, hi)
}
