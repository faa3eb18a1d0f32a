package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// A shape is a smooth function with the roots of itself and of its derivatives, in closed form, on the whole line.
type shape struct {
	name  string
	f     func(float64) float64
	reach float64     // the half-width of the widest interval that is tried
	roots [][]float64 // of f, f′, f″, …
}

func everyPi(offset float64) (xs []float64) {
	for k := -20.0; k <= 20; k++ {
		xs = append(xs, k*math.Pi+offset)
	}
	return xs
}

var shapes = []shape{
	{"bell", func(x float64) float64 { return math.Exp(-x * x / 2) }, 15, [][]float64{{}, {0}, {-1, 1}, {-math.Sqrt(3), 0, math.Sqrt(3)}}},
	{"hypot", func(x float64) float64 { return math.Hypot(1, x) }, 8, [][]float64{{}, {0}, {}, {0}}},
	{"tanh", math.Tanh, 6, [][]float64{{0}, {}, {0}, {-math.Atanh(1 / math.Sqrt(3)), math.Atanh(1 / math.Sqrt(3))}}},
	{"log", func(x float64) float64 { return math.Log1p(x * x) }, 9, [][]float64{{0}, {0}, {-1, 1}, {-math.Sqrt(3), 0, math.Sqrt(3)}}},
	{"Runge", func(x float64) float64 { return 1 / (1 + x*x) }, 9, [][]float64{{}, {0}, {-1 / math.Sqrt(3), 1 / math.Sqrt(3)}, {-1, 0, 1}}},
	{"sin", math.Sin, 40, [][]float64{everyPi(0), everyPi(math.Pi / 2), everyPi(0), everyPi(math.Pi / 2)}},
	{"(x−1)·exp(−x)", func(x float64) float64 { return (x - 1) * math.Exp(-x) }, 60, [][]float64{{1}, {2}, {3}, {4}}},
	{"erfc", math.Erfc, 3, [][]float64{{}, {}, {0}, {-math.Sqrt(0.5), math.Sqrt(0.5)}}},
}

// checkDerivatives holds the roots, extrema and jumps of g(x) = shape(x/scale), and of its derivatives, to the closed forms.
func checkDerivatives(t *testing.T, what string, s shape, g ppoly.Poly, scale float64) {
	t.Helper()
	lo, hi := g.Bounds()
	inside := func(xs []float64) (kept []float64) {
		for _, x := range xs {
			if x *= scale; x > lo && x < hi {
				kept = append(kept, x)
			}
		}
		return kept
	}
	for order, roots := range s.roots {
		name, tolerance := fmt.Sprintf("%s of %s on [%v, %v], derivative %d", what, s.name, lo, hi, order), 1e-7*math.Pow(20, float64(order))*scale
		analysisSame(t, name+": roots", g.Roots(), inside(roots), tolerance)
		if jumps := g.Jumps(); len(jumps) > 0 {
			t.Errorf("%s: jumps %v", name, jumps)
		}
		if order+1 < len(s.roots) {
			maxima, _ := g.LocalMaxima()
			minima, _ := g.LocalMinima()
			if want := len(inside(s.roots[order+1])) + 2; len(maxima)+len(minima) != want { // each bound is one
				t.Errorf("%s: maxima %v and minima %v, want %d in all", name, maxima, minima, want)
			}
		}
		g = g.D()
	}
}

func TestRootsExtremaAndJumpsOfApproximations(t *testing.T) {
	rng := seeded(12)
	for _, s := range shapes {
		for trial := range 40 {
			// Symmetric intervals put the roots on breakpoints.
			hi := s.reach * (0.1 + 0.9*rng.Float64())
			lo, scale, height := -hi, 1.0, 1.0
			if trial%2 == 1 {
				lo = -s.reach * rng.Float64()
			}
			if trial%4 >= 2 {
				scale, height = math.Pow(10, 40*rng.Float64()-20), math.Pow(10, 200*rng.Float64()-100)
			}
			f := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return height * s.f(x/scale) }, lo*scale, hi*scale))
			checkDerivatives(t, "Approximate", s, f, scale)
		}
	}
}

func TestInheritedErrorPassesThroughAlgebraAndFiles(t *testing.T) {
	for _, s := range shapes {
		for _, hi := range []float64{s.reach / 3.1, s.reach / 4.7, s.reach / 1.9} {
			f := ppoly.Must(ppoly.Approximate(s.f, -hi, hi))
			one := ppoly.Box(-hi, hi).Upscale(3).AddScalar(0)
			square := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return 2 + x*x/(hi*hi) }, -hi, hi))
			for what, g := range map[string]ppoly.Poly{
				"a sum":           f.MulScalar(3).Sub(f.Upscale(1).MulScalar(2)),
				"a combination":   ppoly.Combine([]float64{1e30, -2e30, 2e30}, []ppoly.Poly{f, f, f}),
				"a product":       f.Mul(one.MulScalar(1e-9)),
				"a quotient":      ppoly.Must(f.Mul(square).Div(square)),
				"a composition":   ppoly.Must(f.Compose(func(y float64) float64 { return 7 * y })),
				"moves":           f.Shift(0.3).Stretch(-2).S(1).Stretch(-1).Shift(-0.3),
				"calculus":        f.Antiderivative().D(),
				"a constant":      f.AddScalar(0),
				"an envelope":     f.Maximum(f),
				"a simple form":   first(f.Upscale(1).Simplify(0)),
				"the binary file": fileLoaded(t, fileSaved(t, f, ".ppoly")),
				"the JSON file":   fileLoaded(t, fileSaved(t, f, ".json")),
				"the .npz file":   fileLoaded(t, fileSaved(t, f, ".npz")),
			} {
				checkDerivatives(t, what, s, g, 1)
			}
		}
	}
}

func TestAnIdentityHoldsToTheInheritedError(t *testing.T) {
	for _, hi := range []float64{1, 7, 30} {
		sin, cos := ppoly.Must(ppoly.Approximate(math.Sin, 0, hi)), ppoly.Must(ppoly.Approximate(math.Cos, 0, hi))
		for name, zero := range map[string]ppoly.Poly{
			"sin² + cos² − 1": sin.Pow(2).Add(cos.Mul(cos)).AddScalar(-1), "sin′ − cos": sin.D().Sub(cos), "sin″ + sin": sin.D().D().Add(sin),
			"∫cos − sin": cos.Antiderivative().Sub(sin),
		} {
			if roots, plateaus := zero.Roots(), zero.Plateaus(0); len(roots) > 0 || len(plateaus) != 1 || plateaus[0] != [2]float64{0, hi} {
				t.Errorf("%s on [0, %v] has the roots %v and the plateaus %v", name, hi, roots, plateaus)
			}
		}
	}
}

func TestSmallFeaturesSurviveTheInheritedError(t *testing.T) {
	for _, size := range []float64{1e-3, 1e-6, 1e-9} {
		f := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return math.Cos(x) + size*math.Abs(x-0.7) }, -2, 3, ppoly.Breakpoints(0.7)))
		if jumps := f.D().Jumps(); len(jumps) != 1 || math.Abs((jumps[0].Right-jumps[0].Left)/(2*size)-1) > 0.01 {
			t.Errorf("a kink of %v gives the jumps %v", size, jumps)
		}
		level := 1 - size*size
		if size > 1e-7 {
			analysisSame(t, "a close pair", ppoly.Must(ppoly.Approximate(math.Cos, -2, 3)).Solve(level), []float64{-math.Acos(level), math.Acos(level)}, size/100)
		}
	}
}

func TestMaxIsTheLeftmostOfEqualCrests(t *testing.T) {
	for hi := 8.0; hi < 200; hi *= 1.3 {
		f := ppoly.Must(ppoly.Approximate(math.Sin, 0, hi))
		top, _ := f.Max()
		bottom, _ := f.Min()
		analysisSame(t, fmt.Sprint("sin on [0, ", hi, "]"), []float64{top, bottom}, []float64{math.Pi / 2, 3 * math.Pi / 2}, 1e-9)
	}
}

func TestDerivativesOfSplinesJumpOnlyWhereTheyShould(t *testing.T) {
	for _, n := range []int{10, 300, 20_000} {
		for _, offset := range []float64{0, 1000} {
			x := galerkin.Grid(0, 7, n)
			y := make([]float64, len(x))
			for i := range y {
				y[i] = offset + math.Sin(x[i])
			}
			cubic, box := ppoly.Must(spline.Cubic(x, y)), ppoly.Box(0, 7)
			for name, f := range map[string]ppoly.Poly{
				"Cubic": cubic, "Uniform": ppoly.Must(spline.Uniform(0, x[1], y, 3, filter.Mirror)), "Fit": ppoly.Must(spline.Fit(x, y, x[3:3+n/3])),
				"Smooth": ppoly.Must(spline.Smooth(x, y, spline.Lambda(1e-3))), "a product": cubic.Mul(cubic.Upscale(1)).Sub(cubic),
				"an integral": ppoly.Must(spline.Pchip(x, y)).Antiderivative(), "a file": fileLoaded(t, fileSaved(t, cubic, ".ppoly")),
				"Solve": ppoly.Must(galerkin.Problem{Source: box, Reaction: box}.Solve(ppoly.Must(galerkin.BSplines(x, 3, galerkin.Free)))),
			} {
				if a, b, c := len(f.Jumps()), len(f.D().Jumps()), len(f.D().D().Jumps()); a+b+c > 0 {
					t.Errorf("%s of %d samples near %v: %d, %d and %d jumps in f, f′ and f″", name, n, offset, a, b, c)
				}
			}
			if got := len(ppoly.Must(spline.Linear(x, y)).D().Jumps()); got < n*99/100-1 {
				t.Errorf("the slope of %d lines has only %d jumps", n, got)
			}
			if got := len(cubic.Add(ppoly.Box(1, 2)).Restrict(0.5, 3).Jumps()); got != 4 {
				t.Errorf("a cubic plus a box has %d jumps, want 4", got)
			}
		}
	}
}

func TestDerivativesOfConvolutionsJumpOnlyWhereTheyShould(t *testing.T) {
	for _, start := range []float64{0, 1e6} {
		for _, n := range []int{100, 1000, 60_000} {
			x := galerkin.Grid(start, start+8, n)
			y := make([]float64, len(x))
			for i := range y {
				y[i] = 2 + math.Sin(x[i]-start)
			}
			f, kernel := ppoly.Must(spline.Cubic(x, y)), ppoly.Must(spline.Uniform(0, 8/float64(n), y[:41], 3, filter.Mirror))
			// The slope jumps at the sums of the operands' ends.
			for want, g := range map[int]ppoly.Poly{3: f.Convolution(f), 4: f.Convolution(kernel)} {
				if a, b := len(g.Jumps()), len(g.D().Jumps()); a != 0 || b != want {
					t.Errorf("%d cells from %v: %d jumps and %d in the slope, want 0 and %d", n, start, a, b, want)
				}
			}
		}
	}
}

func TestATailBelowTheToleranceHasNoRoot(t *testing.T) {
	rng := seeded(4)
	tails := map[string]func(float64) float64{
		"erfc": math.Erfc, "exp": func(x float64) float64 { return math.Exp(-3 * x) }, "1 − tanh": func(x float64) float64 { return 1 - math.Tanh(2*x) },
		"power": func(x float64) float64 { return math.Pow(1+x, -14) }, "valley": func(x float64) float64 { return math.Exp(-x*x) + math.Exp(-(x-11)*(x-11)) },
	}
	for name, f := range tails {
		for trial := range 60 {
			hi, tolerance := 2+10*rng.Float64(), []float64{0, 1e-12, 1e-8, 1e-4}[trial%4]
			g := ppoly.Must(ppoly.Approximate(f, 0, hi, ppoly.Tolerance(tolerance)))
			if roots := g.Roots(); len(roots) > 0 {
				t.Errorf("%s on [0, %v] at tolerance %v has the roots %v", name, hi, tolerance, roots)
			}
		}
	}
}

func TestMultipleRootsOfApproximations(t *testing.T) {
	for m := 1; m <= 12; m++ {
		for _, at := range []float64{0, 0.3, 0.5, 1} {
			for _, tolerance := range []float64{0, 1e-12, 1e-6} {
				if tolerance > 0 && m > 3 {
					continue
				}
				f := func(x float64) float64 { return math.Pow(x-at, float64(m)) * math.Exp(x) }
				g := ppoly.Must(ppoly.Approximate(f, 0, 1, ppoly.Tolerance(tolerance)))
				analysisSame(t, fmt.Sprint("multiplicity ", m, " at tolerance ", tolerance), g.Roots(), []float64{at}, 1e-7+100*tolerance)
			}
		}
	}
}

func TestASmallPartAroundAMultipleRootHasOneRoot(t *testing.T) {
	line := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{-0.3, 1}}))
	for m := 2; m <= 6; m++ {
		for reach := 0.1; math.Pow(reach, float64(m)) > 1e-12; reach /= 3 {
			analysisSame(t, fmt.Sprint("multiplicity ", m, " within ", reach), line.Pow(m).Restrict(0.3-reach, 0.3+2*reach).Roots(), []float64{0.3}, reach/10)
		}
	}
}

func TestRootsOnTheBoundsAtAnyTolerance(t *testing.T) {
	for _, tolerance := range []float64{0, 1e-12, 1e-9, 1e-6, 1e-4, 1e-3} {
		for crests := 1; crests <= 40; crests += 3 {
			hi := math.Pi * float64(crests)
			sin := ppoly.Must(ppoly.Approximate(math.Sin, 0, hi, ppoly.Tolerance(tolerance)))
			square := ppoly.Must(ppoly.Approximate(func(x float64) float64 { return math.Pow(math.Sin(x), 2) }, 0, hi, ppoly.Tolerance(tolerance*tolerance)))
			want := galerkin.Grid(0, hi, crests)
			analysisSame(t, fmt.Sprint("sin to ", hi, " at tolerance ", tolerance), sin.Roots(), want, 1e-12+4*tolerance)
			analysisSame(t, fmt.Sprint("sin² to ", hi, " at tolerance ", tolerance*tolerance), square.Roots(), want, 1e-7+4*tolerance)
		}
		for name, f := range map[string]func(float64) float64{"sqrt": math.Sqrt, "cbrt": math.Cbrt, "log1p": math.Log1p} {
			analysisSame(t, fmt.Sprint(name, " at tolerance ", tolerance), ppoly.Must(ppoly.Approximate(f, 0, 3, ppoly.Tolerance(tolerance))).Roots(), []float64{0}, 1e-12+4*tolerance)
		}
	}
}

func TestRootsOnRoundIntervals(t *testing.T) {
	for _, c := range []struct {
		shape  int
		lo, hi float64
	}{{0, -2, 2}, {0, -3, 3}, {1, -1, 1}, {2, -5, 5}, {3, -6, 6}, {6, 0, 60}, {7, -1, 10}} {
		s := shapes[c.shape]
		checkDerivatives(t, "Approximate", s, ppoly.Must(ppoly.Approximate(s.f, c.lo, c.hi)), 1)
	}
}

// The factor has too many cells for each to have its own magnitude, and spans many orders.
func TestAProductWithALargeFactorKeepsItsRoots(t *testing.T) {
	const hi = 40
	wave := ppoly.Must(ppoly.Approximate(math.Sin, 0, hi))
	for _, cells := range []int{4097, 50_001} {
		x := galerkin.Grid(0, hi, cells)
		y := make([]float64, len(x))
		for i := range y {
			y[i] = math.Exp(-3 * x[i])
		}
		decay := ppoly.Must(spline.Cubic(x, y)).MulScalar(2) // a GPU now holds it, if there is one
		analysisSame(t, "roots", wave.Mul(decay).Roots(), everyPi(0)[20:33], 1e-12)
		if roots := wave.D().D().Add(wave).Mul(decay).Roots(); len(roots) > 0 {
			t.Errorf("sin″ + sin times %d cells has %d roots", cells, len(roots))
		}
	}
}

func approximated(f func(float64) float64, lo, hi float64) ppoly.Poly {
	return ppoly.Must(ppoly.Approximate(f, lo, hi))
}

func TestStableRecurrencesKeepTheirRoots(t *testing.T) {
	x := approximated(func(x float64) float64 { return x }, -1, 1)
	for name, step := range map[string]func(n float64, a, b ppoly.Poly) ppoly.Poly{
		"Chebyshev": func(_ float64, a, b ppoly.Poly) ppoly.Poly { return x.Mul(b).MulScalar(2).Sub(a) },
		"Legendre": func(n float64, a, b ppoly.Poly) ppoly.Poly {
			return x.Mul(b).MulScalar((2*n + 1) / (n + 1)).Sub(a.MulScalar(n / (n + 1)))
		},
	} {
		a, b := approximated(func(float64) float64 { return 1 }, -1, 1), x
		for n := 1; n <= 80; n++ {
			if got := len(b.Roots()); got != n {
				t.Fatalf("%s's polynomial of degree %d has %d roots", name, n, got)
			}
			a, b = b, step(float64(n), a, b)
		}
	}
	sin, cos := approximated(math.Sin, 0, 20), approximated(math.Cos, 0, 20)
	for range 1000 {
		s, c := math.Sincos(0.7)
		sin, cos = sin.MulScalar(c).Add(cos.MulScalar(s)), cos.MulScalar(c).Sub(sin.MulScalar(s))
	}
	first := math.Pi - math.Mod(700, math.Pi)
	analysisSame(t, "sin(x + 700)", sin.Roots(), everyPi(first)[20:27], 1e-10)
}

func TestRootsOfPolynomialsOnWideIntervals(t *testing.T) {
	for hi := 10.0; hi < 1e11; hi *= 10 {
		analysisSame(t, fmt.Sprint("x⁴ − x² to ", hi), approximated(func(x float64) float64 { return x*x*x*x - x*x }, -hi, hi).Roots(), []float64{-1, 0, 1}, 1e-6)
		analysisSame(t, fmt.Sprint("1 + x² to ", hi), approximated(func(x float64) float64 { return 1 + x*x }, -hi, hi).Roots(), nil, 0)
	}
}

func TestASingularEndSpoilsNothingElse(t *testing.T) {
	slope := approximated(math.Sqrt, 0, 1).D()
	maxima, _ := slope.LocalMaxima()
	minima, _ := slope.LocalMinima()
	analysisSame(t, "extrema", append(maxima, minima...), []float64{0, 1}, 1e-20)
	raised := slope.Add(ppoly.Box(0.2, 0.4)).Restrict(1e-20, 1)
	analysisSame(t, "solutions", raised.Solve(2), []float64{0.0625, 0.25}, 1e-10)
	if jumps := raised.Jumps(); len(jumps) != 4 {
		t.Errorf("the jumps are %v", jumps)
	}
}

func TestPowersKeepTheirRoots(t *testing.T) {
	rng := seeded(8)
	for range 20 {
		lo, hi := 0.2+2.5*rng.Float64(), 19.3+2*rng.Float64()
		sin := approximated(math.Sin, lo, hi)
		for n := 2; n <= 8; n++ {
			name := fmt.Sprintf("sin^%d on [%v, %v]", n, lo, hi)
			analysisSame(t, name, sin.Pow(n).Roots(), everyPi(0)[21:27], 1e-4)
			analysisSame(t, name+", approximated", approximated(func(x float64) float64 { return math.Pow(math.Sin(x), float64(n)) }, lo, hi).Roots(), everyPi(0)[21:27], 1e-3)
		}
		size := ppoly.Must(sin.Mul(sin).Compose(math.Sqrt))
		analysisSame(t, "√(sin²)", size.Roots(), everyPi(0)[21:27], 1e-6)
		if jumps := size.Jumps(); len(jumps) > 0 {
			t.Errorf("√(sin²) on [%v, %v] has the jumps %v", lo, hi, jumps)
		}
	}
}

// Derivative n of a Gaussian has n roots.
func TestHighDerivativesAreRightOrRefused(t *testing.T) {
	for _, hi := range []float64{6, 7.3, 10} {
		f := approximated(func(x float64) float64 { return math.Exp(-x * x) }, -hi, hi)
		for n := range 11 {
			var roots []float64
			if err := ppoly.Try(func() { roots = f.Roots() }); err != nil && n > 5 {
				isFault(t, err, ppoly.ErrNoConvergence, "Roots", "lost in the error")
			} else if lost := f.Plateaus(0); len(roots) != n && (n <= 5 || len(roots) > 0 || len(lost) != 1 || lost[0] != [2]float64{-hi, hi}) {
				t.Errorf("derivative %d on ±%v has the roots %v and the plateaus %v: %v", n, hi, roots, lost, err)
			}
			if _, least := f.Abs().Min(); least < -1e-12*f.NormMax() {
				t.Errorf("the absolute value of derivative %d on ±%v falls to %v", n, hi, least)
			}
			f = f.D()
		}
	}
}

func TestASteepPotentialKeepsItsFeaturesInAnArchive(t *testing.T) {
	rng := seeded(6)
	for range 12 {
		lo, hi := math.Pow(10, -3*rng.Float64())/2, 3+20*rng.Float64()
		v := approximated(func(r float64) float64 { return 4 * (math.Pow(r, -12) - math.Pow(r, -6)) }, lo, hi)
		force := fileLoaded(t, fileSaved(t, v, ".npz")).D()
		maxima, _ := force.LocalMaxima()
		analysisSame(t, fmt.Sprint("from ", lo), append(force.Roots(), maxima...), []float64{math.Pow(2, 1.0/6), math.Pow(26.0/7, 1.0/6)}, 1e-7)
		if n := len(force.Jumps()) + len(force.Plateaus(0)); n > 0 {
			t.Errorf("from %v there are %d jumps and plateaus", lo, n)
		}
	}
}

func TestFlatRootsCloseToABound(t *testing.T) {
	for _, gap := range []float64{0.066, 0.08, 0.1, 0.15, 0.3} {
		for _, bounds := range [][2]float64{{0.77, 8*math.Pi + gap}, {math.Pi - gap, 27}} {
			if got := approximated(math.Sin, bounds[0], bounds[1]).Pow(8).Roots(); len(got) != 8 {
				t.Errorf("sin⁸ on %v has the roots %v, want 8", bounds, got)
			}
		}
	}
}

func TestACoarseErrorDoesNotMoveASimpleRoot(t *testing.T) {
	f := ppoly.Must(ppoly.Approximate(math.Sin, 0.5, 20, ppoly.Tolerance(1e-3))).D().D().D()
	roots := f.Roots()
	if len(roots) != 6 {
		t.Fatalf("roots %v, want 6", roots)
	}
	for k, x := range roots {
		if want := (float64(k) + 0.5) * math.Pi; math.Abs(x-want) > 0.03 {
			t.Errorf("root %v, want %v", x, want)
		}
	}
}
