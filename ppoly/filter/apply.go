package filter

import (
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
)

// Apply returns the filtered signal. It panics if the filter is not stable and the boundary is not [Zero], since the
// answer is then not finite.
func (f Filter) Apply(x []float64, b Boundary) []float64 {
	return f.onSlice("filter.Filter.Apply", x, start{boundary: b})
}

// ApplyArray is like [Filter.Apply], for a signal that stays on its device.
func (f Filter) ApplyArray(x gpu.Array, b Boundary) gpu.Array {
	return f.onArray("filter.Filter.ApplyArray", x, signal(x.Len()), start{boundary: b})
}

// Rows filters along each row, as [Filter.Apply] does along a signal.
func (f Filter) Rows(m gpu.Matrix, b Boundary) gpu.Matrix {
	return f.onMatrix("filter.Filter.Rows", m, rowsOf(m), start{boundary: b})
}

// Columns filters down each column, as [Filter.Apply] does along a signal.
func (f Filter) Columns(m gpu.Matrix, b Boundary) gpu.Matrix {
	return f.onMatrix("filter.Filter.Columns", m, columnsOf(m), start{boundary: b})
}

// ApplyFrom filters x, given the outputs next to the end at which the filter starts. For a [Causal] filter of order r
// these are the prologue y[−r], …, y[−1], and for an [Anticausal] one the epilogue y[n], …, y[n+r−1]. So a stream can be
// filtered piece by piece. It panics for any other filter, or another number of outputs.
func (f Filter) ApplyFrom(x, outputs []float64) []float64 {
	return f.onSlice("filter.Filter.ApplyFrom", x, from(device.FromHost(outputs, 1), signal(len(outputs))))
}

// RowsFrom is like [Filter.ApplyFrom] along each row. outputs has as many rows as m, and r columns.
func (f Filter) RowsFrom(m, outputs gpu.Matrix) gpu.Matrix {
	return f.onMatrix("filter.Filter.RowsFrom", m, rowsOf(m), from(device.Held(&outputs), rowsOf(outputs)))
}

// ColumnsFrom is like [Filter.ApplyFrom] down each column. outputs has r rows, and as many columns as m.
func (f Filter) ColumnsFrom(m, outputs gpu.Matrix) gpu.Matrix {
	return f.onMatrix("filter.Filter.ColumnsFrom", m, columnsOf(m), from(device.Held(&outputs), columnsOf(outputs)))
}

// SummedArea returns the table whose entry (i, j) is the sum of m over rows 0 to i and columns 0 to j.
func SummedArea(m gpu.Matrix) gpu.Matrix {
	const op = "filter.SummedArea"
	sum := runningSum()
	return sum.onMatrix(op, sum.onMatrix(op, m, rowsOf(m), start{}), columnsOf(m), start{})
}
