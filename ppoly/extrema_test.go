package ppoly_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestExtremaOfKnownFunctions(t *testing.T) {
	for name, c := range map[string]struct {
		f              ppoly.Poly
		maxima, minima []float64 // the places, then the values
	}{
		"x − sign(x)": {analysisSteps([]float64{0, 1}, []float64{-1, 1}).T(-1), []float64{0, 1, 1, 0}, []float64{-1, 0, 0, -1}},
		"a kink":      {ppoly.BSpline(2), []float64{1, 1}, []float64{0, 2, 0, 0}},
		"on a knot":   {ppoly.BSpline(4), []float64{2, 2.0 / 3}, []float64{0, 4, 0, 0}},
		"an inflection": {
			analysisProduct(0.5, 0.5, 0.5), []float64{1, 0.125}, []float64{0, -0.125},
		},
		"a flat bottom": {analysisProduct(0.25, 0.25, 0.25, 0.25), []float64{0, 1, 1.0 / 256, 81.0 / 256}, []float64{0.25, 0}},
		"SciPy's spline": {
			analysisSpline(),
			[]float64{0, 2.0603577565246365, 0.5, 2.1635888340954486}, []float64{0.47168788315783233, 3, -1.2802492681209487, -0.75},
		},
	} {
		for _, amplitude := range []float64{1, 1e-300, 1e300} {
			f := c.f.MulScalar(amplitude)
			check := func(kind string, want []float64, local func() (xs, ys []float64), global func() (x, y float64), pick func([]float64) float64) {
				xs, ys := local()
				for i := range ys {
					ys[i] /= amplitude
				}
				label, half := fmt.Sprint(name, " times ", amplitude, ": ", kind), len(want)/2
				analysisSame(t, label, append(xs, ys...), want, 1e-14)
				x, y := global()
				near(t, label+", global value", y/amplitude, pick(want[half:]), 1e-14)
				if i := slices.Index(want[half:], pick(want[half:])); !slices.Contains(want[half+i+1:], want[half+i]) {
					near(t, label+", global place", x, want[i], 1e-14)
				}
			}
			check("maxima", c.maxima, f.LocalMaxima, f.Max, slices.Max[[]float64])
			check("minima", c.minima, f.LocalMinima, f.Min, slices.Min[[]float64])
		}
	}
}

func TestExtremaOnPlateaus(t *testing.T) {
	stairs := analysisSteps([]float64{1}, []float64{2}, []float64{3}, []float64{3}, []float64{0}, []float64{1})
	xs, ys := stairs.LocalMaxima()
	analysisSame(t, "stairs", append(xs, ys...), []float64{3, 5.5, 3, 1}, 0)
	x, y := stairs.Max()
	analysisSame(t, "the leftmost of equals", []float64{x, y}, []float64{2, 3}, 0)
	xs, ys = ppoly.BSpline(6).Convolution(ppoly.Box(0, 20)).LocalMaxima()
	analysisSame(t, "a smoothed box", append(xs, ys...), []float64{13, 1}, 1e-14)
}

func TestExtremaOfBSplinesIgnoreTheirTails(t *testing.T) {
	for _, order := range []int{3, 4, 7, 12, 30, 60, 256} {
		for _, levels := range []int{0, 1, 6} {
			if levels > 0 && order > 30 {
				continue
			}
			f := ppoly.BSpline(order).Upscale(levels)
			xs, _ := f.LocalMaxima()
			analysisSame(t, fmt.Sprint("maxima of N", order, " on level ", levels), xs, []float64{float64(order) / 2}, 1e-11)
			if xs, _ = f.LocalMinima(); len(xs) != 2 {
				t.Errorf("N%d on level %d has minima at %v", order, levels, xs)
			}
		}
	}
}

func TestExtremaBoundEveryValue(t *testing.T) {
	rng := seeded(8)
	for _, degree := range []int{0, 1, 3, 6, 40} {
		for name, f := range everyKind(rng, 8, degree) {
			lo, hi := f.Bounds()
			ys := f.Batch(breaksBy(5000, func(i float64) float64 { return min(hi, lo+i/5000*(hi-lo)) }))
			x, top := f.Max()
			_, bottom := f.Min()
			if slices.Max(ys) > top+1e-13 || slices.Min(ys) < bottom-1e-13 {
				t.Errorf("%s, degree %d: values pass [%v, %v]", name, degree, bottom, top)
			}
			left, right := f.Limits(x)
			near(t, name+": the maximum is a limit", (left-top)*(right-top), 0, 1e-12)
			near(t, name+": NormMax", f.NormMax(), max(top, -bottom), 0)
			_, tops := f.LocalMaxima()
			near(t, name+": the largest local maximum", slices.Max(tops), top, 0)
		}
	}
}

func TestExtremaOfALargeSplineAreRootsOfItsSlope(t *testing.T) {
	f := analysisNoise(20000).Restrict(0.5, 19999.5)
	maxima, _ := f.LocalMaxima()
	minima, _ := f.LocalMinima()
	all := slices.Sorted(slices.Values(append(maxima, minima...)))
	analysisSame(t, "turning points", all[1:len(all)-1], f.D().Roots(), 1e-10)
}

func TestAnalysisOfNoCells(t *testing.T) {
	var f ppoly.Poly
	_, top := f.Max()
	left, right := f.Limits(0)
	xs, _ := f.LocalMinima()
	analysisSame(t, "values", []float64{top, left, right, f.NormMax(), f.NormL1(), f.Moment(3, 1), f.DerivativeAt(1, 0)}, make([]float64, 7), 0)
	if n := len(xs) + len(f.Jumps()) + f.Abs().Len() + f.Maximum(f).Len(); n != 0 {
		t.Errorf("found %d things", n)
	}
}
