package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Vandermonde implements engine.Engine.
func (Engine) Vandermonde(dst, points, basis engine.Rows) error {
	parallel.For(dst.Len, parallel.Grain(4*dst.Width*points.Width), func(from, to int) {
		for i := from; i < to; i++ {
			point, row := points.Row(i), dst.Row(i)
			for j := range row {
				term := basis.Row(j)
				value := term[0]
				for axis, x := range point {
					value = monomial.TimesPower(value, x, int(term[1+axis]))
				}
				row[j] = value
			}
		}
	})
	return nil
}

// Gather implements engine.Engine.
func (Engine) Gather(dst, weights, neighbours, values engine.Rows) error {
	parallel.For(dst.Len, parallel.Grain(2*weights.Width), func(from, to int) {
		for i := from; i < to; i++ {
			row, indices := weights.Row(i), engine.Indices(neighbours.Row(i))
			nearest, sum := values.Host[indices[0]], 0.0
			for j := 1; j < len(row); j++ {
				sum += row[j] * (values.Host[indices[j]] - nearest)
			}
			dst.Host[i] = row[0]*nearest + sum
		}
	})
	return nil
}
