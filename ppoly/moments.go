package ppoly

import (
	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Moment returns ∫ (x − centre)^n·f(x) dx. It works in distances from the centre, so a centre near the support loses
// nothing by being far from the origin. It panics unless 0 ≤ n ≤ 255 and the centre is finite.
func (f Poly) Moment(n int, centre float64) float64 {
	const op = "Moment"
	fault.Check(op, checkDegree(n))
	checkFinite(op, "the centre", centre)
	m, rows, width := &f.mesh, f.data.Host(op), f.width()
	grain := parallel.Grain(8 + n*n)
	sums := make([]float64, parallel.Chunks(m.N, grain))
	parallel.For(m.N, grain, func(from, to int) {
		var sum rounding.Total
		scratch := make([]float64, n+1)
		for i := from; i < to; i++ {
			step := m.Width(i)
			sum.Add(step * legendre.Moment(rows[i*width:][:width], n, m.Break(i)-centre+step/2, step/2, scratch))
		}
		sums[from/grain] = sum.Value()
	})
	return finiteResult(op, floats.SumCompensated(sums))
}

// NormL1 returns the L1 norm ∫ |f(x)| dx, without building |f|.
func (f Poly) NormL1() float64 {
	const op = "NormL1"
	return finiteResult(op, f.analysed(op, 0).AbsIntegral())
}
