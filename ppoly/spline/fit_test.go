package spline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

func TestFitRecoversASpline(t *testing.T) {
	knots := []float64{0, 0, 0, 0, 1, 2, 2, 3.5, 5, 5, 5, 5}
	want := ppoly.Must(spline.BSpline(knots, noise(1, 8), 3))
	x := tabulate(100_001, func(i int) float64 { return float64(i) / 20_000 })
	y, w := want.Batch(x), mapped(noise(2, len(x)), math.Exp)
	y[7], w[7] = 1e9, 0
	for _, given := range [][]float64{knots, knots[3:9], knots[4:8]} {
		f := ppoly.Must(spline.Fit(x, y, given, spline.Weights(w)))
		near(t, fmt.Sprint(given), f.Batch(x), want.Batch(x), 1e-12)
	}
}

func TestFitFailsExactlyWhenTheRankIsShort(t *testing.T) {
	source, outcomes := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for range 2000 {
		degree := source.IntN(4)
		basis := bspline.Clamped([]float64{0, 2, 4, 6, 8}, degree)
		x := tabulate(2+source.IntN(8), func(int) float64 { return float64(source.IntN(17)) / 2 })
		slices.Sort(x)
		if x = slices.Compact(x); len(x) < 2 {
			continue
		}
		design := mat.NewDense(len(x), basis.Len(), nil)
		for i, v := range x {
			basis.Values(design.RawRowView(i)[basis.Span(v)-degree:], basis.Span(v), v)
		}
		var svd mat.SVD
		svd.Factorize(design, mat.SVDNone)
		full := svd.Rank(1e-13) == basis.Len()
		if _, err := spline.Fit(x, x, basis.Knots, spline.Degree(degree)); (err == nil) != full {
			t.Fatalf("degree %d on %v: full rank is %v, and the error %v", degree, x, full, err)
		}
		outcomes[full]++
	}
	if min(outcomes[true], outcomes[false]) < 100 {
		t.Errorf("the trials are one-sided: %v", outcomes)
	}
}

func TestSmoothRunsFromInterpolationToTheLine(t *testing.T) {
	x, y := uneven(300), noise(1, 300)
	weights, at := spline.Weights(mapped(noise(2, 300), math.Exp)), mapped(x[1:], func(v float64) float64 { return v - 0x1p-11 })
	for lambda, want := range map[float64]ppoly.Poly{
		0:           ppoly.Must(spline.Cubic(x, y, spline.Natural())),
		math.Inf(1): ppoly.Must(spline.Fit(x, y, nil, spline.Degree(1), weights)),
	} {
		var report spline.Smoothing
		f := ppoly.Must(spline.Smooth(x, y, weights, spline.Lambda(lambda), spline.Report(&report)))
		near(t, fmt.Sprint("λ = ", lambda), f.Batch(at), want.Batch(at), 1e-11)
		near(t, "freedom", []float64{report.DegreesOfFreedom}, []float64{max(2, 300-lambda)}, 1e-11)
	}
}

// A smoothing spline is the one natural spline whose third derivative jumps by w·residual/λ at each sample. Summed,
// those jumps give λ·f‴, which tests the solution at any size without another solver.
func TestSmoothOfManySamples(t *testing.T) {
	n := 1_000_000
	if testing.Short() {
		n = 100_000
	}
	source := rand.New(rand.NewPCG(1, 1))
	x := tabulate(n, func(int) float64 { return source.Float64() }) // the closest are about 1/n² apart
	slices.Sort(x)
	truth, y := mapped(x, func(v float64) float64 { return math.Sin(6 * v) }), noise(2, n)
	for i := range y {
		y[i] += truth[i]
	}
	var report spline.Smoothing
	f := ppoly.Must(spline.Smooth(x, y, spline.Report(&report)))
	if report.DegreesOfFreedom < 6 || report.DegreesOfFreedom > 40 || math.Abs(report.GCV-1) > 0.02 {
		t.Errorf("for a sine in noise of variance 1, the report is %+v", report)
	}
	fitted := f.Batch(x)
	near(t, "the sine", fitted, truth, 30/math.Sqrt(float64(n)))

	var shear, moment float64
	moments := tabulate(n, func(i int) float64 {
		moment += shear * (x[i] - x[max(i-1, 0)])
		shear += y[i] - fitted[i]
		return moment / report.Lambda
	})
	near(t, "second derivative", f.D().D().Batch(x), moments, 1e-7)
	near(t, "sum of residuals", []float64{shear / float64(n)}, []float64{0}, 1e-12)

	again := ppoly.Must(spline.Smooth(x, y, spline.Lambda(report.Lambda)))
	near(t, "the reported λ", again.Batch(x), fitted, 1e-12)
}

func TestSmoothFollowsExactSamplesAndIgnoresTheWeightsUnit(t *testing.T) {
	x := tabulate(100, func(i int) float64 { return float64(i) / 10 })
	exact := mapped(x, math.Sin)
	near(t, "exact samples", ppoly.Must(spline.Smooth(x, exact)).Batch(x), exact, 1e-6)
	y := tabulate(100, func(i int) float64 { return exact[i] + noise(uint64(i), 1)[0]/5 })
	heavy := ppoly.Must(spline.Smooth(x, y, spline.Weights(slices.Repeat([]float64{1e200}, 100))))
	near(t, "heavy weights", heavy.Batch(x), ppoly.Must(spline.Smooth(x, y)).Batch(x), 1e-9)
	smoothAtKnots(t, "heavy weights", heavy, 2, 1e-10)
}

func TestSmoothIsNotFooledIntoInterpolatingNoise(t *testing.T) {
	source, fooled := rand.New(rand.NewPCG(1, 2)), 0
	for seed := range uint64(200) {
		x, y := tabulate(30, func(int) float64 { return source.Float64() }), noise(seed, 30)
		for i := range y {
			y[i] = y[i]/5 + math.Sin(6*x[i])
		}
		var report spline.Smoothing
		ppoly.Must(spline.Smooth(x, y, spline.Report(&report)))
		if report.DegreesOfFreedom > 24 {
			fooled++
		}
	}
	// The score's global minimum is fooled about 30 times.
	if fooled > 4 {
		t.Errorf("%d of 200 fits nearly interpolate", fooled)
	}
}

func TestSmoothKeepsAFastWaveThatIsAboveTheNoise(t *testing.T) {
	x := tabulate(400, func(i int) float64 { return float64(i) })
	truth, y := mapped(x, func(v float64) float64 { return math.Sin(v/50) + math.Sin(v)/10 }), noise(1, 400)
	for i := range y {
		y[i] = truth[i] + y[i]/100
	}
	near(t, "both waves", ppoly.Must(spline.Smooth(x, y)).Batch(x), truth, 0.05) // losing the fast one costs 0.09
}
