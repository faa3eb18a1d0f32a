package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

var inf = math.Inf(1)

type integrand = func(x float64) float64

// integrates fails unless the integral is within the relative tolerance, and within its own estimate.
func integrates(t *testing.T, name string, f integrand, lo, hi, want, tolerance float64, opts ...ppoly.Option) {
	t.Helper()
	calls := 0
	got, estimate, err := ppoly.Integrate(func(x float64) float64 {
		if calls++; x < min(lo, hi) || x > max(lo, hi) || math.IsInf(x, 0) {
			t.Fatalf("%s was called at %v", name, x)
		}
		return f(x)
	}, lo, hi, opts...)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	t.Logf("%-28s error %.1e, estimate %.1e, %d calls", name, math.Abs(got/want-1), estimate/math.Abs(want), calls)
	near(t, name, got, want, tolerance*math.Abs(want))
	near(t, name+", by its estimate,", got, want, estimate+4e-16*math.Abs(want))
}

func TestIntegrateMatchesClosedForms(t *testing.T) {
	const euler = 0.57721566490153286061
	sin, cos, exp, log, sqrt, pow, pi := math.Sin, math.Cos, math.Exp, math.Log, math.Sqrt, math.Pow, math.Pi
	for _, c := range []struct {
		name         string
		f            integrand
		lo, hi, want float64
	}{
		{"exp", exp, 0, 1, math.E - 1},
		{"reversed", exp, 0, -inf, -1},
		{"kink", func(x float64) float64 { return math.Abs(x - 0.3) }, 0, 1, 0.29},
		{"steps", math.Floor, 0, 10.5, 50},
		{"narrow peak", func(x float64) float64 { return 1 / (1e-12 + x*x) }, -1, 1, 2e6 * math.Atan(1e6)},
		{"cancelling formula", func(x float64) float64 { return (1 - cos(x)) / (x * x) }, 0, 1, 0.48638537623532273234},
		{"200 decades", func(x float64) float64 { return 1 / x }, 1, 1e200, 200 * math.Ln10},
		{"log", log, 0, 1, -1},
		{"log at 1", func(x float64) float64 { return log(1 - x) }, 0, 1, -1},
		{"two logs", func(x float64) float64 { return log(x) * log(1-x) }, 0, 1, 2 - pi*pi/6},
		{"log over root", func(x float64) float64 { return log(x) / sqrt(x) }, 0, 1, -4},
		{"log over root at 1", func(x float64) float64 { return log(1-x) / sqrt(1-x) }, 0, 1, -4},
		{"log sin", func(x float64) float64 { return log(sin(x)) }, 0, pi, -pi * math.Ln2},
		{"arcsine", func(x float64) float64 { return 1 / sqrt(1-x*x) }, -1, 1, pi},
		{"semicircle", func(x float64) float64 { return sqrt(1 - x*x) }, -1, 1, pi / 2},
		{"root of tan", func(x float64) float64 { return sqrt(math.Tan(x)) }, 0, pi / 2, pi / math.Sqrt2},
		{"pendulum", func(x float64) float64 { return 1 / sqrt(cos(x)-cos(1)) }, 0, 1, 2.368799113030595532},
		{"singular at 0 inside", func(x float64) float64 { return 1 / sqrt(math.Abs(x)) }, -1, 4, 6},
		{"nearly singular at 0", func(x float64) float64 { return 1 / sqrt(x+1e-20) }, 0, 1, 2 - 2e-10},
		{"nearly singular at 1", func(x float64) float64 { return 1/sqrt(1-x+0x1p-32) + log(x) }, 0, 1, 2*sqrt(1+0x1p-32) - 0x1p-15 - 1},
		{"guarded singularity", func(x float64) float64 {
			if x == 0 {
				return 0
			}
			return 1 / sqrt(x)
		}, 0, 1, 2},
		{"sin(1/x)", func(x float64) float64 { return sin(1 / x) }, 0, 1, 0.50406706190692837199},
		{"bell", func(x float64) float64 { return exp(-x * x) }, -inf, inf, math.SqrtPi},
		{"far bell", func(x float64) float64 { return exp(-(x - 1000) * (x - 1000)) }, -inf, inf, math.SqrtPi},
		{"two bells", func(x float64) float64 { return exp(-x*x) + exp(-(x+700)*(x+700)) }, -inf, inf, 2 * math.SqrtPi},
		{"bell from afar", func(x float64) float64 { return exp(-x * x) }, -1e6, inf, math.SqrtPi},
		{"bell's tail", func(x float64) float64 { return exp(-x * x) }, 10, inf, math.SqrtPi / 2 * math.Erfc(10)},
		{"Cauchy", func(x float64) float64 { return 1 / (1 + x*x) }, -inf, inf, pi},
		{"Planck", func(x float64) float64 { return x * x * x / (exp(x) - 1) }, 0, inf, pow(pi, 4) / 15},
		{"logistic", func(x float64) float64 { return exp(x) / ((1 + exp(x)) * (1 + exp(x))) }, -inf, inf, 1},
		{"NaN far out", func(x float64) float64 { return exp(0.875*x) / (1 + exp(x)) }, -inf, inf, pi / sin(pi/8)},
		{"very far bell", func(x float64) float64 { return exp(-(x - 1e5) * (x - 1e5)) }, 0, inf, math.SqrtPi},
		{"Euler", func(x float64) float64 { return exp(-x) * log(x) }, 0, inf, -euler},
		{"overflowing tail", func(x float64) float64 { return pow(x, 8.875) / (1 + pow(x, 10)) }, 0, inf, pi / 10 / sin(0.0125*pi)},
		{"damped", func(x float64) float64 { return exp(-x/100) * sin(x) }, 0, inf, 1 / 1.0001},
		{"sinc", func(x float64) float64 { return sin(x) / x }, 0, inf, pi / 2},
		{"sinc squared", func(x float64) float64 { return pow(sin(x)/x, 2) }, -inf, inf, pi},
		{"cos over Cauchy", func(x float64) float64 { return cos(x) / (1 + x*x) }, -inf, inf, pi / math.E},
		{"Fresnel", func(x float64) float64 { return sin(x * x) }, 0, inf, sqrt(pi / 8)},
		{"Bessel", math.J0, 0, inf, 1},
	} {
		integrates(t, c.name, c.f, c.lo, c.hi, c.want, 2e-13)
	}
}

func TestIntegrateSweepsPowersAndScales(t *testing.T) {
	for _, a := range []float64{0.01, 0.1, 1.0 / 3, 0.5, 0.9, 1.5} {
		name := fmt.Sprintf("%.2g", a)
		integrates(t, "gamma "+name, func(x float64) float64 { return math.Pow(x, a-1) * math.Exp(-x) }, 0, inf, math.Gamma(a), 1e-13)
		integrates(t, "tail "+name, func(x float64) float64 { return math.Pow(1-x, -1-a) }, -inf, 0, 1/a, 1e-13)
		for _, ends := range [][2]float64{{0, 1}, {-3, -0.7}, {1000, 1001.1}} {
			lo, hi := ends[0], ends[1]
			want := math.Gamma(a) * math.Gamma(a) / math.Gamma(2*a) * math.Pow(hi-lo, 2*a-1)
			integrates(t, fmt.Sprint("beta ", name, ends), func(x float64) float64 { return math.Pow((x-lo)*(hi-x), a-1) }, lo, hi, want, 1e-13)
		}
	}
	for _, s := range []float64{1e-25, 1e-9, 1e9, 1e40} {
		integrates(t, fmt.Sprint("decay ", s), func(x float64) float64 { return math.Exp(-x / s) }, 0, inf, s, 1e-13)
		integrates(t, fmt.Sprint("Cauchy ", s), func(x float64) float64 { return 1 / (s*s + x*x) }, -inf, inf, math.Pi/s, 1e-13)
		integrates(t, fmt.Sprint("root ", s), func(x float64) float64 { return 1 / math.Sqrt(s-x) }, 0, s, 2*math.Sqrt(s), 1e-13)
	}
}

// These formulas lose their digits towards the singularity, where a strong one has much of its integral.
func TestIntegrateMatchesBetaFunctionsThatCancel(t *testing.T) {
	beta := func(a, b float64) float64 { return math.Gamma(a) * math.Gamma(b) / math.Gamma(a+b) }
	for _, power := range []float64{-0.5, -2.0 / 3, -0.75, -0.9, -0.99} {
		a, name := 1+power, fmt.Sprintf("^%.2g", power)
		raised := func(base integrand) integrand { return func(x float64) float64 { return math.Pow(base(x), power) } }
		integrates(t, "(1 − x²)"+name, raised(func(x float64) float64 { return 1 - x*x }), -1, 1, beta(a, 0.5), 2e-13)
		integrates(t, "(x − x²)"+name, raised(func(x float64) float64 { return x - x*x }), 0, 1, beta(a, a), 2e-13)
		integrates(t, "(1 − √x)"+name, raised(func(x float64) float64 { return 1 - math.Sqrt(x) }), 0, 1, 2*beta(a, 2), 2e-13)
		integrates(t, "(1e12 − x³)"+name, raised(func(x float64) float64 { return 1e12 - x*x*x }), 0, 1e4, math.Pow(1e12, power)*1e4*beta(a, 1.0/3)/3, 2e-13)
	}
	// Neither a second power nor a singularity just outside may pass for one power.
	integrates(t, "two powers", func(x float64) float64 { return math.Pow(1-x*x, -0.75) + 1e-9*math.Pow(1-x*x, -0.5) }, -1, 1, beta(0.25, 0.5)+1e-9*math.Pi, 1e-10)
	const gap = 0x1p-30
	short, _, err := ppoly.Integrate(func(x float64) float64 { return 1 / math.Sqrt(1-x*x) }, 0, 1-gap)
	near(t, "short of the singularity", ppoly.Must(short, err), math.Pi/2-2*math.Asin(math.Sqrt(gap/2)), 2e-13)
}

func TestIntegrateRefusesWhatDiverges(t *testing.T) {
	for name, c := range map[string]struct {
		f      integrand
		lo, hi float64
	}{
		"1/x at 0":        {func(x float64) float64 { return 1 / x }, 0, 1},
		"1/x across 0":    {func(x float64) float64 { return 1 / x }, -1, 1},
		"1/x far out":     {func(x float64) float64 { return 1 / x }, 1, inf},
		"power at 1":      {func(x float64) float64 { return math.Pow(1-x, -1.5) }, 0, 1},
		"barely at 1":     {func(x float64) float64 { return math.Pow(1-x, -1.001) }, 0, 1},
		"hidden pole":     {func(x float64) float64 { return 1/math.Sqrt(x) + 1e-9/x }, 0, 1},
		"tan":             {math.Tan, 0, math.Pi / 2},
		"tan across":      {math.Tan, 0, 3},
		"log log":         {func(x float64) float64 { return 1 / (x * math.Log(x)) }, 2, inf},
		"Cauchy's mean":   {func(x float64) float64 { return x / (1 + x*x) }, -inf, inf},
		"overflow":        {func(x float64) float64 { return x * x * x / math.Sqrt(1+math.Pow(x, 6)) }, 0, inf},
		"constant":        {func(float64) float64 { return 1 }, 0, inf},
		"sin":             {math.Sin, 0, inf},
		"sin that stays":  {func(x float64) float64 { return (1 + 100/x) * math.Sin(x) }, 1, inf},
		"sinc on a floor": {func(x float64) float64 { return math.Sin(x)/x + 1e-9 }, 1, inf},
		"cancelling":      {func(x float64) float64 { return (1 - math.Cos(x)) / (x * x * x) }, 0, 1},
	} {
		_, _, err := ppoly.Integrate(c.f, c.lo, c.hi, ppoly.MaxCells(1000))
		t.Run(name, func(t *testing.T) { isFault(t, err, ppoly.ErrNoConvergence, "Integrate") })
	}
}

func TestIntegrateOptionsAndBadInput(t *testing.T) {
	cusp := func(x float64) float64 { return 1 / math.Sqrt(math.Abs(x-0.001)) }
	_, _, err := ppoly.Integrate(cusp, 0, 1)
	isFault(t, err, ppoly.ErrInvalid, "0.001", "Breakpoints")
	integrates(t, "cusp", cusp, 0, 1, 2*math.Sqrt(0.001)+2*math.Sqrt(0.999), 1e-13, ppoly.Breakpoints(0.001, 7))
	integrates(t, "distant bell", func(x float64) float64 { return math.Exp(-(x - 1e9) * (x - 1e9)) }, 0, inf, math.SqrtPi, 1e-13, ppoly.Breakpoints(1e9))

	single := func(x float64) float64 { return float64(float32(math.Exp(-x))) }
	_, _, err = ppoly.Integrate(single, 0, 1, ppoly.MaxCells(100))
	isFault(t, err, ppoly.ErrNoConvergence, "Tolerance")
	loose := ppoly.Tolerance(1e-6)
	near(t, "noisy", func() float64 { v, _, _ := ppoly.Integrate(single, 0, inf, loose); return v }(), 1, 1e-6)
	integrates(t, "loose peak", func(x float64) float64 { return 1 / (1e-12 + x*x) }, -1, 1, 2e6*math.Atan(1e6), 1e-6, loose)
	integrates(t, "loose root", func(x float64) float64 { return math.Cos(x) / math.Sqrt(x) }, 0, inf, math.Sqrt(math.Pi/2), 1e-5, loose)

	for _, limits := range [][2]float64{{2, 2}, {inf, inf}, {0, inf}, {0, 1}} {
		if value, estimate, err := ppoly.Integrate(func(float64) float64 { return 0 }, limits[0], limits[1], ppoly.Breakpoints(5)); value != 0 || estimate != 0 || err != nil {
			t.Errorf("zero over %v gives %v, %v, %v", limits, value, estimate, err)
		}
	}
	_, _, err = ppoly.Integrate(func(x float64) float64 { return math.Exp(-(x - 1e12) * (x - 1e12)) }, -inf, inf)
	isFault(t, err, ppoly.ErrNoConvergence, "zero at every sample", "Breakpoints")
	_, _, err = ppoly.Integrate(math.Sqrt, -1, 1)
	isFault(t, err, ppoly.ErrInvalid, "NaN")
	_, _, err = ppoly.Integrate(math.Exp, 0, math.NaN())
	isFault(t, err, ppoly.ErrInvalid, "limits")
	_, _, err = ppoly.Integrate(nil, 0, 1)
	isFault(t, err, ppoly.ErrInvalid, "nil")
	_, _, err = ppoly.Integrate(math.Exp, 0, inf)
	isFault(t, err, ppoly.ErrTooLarge, "1e+300")
}

func TestIntegrateFindsASecondScale(t *testing.T) {
	for _, w := range []float64{1e-5, 1e-9, 1e-20} {
		pulse := func(x float64) float64 { return math.Exp(-x) + x/w*math.Exp(-x/w)/w }
		integrates(t, fmt.Sprint("a pulse of ", w), pulse, 0, 1, 2-1/math.E, 1e-12)
		integrates(t, fmt.Sprint("a pulse and a tail ", w), pulse, 0, inf, 2, 1e-12)
		integrates(t, fmt.Sprint("a core of ", w), func(x float64) float64 { return math.Exp(-x*x) + math.Exp(-x/w*x/w)/w }, -7, 9, 2*math.SqrtPi, 1e-12)
	}
	integrates(t, "at the upper end", func(x float64) float64 { return x + (1-x)*1e12*math.Exp((x-1)*1e6) }, 0, 1, 1.5, 1e-9)
}
