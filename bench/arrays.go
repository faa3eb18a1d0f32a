package main

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
)

func init() {
	for _, where := range []place{onGPU, allCores} {
		const side = 8192
		rows = append(rows, scaledAbs(where, 27), vectorDot(where, 27),
			reduction(where, "row sums", "row_sums", side, side), reduction(where, "column sums", "column_sums", side, side),
			reduction(where, "A·v", "product", side, side), reduction(where, "Aᵀ·v", "transposed_product", side, side),
			reduction(where, "row maximum of abs(A·v)", "fused_maximum", side, side))
	}
	for _, height := range []int{1, 8, 1 << 24} {
		rows = append(rows, reduction(onGPU, "row sums", "row_sums", height, 1<<26/height),
			reduction(onGPU, "column sums", "column_sums", height, 1<<26/height))
	}
}

// signed returns random values from −1 to 1.
func signed(seed uint64, n int) []float64 {
	values := random(seed, n)
	for i, u := range values {
		values[i] = 2*u - 1
	}
	return values
}

func scaledAbs(where place, logValues int) row {
	return row{where, fmt.Sprintf("arrays: α·abs(x), 2^%d values", logValues), func() trial {
		values := signed(1, 1<<logValues)
		x, y := gpu.NewVector(values), gpu.ZeroVector[float64](len(values))
		return trial{
			run: func() { y.Abs(1, x) }, answer: func() []float64 { return sample(y.Len(), y.At) },
			peer: "arrays.absolute", inputs: [][]float64{values}, valuesMoved: 2 * len(values),
		}
	}}
}

func vectorDot(where place, logValues int) row {
	return row{where, fmt.Sprintf("arrays: dot, 2^%d values in all", logValues), func() trial {
		xs, ys := random(1, 1<<logValues/2), random(2, 1<<logValues/2)
		x, y, dot := gpu.NewVector(xs), gpu.NewVector(ys), 0.0
		return trial{
			run: func() { dot = x.Dot(y) }, answer: func() []float64 { return []float64{dot} },
			peer: "arrays.dot", inputs: [][]float64{xs, ys}, valuesMoved: 2 * len(xs),
		}
	}}
}

// tableWork holds the reductions by the names of their peers. u has a value for each row, and v one for each column.
var tableWork = map[string]func(a gpu.Matrix, u, v gpu.Array) gpu.Array{
	"row_sums":           func(a gpu.Matrix, _, _ gpu.Array) gpu.Array { return gpu.ReduceRows(gpu.Elements(a).Sum())[0] },
	"column_sums":        func(a gpu.Matrix, _, _ gpu.Array) gpu.Array { return gpu.ReduceColumns(gpu.Elements(a).Sum())[0] },
	"product":            func(a gpu.Matrix, _, v gpu.Array) gpu.Array { return a.MulVec(v) },
	"transposed_product": func(a gpu.Matrix, u, _ gpu.Array) gpu.Array { return a.MulVecTrans(u) },
	"fused_maximum": func(a gpu.Matrix, _, v gpu.Array) gpu.Array {
		return gpu.ReduceRows(gpu.Elements(a).Mul(gpu.Row(v)).Abs().Max())[0]
	},
}

func reduction(where place, work, peer string, height, width int) row {
	return row{where, fmt.Sprintf("arrays: %s, %d×%d", work, height, width), func() trial {
		values, us, vs := signed(1, height*width), signed(2, height), signed(3, width)
		a, u, v := gpu.NewMatrix(height, width, values), gpu.NewArray(us), gpu.NewArray(vs)
		result := tableWork[peer](a, u, v)
		return trial{
			run: func() { result = tableWork[peer](a, u, v) }, answer: func() []float64 { return sample(result.Len(), result.At) },
			peer: "arrays." + peer, inputs: [][]float64{values, us, vs}, valuesMoved: len(values) + result.Len(),
		}
	}}
}
