package roots

import "github.com/piecewisepoly/piecewise/internal/analysis/noise"

// eachCell calls visit on the cells of a window's block, in order, with their zeros.
func (w *worker) eachCell(window *noise.Window, visit func(i int, zeros []zero)) {
	_, left := window.Signs(window.From)
	for i := window.From; i < window.To; i++ {
		right, next := window.Signs(i + 1)
		visit(i, w.solver.cellZeros(window.Row(w.row, i), window.Cell(i), left, right))
		left = next
	}
}

// cellZeros returns the zeros of a cell's row, given the signs at its ends. It may scale the row.
func (s *rowSolver) cellZeros(row []float64, c *noise.Cell, left, right noise.Sign) []zero {
	if len(row) <= cubicWidth {
		// The count must also agree with the signs at the ends, which a neighbour may have decided.
		if count, t, ok := descartes(row, c); ok && int(left*right) == 1-2*count {
			s.zeros = append(s.zeros[:0], zero{t: t, before: left, after: right})
			return s.zeros[:count]
		}
	}
	if left == right && 2*row[0]*float64(left)-c.Size > 2*c.Noise {
		return nil // the mean outweighs all other coefficients
	}
	s.load(row, c.Size, c.Noise, c.Inherited)
	return s.findZeros(left, right)
}

// rowZeros returns the zeros of a row with no noise but its own rounding. It scales the row.
func (s *rowSolver) rowZeros(row []float64) []zero {
	size, roundingError := noise.RowRounding(row, 1)
	s.load(row, size, roundingError, 0)
	return s.findZeros(noise.SignOf(s.value(0, 0), s.noise), noise.SignOf(s.value(0, 1), s.noise))
}
