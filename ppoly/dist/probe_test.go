package dist_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func window(lo, hi float64) func(float64) float64 {
	return func(x float64) float64 {
		if lo < x && x < hi {
			return 1
		}
		return 0
	}
}

func TestWindowsAtTheResolution(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, law := range []interface {
		dist.Continuous
		CDF(float64) float64
	}{distuv.Uniform{Max: 1}, distuv.Uniform{Min: -3e8, Max: 1e9}, distuv.Normal{Mu: 50, Sigma: 1}, distuv.Pareto{Xm: 1, Alpha: 1}, distuv.Weibull{K: 0.3, Lambda: 1e-9}} {
		d := from(law)
		for range 3 {
			p := 0.999 * random.Float64()
			inside := window(law.Quantile(p), law.Quantile(p+1e-6))
			near(t, fmt.Sprint(law, ": Expect at ", p), d.Expect(inside), 1e-6, 1e-7)
			near(t, fmt.Sprint(law, ": Map at ", p), d.Map(inside).Prob(1), 1e-6, 1e-7)
		}
	}
	for _, z := range []float64{-9.3, 6.1} { // these hold far less, but are a millionth of the range
		inside, want := window(z, z+22e-6), 22e-6*distuv.UnitNormal.Prob(z+11e-6)
		near(t, fmt.Sprint("Expect at ", z), normal.Expect(inside), want, 1e-7)
		near(t, fmt.Sprint("Map at ", z), normal.Map(inside).Prob(1), want, 1e-7)
	}
}

func TestNarrowFeaturesOnASmoothFunction(t *testing.T) {
	for _, at := range []float64{0.123456, 0.77} {
		notch := func(x float64) float64 { return math.Exp(x) - 1e-3*window(at, at+1e-6)(x) }
		bump := func(x float64) float64 { return x + math.Exp(-(x-at)*(x-at)/4e-14) }
		near(t, "a notch", unit.Expect(notch), math.E-1-1e-9, 1e-13)
		near(t, "a notch, mapped", unit.Map(notch).Mean(), math.E-1-1e-9, 1e-13)
		near(t, "a bump", unit.Expect(bump), 0.5+2e-7*math.SqrtPi, 1e-13)
		near(t, "a bump, mapped", unit.Map(bump).Survival(1), 4e-7*math.Sqrt(-math.Log(1-at)), 1e-6)
	}
	hole := func(x float64) float64 { return math.Sqrt(math.Abs(x-0.4321) - 1e-6) }
	refused(t, "NaN", func() { unit.Expect(hole) })
	refused(t, "NaN", func() { unit.Map(hole) })
}
