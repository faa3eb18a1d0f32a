package roots_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// noisy returns noise on an uneven mesh, with a few samples at or near zero. Above degree 3 it is a cubic spline.
func noisy(random *rand.Rand, cells, degree int, origin, size float64) ppoly.Poly {
	value := func() float64 {
		if random.IntN(cells/3) == 0 {
			return size * math.Ldexp(float64(random.IntN(3)-1), -20-random.IntN(40))
		}
		return size * random.NormFloat64()
	}
	breaks, y, rows := make([]float64, cells+1), make([]float64, cells+1), make([][]float64, cells+1)
	for i := range breaks {
		breaks[i], y[i] = origin+float64(i)+0.9*random.Float64(), value()
		for range degree + 1 {
			rows[i] = append(rows[i], value())
		}
	}
	if degree > 3 {
		return ppoly.Must(spline.Cubic(breaks, y))
	}
	return ppoly.Must(ppoly.FromBreaks(breaks, rows[:cells]))
}

// A function of one block is always cut with the whole estimate of its noise.
func TestClearBlocksAreCutAsTheNoiseWouldCutThem(t *testing.T) {
	const cells, length = 2000, 16
	random := rand.New(rand.NewPCG(1, 0))
	for degree := range 5 {
		for _, origin := range []float64{0, -1e3, 1e9, 1e14} {
			for _, size := range []float64{1, 1e-100, 1e100, 1e-200, 1e290} {
				poly := noisy(random, cells, degree, origin, size)
				f := (*core.Func)(&poly)
				if count := roots.ClearBlocks(length, f); origin < 1e9 && math.Abs(math.Log10(size)) < 101 && count < cells/length/2 {
					t.Errorf("degree %d at %g, of size %g: only %d blocks are clear", degree, origin, size, count)
				}
				for _, level := range []float64{0, size / 2} {
					if !reflect.DeepEqual(roots.ResultsInBlocksOf(length, f, level)["parts"], roots.ResultsInBlocksOf(cells, f, level)["parts"]) {
						t.Errorf("degree %d at %g, of size %g, less %g: the parts differ", degree, origin, size, level)
					}
				}
			}
		}
	}
}

func TestEnvelopesOfLongFunctionsHaveTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for degree := range 5 {
		f, q := noisy(random, 40_000, degree, 0, 1), noisy(random, 30_000, random.IntN(5), 5000, 1)
		abs, upper, lower, sum := f.Abs(), f.Maximum(q), f.Minimum(q), f.Add(q)
		for range 20_000 {
			x := 5001 + 29_998*random.Float64()
			a, b := f.At(x), q.At(x)
			for k, gap := range []float64{abs.At(x) - math.Abs(a), upper.At(x) - max(a, b), lower.At(x) - min(a, b), sum.At(x) - (a + b)} {
				if !(math.Abs(gap) < 1e-13*(10+math.Abs(a)+math.Abs(b))) {
					t.Fatalf("degree %d: result %d is off by %g at %v", degree, k, gap, x)
				}
			}
		}
	}
}
