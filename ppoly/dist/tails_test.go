package dist_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func TestTruncateFarOut(t *testing.T) {
	near(t, "mean above 10.9", normal.Truncate(10.9, inf).Mean(), 10.990259994014239, 1e-12) // mpmath
	near(t, "mean below −15", normal.Truncate(-inf, -15).Mean(), -15.066086827167822, 1e-12)
	near(t, "no memory", exponential.Truncate(100, inf).Mean(), 101, 1e-12)
	near(t, "twice", exponential.Truncate(100, inf).Truncate(300, 1e6).Mean(), 301, 1e-12)
	near(t, "near 0", from(distuv.Gamma{Alpha: 2.5, Beta: 1}).Truncate(0, 1e-40).Mean(), 1e-40*2.5/3.5, 1e-10)
	for _, scale := range []float64{1e-30, -3, 1e9} {
		for z := 1.0; z < 34; z += 1.3 {
			ends := []float64{(7 + z) * scale, math.Copysign(inf, scale)}
			lo, hi := min(ends[0], ends[1]), max(ends[0], ends[1])
			d := normal.Shift(7).Scale(scale).Truncate(lo, hi)
			near(t, fmt.Sprint("mean beyond ", z), d.Mean()/scale-7, distuv.UnitNormal.Prob(z)/normalCDF(-z), 1e-11)
			beyond := d.Survival((7 + z + 1/z) * scale)
			if scale < 0 {
				beyond = 1 - beyond
			}
			within(t, fmt.Sprint("its tail beyond ", z), beyond, normalCDF(-z-1/z)/normalCDF(-z), min(d.ErrorEstimate()+1e-13, 1e-10))
			if first, last := d.Bounds(); first != lo && last != hi {
				t.Errorf("limits %v and %v gave %v", lo, hi, d)
			}
		}
	}
	// A sum has no formula to go back to, so it is right or refused.
	sum := normal.Add(normal).Scale(math.Sqrt2 / 2)
	for z := 5.0; z < 15; z += 0.5 {
		err := ppoly.Try(func() {
			near(t, fmt.Sprint("a sum beyond ", z), sum.Truncate(z, inf).Mean(), distuv.UnitNormal.Prob(z)/normalCDF(-z), 1e-8)
		})
		if err != nil && (z < 8 || !strings.Contains(err.Error(), "tails were cut")) {
			t.Errorf("beyond %v: %v", z, err)
		}
	}
	refused(t, "tails were cut", func() { normal.Truncate(50, inf) })
}

// rightOrRefused wants a refusal where there is no answer, and none where one is needed.
func rightOrRefused(t *testing.T, what string, got func() float64, want float64, needed bool) {
	t.Helper()
	err := ppoly.Try(func() { near(t, what, got(), want, 2e-7) })
	if err == nil && !(math.Abs(want) < inf) {
		t.Errorf("%s does not exist, and is %v", what, got())
	}
	if err != nil && (needed || !errors.Is(err, ppoly.ErrNoConvergence)) {
		t.Errorf("%s: %v", what, err)
	}
}

func TestHeavyTailMoments(t *testing.T) {
	for _, alpha := range []float64{0.5, 1, 1.01, 1.05, 1.1, 1.3, 1.5, 2, 2.05, 2.5, 3, 4.5} {
		d := from(distuv.Pareto{Xm: 1, Alpha: alpha})
		moment := func(n float64) float64 { return alpha / max(alpha-n, 0) }
		name := fmt.Sprintf("Pareto(%v) ", alpha)
		rightOrRefused(t, name+"mean", d.Mean, moment(1), alpha >= 1.1)
		rightOrRefused(t, name+"mirrored", d.Scale(-1e-20).Mean, -1e-20*moment(1), alpha >= 1.1)
		rightOrRefused(t, name+"variance", d.Variance, moment(2)-moment(1)*moment(1), alpha >= 2.5)
		rightOrRefused(t, name+"fourth moment", func() float64 { return d.Moment(4, 0) }, moment(4), alpha >= 4.5)
		rightOrRefused(t, name+"shortfall", func() float64 { return d.ExpectedShortfall(0.99) }, moment(1)*math.Pow(100, 1/alpha), alpha >= 1.1)
		rightOrRefused(t, name+"root", func() float64 { return d.Expect(math.Sqrt) }, moment(0.5), alpha >= 1)
		rightOrRefused(t, name+"excess", d.Shift(-2).Clamp(0, inf).Mean, (moment(1)-1)*math.Pow(2, 1-alpha), alpha >= 1.1)
		rightOrRefused(t, name+"plus a uniform", d.Add(unit).Mean, moment(1)+0.5, alpha >= 1.5)
		rightOrRefused(t, name+"times a uniform", d.Mul(unit).Mean, moment(1)/2, alpha >= 1.5)
		rightOrRefused(t, name+"limited", d.Clamp(0, 1e3).Mean, 1+math.Log(1e3)*exprel((1-alpha)*math.Log(1e3)), true)
	}
	root := from(distuv.Pareto{Xm: 1, Alpha: 0.5})
	near(t, "a limit beyond the cut", root.Clamp(0, 1e60).Mean(), 2e30, 1e-10)
	near(t, "the same as a minimum", root.Minimum(dist.Point(1e60)).Mean(), 2e30, 1e-10)
	for _, deductible := range []float64{1, 20, 100} {
		near(t, "a rare excess", exponential.Shift(-deductible).Clamp(0, inf).Mean(), math.Exp(-deductible), 1e-12)
	}
	for deductible, two := 10.0, exponential.SumOf(2); deductible < 62; deductible += 3 {
		rightOrRefused(t, "that of a sum", two.Shift(-deductible).Clamp(0, inf).Mean, (deductible+2)*math.Exp(-deductible), deductible < 40)
	}
	near(t, "lognormal kurtosis", from(distuv.LogNormal{Sigma: 3}).ExKurtosis(), 4312295840576301, 1e-11)
	near(t, "Student's variance", from(distuv.StudentsT{Sigma: 1, Nu: 3}).Variance(), 3, 1e-12)
	for _, cauchy := range []dist.Dist{from(distuv.StudentsT{Sigma: 1, Nu: 1}), normal.Div(normal), dist.Uniform(0, math.Pi).Map(math.Tan)} {
		refused(t, "does not exist", func() { cauchy.Mean() })
		refused(t, "does not exist", func() { cauchy.Variance() })
		near(t, "a bounded function of it", cauchy.Expect(func(x float64) float64 { return 1 / (1 + x*x) }), 0.5, 1e-12)
		if text := cauchy.String(); !strings.Contains(text, "heavy tails, median 0 and interquartile range 2") {
			t.Errorf("Cauchy is %q", text)
		}
	}
}

func exprel(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Expm1(x) / x
}

func TestExpect(t *testing.T) {
	for name, c := range map[string]struct {
		d    dist.Dist
		g    func(float64) float64
		want float64
	}{
		"cosine":            {normal, math.Cos, math.Exp(-0.5)},
		"fast cosine":       {unit, func(x float64) float64 { return math.Cos(1000 * x) }, math.Sin(1000) / 1000},
		"far in the tail":   {normal, func(x float64) float64 { return math.Exp(20 * x) }, math.Exp(200)},
		"only in the tail":  {normal, func(x float64) float64 { return max(x-15, 0) }, 2.426025087528983e-52}, // mpmath
		"kink":              {normal, func(x float64) float64 { return max(x-1, 0) }, distuv.UnitNormal.Prob(1) - normalCDF(-1)},
		"jumps":             {exponential, math.Floor, 1 / (math.E - 1)},
		"logarithm":         {exponential, math.Log, -0.5772156649015329},
		"pole":              {unit, func(x float64) float64 { return math.Pow(x, -0.7) }, 1 / 0.3},
		"inverse moment":    {from(distuv.Gamma{Alpha: 1.2, Beta: 1}), func(x float64) float64 { return 1 / x }, 5},
		"pole of a density": {from(distuv.Beta{Alpha: 2, Beta: 0.1}), func(x float64) float64 { return 1 / x }, 1.1},
		"undefined far out": {dist.Normal(10, 1), math.Log, 2.2975074513162802}, // mpmath
		"point masses":      {unit.Clamp(0.25, 0.5), math.Sqrt, 0.125 + math.Sqrt2/4 + (math.Sqrt2/4-0.125)/1.5},
	} {
		near(t, name, c.d.Expect(c.g), c.want, 1e-11)
	}
	near(t, "a pole at the right end", unit.Expect(func(x float64) float64 { return 1 / math.Sqrt(1-x) }), 2, 1e-7)
	near(t, "far from 0", dist.Normal(1e6, 1).Expect(func(x float64) float64 { return (x - 1e6) * (x - 1e6) }), 1, 1e-9)
	refused(t, "diverges", func() { unit.Expect(func(x float64) float64 { return 1 / x }) })
	refused(t, "diverges", func() { unit.Expect(func(x float64) float64 { return 1 / math.Abs(x-0.3) }) })
	refused(t, "cannot be resolved", func() {
		from(distuv.Beta{Alpha: 2, Beta: 0.1}).Expect(func(x float64) float64 { return math.Log(1 - x) })
	})
	refused(t, "does not exist", func() { exponential.Expect(math.Exp) })
	refused(t, "NaN", func() { normal.Expect(math.Sqrt) })
}

func TestPolesAtEitherEnd(t *testing.T) {
	near(t, "Beta(2, 0.2)", from(distuv.Beta{Alpha: 2, Beta: .2}).CDF(.5), 0.04239438037426345, 1e-13) // mpmath
	near(t, "Beta(2, 0.1)", from(distuv.Beta{Alpha: 2, Beta: .1}).CDF(.5), 0.020315358886352214, 1e-13)
	for _, law := range []distuv.Beta{{Alpha: 1, Beta: 0.05}, {Alpha: 3.5, Beta: 0.9}, {Alpha: 0.5, Beta: 0.5}, {Alpha: 0.3, Beta: 0.1}} {
		d, mirror := from(law), distuv.Beta{Alpha: law.Beta, Beta: law.Alpha}
		checkCDF(t, fmt.Sprint(law), d, law.CDF, 1e-12)
		near(t, "Variance", d.Variance(), law.Variance(), 1e-12)
		for k := 1; k <= 53; k += 4 {
			u := math.Ldexp(1, -k)
			near(t, fmt.Sprint(law, " within ", u, " of 1"), d.Survival(1-u), mirror.CDF(u), 1e-12)
		}
		near(t, "moved", d.Scale(3.3).Shift(7).CDF(8.65), law.CDF(0.5), 1e-12)
		near(t, "in a sum", d.Add(unit).Mean(), law.Mean()+0.5, 1e-12)
		near(t, "in a mixture", dist.Mixture([]float64{1, 1}, []dist.Dist{d, dist.Uniform(2, 3)}).CDF(0.5), law.CDF(0.5)/2, 1e-12)
		near(t, "as a Poly", d.Density().Integral(), 1, 1e-14)
	}
	near(t, "reflected onto 0", from(distuv.Beta{Alpha: 1, Beta: 0.1}).Scale(-1).Shift(1).CDF(1e-100), 1e-10, 1e-11)
	shifted := fromDensity(func(x float64) float64 { return math.Exp(3-x) / math.Sqrt(x-3) }, 3, inf)
	checkCDF(t, "a pole at 3", shifted, func(x float64) float64 { return math.Erf(math.Sqrt(x - 3)) }, 1e-12)
	rounded := fromDensity(func(x float64) float64 { return 1 / math.Sqrt(1-x*x/9) }, -3, 3)
	within(t, "a formula that rounds at its poles", rounded.CDF(1.5), 2.0/3, min(rounded.ErrorEstimate(), 1e-10))
}

func TestDensityWithTwoPeaks(t *testing.T) {
	for _, c := range []struct{ at, width, weight, limit float64 }{
		{5000, 1, 1, inf}, {-77777, 1, 1e-3, inf}, {3, 1e-4, 1, inf}, {400, 0.1, 1e-12, inf}, {5000, 1, 1, 1e6}, {1e7, 1e3, 5, inf},
	} {
		d := fromDensity(func(x float64) float64 {
			return distuv.UnitNormal.Prob(x) + c.weight*distuv.Normal{Mu: c.at, Sigma: c.width}.Prob(x)
		}, -c.limit, c.limit)
		share := c.weight / (1 + c.weight)
		within(t, fmt.Sprint(c, ": mean"), d.Mean(), c.at*share, 1e-10*math.Abs(c.at*share)+1e-14)
		checkCDF(t, fmt.Sprint(c), d, func(x float64) float64 { return (1-share)*normalCDF(x) + share*normalCDF((x-c.at)/c.width) }, 1e-10)
	}
}

func TestDensityThatStartsInsideItsLimits(t *testing.T) {
	for _, start := range []float64{0, 3, -0.1, 1e-7} {
		for _, shape := range []float64{0.5, 1, 2.5} {
			law := distuv.Gamma{Alpha: shape, Beta: 0.25}
			d := fromDensity(func(x float64) float64 {
				if x <= start {
					return 0
				}
				return law.Prob(x - start)
			}, -inf, inf)
			near(t, fmt.Sprint("the mean from ", start, " at shape ", shape), d.Mean(), start+4*shape, 1e-12)
			if lo, _ := d.Bounds(); lo != start {
				t.Errorf("from %v at shape %v: %v", start, shape, d)
			}
		}
	}
}

func TestDensityNegativeByRounding(t *testing.T) {
	cubed := fromDensity(func(x float64) float64 { return x*x*x*x - 4*x*x*x + 6*x*x - 4*x + 1 }, 0, 2)
	near(t, "(x − 1)⁴ multiplied out", cubed.CDF(0.5), 31.0/64, 1e-12)
	near(t, "below 0 where it should vanish", fromDensity(func(x float64) float64 { return max(1-x*x, -1e-17) }, -2, 2).Variance(), 0.2, 1e-12)
	rough := ppoly.Must(ppoly.Approximate(distuv.UnitNormal.Prob, -12, 12, ppoly.Tolerance(1e-7)))
	d := ppoly.Must(dist.FromPoly(rough))
	within(t, "an approximation", d.CDF(1), normalCDF(1), min(d.ErrorEstimate(), 1e-6))
}

func TestFormulasThatFailWhereTheyFade(t *testing.T) {
	planck := fromDensity(func(x float64) float64 { return x * x * x / (math.Exp(x) - 1) }, 0, inf)
	near(t, "Planck's mean", planck.Mean(), 360*1.0369277551433699/math.Pow(math.Pi, 4), 1e-12) // with ζ(5)
	logistic := fromDensity(func(x float64) float64 { return math.Exp(x) / ((1 + math.Exp(x)) * (1 + math.Exp(x))) }, -inf, inf)
	near(t, "before the square overflows", logistic.Truncate(100, inf).Mean(), 101, 1e-12)
	refused(t, "tails were cut", func() { logistic.Truncate(352, inf) })
}
