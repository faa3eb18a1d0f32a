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

// hardCases returns functions whose noise, jumps and zeros reach across many cells.
func hardCases(random *rand.Rand) map[string]ppoly.Poly {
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
	smallGaps := cells(300, func() []float64 { // gaps near the rounding of a large cell some way off
		level += math.Ldexp(random.NormFloat64(), -40-random.IntN(12))
		slope := float64(random.IntN(20) / 19)
		return []float64{level + slope, 0, -slope}
	})
	ulps := 0
	nearlyOne := cells(400, func() []float64 { // in and out of the noise around 1
		ulps = min(max(ulps+8*random.IntN(3)-8, -24), 64)
		return []float64{1 + float64(ulps)*0x1p-52}
	})
	line := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{-random.Float64(), 1}}))
	smooth := steps.Convolution(ppoly.BSpline(3))
	return map[string]ppoly.Poly{
		"steps":           steps,
		"spline":          smooth,
		"plateaus":        sparse.Convolution(ppoly.BSpline(2)).Upscale(2),
		"graded":          graded.Convolution(ppoly.BSpline(3)).Upscale(1),
		"small gaps":      smallGaps,
		"nearly one":      nearlyOne,
		"multiple root":   line.Pow(2 + random.IntN(8)).Upscale(8),
		"FFT tails":       ppoly.BSpline(12).Upscale(4).Convolution(ppoly.BSpline(9).Upscale(4)),
		"cancellation":    smooth.Add(sparse).MulScalar(0.1).MulScalar(10).Sub(smooth),
		"squared, uneven": smooth.Stretch(0.3).Pow(2).Add(ppoly.Box(0.1, 7.7).MulScalar(0)),
	}
}

func TestResultsDoNotDependOnWhereBlocksEnd(t *testing.T) {
	for seed := range uint64(6) {
		for name, poly := range hardCases(rand.New(rand.NewPCG(seed, 0))) {
			for _, level := range []float64{0, 1, 1e-14} {
				t.Run(fmt.Sprint(name, "/", seed, "/", level), func(t *testing.T) {
					f := (*core.Func)(&poly)
					want := roots.ResultsInBlocksOf(poly.Len(), f, level)
					for _, length := range []int{1, 2, 7, 33} {
						for what, got := range roots.ResultsInBlocksOf(length, f, level) {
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
