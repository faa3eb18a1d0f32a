package galerkin_test

import (
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

var one = ppoly.Box(0, 1)

// identity is x on [lo, hi].
func identity(lo, hi float64) ppoly.Poly {
	return ppoly.Must(ppoly.FromBreaks([]float64{lo, hi}, [][]float64{{lo, hi - lo}}))
}

// steps has the values between the breaks.
func steps(breaks []float64, values ...float64) ppoly.Poly {
	rows := make([][]float64, len(values))
	for i, v := range values {
		rows[i] = []float64{v}
	}
	return ppoly.Must(ppoly.FromBreaks(breaks, rows))
}

// An answer is one number from a solver.
type answer func(opts ...galerkin.Option) (float64, error)

func solved(p galerkin.Problem, b *galerkin.Basis, x float64) answer {
	return func(opts ...galerkin.Option) (float64, error) {
		u, err := p.Solve(b, opts...)
		return u.At(x), err
	}
}

func evolved(p galerkin.Problem, b *galerkin.Basis, initial ppoly.Poly, duration, x float64, more ...galerkin.Option) answer {
	return func(opts ...galerkin.Option) (float64, error) {
		u, err := p.Evolve(b, initial, duration, append(opts, more...)...)
		return u.At(x), err
	}
}

func lowest(p galerkin.Problem, b *galerkin.Basis) answer {
	return func(opts ...galerkin.Option) (float64, error) {
		values, _, err := p.Eigen(b, 1, opts...)
		if err != nil {
			return 0, err
		}
		return values[0], nil
	}
}

func sine(k float64) ppoly.Poly {
	return fit(func(x float64) float64 { return math.Sin(k * math.Pi * x) }, 0, 1)
}

// forced adds g(t)·sin πx to the source. Then u = a(t)·sin πx, with a′ + π²·a = g.
func forced(g func(float64) float64) galerkin.Option {
	shape := sine(1)
	mode := ppoly.Poly(*(*core.Func)(&shape).OnHost("")) // or PPOLY_DEVICE=cuda would launch millions of tiny kernels
	return galerkin.Forcing(func(t float64) ppoly.Poly { return mode.MulScalar(g(t)) })
}

func pulse(at, width float64) galerkin.Option {
	return forced(func(t float64) float64 { return math.Exp(-(t - at) * (t - at) / (width * width)) })
}

func TestWrongAnswersAreRefusedOrRefined(t *testing.T) {
	t.Parallel()
	const pi2 = math.Pi * math.Pi
	x, free, cubics, zero := identity(-1000, 1000), galerkin.Neumann(0), splines(0, 1, 32, 3), ppoly.Poly{}
	const wall = 0x1p-17
	thin := []float64{0, 0.4, 0.4 + wall, 1}
	level := 1e3 // κ = k·tan(k·wall/2) in a square well, where k² + κ² is its depth
	for range 20 {
		k := math.Sqrt(2e3/wall - level*level)
		level = k * math.Tan(k*wall/2)
	}
	for name, c := range map[string]struct {
		answer
		want float64
	}{
		"wave":  {solved(galerkin.Problem{Reaction: constant(-3600, 0, 1), Left: galerkin.Dirichlet(1), Right: free}, splines(0, 1, 10, 2), 1), 1 / math.Cos(60)},
		"layer": {solved(galerkin.Problem{Diffusion: constant(1e-8, 0, 1), Reaction: one, Source: one}, cubics, 0.02), 1},
		"two materials": {solved(galerkin.Problem{Diffusion: steps([]float64{0, 0.33, 1}, 1, 1000), Right: galerkin.Dirichlet(1)}, splines(0, 1, 16, 3), 0.165),
			0.165 / (0.33 + 0.67/1000)},
		"no upwinding":      {solved(galerkin.Problem{Diffusion: constant(1.0/500, 0, 1), Convection: one, Source: one}, cubics, 0.9), 0.9},
		"layer in time":     {evolved(galerkin.Problem{Diffusion: constant(1e-4, 0, 1), Convection: one, Source: one}, cubics, zero, 10, 0.5), 0.5},
		"oscillator":        {lowest(galerkin.Problem{Reaction: x.Mul(x)}, splines(-1000, 1000, 100, 3)), 1},
		"drift":             {lowest(galerkin.Problem{Convection: constant(200, 0, 1)}, cubics), 1e4 + pi2},
		"steps of a period": {evolved(galerkin.Problem{}, cubics, zero, 20, 0.5, galerkin.Steps(20), forced(func(t float64) float64 { return math.Sin(2 * math.Pi * t) })), -2 / (math.Pi * (pi2 + 4))},

		// Halving the cells, or the steps, shows nothing of these.
		"thin wall": {solved(galerkin.Problem{Diffusion: steps(thin, 1, wall, 1), Right: galerkin.Dirichlet(1)}, cubics, 0.2), 0.2 / (2 - wall)},
		"layer at a Neumann end": {solved(galerkin.Problem{Diffusion: constant(1e-14, 0, 1), Reaction: one, Source: one, Left: galerkin.Neumann(-1e7), Right: free}, cubics, 0),
			2},
		"odd in every cell": {solved(galerkin.Problem{Source: sine(16).MulScalar(25 * pi2), Right: galerkin.Dirichlet(1)}, splines(0, 1, 8, 1), 1.0/32), 1.0/32 + 25.0/256},
		"narrow well":       {lowest(galerkin.Problem{Reaction: steps(thin, 0, -2e3/wall, 0)}, cubics), -level * level},
		"pulse between steps": {evolved(galerkin.Problem{}, cubics, zero, 1, 0.5, galerkin.Steps(4), pulse(0.82, 0.01)),
			0.01 * math.Sqrt(math.Pi) * math.Exp(-pi2*0.18+pi2*pi2*1e-4/4)},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.answer()
			for _, text := range []string{"largest at x = ", "galerkin.Tolerance(rel)", "galerkin.Unchecked()"} {
				wantError(t, err, ppoly.ErrNoConvergence, text)
			}
			if got := ppoly.Must(c.answer(galerkin.Unchecked())); math.Abs(got/c.want-1) < 0.005 {
				t.Errorf("unchecked, the answer is as good as %v", got)
			}
			near(t, "the refined answer", ppoly.Must(c.answer(galerkin.Tolerance(1e-5)))/c.want, 1, 5e-5)
		})
	}
}

func TestSoundProblemsAreNotRefused(t *testing.T) {
	t.Parallel()
	const pi2 = math.Pi * math.Pi
	x, free, cubics, zero := identity(0, 1), galerkin.Neumann(0), splines(0, 1, 100, 3), ppoly.Poly{}
	for name, c := range map[string]struct {
		answer
		want, within float64
	}{
		"a thousand periods": {evolved(galerkin.Problem{}, splines(0, 1, 32, 3), zero, 1000, 0.5, forced(func(t float64) float64 { return math.Sin(2 * math.Pi * t) })),
			-2 / (math.Pi * (pi2 + 4)), 1e-6},
		"growth": {evolved(galerkin.Problem{Reaction: constant(-1, 0, 1), Left: free, Right: free}, splines(0, 1, 4, 3), one, 500, 0.5), math.Exp(500), 1e-4},
		"between resonances": {solved(galerkin.Problem{Reaction: constant(-140, 0, 1), Right: galerkin.Dirichlet(1)}, splines(0, 1, 200, 3), 0.5),
			math.Sin(math.Sqrt(140)/2) / math.Sin(math.Sqrt(140)), 1e-6},
		"Laguerre, u = 1 − x":            {lowest(galerkin.Problem{Diffusion: x, Convection: x, Left: free}, cubics), 1, 1e-6},
		"Bessel, j(2,1)²/4":              {lowest(galerkin.Problem{Diffusion: one.Sub(x), Convection: constant(-2, 0, 1)}, cubics), 6.593654106790848, 1e-6},
		"Bessel, j(10,1)²/4":             {lowest(galerkin.Problem{Diffusion: one.Sub(x), Convection: constant(-10, 0, 1)}, cubics), 14.47550068655454 * 14.47550068655454 / 4, 1e-6},
		"a weight that vanishes faster":  {lowest(galerkin.Problem{Diffusion: x, Weight: x.Pow(3), Left: free}, cubics), 4 * 5.783185962946784, 1e-9},
		"a weak drift where √x vanishes": {lowest(galerkin.Problem{Diffusion: fit(math.Sqrt, 0, 1), Convection: x, Reaction: one, Left: free, Right: free}, cubics), 1, 1e-9},
		"long decay":                     {evolved(galerkin.Problem{}, cubics, sine(1), 2, 0.5), math.Exp(-2 * pi2), 1e-4},
		"an end that jumps late": {evolved(galerkin.Problem{Left: galerkin.Dirichlet(1).Times(func(t float64) float64 { return math.Floor(t / 999) })}, splines(0, 1, 2000, 3), zero, 1000, 0.5),
			0.5 - 2/math.Pi*math.Exp(-pi2), 1e-7},
		"steady at last": {evolved(galerkin.Problem{Source: one}, cubics, x, 1e12, 0.5), 0.125, 1e-12},
		"a short pulse": {evolved(galerkin.Problem{}, cubics, zero, 1, 0.5, pulse(0.82, 0.001)),
			0.001 * math.Sqrt(math.Pi) * math.Exp(-pi2*0.18+pi2*pi2*1e-6/4), 1e-6},
		"a mode that starts tiny": {evolved(galerkin.Problem{Reaction: constant(-30, 0, 1)}, cubics, sine(2).Add(sine(1).MulScalar(1e-9)), 2, 0.5), 1e-9 * math.Exp(2*(30-pi2)), 1e-4},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := c.answer()
			if err != nil {
				t.Fatal(err)
			}
			near(t, "the answer", got/c.want, 1, c.within)
		})
	}
}
