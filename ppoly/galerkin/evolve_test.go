package galerkin_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

func TestSecondOrderInTime(t *testing.T) {
	// u(x)·cos t solves w·∂u/∂t + L u = f·cos t − w·u·sin t.
	p, shape, ends := manufactured()
	source, b := p.Source, splines(0.5, 2, 32, 6)
	p.Source, p.Weight = ppoly.Poly{}, fit(math.Sqrt, 0.5, 2)
	weighted := shape.Mul(p.Weight)
	forcing := galerkin.Forcing(func(t float64) ppoly.Poly {
		return source.MulScalar(math.Cos(t)).Sub(weighted.MulScalar(math.Sin(t)))
	})
	for kind := range 3 {
		p.Left, p.Right = ends[0][kind].Times(math.Cos), ends[1][(kind+1)%3].Times(math.Cos)
		off := func(steps int) float64 {
			return ppoly.Must(p.Evolve(b, shape, 2, forcing, galerkin.Steps(steps))).Sub(shape.MulScalar(math.Cos(2))).Norm()
		}
		near(t, fmt.Sprint("the order with ends ", kind), math.Log2(off(40)/off(80)), 2, 0.1)
	}
}

func TestJumpsLeaveNoRinging(t *testing.T) {
	// A hot bar between cold ends.
	const duration = 0.02
	exact := fit(func(x float64) (sum float64) {
		for k := math.Pi; k < 100; k += 2 * math.Pi {
			sum += 4 / k * math.Sin(k*x) * math.Exp(-k*k*duration)
		}
		return sum
	}, 0, 1)
	var times []float64
	u := ppoly.Must(galerkin.Problem{}.Evolve(splines(0, 1, 1000, 3), ppoly.Box(0, 1), duration, galerkin.Steps(20),
		galerkin.Watch(func(at float64, u ppoly.Poly) {
			times = append(times, at)
			if _, least := u.Min(); least < -1e-12 {
				t.Errorf("at time %v the temperature dips to %v", at, least)
			}
		})))
	near(t, "u", u.Sub(exact).NormMax(), 0, 2e-4)
	near(t, "u″", u.Sub(exact).D().D().NormMax()/exact.D().D().NormMax(), 0, 2e-3)
	if len(times) != 20 || times[19] != duration {
		t.Errorf("watched at %v", times)
	}
}

// blackScholes returns the equation in the price S and the time to expiry, for r = 5% and σ = 20%.
func blackScholes() galerkin.Problem {
	const r, sigma = 0.05, 0.2
	s := ppoly.Box(0, 400).Antiderivative()
	return galerkin.Problem{
		Diffusion: s.Mul(s).MulScalar(sigma * sigma / 2), Convection: s.MulScalar(sigma*sigma - r), Reaction: constant(r, 0, 400),
	}
}

func TestEuropeanCall(t *testing.T) {
	p := blackScholes()
	p.Right = galerkin.Neumann(1)
	v := ppoly.Must(p.Evolve(splines(0, 400, 400, 3), ppoly.Box(100, 400).Antiderivative(), 1))
	t.Logf("errors: price %.2g, delta %.2g", v.At(100)-10.450583572185565, v.D().At(100)-0.6368306511756191)
	near(t, "price", v.At(100), 10.450583572185565, 1e-6)
	near(t, "delta", v.D().At(100), 0.6368306511756191, 1e-5)
}

func TestAmericanPut(t *testing.T) {
	p, payoff := blackScholes(), ppoly.Box(0, 100).Antiderivative().MulScalar(-1).AddScalar(100).ZeroOutside()
	p.Left = galerkin.Dirichlet(100)
	kinked := slices.Insert(galerkin.Grid(0, 400, 400), 100, 100, 100)
	for _, b := range []*galerkin.Basis{
		splines(0, 400, 800, 3), splines(0, 400, 1600, 1), ppoly.Must(galerkin.BSplines(kinked, 3, galerkin.Free)),
		ppoly.Must(galerkin.Wavelets(0, 400, 2, 10, galerkin.ZeroRight)),
	} {
		v := ppoly.Must(p.Evolve(b, payoff, 1, galerkin.Obstacle(payoff), galerkin.Steps(400)))
		t.Logf("%v: error %.2g", b, v.At(100)-6.09037)
		near(t, b.String(), v.At(100), 6.09037, 1e-3)
		if x, least := v.Sub(payoff).Min(); least < -1e-10 {
			t.Errorf("%v: below the payoff by %v at %v", b, -least, x)
		}
	}
}

func TestStringComesToRestOnTheFloor(t *testing.T) {
	// u″ = 2 off the floor at −1/16, so u = (x − ¼)² − 1/16 until it lands at ¼.
	for degree := 1; degree <= 5; degree++ {
		u := ppoly.Must(galerkin.Problem{Source: constant(-2, 0, 1)}.Evolve(splines(0, 1, 200, degree), ppoly.Poly{}, 5,
			galerkin.Steps(50), galerkin.Obstacle(constant(-1.0/16, 0, 1))))
		near(t, "hanging", u.At(0.125), 1.0/64-1.0/16, 1e-5)
		near(t, "resting", u.At(0.5), -1.0/16, 1e-13)
	}
}

func TestBadEvolutions(t *testing.T) {
	b, one, p := splines(0, 1, 8, 2), ppoly.Box(0, 1), galerkin.Problem{}
	for text, err := range map[string]error{
		"duration of -1":     failure(p.Evolve(b, one, -1)),
		"0 steps":            failure(p.Evolve(b, one, 1, galerkin.Steps(0))),
		"below the obstacle": failure(p.Evolve(b, one, 1, galerkin.Obstacle(one))),
		"needs a basis from": failure(p.Evolve(ppoly.Must(galerkin.NewBasis(functions(b))), one, 1, galerkin.Obstacle(ppoly.Poly{}))),
		"-Inf at time 0":     failure(galerkin.Problem{Left: galerkin.Dirichlet(1).Times(math.Log)}.Evolve(b, one, 1)),
		"give more Steps":    failure(galerkin.Problem{Reaction: constant(-100, 0, 1)}.Evolve(b, one, 1, galerkin.Steps(10))),
	} {
		wantError(t, err, ppoly.ErrInvalid, text)
	}
	wantError(t, failure(galerkin.Problem{Reaction: constant(-900, 0, 1)}.Evolve(b, one, 1)), ppoly.ErrTooLarge, "overflows")
}
