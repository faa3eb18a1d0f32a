package spline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

type constructor func(x, y []float64, opts ...spline.Option) (ppoly.Poly, error)

var constructors = map[string]constructor{
	"Linear": spline.Linear, "Cubic": spline.Cubic, "Pchip": spline.Pchip, "Akima": spline.Akima, "Smooth": spline.Smooth,
	"Fit": func(x, y []float64, opts ...spline.Option) (ppoly.Poly, error) { return spline.Fit(x, y, nil, opts...) },
}

func tabulate(n int, at func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}

func mapped(x []float64, f func(float64) float64) []float64 {
	return tabulate(len(x), func(i int) float64 { return f(x[i]) })
}

func noise(seed uint64, n int) []float64 {
	source := rand.New(rand.NewPCG(seed, 7))
	return tabulate(n, func(int) float64 { return source.NormFloat64() })
}

// uneven returns n increasing multiples of 2^−10, whose gaps differ a thousandfold.
func uneven(n int) []float64 {
	source, x := rand.New(rand.NewPCG(3, 7)), 0.0
	return tabulate(n, func(int) float64 { x += math.Ldexp(1, -source.IntN(11)); return x })
}

func TestFewSamples(t *testing.T) {
	for name, build := range constructors {
		near(t, name+" through two", ppoly.Must(build([]float64{10, 20}, []float64{50, 100})).Batch([]float64{15, 20}), []float64{75, 100}, 1e-15)
		near(t, name+" unsorted", ppoly.Must(build([]float64{1, 0}, []float64{0.3, 0.2})).Batch([]float64{0.5}), []float64{0.25}, 1e-15)
		near(t, name+" through three", ppoly.Must(build([]float64{0, 1, 4}, []float64{1, 3, 9})).Batch([]float64{2}), []float64{5}, 1e-14)
		near(t, name+" constant", ppoly.Must(build(uneven(9), slices.Repeat([]float64{2}, 9))).Batch(uneven(9)), slices.Repeat([]float64{2}, 9), 1e-14)
	}
}

func TestUnitsAndOriginDoNotMatter(t *testing.T) {
	x := uneven(200)
	y := tabulate(len(x), func(i int) float64 { return math.Sin(x[i]/5) + noise(uint64(i), 1)[0]/10 })
	at := mapped(x[1:], func(v float64) float64 { return v - 0x1p-11 })
	for name, build := range constructors {
		want := ppoly.Must(build(x, y)).Batch(at)
		for _, u := range []struct{ origin, x, y float64 }{{0x1p40, 1, 1}, {0, 1e-150, 1e100}, {0, 1e150, 1e-100}, {0, 7, 1e250}, {0, 1, -1e-250}} {
			move := func(v float64) float64 { return u.origin + u.x*v }
			scale := func(v float64) float64 { return u.y * v }
			f := ppoly.Must(build(mapped(x, move), mapped(y, scale)))
			near(t, fmt.Sprint(name, u), f.Batch(mapped(at, move)), mapped(want, scale), 1e-9)
		}
	}
}

// endValues returns f's limits at the left and at the right end of each cell.
func endValues(f ppoly.Poly) (lefts, rights []float64) {
	for _, row := range f.Legendre() {
		var left, right float64
		for k, c := range row {
			left, right = left+c*float64(1-k%2*2), right+c
		}
		lefts, rights = append(lefts, left), append(rights, right)
	}
	return lefts, rights
}

func smoothAtKnots(t *testing.T, name string, f ppoly.Poly, derivatives int, tolerance float64) {
	t.Helper()
	for order := range derivatives + 1 {
		lefts, rights := endValues(f)
		near(t, fmt.Sprint(name, ": jumps of derivative ", order), rights[:len(rights)-1], lefts[1:], tolerance)
		f = f.D()
	}
}

func TestCubicIsOneSplineAcrossTilesAndChunks(t *testing.T) {
	for _, n := range []int{130, 4097, 4098, 4096 + 129, 4096 + 130, 70_000} {
		x, y := uneven(n), noise(1, n)
		y[n-1] = y[0]
		for name, opt := range map[string]spline.Option{"default": {}, "natural": spline.Natural(), "clamped": spline.Clamped(2, -3), "periodic": spline.Periodic()} {
			f := ppoly.Must(spline.Cubic(x, y, opt))
			label := fmt.Sprint(name, n)
			near(t, label, f.Batch(x), y, 1e-12)
			smoothAtKnots(t, label, f, 2, 1e-12)
			ends := []float64{x[0], x[n-1]}
			slope, bend, third := f.D().Batch(ends), f.D().D().Batch(ends), f.D().D().D()
			switch name {
			case "natural":
				near(t, label, bend, []float64{0, 0}, 1e-7)
			case "clamped":
				near(t, label, slope, []float64{2, -3}, 1e-11)
			case "periodic":
				near(t, label, []float64{slope[0], bend[0]}, []float64{slope[1], bend[1]}, 1e-10)
			default:
				near(t, label, third.Batch(ends), third.Batch([]float64{x[1], x[n-3]}), 1e-8)
			}
		}
	}
}

func TestPchipKeepsMonotoneSamplesMonotone(t *testing.T) {
	x, total := uneven(500), 0.0
	y := mapped(noise(2, len(x)), func(v float64) float64 { total += max(0, v*v*v); return total })
	if at, slope := ppoly.Must(spline.Pchip(x, y)).D().Min(); slope < -1e-9 {
		t.Errorf("the slope at %v is %v", at, slope)
	}
}

func TestBSplineCoversItsWholeSupport(t *testing.T) {
	f := ppoly.Must(spline.BSpline([]float64{0, 1, 2, 3, 4}, []float64{1}, 3))
	near(t, "N4", append(f.Batch([]float64{0.5, 1.5, 2}), f.Integral()), []float64{1.0 / 48, 23.0 / 48, 2.0 / 3, 1}, 1e-15)
	// The second B-spline has no support, and adds nothing.
	box := ppoly.Must(spline.BSpline([]float64{0, 1, 1, 2}, []float64{3, 100, 5}, 0))
	near(t, "steps", box.Batch([]float64{0.5, 1, 2}), []float64{3, 5, 5}, 0)
}

func TestUniformInterpolatesSmoothly(t *testing.T) {
	const start, step = 1 << 30, 0.25
	y := noise(4, 5000)
	x := tabulate(len(y), func(i int) float64 { return start + step*float64(i) })
	for _, b := range padModes {
		for degree := 2; degree <= 5; degree++ {
			f, label := ppoly.Must(spline.UniformArray(start, step, gpu.NewArray(y), degree, b)), fmt.Sprint(b, degree)
			near(t, label, f.Batch(x), y, 1e-13)
			smoothAtKnots(t, label, f, degree-1, 1e-12)
		}
	}
}

func TestLargeUniformIsThePeriodicCubicAndGoesToTheGPU(t *testing.T) {
	y := noise(5, 1<<20)
	x := tabulate(len(y)+1, func(i int) float64 { return float64(i) })
	f := ppoly.Must(spline.Uniform(0, 1, y, 3, filter.Periodic))
	at := mapped(x[1:], func(v float64) float64 { return v - 0.375 })
	near(t, "values", f.Batch(at), ppoly.Must(spline.Cubic(x, append(y, y[0]), spline.Periodic())).Batch(at), 1e-13)
	if want := ppoly.Must(gpu.Current()).GPU; f.OnGPU() != want {
		t.Errorf("OnGPU is %v, want %v", f.OnGPU(), want)
	}
}

func BenchmarkConstructors(b *testing.B) {
	for _, n := range []int{1 << 4, 1 << 17, 1 << 20} {
		x, y := tabulate(n, func(i int) float64 { return float64(i) / float64(n-1) }), noise(1, n)
		for i := range y {
			y[i] += math.Sin(9 * x[i])
		}
		for name, build := range constructors {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					ppoly.Must(build(x, y))
				}
			})
		}
	}
}
