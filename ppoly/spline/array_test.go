package spline_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

func TestArrayInterpolantsAreThoseOfSlices(t *testing.T) {
	onSlices := []func(x, y []float64, opts ...spline.Option) (ppoly.Poly, error){spline.Linear, spline.Pchip, spline.Akima}
	onArrays := []func(x, y gpu.Array, opts ...spline.Option) (ppoly.Poly, error){spline.LinearArray, spline.PchipArray, spline.AkimaArray}
	for _, n := range []int{2, 3, 17, 2048, 2050, 100_001} {
		y := noise(1, n)
		for name, at := range map[string]func(i float64) float64{
			"dyadic": func(i float64) float64 { return i / 8 }, "uniform": func(i float64) float64 { return i * 0.1 },
			"even list": func(i float64) float64 { return (29*i - 9) / 10 }, "uneven": func(i float64) float64 { return i + 0.4*math.Sin(i*i) },
			"descending": func(i float64) float64 { return -i * i }, "two swapped": func(i float64) float64 { return i - 1.5*max(i+2-float64(n), 0) },
		} {
			x := make([]float64, n)
			for i := range x {
				x[i] = at(float64(i))
			}
			for rule := range onSlices {
				got, want := ppoly.Must(onArrays[rule](gpu.NewArray(x), gpu.NewArray(y))), ppoly.Must(onSlices[rule](x, y))
				values := got.BatchArray(gpu.NewArray(x)).Slice()
				for i := range values {
					if !(math.Abs(values[i]-y[i]) < 1e-9) {
						t.Fatalf("rule %d, %d samples, %s: the value at sample %d is %v, not %v", rule, n, name, i, values[i], y[i])
					}
				}
				if gap := got.Sub(want).NormMax(); !(gap <= 1e-13*want.NormMax()) || !slices.Equal(got.Breaks(), want.Breaks()) || !math.IsNaN(got.At(1e12)) {
					t.Errorf("rule %d, %d samples, %s: they differ by %g", rule, n, name, gap)
				}
			}
		}
	}
}

func TestArrayErrorsAreThoseOfSlices(t *testing.T) {
	const n = 5000
	for _, place := range []int{0, 1, 2047, 2048, n - 1} {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 7} {
			x, y := gpu.Linspace(0, n-1, n).Slice(), noise(1, n)
			x[place] = bad
			for _, pair := range [][2][]float64{{x, y}, {y, x}, {x, y[1:]}, {x[:1], y[:1]}, {nil, nil}} {
				_, want := spline.Pchip(pair[0], pair[1])
				_, got := spline.PchipArray(gpu.NewArray(pair[0]), gpu.NewArray(pair[1]))
				if strings.Replace(fmt.Sprint(got), "PchipArray", "Pchip", 1) != fmt.Sprint(want) || got != nil && !errors.Is(got, ppoly.ErrInvalid) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
		}
	}
}
