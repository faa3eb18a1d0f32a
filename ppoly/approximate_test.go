package ppoly_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

type goFunc = func(float64) float64

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// fitted approximates f, and fails the test if f is asked for a value outside the interval.
func fitted(t *testing.T, f goFunc, lo, hi float64, opts ...ppoly.Option) ppoly.Poly {
	t.Helper()
	g, err := ppoly.Approximate(func(x float64) float64 {
		if !(x >= lo && x <= hi) {
			t.Fatalf("called at %v, outside [%v, %v]", x, lo, hi)
		}
		return f(x)
	}, lo, hi, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// spreadOver returns points across f's bounds that no fit has seen.
func spreadOver(f ppoly.Poly) []float64 {
	rng := seeded(7)
	lo, hi := f.Bounds()
	return breaksBy(5000, func(float64) float64 { return lo + (hi-lo)*rng.Float64() })
}

// failsNear fails unless err is of the kind and names a point close to x.
func failsNear(t *testing.T, err, kind error, x, within float64) {
	t.Helper()
	isFault(t, err, kind, "x = ")
	if match := regexp.MustCompile(`x = ([-+.e\d]+)`).FindStringSubmatch(fmt.Sprint(err)); match != nil {
		near(t, "the place in "+err.Error(), ppoly.Must(strconv.ParseFloat(match[1], 64)), x, within)
	}
}

func TestApproximateIsAccurateAndSmall(t *testing.T) {
	cubic := ppoly.BSpline(4)
	for _, c := range []struct {
		name          string
		f             goFunc
		lo, hi        float64
		cells, degree int
		tolerance     float64
	}{
		{"exp·sin", func(x float64) float64 { return math.Exp(x) * math.Sin(40*x) }, 0, 1, 6, 24, 2e-14},
		{"Runge", func(x float64) float64 { return 1 / (1 + 25*x*x) }, -1, 1, 8, 24, 4e-15},
		{"sqrt", math.Sqrt, 0, 1, 40, 24, 4e-15},
		{"cube root", math.Cbrt, -1, 2, 120, 24, 4e-15},
		{"semicircle", func(x float64) float64 { return math.Sqrt(1 - x*x) }, -1, 1, 70, 24, 1e-13},
		{"zero", func(float64) float64 { return 0 }, 0, 1, 1, 0, 0},
		{"constant", func(float64) float64 { return 0.1 }, 0, 1, 1, 0, 0},
		{"cubic", func(x float64) float64 { return x*x*x - x }, -2, 3, 1, 3, 2e-15},
		{"kink on a curve", func(x float64) float64 { return math.Abs(x-0.3) + math.Exp(x) }, 0, 1, 2, 12, 4e-15},
		{"many kinks", func(x float64) float64 { return math.Abs(math.Sin(x)) }, 0, 1000, 319, 18, 4e-15},
		{"many jumps", func(x float64) float64 { return math.Mod(x, 0.1) }, 0, 10, 100, 1, 4e-15},
		{"C1 joint", func(x float64) float64 { return 1 + math.Pow(max(x-0.3, 0), 2) }, 0, 1, 2, 2, 4e-15},
		{"C2 joints", func(x float64) float64 { return cubic.At(x / 0.3) }, 0, 1.1, 7, 24, 4e-15}, // each may cost a cell
		{"sinc from 0", func(x float64) float64 { return math.Sin(x) / x }, 0, 10, 2, 24, 4e-15},
		{"sinc across 0", func(x float64) float64 { return math.Sin(x) / x }, -20, 20, 4, 24, 4e-15},
		{"x log x", func(x float64) float64 { return x * math.Log(x) }, 0, 1, 25, 24, 4e-15},
		{"cancelling at 0", func(x float64) float64 { return x / (math.Exp(x) - 1) }, 0, 1, 1, 12, 1e-11},
		{"narrow bump", func(x float64) float64 { return 1 + math.Exp(-(x-0.37)*(x-0.37)/4e-8) }, 0, 1, 12, 24, 4e-15},
		{"narrow box", func(x float64) float64 { return oneIf(x > 0.371 && x < 0.372) }, 0, 1, 3, 0, 0},
		{"zero on a binary grid", func(x float64) float64 { return math.Sin(4096 * math.Pi * x) }, 0, 1, 2048, 24, 1e-11},
		{"far away", math.Sin, 1e9, 1e9 + 10, 2, 24, 4e-15},
		{"far away, rounding x", func(x float64) float64 { return math.Sin(3.1 * x) }, 1e9, 1e9 + 10, 4, 24, 4e-6},
		{"far line", func(x float64) float64 { return x - 1e12 }, 1e12, 1e12 + 1, 1, 1, 1e-15},
		{"tiny interval", func(x float64) float64 { return math.Sin(x * 1e201) }, 0, 1e-200, 2, 24, 8e-15},
		{"few floats", math.Exp, 1, 1 + 1e-14, 1, 1, 4e-15},
		{"two floats", math.Exp, 1, math.Nextafter(1, 2), 1, 0, 4e-15},
		{"mild noise", func(x float64) float64 { return (math.Sin(x) + 1e4) - 1e4 }, 0, 3, 1, 14, 1e-11},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := fitted(t, c.f, c.lo, c.hi)
			if lo, hi := g.Bounds(); lo != c.lo || hi != c.hi || g.Len() > c.cells || g.Degree() > c.degree {
				t.Errorf("%d cells of degree %d on [%v, %v], want at most %d of degree %d", g.Len(), g.Degree(), lo, hi, c.cells, c.degree)
			}
			agreeAt(t, c.name, spreadOver(g), g, c.f, c.tolerance)
		})
	}
}

func TestApproximateHoldsUpToASingularEnd(t *testing.T) {
	xs := breaksBy(400, func(i float64) float64 { return math.Pow(0.7, i) })
	agreeAt(t, "sqrt", append(xs, 0), fitted(t, math.Sqrt, 0, 1), math.Sqrt, 4e-15)
}

func TestApproximateFindsEdgesToTheLastBit(t *testing.T) {
	rng := seeded(1)
	places := append(breaksBy(50, func(float64) float64 { return 3*rng.Float64() - 1 }), 0.3, 0, 0.5, 1e-9, -1+1e-9, 2-1e-9)
	for _, c := range places {
		for name, f := range map[string]goFunc{
			"kink": func(x float64) float64 { return math.Abs(x - c) },
			"step": func(x float64) float64 { return oneIf(x >= c) },
			"sign": func(x float64) float64 { return oneIf(x > c) - oneIf(x < c) },
		} {
			if g := fitted(t, f, -1, 2); !slices.Equal(g.Breaks(), []float64{-1, c, 2}) || g.Degree() > 1 {
				t.Errorf("%s at %v: degree %d on %v", name, c, g.Degree(), g.Breaks())
			}
		}
		noisy := func(x float64) float64 { return math.Abs(math.Exp(x) - math.Exp(c)) }
		g := fitted(t, noisy, -1, 2)
		agreeAt(t, "noisy kink", append(spreadOver(g), c), g, noisy, 4e-15)
		if g.Len() != 2 {
			t.Errorf("noisy kink at %v: %v", c, g.Breaks())
		}
	}
}

func TestApproximateIgnoresAmplitude(t *testing.T) {
	f := func(x float64) float64 { return math.Abs(math.Sin(7 * x)) }
	want := fitted(t, f, 0, 2)
	for _, amplitude := range []float64{0x1p-900, 0x1p900} {
		g := fitted(t, func(x float64) float64 { return amplitude * f(x) }, 0, 2)
		if !slices.Equal(g.Breaks(), want.Breaks()) || g.Degree() != want.Degree() {
			t.Errorf("amplitude %g: degree %d on %v, want %d on %v", amplitude, g.Degree(), g.Breaks(), want.Degree(), want.Breaks())
		}
		agree(t, "scaled back", g.MulScalar(1/amplitude), want.At, 1e-15)
	}
}

func TestApproximateMeetsItsTolerance(t *testing.T) {
	for name, f := range map[string]goFunc{
		"wave": func(x float64) float64 { return 100 * math.Sin(30*x) },
		"cusp": func(x float64) float64 { return math.Sqrt(math.Abs(x - 0.3)) },
		"kink": func(x float64) float64 { return max(math.Cos(5*x), x/3) },
	} {
		for _, degree := range []int{1, 3, 24} {
			for _, tolerance := range []float64{1e-1, 1e-2, 1e-3, 1e-5} {
				g := fitted(t, f, 0, 1, ppoly.Tolerance(tolerance), ppoly.Degree(degree), ppoly.MaxCells(20000))
				agreeAt(t, fmt.Sprint(name, ", degree ", degree), append(spreadOver(g), probes(g)...), g, f, tolerance)
				if g.Degree() > degree {
					t.Errorf("%s: degree %d is above %d", name, g.Degree(), degree)
				}
			}
		}
	}
	single := func(x float64) float64 { return float64(float32(math.Sin(x))) }
	if g := fitted(t, single, 0, 3, ppoly.Tolerance(1e-6)); g.Len() != 1 || g.Degree() > 10 {
		t.Errorf("a loose tolerance still takes %d cells of degree %d", g.Len(), g.Degree())
	}
}

func TestBreakpointsAreKeptAndRevealNeedles(t *testing.T) {
	needle := func(x float64) float64 { return oneIf(x >= 0.4 && x < 0.4+1e-9) }
	g := fitted(t, needle, 0, 1, ppoly.Breakpoints(0.7, 0.4+1e-9, 5, 0.4), ppoly.Breakpoints(0.7, 0), ppoly.Option{})
	if !slices.Equal(g.Breaks(), []float64{0, 0.4, 0.4 + 1e-9, 0.7, 1}) {
		t.Errorf("breakpoints %v", g.Breaks())
	}
	near(t, "integral", g.Integral(), 1e-9, 1e-16)
}

func TestApproximateSaysWhereItFails(t *testing.T) {
	rng := seeded(2)
	for _, c := range []struct {
		f         goFunc
		kind      error
		x, within float64
	}{
		{math.Tan, ppoly.ErrNoConvergence, math.Pi / 2, 1e-15},
		{func(x float64) float64 { return math.Log(math.Abs(math.Cos(x))) }, ppoly.ErrNoConvergence, math.Pi / 2, 1e-15},
		{func(x float64) float64 { return math.Sin(x) / x / x }, ppoly.ErrNoConvergence, 0, 1e-15},
		{func(x float64) float64 { return math.Sin(1 / x) }, ppoly.ErrNoConvergence, 0, 1e-15},
		{func(x float64) float64 { return math.Sin(1 / (2 - x)) }, ppoly.ErrNoConvergence, 2, 1e-3},
		{func(x float64) float64 { return x + oneIf(x > 1.5)*1e-4*rng.Float64() }, ppoly.ErrNoConvergence, 1.5, 1e-3},
		{func(x float64) float64 { return 1 / (x - 0.3) }, ppoly.ErrInvalid, 0.3, 0},
		{math.Log, ppoly.ErrInvalid, 0, 0},
		{func(x float64) float64 { return math.Sqrt(1.2 - x) }, ppoly.ErrInvalid, 1.2, 2e-3},
		{func(x float64) float64 { return 1e305 * oneIf(x > 1) }, ppoly.ErrTooLarge, 1, 2e-3},
	} {
		_, err := ppoly.Approximate(c.f, 0, 2, ppoly.MaxCells(500))
		failsNear(t, err, c.kind, c.x, c.within)
	}
	_, err := ppoly.Approximate(math.Floor, 0, 10, ppoly.MaxCells(4))
	failsNear(t, err, ppoly.ErrNoConvergence, 4, 0)
}

func TestApproximateRefusesBadArguments(t *testing.T) {
	for word, opt := range map[string]ppoly.Option{
		"tolerance -1":        ppoly.Tolerance(-1),
		"tolerance NaN":       ppoly.Tolerance(math.NaN()),
		"degree -1":           ppoly.Degree(-1),
		"MaxCells(0)":         ppoly.MaxCells(0),
		"breakpoint 1 is NaN": ppoly.Breakpoints(0.5, math.NaN()),
	} {
		_, err := ppoly.Approximate(math.Sin, 0, 1, opt)
		isFault(t, err, ppoly.ErrInvalid, "Approximate", word)
	}
	for _, hi := range []float64{0, -1, math.Inf(1), math.NaN()} {
		_, err := ppoly.Approximate(math.Sin, 0, hi)
		isFault(t, err, ppoly.ErrInvalid, "interval")
	}
	_, err := ppoly.Approximate(nil, 0, 1)
	isFault(t, err, ppoly.ErrInvalid, "nil")
	_, err = ppoly.Approximate(math.Sin, 0, 1, ppoly.Degree(256))
	isFault(t, err, ppoly.ErrTooLarge, "256")
	_, err = ppoly.Approximate(math.Sin, 0, 1, ppoly.Breakpoints(0.5), ppoly.MaxCells(1))
	isFault(t, err, ppoly.ErrInvalid, "MaxCells")
}

func BenchmarkApproximate(b *testing.B) {
	for b.Loop() {
		ppoly.Must(ppoly.Approximate(func(x float64) float64 { return math.Exp(x) * math.Sin(40*x) }, 0, 1))
	}
}

func ExampleApproximate() {
	f := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return math.Abs(x - 0.3) }, 0, 1))
	fmt.Printf("%v, degree %d, integral %.14f\n", f.Breaks(), f.Degree(), f.Integral())
	_, err := ppoly.Approximate(math.Log, 0, 1)
	fmt.Println(err)
	// Output:
	// [0 0.3 1], degree 1, integral 0.29000000000000
	// ppoly: Approximate: invalid argument: the function is -Inf at x = 0
}
