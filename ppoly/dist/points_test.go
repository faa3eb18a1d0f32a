package dist_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

var die = dist.Discrete([]float64{6, 5, 4, 3, 2, 1}, nil)

func TestQuestionsToPointMasses(t *testing.T) {
	for k := 1.0; k <= 6; k++ {
		near(t, "CDF", die.CDF(k), k/6, 1e-15)
		within(t, "CDF just below", die.CDF(math.Nextafter(k, 0)), (k-1)/6, 1e-15)
		near(t, "Survival", die.Survival(k), (6-k)/6, 1e-15)
		near(t, "Prob", die.Prob(k), 1.0/6, 1e-15)
		if die.Quantile(k/6) != k || die.Quantile(k/6-0.16) != k || die.InverseSurvival((6-k)/6) != k || die.PDF(k) != 0 {
			t.Errorf("wrong quantile or density at %v", k)
		}
	}
	near(t, "Variance", die.Variance(), 35.0/12, 1e-15)
	near(t, "ExKurtosis", die.ExKurtosis(), -222.0/175, 1e-14)
	near(t, "a shortfall that splits a point mass", die.ExpectedShortfall(0.75), (6*2+5)/3.0, 1e-15)
	near(t, "far from 0", die.Shift(1e15).Variance(), 35.0/12, 1e-15)
	near(t, "Truncate keeps its limits", die.Truncate(2, 4).Mean(), 3, 1e-15)
	near(t, "what it cuts", die.Truncate(2, 4).CutMass(), 0.5, 1e-15)

	layer := exponential.Shift(-1).Clamp(0, 2)
	values, probabilities := layer.PointMasses()
	if !slices.Equal(values, []float64{0, 2}) || layer.Quantile(0.6) != 0 || layer.Quantile(0.96) != 2 || layer.CDF(-1e-300) != 0 {
		t.Errorf("the layer is %v", layer)
	}
	near(t, "no claim", probabilities[0], -math.Expm1(-1), 1e-14)
	near(t, "the limit", probabilities[1], math.Exp(-3), 1e-14)
	near(t, "Quantile", layer.Quantile(0.9), math.Log(10)-1, 1e-14)
	near(t, "PDF", layer.PDF(1), math.Exp(-2), 1e-14)
	near(t, "Density", layer.Density().Integral(), math.Exp(-1)-math.Exp(-3), 1e-14)
	near(t, "Mean", layer.Mean(), math.Exp(-1)-math.Exp(-3), 1e-14)
	near(t, "ExpectedShortfall", layer.ExpectedShortfall(0.5), 2*layer.Mean(), 1e-14)
	near(t, "given a claim", layer.Truncate(1e-300, inf).Mean(), -math.Expm1(-2), 1e-14)

	for _, d := range []dist.Dist{dist.Point(0), normal.Scale(0), die.SumOf(0), normal.Clamp(0, 0), unit.Clamp(-2, 0), unit.Mul(dist.Point(0)), layer.Truncate(0, 0)} {
		if lo, hi := d.Bounds(); lo != 0 || hi != 0 || d.Prob(0) != 1 || d.Variance() != 0 || d.Quantile(0.3) != 0 || d.Sample(1, nil)[0] != 0 {
			t.Errorf("%v is not the constant 0", d)
		}
	}
	refused(t, "constant", func() { dist.Point(1).Skewness() })
}

func TestDecimalOutcomesStayOne(t *testing.T) {
	tenths := dist.Discrete([]float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6}, nil)
	for _, d := range []dist.Dist{tenths.SumOf(7), die.SumOf(7).Scale(0.1), tenths.Shift(100).SumOf(7).Shift(-700)} {
		if values, _ := d.PointMasses(); len(values) != 36 {
			t.Errorf("%d outcomes", len(values))
		}
		for k := 7.0; k <= 42; k++ {
			near(t, fmt.Sprint("CDF at ", k/10), d.CDF(k/10), die.SumOf(7).CDF(k), 1e-14)
			near(t, fmt.Sprint("Prob at ", k/10), d.Prob(k/10), die.SumOf(7).Prob(k), 1e-14)
		}
	}
	near(t, "a tie", tenths.SumOf(2).Maximum(dist.Point(0.3)).Prob(0.3), 3.0/36, 1e-15)
	near(t, "a limit", tenths.SumOf(2).Clamp(0.3, inf).Prob(0.3), 3.0/36, 1e-15)
}

// randomMixed returns a variable with point masses at small whole numbers, a density, or both.
func randomMixed(random *rand.Rand) dist.Dist {
	points := dist.Discrete([]float64{-2, -1, 1, 3}, []float64{random.Float64(), float64(random.IntN(2)), random.Float64(), 0.2})
	smooth := []dist.Dist{dist.Uniform(-1, 2), dist.Triangular(0.5, 1, 4), dist.Normal(1, 0.7)}[random.IntN(3)]
	return []dist.Dist{points, smooth, smooth.Clamp(1, 3), dist.Mixture([]float64{1, 2}, []dist.Dist{points, smooth})}[random.IntN(4)]
}

// expectation is Expect by other means, for a function with no narrow features.
func expectation(d dist.Dist, g func(float64) float64) (sum float64) {
	values, probabilities := d.PointMasses()
	for i, x := range values {
		sum += probabilities[i] * g(x)
	}
	if f := d.Density(); f.Len() > 0 {
		lo, hi := f.Bounds()
		part, _, err := ppoly.Integrate(func(x float64) float64 { return 1 + f.At(x)*g(x) }, lo, hi, ppoly.Breakpoints(f.Breaks()...))
		sum += ppoly.Must(part, err) - (hi - lo)
	}
	return sum
}

// Each operation is checked against the law of total probability, as an expectation over one operand.
func TestOperationsOnMixedVariables(t *testing.T) {
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 5))
		a, b := randomMixed(random), randomMixed(random)
		// scaledBelow returns P(a·s ≤ z).
		scaledBelow := func(s, z float64) float64 {
			if s < 0 {
				return a.Survival(z/s) + a.Prob(z/s)
			}
			return a.CDF(z / s)
		}
		for name, c := range map[string]struct {
			got   dist.Dist
			given func(y, z float64) float64
		}{
			"Add":     {a.Add(b), func(y, z float64) float64 { return a.CDF(z - y) }},
			"Sub":     {a.Sub(b), func(y, z float64) float64 { return a.CDF(z + y) }},
			"Mul":     {a.Mul(b), scaledBelow},
			"Div":     {a.Div(b), func(y, z float64) float64 { return scaledBelow(1/y, z) }},
			"Maximum": {a.Maximum(b), func(_, z float64) float64 { return a.CDF(z) * b.CDF(z) }},
			"Minimum": {a.Minimum(b), func(_, z float64) float64 { return 1 - a.Survival(z)*b.Survival(z) }},
		} {
			what := fmt.Sprint("seed ", seed, ": ", name)
			for _, z := range []float64{-1, 0.37, 1, 2, 3} {
				within(t, fmt.Sprint(what, " at ", z), c.got.CDF(z), expectation(b, func(y float64) float64 { return c.given(y, z) }), 1e-11)
			}
			for p := 0.013; p < 1; p += 0.07 {
				if x := c.got.Quantile(p); c.got.CDF(x) < p-1e-12 || c.got.CDF(x)-c.got.Prob(x) > p+1e-12 {
					t.Errorf("%s: Quantile(%v) = %v has the CDF %v", what, p, x, c.got.CDF(x))
				}
			}
			checkRoundTrips(t, c.got)
		}
		const n = 4000
		draws := slices.Sorted(slices.Values(a.Sample(n, random)))
		for i, x := range draws {
			if p := float64(i) / n; p > a.CDF(x)+2.5/math.Sqrt(n) || p < a.CDF(x)-a.Prob(x)-2.5/math.Sqrt(n) {
				t.Fatalf("seed %d: draw %d of %d is %v", seed, i, n, x)
			}
		}
	}
}

// geometric has nothing but its formula.
type geometric struct{ p float64 }

func (g geometric) Prob(k float64) float64 {
	if k < 0 || k != math.Floor(k) {
		return 0
	}
	return g.p * math.Pow(1-g.p, k)
}

func TestDiscreteLaws(t *testing.T) {
	for _, law := range []interface {
		dist.Law
		CDF(x float64) float64
		Mean() float64
	}{
		distuv.Poisson{Lambda: 1e-3}, distuv.Poisson{Lambda: 3}, &distuv.Poisson{Lambda: 800}, distuv.Binomial{N: 1000, P: 0.3},
		distuv.Bernoulli{P: 0.3}, distuv.Bernoulli{P: 1}, distuv.NewCategorical([]float64{1, 0, 0, 2, 5}, nil),
	} {
		d := from(law)
		for p := 1e-9; p < 1; p = 2 * p / (1 + p) * (1 + 1e-9) {
			near(t, fmt.Sprint(law, " at ", p), d.CDF(d.Quantile(p)), law.CDF(d.Quantile(p)), 1e-11)
		}
		near(t, fmt.Sprint(law, ": mean"), d.Mean(), law.Mean(), 1e-12)
	}
	near(t, "a large mean", from(distuv.Poisson{Lambda: 1e7}).Variance(), 1e7, 1e-12)
	near(t, "a sure success", from(distuv.Binomial{N: 5, P: 1}).Prob(5), 1, 0)
	near(t, "a sure failure", from(distuv.Binomial{N: 5, P: 0}).Prob(0), 1, 0)
	near(t, "only a formula", from(geometric{0.01}).Truncate(9000, inf).Mean(), 9099, 1e-12)
	near(t, "a sum", from(distuv.Poisson{Lambda: 2000}).Add(from(distuv.Poisson{Lambda: 1000})).Prob(3300), distuv.Poisson{Lambda: 3000}.Prob(3300), 1e-10)
	near(t, "a thousand coins", from(distuv.Bernoulli{P: 0.5}).SumOf(1000).Prob(0), 0x1p-1000, 1e-12)
	refused(t, "parameters", func() { from(distuv.Poisson{Lambda: -1}) })
	refused(t, "point masses", func() { from(distuv.Poisson{Lambda: 1e14}) })
	many := dist.Discrete(normal.Sample(30000, rand.NewPCG(1, 2)), nil)
	refused(t, "pairs", func() { many.Add(many) })
}

func TestCompound(t *testing.T) {
	three := exponential.Compound(distuv.Poisson{Lambda: 3})
	near(t, "no claim", three.Prob(0), 0.0497870683678639, 1e-14)
	near(t, "CDF", three.CDF(5), 0.814938772486556, 1e-13)
	for _, count := range []dist.Law{distuv.Poisson{Lambda: 1e-4}, distuv.Poisson{Lambda: 40}, distuv.Binomial{N: 5, P: 0.4}, dist.Discrete([]float64{2, 90}, nil)} {
		checkCDF(t, fmt.Sprint(count), exponential.Compound(count), func(x float64) float64 {
			sum := count.Prob(0)
			for n := 1.0; n < 200; n++ {
				sum += count.Prob(n) * distuv.Gamma{Alpha: n, Beta: 1}.CDF(x)
			}
			return sum
		}, 1e-10)
	}
	// Keeping a share of a Poisson count's events gives a Poisson count.
	thinned := from(distuv.Bernoulli{P: 0.25}).Compound(distuv.Poisson{Lambda: 200})
	checkCDF(t, "thinning", thinned, distuv.Poisson{Lambda: 50}.CDF, 1e-12)
	// The cumulants of a Poisson sum are λ times the moments of a term.
	claim := dist.Uniform(0, 4).Shift(-1).Clamp(0, 2)
	total := claim.Compound(distuv.Poisson{Lambda: 2})
	near(t, "mean", total.Mean(), 2*claim.Mean(), 1e-12)
	near(t, "variance", total.Variance(), 2*claim.Moment(2, 0), 1e-12)
	near(t, "third cumulant", total.Moment(3, total.Mean()), 2*claim.Moment(3, 0), 1e-11)
	near(t, "nothing paid", total.Prob(0), math.Exp(-1.5), 1e-13)
	refused(t, "whole number", func() { unit.Compound(dist.Point(-1)) })
	refused(t, "whole number", func() { unit.Compound(distuv.UnitNormal) })
	refused(t, "limit", func() { unit.Compound(distuv.Poisson{Lambda: 1e8}) })
}
