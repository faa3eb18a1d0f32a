package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// TestScreensGiveTheCPUsAnswers holds the GPU's extrema and roots to the CPU's, on the very same coefficients.
func TestScreensGiveTheCPUsAnswers(t *testing.T) {
	card := ppoly.Must(device.Chosen()).GPU
	if card == nil {
		t.Skip("there is no GPU to compare with the CPU")
	}
	type answers struct {
		extrema [4][]float64
		roots   [][]float64
	}
	ask := func(s ppoly.Stack, choice device.Choice) (a answers) {
		defer device.Override(choice)()
		a.extrema[0], a.extrema[1] = s.Max()
		a.extrema[2], a.extrema[3] = s.Min()
		a.roots = append(s.Roots(), s.Solve(0.5)...)
		return a
	}
	rng := seeded(5)
	for _, size := range []struct{ count, samples int }{{1, 1025}, {1, 30_000}, {2, 1500}, {50, 2}, {700, 31}} {
		for origin, at := range []func(i float64) float64{
			func(i float64) float64 { return i }, func(i float64) float64 { return 1e6 + 0.1*i }, func(i float64) float64 { return i * math.Sqrt(i+1) },
		} {
			x := breaksBy(size.samples-1, at)
			matrix := func(value func(i int) float64) gpu.Matrix {
				y := make([]float64, size.count*size.samples)
				for i := range y {
					y[i] = value(i)
				}
				return gpu.NewMatrix(size.count, size.samples, y)
			}
			noise := matrix(func(int) float64 { return rng.NormFloat64() })
			rareZeros := matrix(func(int) float64 { return rng.NormFloat64() * float64(min(rng.IntN(300), 1)) })
			whole := matrix(func(int) float64 { return float64(rng.IntN(3)-1) / 2 })
			wave := matrix(func(i int) float64 { return math.Sin(float64(i) / 40) })
			cubic := ppoly.Must(spline.CubicStack(x, noise))
			kinked := ppoly.NewStack(cubic.Func(0).Abs())
			if size.count > 1 {
				kinked = ppoly.NewStack(kinked.Func(0), cubic.Func(1), cubic.Func(1).Abs().MulScalar(-1))
			}
			for name, s := range map[string]ppoly.Stack{
				"kinks between floats": kinked,
				"noise":                cubic, "tiny": cubic.MulScalar(1e-280), "double roots": cubic.Mul(cubic), "triple roots": cubic.Pow(3), "steps": cubic.D().D().D(),
				"split": ppoly.Must(spline.CubicStack(x, rareZeros)).Upscale(1), "rare zeros": ppoly.Must(spline.PchipStack(x, rareZeros)),
				"ties and plateaus": ppoly.Must(spline.PchipStack(x, whole)), "lines": ppoly.Must(spline.LinearStack(x, rareZeros)), "wave": ppoly.Must(spline.CubicStack(x, wave)),
			} {
				name = fmt.Sprint(name, size, origin)
				got, want := ask(s, device.Choice{Mode: device.CUDA, GPU: card}), ask(s, device.Choice{Mode: device.CPU})
				for k := range got.extrema {
					if !slices.Equal(got.extrema[k], want.extrema[k]) {
						t.Errorf("%s: the extrema differ in part %d", name, k)
					}
				}
				for j := range want.roots {
					if !slices.EqualFunc(got.roots[j], want.roots[j], func(a, b float64) bool { return math.Abs(a-b) <= 1e-10+4e-16*math.Abs(b) }) {
						t.Errorf("%s: list %d has %d roots on the GPU and %d on the CPU, or they differ", name, j, len(got.roots[j]), len(want.roots[j]))
						break
					}
				}
			}
		}
	}
}
