package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

func sampled(x []float64, at func(i float64) float64) ppoly.Poly {
	return ppoly.Must(spline.Linear(x, breaksBy(len(x)-1, at)))
}

// checkEveryCell wants 8 digits in each cell of f∗q, for functions of one sign.
func checkEveryCell(t *testing.T, name string, f, q ppoly.Poly) {
	t.Helper()
	got, want := f.Convolution(q).Legendre(), f.ConvolutionDirect(q).Legendre()
	for i, row := range want {
		for k, c := range row {
			if !(math.Abs(got[i][k]-c) <= 1e-8*math.Abs(row[0])) {
				t.Errorf("%s: cell %d of %d is %v, want %v", name, i, len(want), got[i], row)
				return
			}
		}
	}
}

func TestConvolutionKeepsExponentialTails(t *testing.T) {
	rng := seeded(61)
	for range 12 {
		cells, step, height := 129+rng.IntN(1500), math.Pow(10, 8*rng.Float64()-4), math.Pow(10, 80*rng.Float64()-40)
		rate := (5 + 300*rng.Float64()) / float64(cells)
		rows := make([][]float64, cells)
		for i := range rows {
			rows[i] = []float64{height * math.Exp(-rate*float64(i))}
		}
		f := ppoly.Must(ppoly.FromBreaks(indexed(0, step, cells), rows))
		got := f.Convolution(f)
		for k := 1; k < 2*cells; k += 1 + rng.IntN(20) { // at breakpoint k, every pair of cells gives the same
			want := float64(min(k, 2*cells-k)) * step * height * height * math.Exp(-rate*float64(k-1))
			if want > 1e-290 {
				near(t, fmt.Sprint(cells, " cells, breakpoint ", k), got.At(got.Break(k))/want, 1, 1e-8)
			}
		}
	}
}

func TestConvolutionKeepsTheMassOfATail(t *testing.T) {
	f := sampled(indexed(0, 0.25, 400), func(i float64) float64 { return math.Exp(-i / 4) })
	near(t, "the mass above 50", f.Convolution(f).IntegralBetween(50, 200)/(51*math.Exp(-50)), 1, 0.02)
}

func TestConvolutionKeepsEndsGapsAndValleys(t *testing.T) {
	shapes := map[string]func(u float64) float64{
		"flat":      func(float64) float64 { return 1 },
		"arch":      func(u float64) float64 { return u * (1 - u) },
		"window":    func(u float64) float64 { return u * u * (1 - u) * (1 - u) },
		"bell":      func(u float64) float64 { return math.Exp(-400 * (u - 0.4) * (u - 0.4)) },
		"valley":    func(u float64) float64 { return math.Exp(-200*u) + math.Exp(200*(u-1)) },
		"two bumps": func(u float64) float64 { return max(0, math.Abs(u-0.5)-0.4) },
		"padded":    func(u float64) float64 { return max(0, 0.45-math.Abs(u-0.5)) },
		"spike":     func(u float64) float64 { return 1e-6 + max(0, 1-200*math.Abs(u-0.3)) },
	}
	rng := seeded(62)
	shape := func(name string, start, step float64) ppoly.Poly {
		cells := 129 + rng.IntN(1<<(7+rng.IntN(5)))
		return sampled(indexed(start, step, cells), func(i float64) float64 { return shapes[name](i / float64(cells)) })
	}
	names := []string{"flat", "arch", "window", "bell", "valley", "two bumps", "padded", "spike"}
	for i, a := range names {
		for _, b := range names[i:] {
			start, multiple := []float64{0, -7.3, unixTime}[rng.IntN(3)], float64(1+rng.IntN(2))
			checkEveryCell(t, a+" ∗ "+b, shape(a, start, 1e-3), shape(b, 0, multiple*1e-3))
		}
	}
	checkEveryCell(t, "a coarse operand", ppoly.BSpline(4).Upscale(8), ppoly.BSpline(6))
}
