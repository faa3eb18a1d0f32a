package dist_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func TestPolesMakeNoPointMasses(t *testing.T) {
	arcsine := from(distuv.Beta{Alpha: 0.5, Beta: 0.5})
	angle := func(y float64) float64 { return 2 / math.Pi * y }
	for name, c := range map[string]struct{ g, cdf func(float64) float64 }{
		"asin":  {func(x float64) float64 { return math.Asin(math.Sqrt(x)) }, angle},
		"acos":  {func(x float64) float64 { return math.Acos(1-2*x) / 2 }, angle},
		"odds":  {func(x float64) float64 { return x / (1 - x) }, func(y float64) float64 { return angle(math.Atan(math.Sqrt(y))) }},
		"logit": {func(x float64) float64 { return math.Log(x / (1 - x)) }, func(y float64) float64 { return angle(math.Atan(math.Exp(y / 2))) }},
	} {
		d := arcsine.Map(c.g)
		if values, _ := d.PointMasses(); len(values) > 0 {
			t.Errorf("%s has %d point masses", name, len(values))
		}
		checkCDF(t, name, d, c.cdf, 1e-8)
	}
	near(t, "a jump at the pole", from(distuv.Beta{Alpha: 0.1, Beta: 2}).Shift(1).Map(math.Ceil).Prob(2), 1, 1e-15)

	narrow := normal.Scale(1e-14).Shift(1).Map(func(x float64) float64 { return (x - 1) / 1e-14 })
	if values, _ := narrow.PointMasses(); len(values) > 0 {
		t.Errorf("a spread of few float64 values has %d point masses", len(values))
	}
	checkCDF(t, "a spread of few float64 values", narrow, normalCDF, 2e-3)

	// True steps stay, however narrow.
	gamma := distuv.Gamma{Alpha: 0.1, Beta: 1}
	decades := from(gamma).Map(func(x float64) float64 { return math.Floor(math.Log10(x)) })
	near(t, "a decade", decades.Prob(-30), gamma.CDF(1e-29)-gamma.CDF(1e-30), 1e-9)
}

// Beside a pole away from 0, the CDF changes much between neighbouring float64 values. A map's rounded values cannot
// tell more than that, and no more may be lost.
func TestMapsAreRightToAFloatAtAPole(t *testing.T) {
	type f = func(float64) float64
	gamma := distuv.Gamma{Alpha: 0.3, Beta: 1}
	tanh := func(s float64) f { return func(y float64) float64 { return normalCDF(math.Atanh(y) / s) } }
	cube, cubeCDF := func(x float64) float64 { return 1.5 + x*x*x }, func(y float64) float64 { return normalCDF(math.Cbrt(y - 1.5)) }
	for name, c := range map[string]struct {
		d           dist.Dist
		g, cdf      f
		pole, other float64
	}{
		"sine":        {dist.Uniform(0, 20*math.Pi), math.Sin, func(y float64) float64 { return 2 / math.Pi * math.Asin(math.Sqrt((1+y)/2)) }, -1, 0},
		"exp":         {from(gamma), math.Exp, func(y float64) float64 { return gamma.CDF(math.Log(y)) }, 1, 2},
		"square":      {normal, func(x float64) float64 { return 3e9 + 1e9*x*x }, func(y float64) float64 { return math.Erf(math.Sqrt((y - 3e9) / 2e9)) }, 3e9, 4e9},
		"bell":        {normal, func(x float64) float64 { return math.Exp(-x * x) }, func(y float64) float64 { return math.Erfc(math.Sqrt(-math.Log(y) / 2)) }, 1, 0.5},
		"cube, above": {normal, cube, cubeCDF, 1.5, 2},
		"cube, below": {normal, cube, cubeCDF, 1.5, 1},
		"tanh of 3":   {normal.Scale(3), math.Tanh, tanh(3), 1, 0},
		"tanh of 10":  {normal.Scale(10), math.Tanh, tanh(10), 1, 0},
		"tanh of 100": {normal.Scale(100), math.Tanh, tanh(100), -1, 0},
	} {
		d, step := c.d.Map(c.g), math.Nextafter(c.pole, c.other)-c.pole
		for k := 1.0; k*step/(c.other-c.pole) < 1; k = math.Ceil(1.1 * k) {
			y := c.pole + k*step
			change := math.Abs(c.cdf(y+step) - c.cdf(y))
			within(t, fmt.Sprint(name, " at ", k, " steps"), d.CDF(y), c.cdf(y), 1e-13+min(change, d.ErrorEstimate()))
		}
	}
	near(t, "the variance of a saturated variable", normal.Scale(10).Map(math.Tanh).Variance(), 0.92053686343051667, 1e-13) // mpmath
	refused(t, "a few numbers", func() { normal.Map(func(x float64) float64 { return 1 + 1e-15*math.Atan(x) }) })
}
