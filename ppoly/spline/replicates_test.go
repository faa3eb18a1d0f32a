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

// replicated returns a noisy sine with one to four weighted samples at each of 0, 1, … sites − 1, shuffled.
func replicated(seed uint64, sites int) (x, y, w list) {
	source := rand.New(rand.NewPCG(seed, 7))
	for site := range sites {
		x = append(x, slices.Repeat(list{float64(site)}, 1+source.IntN(4))...)
	}
	source.Shuffle(len(x), func(i, j int) { x[i], x[j] = x[j], x[i] })
	w = mapped(noise(seed, len(x)), math.Exp)
	return x, tabulate(len(x), func(i int) float64 { return math.Sin(x[i]/3) + source.NormFloat64()/5/math.Sqrt(w[i]) }), w
}

// denseFit solves the penalised normal equations with a row for every sample, in the cubic B-splines on the breaks.
// It returns the fitted values and what Report should say.
func denseFit(x, y, w, breaks list, lambda float64) (list, spline.Smoothing) {
	basis := bspline.Clamped(breaks, 3)
	n, size := len(x), basis.Len()
	design, curvatures := mat.NewDense(n, size, nil), make([]ppoly.Poly, size)
	for i, v := range x {
		basis.Values(design.RawRowView(i)[basis.Span(v)-3:], basis.Span(v), v)
	}
	for j := range curvatures {
		unit := make(list, size)
		unit[j] = 1
		curvatures[j] = ppoly.Must(spline.BSpline(basis.Knots, unit, 3)).D().D()
	}
	var weighted, normal, solved, hat mat.Dense
	weighted.Mul(design.T(), mat.NewDiagDense(n, w))
	normal.Mul(&weighted, design)
	normal.Apply(func(j, k int, v float64) float64 { return v + lambda*curvatures[j].Dot(curvatures[k]) }, &normal)
	ppoly.Must(0, solved.Solve(&normal, &weighted))
	hat.Mul(design, &solved)
	fitted, squares := make(list, n), 0.0
	mat.NewVecDense(n, fitted).MulVec(&hat, mat.NewVecDense(n, y))
	for i := range y {
		squares += w[i] * (y[i] - fitted[i]) * (y[i] - fitted[i])
	}
	rest := float64(n) - hat.Trace()
	return fitted, spline.Smoothing{Lambda: lambda, DegreesOfFreedom: hat.Trace(), GCV: float64(n) * squares / (rest * rest)}
}

func TestFitTakesReplicates(t *testing.T) {
	f := ppoly.Must(spline.Fit(list{0, 1, 1, 2, 3, 3, 4}, list{0, 1, 1.1, 2, 3, 3.1, 4}, nil))
	near(t, "numpy.polyfit's cubic", list{f.At(2)}, list{2.0444444444444443}, 1e-13)
	line := ppoly.Must(spline.Fit(list{1, 0, 1, 0}, list{5, 1, 7, 3}, nil))
	near(t, "two distinct x give the line", line.Batch(list{0, 0.5, 1}), list{2, 4, 6}, 1e-14)
	for seed := range uint64(10) {
		x, y, w := replicated(seed, 20)
		y[0], w[0], w[1] = 1e9, 0, 0
		breaks := list{0, 4.5, 11, 19}
		want, _ := denseFit(x, y, w, breaks, 0)
		near(t, fmt.Sprint("seed ", seed), ppoly.Must(spline.Fit(x, y, breaks, spline.Weights(w))).Batch(x), want, 1e-10)
	}
}

func TestSmoothCountsTheScatterOfReplicates(t *testing.T) {
	sites := tabulate(16, func(i int) float64 { return float64(i) })
	for seed := range uint64(6) {
		x, y, w := replicated(seed, len(sites))
		var got spline.Smoothing
		f := ppoly.Must(spline.Smooth(x, y, spline.Weights(w), spline.Report(&got)))
		fitted, want := denseFit(x, y, w, sites, got.Lambda)
		near(t, "values", f.Batch(x), fitted, 1e-10)
		near(t, "the report", list{got.DegreesOfFreedom / want.DegreesOfFreedom, got.GCV / want.GCV}, list{1, 1}, 1e-10)
		for _, factor := range (list{0.01, 0.9, 1.1, 100}) {
			if _, other := denseFit(x, y, w, sites, factor*got.Lambda); other.GCV < got.GCV {
				t.Errorf("seed %d: chose %+v over %+v", seed, got, other)
			}
		}
	}
	var got spline.Smoothing
	line := ppoly.Must(spline.Smooth(list{1, 0, 1, 0}, list{5, 1, 7, 3}, spline.Report(&got)))
	near(t, "two distinct x", list{line.At(0.25), got.DegreesOfFreedom, got.GCV}, list{3, 2, 4}, 1e-14)
}

func TestRecordsEnteredTwiceDoNotHideTheNoise(t *testing.T) {
	x, y := tabulate(100, func(i int) float64 { return float64(i) / 16 }), noise(3, 100)
	for i := range y {
		y[i] = y[i]/5 + math.Sin(x[i])
	}
	for _, twice := range []int{1, 30, 100} {
		f := ppoly.Must(spline.Smooth(slices.Concat(x, x[:twice]), slices.Concat(y, y[:twice])))
		near(t, fmt.Sprint(twice, " copies"), f.Batch(x), mapped(x, math.Sin), 0.25)
	}
}

func TestRepeatedXThatAreRefused(t *testing.T) {
	for name, build := range constructors {
		if name == "Fit" || name == "Smooth" {
			fails(t, ppoly.ErrInvalid, "at least 2 distinct x, and all 3 are 5")(build(list{5, 5, 5}, list{1, 2, 3}))
			fails(t, ppoly.ErrTooLarge, "x = 1 overflow")(build(list{1, 1, 2}, list{1, 2, 3}, spline.Weights(list{1e308, 1e308, 1})))
			fails(t, ppoly.ErrInvalid, "weights[2] is -1")(build(list{2, 1, 1}, list{1, 2, 3}, spline.Weights(list{1, 2, -1})))
			continue
		}
		fails(t, ppoly.ErrInvalid, "a repeated x: x[0] and x[3] are both 5; Fit and Smooth take")(build(list{5, 1, 9, 5}, list{1, 2, 3, 4}))
		fails(t, ppoly.ErrInvalid, "a repeated x: x[1] and x[2] are both 2")(build(list{1, 2, 2}, list{1, 2, 3}))
	}
	fails(t, ppoly.ErrInvalid, "weight at distinct x and has 2")(spline.Fit(list{1, 1, 2, 2}, list{1, 2, 3, 4}, list{0, 3}, spline.Degree(2)))
}
