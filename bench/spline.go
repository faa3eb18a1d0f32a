package main

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

func init() {
	rows = append(rows, unevenPchip(24), cubicSpline(20), uniformSpline(20), splineRoots(20))
}

// noiseOnGrid returns noise around zero at evenly spaced points, 0.001 apart to rounding.
func noiseOnGrid(logSamples int) (x, y []float64) {
	x, y = make([]float64, 1<<logSamples), random(1, 1<<logSamples)
	for i := range x {
		x[i], y[i] = float64(i)*0.001, y[i]-0.5
	}
	return x, y
}

func splineTrial(peer string, build func() (ppoly.Poly, error), inputs ...[]float64) trial {
	t := polyTrial("", func() ppoly.Poly { return ppoly.Must(build()) }, inputs[0], inputs[1:]...)
	t.peer = "splines." + peer
	return t
}

func unevenPchip(logSamples int) row {
	return row{onGPU, fmt.Sprintf("Pchip through 2^%d uneven samples", logSamples), func() trial {
		x, y := breakpoints(1<<logSamples-1, uneven), random(1, 1<<logSamples)
		xs, ys := gpu.NewArray(x), gpu.NewArray(y)
		t := splineTrial("pchip", func() (ppoly.Poly, error) { return spline.PchipArray(xs, ys) }, x, y)
		t.valuesMoved += len(x)
		return t
	}}
}

func cubicSpline(logSamples int) row {
	return row{oneThread, fmt.Sprintf("spline.Cubic, 2^%d evenly spaced samples", logSamples), func() trial {
		x, y := noiseOnGrid(logSamples)
		t := splineTrial("cubic", func() (ppoly.Poly, error) { return spline.Cubic(x, y) }, x, y)
		t.valuesMoved += len(x)
		return t
	}}
}

func uniformSpline(logSamples int) row {
	return row{oneThread, fmt.Sprintf("spline.Uniform, cubic, 2^%d samples", logSamples), func() trial {
		x, y := noiseOnGrid(logSamples)
		samples := gpu.NewArray(y)
		return splineTrial("mirrored", func() (ppoly.Poly, error) { return spline.UniformArray(0, x[1], samples, 3, filter.Mirror) }, x, y)
	}}
}

func splineRoots(logSamples int) row {
	return row{oneThread, fmt.Sprintf("Roots of a spline through 2^%d samples of noise", logSamples), func() trial {
		x, y := noiseOnGrid(logSamples)
		f := ppoly.Must(spline.Cubic(x, y))
		var roots []float64
		return trial{
			run: func() { roots = f.Roots() },
			answer: func() []float64 {
				return append(sample(len(roots), func(i int) float64 { return roots[i] }), float64(len(roots)))
			},
			peer: "splines.roots", inputs: [][]float64{x, y}, valuesMoved: 4 * f.Len(),
		}
	}}
}
