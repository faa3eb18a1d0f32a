package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// everywhereIn returns points across f's bounds, and in each of its cells however narrow.
func everywhereIn(f ppoly.Poly) []float64 {
	xs := spreadOver(f)[:300]
	for i := range f.Len() {
		for _, t := range []float64{1e-6, 0.03, 0.41, 0.77, 1 - 1e-6} {
			if x := f.Break(i) + t*(f.Break(i+1)-f.Break(i)); x > f.Break(i) && x < f.Break(i+1) {
				xs = append(xs, x)
			}
		}
	}
	return xs
}

// agreeLocally fails unless got has nine digits of want, relative to size at each point, down to 1e-100 of the largest.
// A nil size is want's absolute value.
func agreeLocally(t *testing.T, name string, got ppoly.Poly, want, size goFunc) {
	t.Helper()
	if size == nil {
		size = func(x float64) float64 { return math.Abs(want(x)) }
	}
	xs, largest := everywhereIn(got), got.NormMax()
	for i, value := range got.Batch(xs) {
		x := xs[i]
		allowed := 1e-9 * size(x)
		if size(x) < 2e-100*largest {
			allowed = 2e-100 * largest
		}
		if !(math.Abs(value-want(x)) <= allowed) {
			t.Errorf("%s: %v at %v, want %v", name, value, x, want(x))
			return
		}
	}
}

func line(lo, hi float64) ppoly.Poly {
	return ppoly.Must(ppoly.FromBreaks([]float64{lo, hi}, [][]float64{{lo, hi - lo}}))
}

func TestApproximateIsAccurateWhereTheFunctionIsSmall(t *testing.T) {
	for _, c := range []struct {
		name    string
		f, size goFunc
		lo, hi  float64
		cells   int
	}{
		{"exp", math.Exp, nil, 0, 50, 10},
		{"Γ", math.Gamma, nil, 1, 30, 16},
		{"erfc", math.Erfc, nil, 0, 10, 16},
		{"exp(−1/x)", func(x float64) float64 { return math.Exp(-1 / x) }, nil, 0, 1, 50},
		{"x²⁰", func(x float64) float64 { return math.Pow(x, 20) }, nil, 0, 10, 40},
		{"x²⁰ − 1", func(x float64) float64 { return math.Pow(x, 20) - 1 }, func(x float64) float64 { return math.Pow(x, 20) + 1 }, 0, 10, 10},
		{"potential", func(r float64) float64 { return 2/(r*r) - 2/r }, func(r float64) float64 { return 2/(r*r) + 2/r }, 1e-8, 80, 40},
		{"near miss", func(x float64) float64 { return 1 + x*x }, nil, -1e8, 1.3e8, 10},
		{"near miss at an end", func(x float64) float64 { return 1 + x }, nil, 0, 1e20, 8},
		{"close roots", func(x float64) float64 { return x*x*x - x }, func(x float64) float64 { return 1 + math.Abs(x*x*x) }, -1e6, 1.3e6, 12},
		{"falling steps", func(x float64) float64 { return math.Exp(-math.Floor(x)) }, nil, 0, 100, 100},
		{"low steps", func(x float64) float64 { return math.Pow(0.95, math.Floor(x)) }, nil, 0, 1000, 1000},
		{"small beside a zero", func(x float64) float64 { return max(x, 1e-30*math.Exp(3*x)) }, func(x float64) float64 { return max(oneIf(x > -1e-9), 1e-30*math.Exp(3*x)) }, -9, 1, 14},
	} {
		g := fitted(t, c.f, c.lo, c.hi)
		if agreeLocally(t, c.name, g, c.f, c.size); g.Len() > c.cells {
			t.Errorf("%s takes %d cells, want at most %d", c.name, g.Len(), c.cells)
		}
	}
	if roots := fitted(t, func(x float64) float64 { return math.Pow(x, 20) - 1 }, 0, 10).Roots(); len(roots) != 1 || math.Abs(roots[0]-1) > 1e-10 {
		t.Errorf("x²⁰ − 1 has the roots %v", roots)
	}
}

func TestApproximateMatchesClosedFormsAtEveryScale(t *testing.T) {
	rng := seeded(11)
	for range 12 {
		for _, c := range []struct {
			name     string
			f, size  goFunc
			from, to float64 // the widest interval
		}{
			{"exp", math.Exp, nil, -150, 150},
			{"bell", func(u float64) float64 { return math.Exp(-u * u) }, nil, -40, 40},
			{"cosh", math.Cosh, nil, -100, 100},
			{"logistic", func(u float64) float64 { return 1 / (1 + math.Exp(-u)) }, nil, -300, 50},
			{"Lorentz⁴", func(u float64) float64 { return math.Pow(1+u*u, -4) }, nil, -1e5, 1e5},
			{"quartic", func(u float64) float64 { return 1 + u*u*u*u }, nil, -1e5, 1e5},
			{"cusp", func(u float64) float64 { return math.Exp(-math.Abs(u)) }, nil, -200, 200},
			{"ringing", func(u float64) float64 { return math.Exp(-u) * math.Cos(3*u) }, func(u float64) float64 { return math.Exp(-u) }, -5, 150},
			{"beats", func(u float64) float64 { return math.Exp(-u*u/20) * math.Pow(math.Sin(u), 2) }, func(u float64) float64 { return math.Exp(-u * u / 20) }, -40, 40},
			{"two roots", func(u float64) float64 { return u*u - 1 }, func(u float64) float64 { return u*u + 1 }, -1e7, 1e7},
		} {
			width, height := math.Pow(10, 12*rng.Float64()-6), math.Pow(10, 200*rng.Float64()-100)
			centre := width * 30 * rng.NormFloat64()
			lo, hi := centre+width*c.from*rng.Float64(), centre+width*c.to*rng.Float64()
			moved := func(f goFunc) goFunc {
				if f == nil {
					return nil
				}
				return func(x float64) float64 { return height * f((x-centre)/width) }
			}
			name := fmt.Sprintf("%g·%s((x − %v)/%v) on [%v, %v]", height, c.name, centre, width, lo, hi)
			agreeLocally(t, name, fitted(t, moved(c.f), lo, hi), moved(c.f), moved(c.size))
		}
	}
}

func TestZerosOfLowOrderCostNothing(t *testing.T) {
	rng := seeded(12)
	for order := 1; order <= 6; order++ {
		for _, root := range []float64{0, -1, 2, 0.5, 3*rng.Float64() - 1, 3*rng.Float64() - 1} {
			if g := fitted(t, func(x float64) float64 { return math.Pow(x-root, float64(order)) }, -1, 2); g.Len() != 1 || g.Degree() != order {
				t.Errorf("(x − %v)^%d takes %d cells of degree %d", root, order, g.Len(), g.Degree())
			}
		}
	}
	if g := fitted(t, func(x float64) float64 { return 1 + math.Sin(x) }, 0, 100); g.Len() > 16 {
		t.Errorf("1 + sin takes %d cells", g.Len())
	}
}

func TestZerosBesideBreakpointsKeepAFineMesh(t *testing.T) {
	f := ppoly.Must(fitted(t, math.Sin, 0, 1000).ProjectBreaks(breaksBy(8000, func(i float64) float64 { return i / 8 }), 3))
	if g := ppoly.Must(f.Compose(func(y float64) float64 { return y * y })); g.Len() != f.Len() || g.Degree() != 6 {
		t.Errorf("%d cells of degree %d", g.Len(), g.Degree())
	}
}

func TestToleranceStaysRelativeToTheLargestValue(t *testing.T) {
	g := fitted(t, math.Exp, 0, 200, ppoly.Tolerance(1e-10))
	if agreeAt(t, "exp", everywhereIn(g), g, math.Exp, 1e-10); g.Len() > 4 {
		t.Errorf("%d cells", g.Len())
	}
}

func TestNoiseIsJudgedWhereItIs(t *testing.T) {
	rng := seeded(13)
	for name, f := range map[string]goFunc{
		"1 − tanh":          func(x float64) float64 { return 1 - math.Tanh(x) },
		"1 + erf":           func(x float64) float64 { return 0.3 * (1 + math.Erf(x)) },
		"GELU":              func(x float64) float64 { return x * (1 + math.Erf(x)) },
		"softplus":          func(x float64) float64 { return math.Log(1 + math.Exp(x)) },
		"with a clean tail": func(x float64) float64 { return 1 - math.Tanh(x) + math.Exp(-math.Sqrt(1+x*x)) },
		"sech²":             func(x float64) float64 { return 1 - math.Tanh(x)*math.Tanh(x) },
	} {
		for range 20 {
			lo, hi := -60*rng.Float64(), 60*rng.Float64()
			g := fitted(t, f, lo, hi)
			if agreeAt(t, name, everywhereIn(g), g, f, 2e-14); g.Len() > 60 {
				t.Errorf("%s on [%v, %v] takes %d cells", name, lo, hi, g.Len())
			}
		}
	}
	// These have noise far above the rounding of their largest value, in steps that grow ever longer.
	for _, c := range []struct {
		f      goFunc
		lo, hi float64
		noise  float64
	}{
		{func(x float64) float64 { return (math.Exp(-x*x) + 1e5) - 1e5 }, -20, 20, 2e-11},
		{func(x float64) float64 { return math.Sqrt(x*x+1) - x }, 0, 1e6, 2e-10},
		{func(x float64) float64 { return math.Log(x+2) - math.Log(x+1) }, 0, 1e13, 1e-14},
		{func(x float64) float64 { return math.Log(1 + 1/(1+x*x)) }, -1e7, 1e9, 1e-15},
	} {
		for range 5 {
			g := fitted(t, c.f, c.lo*(0.5+rng.Float64()), c.hi*(0.5+rng.Float64()), ppoly.MaxCells(200))
			agreeAt(t, fmt.Sprint("stairs up to ", c.hi), everywhereIn(g), g, c.f, 16*c.noise)
		}
	}
	// The noise of the large part is far above the whole of the small part.
	clean := func(x float64) float64 { return math.Exp(-x) }
	noisy := func(x float64) float64 { return clean(x) + ((clean(4*x) + 1e5) - 1e5) - clean(4*x)*oneIf(x < 5) }
	g := fitted(t, noisy, 0, 100)
	agreeLocally(t, "beyond the noise", g.Restrict(7, 100), clean, nil)
}

func TestCancellingFormulasReachTheirLimits(t *testing.T) {
	// series returns Σ sign^i·x^(step·i) / (first + step·i)!.
	series := func(first, step int, sign float64) goFunc {
		return func(x float64) (sum float64) {
			for i := 40; i >= 0; i-- {
				sum += math.Pow(sign, float64(i)) * math.Pow(x, float64(step*i)) / math.Gamma(float64(first+step*i+1))
			}
			return sum
		}
	}
	rng := seeded(14)
	for _, c := range []struct {
		name    string
		f, want goFunc
	}{
		{"(x − sin x)/x³", func(x float64) float64 { return (x - math.Sin(x)) / (x * x * x) }, series(3, 2, -1)},
		{"(1 − cos x)/x²", func(x float64) float64 { return (1 - math.Cos(x)) / (x * x) }, series(2, 2, -1)},
		{"(eˣ − 1 − x)/x²", func(x float64) float64 { return (math.Exp(x) - 1 - x) / (x * x) }, series(2, 1, 1)},
		{"(eˣ − 1)/x", func(x float64) float64 { return (math.Exp(x) - 1) / x }, series(1, 1, 1)},
		{"(cos x − 1 + x²/2)/x⁴", func(x float64) float64 { return (math.Cos(x) - 1 + x*x/2) / (x * x * x * x) }, series(4, 2, -1)},
	} {
		intervals := [][3]float64{{0, -2, 1}, {0, 0, 1}, {0, -1, 0}, {0, -1, 1}, {0, 1e-10, 2}, {0, -0.1, 0.05}}
		for range 6 {
			intervals = append(intervals, [3]float64{3 * rng.NormFloat64(), -4 * rng.Float64(), 0.5 + 4*rng.Float64()})
		}
		for _, in := range intervals {
			hole, lo, hi := in[0], in[0]+in[1], in[0]+in[2]
			g := fitted(t, func(x float64) float64 { return c.f(x - hole) }, lo, hi)
			name := fmt.Sprintf("%s about %v on [%v, %v]", c.name, hole, lo, hi)
			agreeAt(t, name, append(probes(g), max(hole, lo)), g, func(x float64) float64 { return c.want(x - hole) }, 1e-9)
			if g.Len() > 6 {
				t.Errorf("%s takes %d cells", name, g.Len())
			}
		}
		agree(t, c.name+" of sin", ppoly.Must(fitted(t, math.Sin, -1, 7).Compose(c.f)), func(x float64) float64 { return c.want(math.Sin(x)) }, 1e-11)
	}
	planck := fitted(t, func(x float64) float64 { return x * x * x / (math.Exp(x) - 1) }, 0, 100)
	near(t, "Planck's integral", planck.Integral(), math.Pow(math.Pi, 4)/15, 1e-13)
}

func TestPolesAreRefusedAmidCancellation(t *testing.T) {
	for _, f := range []goFunc{
		func(x float64) float64 { return (1 - math.Cos(x)) / (x * x * x) },
		func(x float64) float64 { return (1-math.Cos(x))/(x*x) + 1e-9/x },
		func(x float64) float64 { return (math.Exp(x) - 1) / (x * x) },
	} {
		_, err := ppoly.Approximate(f, -1, 3, ppoly.MaxCells(100))
		failsNear(t, err, ppoly.ErrNoConvergence, 0, 1e-3)
	}
}

func TestComposeAndDivAreAccurateWhereTheyAreSmall(t *testing.T) {
	rng := seeded(15)
	for range 10 {
		lo, hi := -100*rng.Float64(), 100*rng.Float64()
		x, name := line(lo, hi), fmt.Sprintf(" on [%v, %v]", lo, hi)
		agreeLocally(t, "exp"+name, ppoly.Must(x.Compose(math.Exp)), math.Exp, nil)
		bell := func(x float64) float64 { return math.Exp(-x * x / 16) }
		agreeLocally(t, "bell"+name, ppoly.Must(x.Mul(x).Compose(func(y float64) float64 { return math.Exp(-y / 16) })), bell, nil)
		wave := fitted(t, func(x float64) float64 { return 40 * math.Sin(x/5) }, lo, hi)
		agreeLocally(t, "exp of a wave"+name, ppoly.Must(wave.Compose(math.Exp)), func(x float64) float64 { return math.Exp(wave.At(x)) }, nil)
		tail := func(y float64) float64 { return 1 - math.Tanh(y) }
		if g := ppoly.Must(x.Compose(tail)); g.Len() > 24 {
			t.Errorf("1 − tanh%s takes %d cells", name, g.Len())
		}
		growth, cosh := fitted(t, math.Exp, lo, hi), fitted(t, math.Cosh, lo, hi)
		agreeLocally(t, "exp/cosh"+name, ppoly.Must(growth.Div(cosh)), func(x float64) float64 { return math.Exp(x) / math.Cosh(x) }, nil)
		agreeLocally(t, "1/exp"+name, ppoly.Must(ppoly.Box(lo, hi).Div(growth)), func(x float64) float64 { return math.Exp(-x) }, nil)
	}
}
