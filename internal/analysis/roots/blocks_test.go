package roots_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// awkward returns functions whose noise, jumps and zeros reach across many cells.
func awkward(random *rand.Rand) map[string]ppoly.Poly {
	cells := func(n int, row func() []float64) ppoly.Poly {
		rows := make([][]float64, n)
		for i := range rows {
			rows[i] = row()
		}
		return ppoly.Must(ppoly.FromLegendre(ppoly.Piece{B: n}, rows))
	}
	steps := cells(200, func() []float64 { return []float64{float64(random.IntN(3) - 1)} })
	sparse := cells(200, func() []float64 { return []float64{float64(random.IntN(9)/8) * random.NormFloat64()} })
	height := 1.0
	graded := cells(300, func() []float64 {
		height *= math.Pow(30, 2*random.Float64()-1.1)
		return []float64{height * random.NormFloat64()}
	})
	level := 0.0
	hairlines := cells(300, func() []float64 { // gaps near the rounding of a large cell some way off
		level += math.Ldexp(random.NormFloat64(), -40-random.IntN(12))
		slope := float64(random.IntN(20) / 19)
		return []float64{level + slope, 0, -slope}
	})
	ulps := 0
	hovering := cells(400, func() []float64 { // in and out of the noise around 1
		ulps = min(max(ulps+8*random.IntN(3)-8, -24), 64)
		return []float64{1 + float64(ulps)*0x1p-52}
	})
	line := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{-random.Float64(), 1}}))
	smooth := steps.Convolution(ppoly.BSpline(3))
	return map[string]ppoly.Poly{
		"steps":           steps,
		"spline":          smooth,
		"stretches":       sparse.Convolution(ppoly.BSpline(2)).Upscale(2),
		"graded":          graded.Convolution(ppoly.BSpline(3)).Upscale(1),
		"hairlines":       hairlines,
		"hovering":        hovering,
		"multiple root":   line.Pow(2 + random.IntN(8)).Upscale(8),
		"FFT tails":       ppoly.BSpline(12).Upscale(4).Convolution(ppoly.BSpline(9).Upscale(4)),
		"cancellation":    smooth.Add(sparse).MulScalar(0.1).MulScalar(10).Sub(smooth),
		"squared, uneven": smooth.Stretch(0.3).Pow(2).Add(ppoly.Box(0.1, 7.7).MulScalar(0)),
	}
}

func analysed(t *testing.T, f ppoly.Poly, level float64) *roots.Function {
	return roots.MinusLevel(t.Name(), (*core.Func)(&f), level)
}

func everything(f *roots.Function) map[string]any {
	points, intervals := f.Roots(), f.Plateaus()
	xs, ys := f.LocalExtremes(1)
	x, y := f.Extreme(-1)
	found := f.Parts()
	parts := make([]roots.Part, found.Len)
	found.Each(func(i int, part roots.Part, _, _, _ []float64) { parts[i] = part })
	return map[string]any{
		"roots": points, "plateaus": intervals, "maxima": [][]float64{xs, ys}, "minimum": []float64{x, y}, "parts": parts,
		"jumps": roots.Jumps(f, func(x, left, right float64) [3]float64 { return [3]float64{x, left, right} }),
	}
}

func TestResultsDoNotDependOnWhereBlocksEnd(t *testing.T) {
	for seed := range uint64(6) {
		for name, poly := range awkward(rand.New(rand.NewPCG(seed, 0))) {
			for _, level := range []float64{0, 1, 1e-14} {
				t.Run(fmt.Sprint(name, "/", seed, "/", level), func(t *testing.T) {
					f := analysed(t, poly, level)
					want := everything(f.InBlocksOf(poly.Len()))
					for _, length := range []int{1, 2, 7, 33} {
						for what, got := range everything(f.InBlocksOf(length)) {
							if !reflect.DeepEqual(got, want[what]) {
								t.Errorf("the %s in blocks of %d are\n%v\nand in one block\n%v", what, length, got, want[what])
							}
						}
					}
				})
			}
		}
	}
}
