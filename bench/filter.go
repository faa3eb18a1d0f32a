package main

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
)

func init() {
	order2, order5 := []float64{0.3, -1.2, 0.5}, []float64{0.1, -1.9, 2, -1.1, 0.35, -0.05}
	rows = append(rows,
		recursiveFilter(onGPU, 26, order2), recursiveFilter(onGPU, 26, order5),
		prefilter(onGPU, 8192, 8192), summedArea(onGPU, 8192),

		recursiveFilter(oneThread, 22, order2), recursiveFilter(oneThread, 22, order5), recursiveFilter(allCores, 24, order2),
		prefilter(oneThread, 1, 1<<20), prefilter(oneThread, 2048, 2048), summedArea(oneThread, 2048),
	)
}

// filterTrial times an operation that reads and writes a random matrix `passes` times. numbers are extra inputs for the
// peer.
func filterTrial(peer string, height, width, passes int, numbers []float64, operation func(gpu.Matrix) gpu.Matrix) trial {
	x := random(1, height*width)
	m, result := gpu.NewMatrix(height, width, x), gpu.Matrix{}
	return trial{
		run: func() { result = operation(m) }, answer: func() []float64 { return sample(len(x), result.Array().At) },
		peer: "filters." + peer, inputs: [][]float64{x, numbers}, valuesMoved: 2 * passes * len(x),
	}
}

func recursiveFilter(where place, logSamples int, weights []float64) row {
	return row{where, fmt.Sprintf("filter of order %d, 2^%d samples", len(weights)-1, logSamples), func() trial {
		f := filter.Causal(weights...)
		return filterTrial("causal", 1, 1<<logSamples, 1, weights, func(m gpu.Matrix) gpu.Matrix { return f.Rows(m, filter.Zero) })
	}}
}

func prefilter(where place, height, width int) row {
	return row{where, fmt.Sprintf("cubic prefilter, %d×%d", height, width), func() trial {
		f, shape := filter.BSpline(3), []float64{float64(height)}
		alongRows := func(m gpu.Matrix) gpu.Matrix { return f.Rows(m, filter.Mirror) }
		if height == 1 {
			return filterTrial("prefilter", height, width, 1, shape, alongRows)
		}
		return filterTrial("prefilter", height, width, 2, shape, func(m gpu.Matrix) gpu.Matrix { return f.Columns(alongRows(m), filter.Mirror) })
	}}
}

func summedArea(where place, side int) row {
	return row{where, fmt.Sprintf("summed-area filter, %d×%[1]d", side), func() trial {
		return filterTrial("summed_area", side, side, 2, []float64{float64(side)}, filter.SummedArea)
	}}
}
