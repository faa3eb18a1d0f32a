package roots

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// NormMax returns sup |f|.
func NormMax(op string, f *core.Func) float64 {
	return max(computedExtremum(op, f, upward).y, -computedExtremum(op, f, downward).y)
}

// NormL1 returns ∫|f|. It cuts each cell in the cell's own variable, so distance from the origin costs no accuracy.
// A cut that noise causes does not harm the integral, so it needs no estimate of the noise.
func NormL1(op string, f *core.Func) float64 {
	s := newSearch(difference.MinusLevel(op, f, 0))
	byBlock := parallel.Map(s.blocks, func(b parallel.Block) (sum float64) {
		s.withRows(b, func(w *worker) { sum = w.absIntegral(b) })
		return sum
	})
	return finite.Result(op, floats.SumCompensated(byBlock))
}

// absIntegral returns ∫|f| over the block that is loaded.
func (w *worker) absIntegral(b parallel.Block) float64 {
	m, restricted := w.rows.Mesh(), make([]float64, w.rows.Width())
	w.integrals = w.integrals[:0]
	for i := b.From; i < b.To; i++ {
		row := w.rows.Row(w.row, i)
		mean := math.Abs(row[0])
		if 2*mean < legendre.SumAbs(row) { // the row may change sign
			zeros := w.solver.rowZeros(w.rows.Row(w.scratch, i))
			mean = meanAbs(row, zeros, restricted, w.scratch)
		}
		w.integrals = append(w.integrals, mean*m.Width(i)/w.rows.Scale())
	}
	return floats.SumCompensated(w.integrals)
}

// meanAbs returns the mean of |row|, given its zeros and two buffers of its length.
func meanAbs(row []float64, zeros []zero, restricted, scratch []float64) (mean float64) {
	lo := 0.0
	for i := range len(zeros) + 1 {
		hi := 1.0
		if i < len(zeros) {
			hi = zeros[i].t
		}
		legendre.Restrict(restricted, row, lo, hi-lo, scratch)
		mean, lo = mean+math.Abs(restricted[0])*(hi-lo), hi
	}
	return mean
}
