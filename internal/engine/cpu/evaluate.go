package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Evaluate implements engine.Engine.
func (Engine) Evaluate(dst, xs, src engine.Rows, m mesh.Mesh, outside engine.Outside) error {
	parallel.ForEach(dst.Members(), dst.Len, parallel.Grain(1+src.Width/8), func(member, from, to int) {
		dst, xs, src := dst.Member(member), xs.Member(member), src.Member(member)
		m := m // taking the address of a copy keeps the argument off the heap
		from += evaluateVectors(dst.Host[from:to], xs.Host[from:to], &src, &m, outside)
		for i := from; i < to; i++ {
			cell, t, value, inside := Place(&m, xs.Host[i], outside)
			if inside {
				value = legendre.Eval(src.Row(cell), t)
			}
			dst.Host[i] = value
		}
	})
	return nil
}

// Place returns the cell and the local coordinate t at which to evaluate for x. If no cell applies, it returns the value.
func Place(m *mesh.Mesh, x float64, outside engine.Outside) (cell int, t, value float64, inside bool) {
	if outside != engine.Zero && m.N > 0 {
		x = outside.Point(x, m.Lo, m.Hi)
	}
	switch {
	case math.IsNaN(x):
		return 0, 0, x, false
	case m.N == 0 || outside != engine.Extrapolate && (x < m.Lo || x > m.Hi):
		return 0, 0, 0, false
	}
	cell, t = m.Locate(x)
	return cell, t, 0, true
}
