package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestRefitKeepsTheFunction(t *testing.T) {
	rng := seeded(31)
	for _, degree := range []int{0, 3, 24, 25, 60, 255} {
		for name, f := range everyKind(rng, 3, degree) {
			g := f.MulScalar(1e-100).Refit()
			agree(t, fmt.Sprint(name, degree), g, func(x float64) float64 { return 1e-100 * f.At(x) }, 1e-15*float64(4+degree*degree/8))
			if g.Degree() > 24 || g.At(100) != 0 {
				t.Errorf("%s of degree %d became %v, which is %v outside", name, degree, g, g.At(100))
			}
		}
	}
	if g := ppoly.BSpline(4).Upscale(10).Mul(ppoly.Box(0, 4).Project(ppoly.Piece{B: 4}, 40)).Refit(); g.Len() != 4 || g.Degree() != 3 {
		t.Errorf("a cubic of four cells came back as %v", g)
	}
	near(t, "a running integral beyond its bounds", ppoly.BSpline(40).Antiderivative().Refit().At(50), 1, 1e-14)
	if g := (ppoly.Poly{}).Refit(); g.Len() != 0 {
		t.Errorf("no cells became %v", g)
	}
	bell := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return math.Exp(-x * x) }, -10, 10)).Pow(2).Refit()
	for x := 0.0; x < 10; x += 0.13 {
		near(t, "the tail, relatively,", bell.At(x)/math.Exp(-2*x*x), 1, 1e-8)
	}
}

func TestRefitCarriesAnIterationOfPowers(t *testing.T) {
	f := ppoly.X(-1, 1).MulScalar(math.Pi).Sin()
	xs := breaksBy(20_000, func(i float64) float64 { return i/10_000 - 1 })
	ys := make([]float64, len(xs))
	for i, x := range xs {
		ys[i] = math.Sin(math.Pi * x)
	}
	for step := 1; step <= 100; step++ {
		f = f.Pow(4).MulScalar(-1.5).AddScalar(0.75).Refit()
		crossings := 0
		for i, y := range ys {
			if ys[i] = 0.75 - 1.5*y*y*y*y; i > 0 && (ys[i] > 0.6) != (ys[i-1] > 0.6) {
				crossings++
			}
		}
		if step%20 != 0 {
			continue
		}
		near(t, fmt.Sprint("the error at step ", step), floats.Distance(f.Batch(xs), ys, inf), 0, 1e-14*float64(step*step))
		if len(f.Solve(0.6)) != crossings || len(f.Jumps()) > 0 {
			t.Errorf("step %d has %d crossings, want %d, and the jumps %v", step, len(f.Solve(0.6)), crossings, f.Jumps())
		}
	}
}

func TestRefitTellsJumpsFromTheErrorOfALooseFit(t *testing.T) {
	f := approximation(func(x float64) float64 { return math.Sin(9*x) + math.Floor(x) }, 0, 1.5, ppoly.Tolerance(1e-5), ppoly.Degree(5))
	if jumps := f.Pow(7).Refit().Jumps(); len(jumps) != 1 || math.Abs(jumps[0].X-1) > 1e-9 {
		t.Errorf("the jumps are %v, want one at 1", jumps)
	}
}

func TestRefitKeepsPicardsIterationSmall(t *testing.T) {
	for name, c := range map[string]struct {
		slope func(u ppoly.Poly) ppoly.Poly
		start float64
		end   float64
		want  func(x float64) float64
	}{
		"u′ = 1 + u²": {func(u ppoly.Poly) ppoly.Poly { return u.Mul(u).AddScalar(1) }, 0, 1.4, math.Tan},
		"u′ = sin u":  {ppoly.Poly.Sin, 1, 5, func(x float64) float64 { return 2 * math.Atan(math.Tan(0.5)*math.Exp(x)) }},
		"u′ = u − u³": {func(u ppoly.Poly) ppoly.Poly { return u.Sub(u.Pow(3)) }, 0.5, 2, func(x float64) float64 { return 1 / math.Sqrt(1+3*math.Exp(-2*x)) }},
	} {
		u := ppoly.X(0, c.end).MulScalar(0).AddScalar(c.start)
		for range 300 {
			u = c.slope(u).Antiderivative().AddScalar(c.start).Refit()
		}
		agree(t, name, u, c.want, 1e-13)
		if level := c.want(1); u.Len() > 16 || len(u.Solve(level)) != 1 || len(u.Jumps()) > 0 {
			t.Errorf("%s: %v takes %v at %v, and has the jumps %v", name, u, level, u.Solve(level), u.Jumps())
		}
	}
}

func TestTheErrorAtDegree256NamesRefit(t *testing.T) {
	f := ppoly.X(0, 1).Pow(255)
	uneven := randomBetween(seeded(32), []float64{0, 0.3, math.Pi}, 200)
	for _, grow := range []func(){
		func() { f.Mul(f) }, func() { f.Pow(2) }, func() { f.Antiderivative() }, func() { f.Convolution(f) }, func() { uneven.Convolution(uneven) },
	} {
		isFault(t, ppoly.Try(grow), ppoly.ErrTooLarge, "Refit")
	}
}

// The low part of a high power is only the rounding of the cell that it was cut from.
func TestRefitMakesNoRoots(t *testing.T) {
	for _, n := range []int{40, 50, 100, 200, 254} {
		for _, scale := range []float64{1e-100, 1, 1e100} {
			for _, lo := range []float64{0, -1} {
				power := ppoly.X(lo, 1).Pow(n).MulScalar(scale)
				for _, f := range []ppoly.Poly{power.Refit(), power.Refit().Refit(), power.Refit().D()} {
					for _, x := range f.Roots() {
						if math.Abs(x) > 1e-9 {
							t.Errorf("%g·x^%d from %v has a root at %v", scale, n, lo, x)
						}
					}
				}
				near(t, "a true root", power.Refit().Solve(scale / 2)[int(-lo)], math.Pow(0.5, 1/float64(n)), 1e-13)
			}
		}
	}
}
