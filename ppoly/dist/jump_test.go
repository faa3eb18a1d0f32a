package dist_test

import (
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func cents(x float64) float64 { return math.Round(100*x) / 100 }

func TestManyJumps(t *testing.T) {
	price := dist.Normal(1000, 4).Map(cents)
	near(t, "one cent", price.Prob(1001), normalCDF(1.005/4)-normalCDF(0.995/4), 1e-9)
	near(t, "Sheppard's correction", price.Variance(), 16+1e-4/12, 1e-11)
	near(t, "floor", dist.Uniform(0, 5000).Expect(math.Floor), 2499.5, 1e-12)
	near(t, "a sawtooth", dist.Uniform(0, 5000).Expect(func(x float64) float64 { return x - math.Floor(x) }), 0.5, 1e-11)
}

func TestSmallStepsOnALargeValue(t *testing.T) {
	price := dist.Normal(1e6, 1).Map(cents)
	near(t, "one cent", price.Prob(1e6), 2*normalCDF(0.005)-1, 1e-7)
	near(t, "a cent in the tail", price.Prob(1e6-7), normalCDF(-6.995)-normalCDF(-7.005), 1e-7)
}

func TestRoundingMakesNoPointMasses(t *testing.T) {
	single := normal.Map(func(x float64) float64 { return float64(float32(math.Exp(x))) })
	checkCDF(t, "float32", single, func(y float64) float64 { return normalCDF(math.Log(y)) }, 1e-7)
	cancelled := normal.Map(func(x float64) float64 { return (1e8 + x) - 1e8 })
	checkCDF(t, "cancellation", cancelled, normalCDF, 1e-8)
	for _, d := range []dist.Dist{single, cancelled} {
		if values, _ := d.PointMasses(); len(values) > 0 {
			t.Errorf("%v has %d point masses", d, len(values))
		}
	}
}

// Steps too small to tell from rounding by their size must not pass for a density.
func TestTooManyStepsAreRefused(t *testing.T) {
	for _, c := range []struct {
		lo, hi float64
		g      func(float64) float64
	}{
		{0, 3e5, math.Floor}, {0, 1e7, math.Floor}, {9e6, 1e7, math.Ceil}, {-1e13, 1e13, math.Round}, {0, 1e9, cents},
		{0, 1e8, func(x float64) float64 { return math.Floor(x) / 3 }},
	} {
		calls := 0
		refused(t, "too many jumps", func() { dist.Uniform(c.lo, c.hi).Map(func(x float64) float64 { calls++; return c.g(x) }) })
		if calls > 5e7 {
			t.Errorf("the refusal on [%v, %v] took %d calls", c.lo, c.hi, calls)
		}
	}
	refused(t, "too many jumps", func() { dist.Uniform(0, 3e5).Expect(math.Floor) })
	near(t, "low steps in an expectation", normal.Expect(func(x float64) float64 { return math.Exp(float64(float32(x))) }), math.Exp(0.5), 1e-7)
}
