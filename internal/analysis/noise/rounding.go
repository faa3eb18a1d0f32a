package noise

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const (
	eps = 0x1p-52
	// Underflow is the noise of a coefficient, however small.
	Underflow = 1024 * math.SmallestNonzeroFloat64
)

// monomialError[k] is ε·P_k(3)/8. P_k(3) is the sum of the sizes of basis function k's coefficients in powers of t.
var monomialError = func() (errors [17]float64) {
	for k := range errors {
		row := make([]float64, k+1)
		row[k] = eps / 8
		errors[k] = legendre.Eval(row, 2)
	}
	return errors
}()

// RowRounding returns the size Σ|c_k| of c = scale·row, and the error that making and evaluating c leaves:
//
//	min(Σ|c_k|·ε·P_k(3)/8, 2¹⁴·ε·size) + (degree+3)·ε·size + Underflow.
//
// The first term allows for a row that was given in powers of t, which cancel. It is left out above degree 16.
func RowRounding(row []float64, scale float64) (size, roundingError float64) {
	const maxMonomialError = 0x1p14 * eps
	row = legendre.WithoutTrailingZeros(row)
	var fromPowers float64
	for k, c := range row {
		c = math.Abs(scale * c)
		size += c
		if len(row) <= len(monomialError) {
			fromPowers += c * monomialError[k]
		}
	}
	return size, min(fromPowers, maxMonomialError*size) + float64(2+len(row))*eps*size + Underflow
}

// positionError returns how far the rounding of breakpoint i may move the value there of a cell beside it: the slope
// times the error in x. Dyadic breakpoints are exact.
func (w *Window) positionError(i, cell int) float64 {
	m := w.Mesh()
	if m.Kind == mesh.Dyadic {
		return 0
	}
	return math.Abs(w.slope(i, cell)) * min(2*eps*math.Abs(m.Break(i))/m.Width(cell), 1.0/64)
}

// slope returns that of a cell at breakpoint i, times the cell's width.
func (w *Window) slope(i, cell int) float64 {
	return 2 * legendre.EvalDerived(w.Row(w.buffer, cell), 1, float64(i-cell))
}
