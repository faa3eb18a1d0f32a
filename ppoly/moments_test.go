package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/exact"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestMomentsAreExact(t *testing.T) {
	distance := exact.New([]float64{-4, 4}, [][]float64{{-4.25, 8}}, exact.Powers)
	for name, f := range everyKind(seeded(9), 6, 4) {
		truth := oracle(f)
		for n := range 9 {
			near(t, fmt.Sprint(name, ": moment ", n), f.Moment(n, 0.25), truth.Integral(), 1e-15*math.Pow(2, float64(n)))
			truth = truth.Mul(distance)
		}
	}
	near(t, "order 255", ppoly.Box(0, 1).Moment(255, 0), 1.0/256, 1e-16)
}

func TestMomentsFarFromTheOrigin(t *testing.T) {
	f := ppoly.BSpline(4).T(1 << 40)
	for n, want := range []float64{1, 0, 1.0 / 3, 0, 0.3} {
		near(t, fmt.Sprint("central moment ", n), f.Moment(n, 1<<40+2), want, 3e-16)
		near(t, fmt.Sprint("central moment ", n, " on a fine mesh"), f.Upscale(11).Moment(n, 1<<40+2), want, 1e-15)
	}
}

func TestNormL1(t *testing.T) {
	near(t, "SciPy's spline", analysisSpline().NormL1(), 3.4940505954025505, 2e-15)
	f := analysisProduct(1.0 / 3)
	near(t, "far away", f.T(1<<40).NormL1(), 5.0/18, 2e-16)
	near(t, "tiny", f.MulScalar(1e-300).NormL1(), 5e-300/18, 1e-315)
	near(t, "huge", f.MulScalar(1e308).NormL1(), 1e308/18*5, 1e293)
}
