package noise

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Cell sums up the function on one cell.
type Cell struct {
	Left, Right float64 // the values at its ends
	Size        float64 // Σ|c_k|, which bounds its values
	Noise       float64 // the likely error of its values
	Inherited   float64 // the part of the noise that the function inherited
	operandSize float64 // the sizes of the operands, added
	lead        leadingTerm
}

// measure fills in the window's cells from their own rows. At this stage their noise is their own rounding alone.
func (w *Window) measure() {
	scale, level, cells := w.Scale(), w.Level(), w.cells
	for k := range cells {
		c, i := &cells[k], w.first+k
		var roundingError float64
		if f, q := w.Operands(i); len(f) == 4 && q == nil && scale == 1 && f[3] != 0 {
			roundingError = c.setCubic((*[4]float64)(f), level)
		} else {
			roundingError = c.set(w.Row(w.buffer, i), f, q, scale)
		}
		c.Noise, c.Inherited = roundingError, w.Inherited(i)
	}
}

// set fills in all but the noise from the rows of the difference and its operands, and returns the rounding error.
func (c *Cell) set(row, f, q []float64, scale float64) (roundingError float64) {
	c.Left, c.Right = legendre.Ends(row)
	c.Size, c.lead = legendre.SumAbs(row), leadingTermOf(row)
	c.operandSize, roundingError = RowRounding(f, scale)
	if q != nil {
		size, more := RowRounding(q, scale)
		c.operandSize, roundingError = c.operandSize+size, roundingError+more
	}
	return roundingError
}

// setCubic is set for one unscaled cubic. It is unrolled because that case is the commonest, and every cell is
// measured more than once.
func (c *Cell) setCubic(f *[4]float64, level float64) (roundingError float64) {
	even, odd := f[2]+(f[0]-level), f[3]+f[1]
	a0, a1, a2, a3 := math.Abs(f[0]), math.Abs(f[1]), math.Abs(f[2]), math.Abs(f[3])
	c.Left, c.Right, c.lead = even-odd, even+odd, leadingTerm{3, f[3]}
	c.Size, c.operandSize = math.Abs(f[0]-level)+a1+a2+a3, a0+a1+a2+a3
	return a0*monomialError[0] + a1*monomialError[1] + a2*monomialError[2] + a3*monomialError[3] + (2+4)*eps*c.operandSize + Underflow
}

// withinInherited reports whether the whole cell lies within the error that it inherited.
func (c *Cell) withinInherited() bool {
	return max(math.Abs(c.Left), math.Abs(c.Right), c.Size/8) < c.Inherited
}
