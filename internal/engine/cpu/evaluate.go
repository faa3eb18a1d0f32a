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
			dst.Host[i] = valueAt(&src, &m, xs.Host[i], outside)
		}
	})
	return nil
}

func valueAt(src *engine.Rows, m *mesh.Mesh, x float64, outside engine.Outside) float64 {
	cell, t, value, inside := Place(m, x, outside)
	if !inside {
		return value
	}
	return legendre.Eval(src.Row(cell), t)
}

// Place returns the cell and the place in it that give a function's value at x. Where no cell does, it returns the value.
func Place(m *mesh.Mesh, x float64, outside engine.Outside) (cell int, t, value float64, inside bool) {
	if outside.Continues() && m.N > 0 {
		x = outside.Point(x, m.Lo, m.Hi)
	}
	switch {
	case math.IsNaN(x):
		return 0, 0, x, false
	case m.N == 0 && outside == engine.Unknown:
		return 0, 0, math.NaN(), false
	case m.N == 0:
		return 0, 0, 0, false
	case x >= m.Lo && x <= m.Hi || outside == engine.Extrapolate:
	case outside == engine.Unknown:
		if lo, hi := m.Reach(); x < lo || x > hi {
			return 0, 0, math.NaN(), false
		}
		x = min(max(x, m.Lo), m.Hi)
	case outside == engine.Cumulative && x > m.Hi:
		x = m.Hi
	default:
		return 0, 0, 0, false
	}
	cell, t = m.Locate(x)
	return cell, t, 0, true
}
