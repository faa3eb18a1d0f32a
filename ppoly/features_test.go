package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func bellAt(centre, width float64) goFunc {
	return func(x float64) float64 {
		u := (x - centre) / width
		return math.Exp(-u*u) / (width * math.SqrtPi)
	}
}

// polyline joins the points (i, ys[i]).
func polyline(ys []float64) ppoly.Poly {
	rows := make([][]float64, len(ys)-1)
	for i := range rows {
		rows[i] = []float64{ys[i], ys[i+1] - ys[i]}
	}
	return ppoly.Must(ppoly.New(ppoly.Piece{B: len(rows)}, rows))
}

func TestApproximateSearchesBeforeItBelievesAConstant(t *testing.T) {
	for _, c := range []struct{ centre, width, lo, hi float64 }{
		{0, 1, -1e5, 1e5}, {0, 1, -1e30, 3e29}, {3, 0.1, -1e9, 4e9}, {0, 1e-12, -1, 2}, {-40, 1, -1e7, 0},
		{1e6 + 50, 1, 1e6, 1e9}, {5e6 - 20, 1, 0, 5e6}, {3e6 + 7, 1, 1e6, 5e6},
	} {
		bell, name := bellAt(c.centre, c.width), fmt.Sprint(c)
		near(t, "the mass of "+name, fitted(t, bell, c.lo, c.hi).Integral(), 1, 1e-8)
		raised := fitted(t, func(x float64) float64 { return 2 + bell(x)*c.width }, c.lo, c.hi)
		near(t, "the top of "+name, raised.At(c.centre), 2+1/math.SqrtPi, 1e-8)
	}
}

func TestApproximateKeepsEveryPeakThatItSampled(t *testing.T) {
	rng := seeded(21)
	backgrounds := []goFunc{
		func(float64) float64 { return 0 },
		func(x float64) float64 { return math.Sin(x / 300) },
		func(x float64) float64 { return math.Abs(math.Sin(x / 1000)) },
	}
	for n := range 150 {
		centre, width, background := 16e3*rng.Float64()-9.5e3, 0.25, backgrounds[n%len(backgrounds)]
		if n == 0 {
			centre = 4846.66
		}
		bell, seen := bellAt(centre, width), 0.0
		g := fitted(t, func(x float64) float64 { seen = max(seen, bell(x)); return background(x) + bell(x) }, -1e4, 7e3)
		if seen > 1e-12 {
			near(t, fmt.Sprintf("the peak at %v, seen as %v", centre, seen), g.At(centre), background(centre)+bell(centre), 1e-9)
		}
	}
}

func TestComposeFindsEveryExcursion(t *testing.T) {
	const crests = 40
	sine := fitted(t, math.Sin, 0, 2*math.Pi*crests)
	for _, level := range []float64{0.9, 0.999, 1 - 1e-6} {
		above := func(y float64) float64 { return oneIf(y > level) }
		want := 2 * crests * math.Acos(level)
		near(t, fmt.Sprint("the time above ", level), ppoly.Must(sine.Compose(above)).Integral(), want, 1e-8*want)
	}
	// The crests fall, so the last to reach a level barely does.
	falling := fitted(t, func(x float64) float64 { return math.Cos(x) - x/300 }, 1, 200)
	top := 20*math.Pi - math.Asin(1.0/300)
	if g := ppoly.Must(falling.Compose(func(y float64) float64 { return oneIf(y > falling.At(top)-1e-9) })); math.Abs(g.At(top)-1) > 1e-12 {
		t.Errorf("the last crest gives %v", g.At(top))
	}
}

func TestComposeFindsEveryPeakOfTheOuterFunction(t *testing.T) {
	rng := seeded(22)
	for _, c := range []struct {
		cells        int
		level, width float64
	}{{400, 0, 1e-2}, {40, 0.37, 1e-3}, {40, 0, 1e-5}} {
		ys, want := breaksBy(c.cells, func(float64) float64 { return rng.NormFloat64() }), 0.0
		for i := range c.cells {
			want += (math.Erf((ys[i+1]-c.level)/c.width) - math.Erf((ys[i]-c.level)/c.width)) / 2 / (ys[i+1] - ys[i])
		}
		near(t, fmt.Sprint(c), ppoly.Must(polyline(ys).Compose(bellAt(c.level, c.width))).Integral(), want, 1e-9*want)
	}
}

func TestComposeIgnoresValuesThatItNeverTakes(t *testing.T) {
	for _, cells := range []int{2, 20} { // the second has more gaps than are kept
		rows := make([][]float64, cells)
		for i := range rows {
			rows[i] = []float64{3*float64(i-cells/2) + 1, 1}
		}
		f := ppoly.Must(ppoly.New(ppoly.Piece{B: cells}, rows))
		for name, g := range map[string]goFunc{
			"pole":        func(y float64) float64 { return 1 / y },
			"many poles":  func(y float64) float64 { return 1 / math.Sin(math.Pi*y/3) },
			"NaN":         func(y float64) float64 { return math.Sqrt(-math.Cos(2*math.Pi*y/3) - 0.2) },
			"oscillation": func(y float64) float64 { return 2 + math.Sin(1/y) },
		} {
			agreeLocally(t, name, ppoly.Must(f.Compose(g)), func(x float64) float64 { return g(f.At(x)) }, nil)
		}
	}
}
