package approx

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// collected returns the pieces of f as the collector gets them, cut to the result's degree.
func collected(t *testing.T, f func(float64) float64, lo, hi, tolerance float64) []*adapt.Piece {
	t.Helper()
	m, err := mesh.FromBreaks([]float64{lo, hi})
	if err != nil {
		t.Fatal(err)
	}
	p, patched := &Problem{Op: "test", Mesh: m, Tolerance: tolerance, Degree: 24, MaxCells: 10_000}, &formula{raw: f}
	p.solveFormula(patched)
	r := &run{Problem: p, function: patched.function(), splitsLeft: new(atomic.Int64)}
	r.splitsLeft.Store(1e5)
	r.survey(0, 1)
	r.cell = 0
	r.takeSurvey(hi)
	pieces := r.refine(r.fitter(), lo, hi)
	r.collect(new(adapt.Collector), pieces...)
	for _, p := range pieces {
		p.Row = p.Row[:min(r.width, len(p.Row))]
	}
	return pieces
}

func TestPiecesKnowTheirError(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name     string
		f, exact func(float64) float64
		lo, hi   float64
		positive bool
	}{
		{"exp", math.Exp, nil, -300, 50, true},
		{"erfc", math.Erfc, nil, -3, 30, true},
		{"bell", func(x float64) float64 { return math.Exp(-x * x) }, nil, -40, 30, true},
		{"sin", math.Sin, nil, -30, 50, false},
		{"sqrt", math.Sqrt, nil, 0, 3, false},
		{"kink", func(x float64) float64 { return math.Abs(x-0.3) + math.Exp(x) }, nil, -1, 2, true},
		{"1 − tanh", func(x float64) float64 { return 1 - math.Tanh(x) }, func(x float64) float64 { return 2 / (1 + math.Exp(2*x)) }, -5, 60, true},
		{"1 + erf", func(x float64) float64 { return 1 + math.Erf(x) }, func(x float64) float64 { return math.Erfc(-x) }, -15, 5, true},
		{"noisy", func(x float64) float64 { return (math.Sin(x) + 1e4) - 1e4 }, math.Sin, -3, 9, false},
		{"hole", func(x float64) float64 { return (1 - math.Cos(x)) / (x * x) }, func(x float64) float64 { return 2 * math.Pow(math.Sin(x/2)/x, 2) }, -1, 2, true},
	} {
		if c.exact == nil {
			c.exact = c.f
		}
		for _, tolerance := range []float64{0, 0, 0, 0, 0, 0, 0, 0, 1e-6} {
			lo, hi := c.lo*(0.3+rng.Float64()), c.hi*(0.3+rng.Float64())
			for _, p := range collected(t, c.f, lo, hi, tolerance) {
				worst, least := 0.0, math.Inf(1)
				for i := range 201 {
					x := p.Lo + p.Width()*(1-math.Cos(math.Pi*(float64(i)+0.01)/200.02))/2
					y := legendre.Eval(p.Row, (x-p.Lo)/p.Width())
					worst, least = max(worst, math.Abs(y-c.exact(x))), min(least, y)
				}
				zero := p.Error >= p.Peak
				if !zero && (worst > p.Error || p.Error > 100*max(worst, eps*p.Peak) && c.name != "hole") {
					t.Errorf("%s on [%v, %v]: the error is %.2g, and is said to be %.2g", c.name, p.Lo, p.Hi, worst, p.Error)
				}
				if !zero && c.positive && tolerance == 0 && least <= p.Error {
					t.Errorf("%s on [%v, %v] falls from %.2g to %.2g, within its error of %.2g", c.name, p.Lo, p.Hi, p.Peak, least, p.Error)
				}
			}
		}
	}
}
