//go:build cuda

package cuda

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// generatedIsFaster reports whether a generated kernel can do a reduction, and beat reduce.cu. It needs a second launch,
// which only large work repays. BenchmarkPolyReductions is the evidence.
func generatedIsFaster(kind engine.Reduction, a, b *engine.Operand, m *mesh.Mesh, cells int) bool {
	fillsWarps := a.Width&(a.Width-1) == 0 // other widths leave threads idle
	switch {
	case cells < 1<<18:
		return false
	case kind == engine.MaxAbs:
		return true
	case m.Kind != mesh.Dyadic: // elsewhere the cells' widths differ, if only by rounding
		return false
	case kind == engine.Integral: // reduce.cu skips most of a wider row
		return fillsWarps && a.Width <= 4
	}
	return a.Width == b.Width && (fillsWarps || a.Width > 8)
}

// reduceGenerated sees the cells as the rows of a matrix. They are all step wide.
func (e *Engine) reduceGenerated(kind engine.Reduction, a, b *engine.Operand, step float64, first, last int) (float64, error) {
	type node = fold.Node[*engine.Operand]
	times := func(x *node, c float64) *node { return &node{Op: fold.Mul, A: x, B: &node{Value: c}} }
	f, x := engine.Fold{Rows: last - first, Cols: a.Width, Columns: true}, &node{Op: fold.Matrix, Data: a}
	var r fold.Reduction[*engine.Operand]
	switch kind {
	case engine.Integral:
		r.Of = times(times(x, a.Weight), step)
	case engine.Dot:
		r.Of = times(&node{Op: fold.Mul, A: times(x, a.Weight), B: times(&node{Op: fold.Matrix, Data: b}, b.Weight)}, step)
	case engine.MaxAbs:
		r.Kind, r.Of, f = fold.Max, &node{Op: fold.Abs, A: x}, engine.Fold{Rows: 1, Cols: f.Rows * f.Cols}
	}
	plan, inputs, err := fold.Compile(r)
	if err != nil {
		return 0, err
	}
	f.Plan, f.Inputs = plan, make([]engine.FoldInput, len(inputs))
	for i, input := range inputs {
		if f.Inputs[i].Scalar = input.Value; input.Data != nil {
			f.Inputs[i].Data, f.Inputs[i].Offset = input.Data.Rows, (first+input.Data.Offset)*input.Data.Width
		}
	}
	found, err := e.foldToHost(&f)
	switch {
	case kind == engine.MaxAbs && math.IsNaN(found[0]):
		return math.Inf(1), err
	case kind == engine.Dot:
		for k := 1; k < len(found); k++ {
			found[0] += legendre.Squares[k] * found[k]
		}
	}
	return found[0], err
}
