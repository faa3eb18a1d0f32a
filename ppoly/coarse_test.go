package ppoly_test

import (
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestAFarEndDoesNotBlurTheOtherBreakpoints(t *testing.T) {
	steps := func(breaks ...float64) ppoly.Poly {
		rows := make([][]float64, len(breaks)-1)
		for i := range rows {
			rows[i] = []float64{float64(i)}
		}
		return ppoly.Must(ppoly.FromBreaks(breaks, rows))
	}
	for _, far := range []float64{1e7, 1e15, 1e18, 0x1p70, 1e300} {
		for _, gap := range [][2]float64{{0, 100}, {1, 100}, {1e-9, 2e-9}, {1, 1 + 1e-9}, {-3, 0}} {
			a, b := gap[0], gap[1]
			for name, f := range map[string]ppoly.Poly{
				"a difference":    ppoly.Box(a, far).Sub(ppoly.Box(b, far)),
				"a combination":   ppoly.Combine([]float64{1, -1}, []ppoly.Poly{ppoly.Box(-far, b), ppoly.Box(-far, a)}),
				"a product":       ppoly.Box(a, far).Mul(ppoly.Box(-far, b)),
				"a minimum":       ppoly.Box(a, far).Minimum(ppoly.Box(-far, b)),
				"of two cells":    steps(-far, a, far).Sub(steps(-far, b, far)),
				"of several more": steps(-far, -7, a, 200, far).Sub(steps(-far, -7, b, 200, far)),
				"a restriction":   steps(-far, b, far).MulScalar(-1).AddScalar(1).Restrict(a, far),
			} {
				if got := f.Integral(); !(math.Abs(got/(b-a)-1) < 1e-14) || f.At(a) != 1 || f.At(math.Nextafter(b, far)) != 0 {
					t.Errorf("%s of steps at %v, out to %v: the integral is %v, and the values %v and %v", name, gap, far, got, f.At(a), f.At(b))
				}
			}
			if got := ppoly.Box(a, far).Dot(ppoly.Box(-far, b)); got != b-a {
				t.Errorf("steps at %v, out to %v: Dot is %v", gap, far, got)
			}
		}
	}
}

func TestLongStepFunctionsKeepTheirValuesAtTheirOwnBreakpoints(t *testing.T) {
	for _, cells := range []int{1000, 20000, 70000} {
		products, quotients, rows := make([]float64, cells+1), make([]float64, cells+1), make([][]float64, cells)
		for i := range products {
			products[i], quotients[i] = float64(i)*0.1, float64(i)/10
		}
		for i := range rows {
			rows[i] = []float64{float64(i)}
		}
		f, g := ppoly.Must(ppoly.FromBreaks(products, rows)), ppoly.Must(ppoly.FromBreaks(quotients, rows))
		for _, sum := range []ppoly.Poly{f.Add(g), g.Add(f), f.AddScalar(0).Add(g.AddScalar(0))} {
			for _, breaks := range [][]float64{products, quotients} {
				for i, got := range sum.Batch(breaks[:cells]) {
					if got != float64(2*i) {
						t.Fatalf("%d cells: got %v at breakpoint %d", cells, got, i)
					}
				}
			}
		}
	}
}
