package dist_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func withTrace(d dist.Dist, weight float64, trace dist.Dist) dist.Dist {
	return dist.Mixture([]float64{1, weight}, []dist.Dist{d, trace})
}

func secondMoment(d dist.Dist) func() float64 { return func() float64 { return d.Moment(2, 0) } }

// A heavy tail that lies under a light one as far as that is kept still decides which moments exist.
func TestFaintHeavyTails(t *testing.T) {
	for _, alpha := range []float64{1.5, 2, 3} {
		pareto := from(distuv.Pareto{Xm: 1, Alpha: alpha})
		for _, weight := range []float64{1e-20, 1e-40, 1e-300} {
			x := withTrace(normal, weight, pareto)
			var loaded dist.Dist
			if err := loaded.UnmarshalJSON(ppoly.Must(x.MarshalJSON())); err != nil {
				t.Fatal(err)
			}
			for name, c := range map[string]struct {
				d    dist.Dist
				want float64 // the second moment, if there is one
			}{
				"itself":    {x, 1},
				"loaded":    {loaded, 1},
				"moved":     {x.Scale(-3).Shift(4), 25},
				"sum":       {x.Add(normal).Sub(unit), 2 + 1.0/3},
				"many":      {x.SumOf(8), 8},
				"mixed":     {withTrace(unit, 1, x), 2.0 / 3},
				"maximum":   {x.Maximum(normal), 1},
				"product":   {x.Mul(dist.Uniform(-2, -1)), 7.0 / 3},
				"quotient":  {x.Div(dist.Uniform(1, 2)), 0.5},
				"map":       {x.Map(math.Abs), 1},
				"truncated": {x.Truncate(0, inf), 1},
				"clamped":   {x.Clamp(0, inf), 0.5},
				"compound":  {x.Compound(dist.Discrete([]float64{0, 1, 2}, nil)), 1},
			} {
				what := fmt.Sprint(weight, " of Pareto(", alpha, "), ", name)
				if alpha <= 2 {
					c.want = inf
				}
				rightOrRefused(t, what, secondMoment(c.d), c.want, alpha > 2)
				if err := ppoly.Try(func() { c.d.Mean() }); err != nil {
					t.Errorf("%s: %v", what, err)
				}
			}
			near(t, "without its upper tail", x.Minimum(normal).Moment(2, 0), 1, 1e-12)
			near(t, "limited", x.Clamp(-inf, 1e3).Variance(), 1, 1e-12)
			near(t, "a bounded function", x.Expect(math.Cos), math.Exp(-0.5), 1e-12)
			if alpha <= 2 {
				refused(t, "does not exist", func() { x.Expect(func(x float64) float64 { return x * x }) })
			}
		}
	}
}

func TestFaintTailsOfOtherKinds(t *testing.T) {
	cauchy := dist.Uniform(0, math.Pi).Map(math.Tan)
	for name, d := range map[string]dist.Dist{
		"a map's pole":           withTrace(normal, 1e-30, cauchy).Add(normal),
		"a quotient":             withTrace(normal, 1e-30, normal.Div(normal)),
		"a divisor's far side":   dist.Point(1).Div(dist.Normal(10, 1)),
		"the same with a spread": unit.Div(dist.Normal(9, 1)),
		"a pole far out":         normal.Map(func(x float64) float64 { return 1 / (x - 10) }),
		"a trace in a divisor":   unit.Div(withTrace(dist.Uniform(1, 2), 1e-40, from(distuv.Gamma{Alpha: 0.9, Beta: 1}))),
		"St Petersburg":          withTrace(normal, 1e-20, from(geometric{0.5}).Map(math.Exp2)),
		"one formula":            fromDensity(func(x float64) float64 { return math.Exp(-x*x) + 1e-40/(1+x*x) }, -inf, inf).Add(unit),
	} {
		rightOrRefused(t, name, d.Mean, inf, false)
		rightOrRefused(t, name+", shortfall", func() float64 { return d.ExpectedShortfall(0.9) }, inf, false)
	}
	slow := withTrace(normal, 1e-40, exponential.Scale(2)).Add(unit)
	refused(t, "does not exist", func() { slow.Expect(math.Exp) })
	near(t, "a slower exponential", slow.Expect(func(x float64) float64 { return math.Exp(x / 4) }), math.Exp(1.0/32)*4*math.Expm1(0.25), 1e-12)
	for _, at := range []float64{1e6, 1e11, 1e13, 1e40, 1e200} {
		far := withTrace(normal, 1e-28, dist.Uniform(at, 2*at))
		rightOrRefused(t, fmt.Sprint("a rare outcome at ", at), far.Add(normal).StdDev, math.Hypot(math.Sqrt2, at*math.Sqrt(7e-28/3)), at < 1e7)
	}
}

// Where a divisor's density vanishes at 0, its power decides which moments the quotient has.
func TestMomentsOfReciprocals(t *testing.T) {
	one := dist.Point(1)
	for name, c := range map[string]struct {
		d          dist.Dist
		mean, next float64
	}{
		"triangular":       {dist.Triangular(0, 1, 1), 2, inf},
		"a root":           {unit.Map(math.Sqrt), 2, inf},
		"gamma":            {from(distuv.Gamma{Alpha: 4, Beta: 1}), 1.0 / 3, 1.0 / 6},
		"a sum":            {exponential.SumOf(2), 1, inf},
		"a longer sum":     {exponential.SumOf(5), 1.0 / 4, 1.0 / 12},
		"a product":        {from(distuv.Gamma{Alpha: 4, Beta: 1}).Mul(dist.Triangular(0, 1, 1)), 2.0 / 3, inf},
		"a maximum":        {unit.MaximumOf(30), 30.0 / 29, 30.0 / 28},
		"lognormal":        {from(distuv.LogNormal{Sigma: 1}), math.Exp(0.5), math.Exp(2)},
		"0 beyond the cut": {dist.Normal(20, 1), 0.05012594942857356, 0.0025189885714712087}, // Σ (2k ∓ 1)!!/20^(2k+n)
	} {
		for how, d := range map[string]dist.Dist{"Div": one.Div(c.d), "Map": c.d.Map(func(x float64) float64 { return 1 / x })} {
			rightOrRefused(t, name+" by "+how, d.Mean, c.mean, true)
			rightOrRefused(t, name+" by "+how+", squared", secondMoment(d), c.next, c.next < inf)
		}
		rightOrRefused(t, name+" by Expect", func() float64 { return c.d.Expect(func(x float64) float64 { return 1 / (x * x) }) }, c.next, c.next < inf)
	}
}

// Where a density vanishes at 0, rounding leaves a trace of it, which a pole would magnify without bound.
func TestPolesWhereADensityVanishes(t *testing.T) {
	for _, n := range []int{2, 4, 30} {
		a := float64(n)
		for _, d := range []dist.Dist{unit.MaximumOf(n), ppoly.Must(dist.FromPoly(ppoly.X(0, 1).Pow(n - 1)))} {
			for _, share := range []float64{0.4, 0.6, 0.75, 1} {
				expect := func() float64 { return d.Expect(func(x float64) float64 { return math.Pow(x, -share*a) }) }
				rightOrRefused(t, fmt.Sprint(share, " of the power ", n), expect, 1/(1-share), share < 0.5)
			}
		}
	}
}

// An exponential weighs the last cells of a fit far above their probability.
func TestGeneratingFunctionsOfSums(t *testing.T) {
	claims, bell := exponential.Compound(distuv.Poisson{Lambda: 3}), dist.Normal(0, 0.1).SumOf(100)
	for _, s := range []float64{0.3, 0.5, 0.55, 0.7} {
		growth := func(rate float64) func(float64) float64 { return func(x float64) float64 { return math.Exp(rate * x) } }
		rightOrRefused(t, fmt.Sprint("claims at ", s), func() float64 { return claims.Expect(growth(s)) }, math.Exp(3*s/(1-s)), s < 0.5)
		rightOrRefused(t, fmt.Sprint("normals at ", s), func() float64 { return bell.Expect(growth(9 * s)) }, math.Exp(81*s*s/2), s < 0.5)
	}
}

func TestFaintPolesOfAnExpectation(t *testing.T) {
	for _, power := range []float64{-0.5, -1, -1.5} {
		pole := func(at, weight float64) func(float64) float64 {
			return func(x float64) float64 { return 1 + weight*math.Pow(math.Abs(x-at), power) }
		}
		for name, expect := range map[string]func() float64{
			"in a tail": func() float64 { return normal.Expect(pole(9.1, 1e-7)) },
			"weak":      func() float64 { return unit.Expect(pole(0.3, 1e-11)) },
			"at 0":      func() float64 { return withTrace(dist.Uniform(1, 2), 1e-22, unit).Expect(pole(0, 1e-9)) },
		} {
			want := inf
			if power > -1 {
				want = 1
			}
			rightOrRefused(t, fmt.Sprint("a power of ", power, ", ", name), expect, want, power > -1)
		}
	}
}

func TestQuantilesBeyondTheCutAreRefused(t *testing.T) {
	refused(t, "was cut", func() { from(distuv.Pareto{Xm: 1, Alpha: 1}).InverseSurvival(1e-30) })
	refused(t, "was cut", func() { normal.Quantile(1e-30) })
	refused(t, "was cut", func() { normal.Add(normal).Quantile(1e-100) })
	near(t, "the side that was not cut", exponential.Quantile(1e-100), 1e-100, 1e-12)
	near(t, "a clamped side", normal.Add(normal).Clamp(-10, 10).Quantile(1e-300), -10, 0)
	near(t, "a truncated side", normal.Truncate(-1, inf).Quantile(1e-300), -1, 1e-15)

	// What lies within a float64 of the pole is cut.
	odds := from(distuv.Beta{Alpha: 0.5, Beta: 0.5}).Map(func(x float64) float64 { return x / (1 - x) })
	refused(t, "was cut", func() { odds.InverseSurvival(1e-12) })
	near(t, "the side away from a pole", odds.Quantile(1e-12), math.Pi*math.Pi/4*1e-24, 1e-9)
}
