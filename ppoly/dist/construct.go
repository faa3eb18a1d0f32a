package dist

import (
	"math"
	"slices"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Uniform returns the uniform distribution on [lo, hi]. It panics unless lo < hi and both are finite.
func Uniform(lo, hi float64) Dist {
	const op = "dist.Uniform"
	fault.Check(op, checkInterval(lo, hi))
	d, err := fromCells([]float64{lo, hi}, [][]float64{{1}})
	fault.Check(op, err)
	return d
}

// Triangular returns the distribution whose density rises linearly from lo to the mode and falls to hi.
// It panics unless lo ≤ mode ≤ hi, lo < hi and all are finite.
func Triangular(lo, mode, hi float64) Dist {
	const op = "dist.Triangular"
	fault.Check(op, checkInterval(lo, hi))
	breaks, rows := []float64{lo, mode, hi}, [][]float64{{1, 1}, {1, -1}}
	switch {
	case !(lo <= mode && mode <= hi):
		panic(fault.New(op, fault.Invalid, "the mode %v is outside [%v, %v]", mode, lo, hi))
	case mode == lo:
		breaks, rows = breaks[1:], rows[1:]
	case mode == hi:
		breaks, rows = breaks[:2], rows[:1]
	}
	d, err := fromCells(breaks, rows)
	fault.Check(op, err)
	return d
}

// Normal returns the normal distribution, cut at about 11 standard deviations.
// It panics unless both arguments are finite and stdDev is positive.
func Normal(mean, stdDev float64) Dist {
	const op = "dist.Normal"
	if !(stdDev > 0 && finite(stdDev) && finite(mean)) {
		panic(fault.New(op, fault.Invalid, "the mean is %v and the standard deviation %v; both must be finite, and the second positive", mean, stdDev))
	}
	return standardNormal().scale(op, stdDev).Shift(mean)
}

var standardNormal = sync.OnceValue(func() Dist {
	const reach = 11
	d := ppoly.Must(FromDensity(func(x float64) float64 { return math.Exp(-x * x / 2) }, -reach, reach))
	d.loss = d.plus(loss{cut: math.Erfc(reach / math.Sqrt2)})
	return d
})

// FromHistogram returns the distribution that is uniform between each two edges, with a probability in proportion to
// that bin's count. The edges increase, and are one more than the counts, which need not be whole.
func FromHistogram(edges, counts []float64) (Dist, error) {
	const op = "dist.FromHistogram"
	if len(edges) != len(counts)+1 {
		return Dist{}, fault.New(op, fault.Invalid, "%d counts need %d edges, not %d", len(counts), len(counts)+1, len(edges))
	}
	heights, err := proportions("count", counts)
	if err != nil {
		return Dist{}, fault.Wrap(op, err)
	}
	for i := range heights {
		if checkInterval(edges[i], edges[i+1]) != nil {
			return Dist{}, fault.New(op, fault.Invalid, "edges %d and %d are %v and %v, and must be finite and increase", i, i+1, edges[i], edges[i+1])
		}
		heights[i] /= edges[i+1] - edges[i]
	}
	d, err := fromCells(slices.Clone(edges), slices.Collect(slices.Chunk(heights, 1)))
	return d, fault.Wrap(op, err)
}

// FromPoly returns the distribution whose density is in proportion to f. It is an error if f has no mass, or is
// negative anywhere by more than 1e-12 of its largest value, which is taken for rounding.
func FromPoly(f ppoly.Poly) (d Dist, err error) {
	const op = "dist.FromPoly"
	err = fault.Catch(func() {
		if x, y := f.Min(); y < -peakRounding*f.NormMax() {
			panic(fault.New(op, fault.Invalid, "the density is negative: %.6g at %v", y, x))
		}
		d, err = fromCells(f.Breaks(), f.Legendre())
		fault.Check(op, err)
	})
	return d, fault.Wrap(op, err)
}

const peakRounding = 1e-12

// fromCells returns the distribution whose density is in proportion to the rows. It takes over both slices.
func fromCells(breaks []float64, rows [][]float64) (Dist, error) {
	f, _, err := newDensity(breaks, rows, 0)
	if err != nil {
		return Dist{}, err
	}
	return located(f), nil
}

// located returns the distribution of density f, whose breakpoints it moves to a good origin.
func located(f *density) Dist {
	d := Dist{f: f, origin: originFor(f.first(), f.last()), lo: f.first(), hi: f.last()}
	for i := range f.breaks {
		f.breaks[i] -= d.origin
	}
	return d
}

func checkInterval(lo, hi float64) error {
	if lo < hi && finite(hi-lo) {
		return nil
	}
	return fault.Cause(fault.Invalid, "the interval from %v to %v must be finite and increasing", lo, hi)
}
