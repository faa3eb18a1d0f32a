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
	// Members that share their points go in groups, for which each point is located once.
	grain, group := parallel.Grain(1+src.Width/8), 1
	if xs.Stride == 0 {
		group = max(1, min(grain/dst.Len, 256))
	}
	table := tabulateParts(src, dst.Len, outside)
	parallel.ForEach(parallel.Chunks(dst.Members(), group), dst.Len, max(grain/group, min(dst.Len, grain)), func(g, from, to int) {
		first, last := g*group, min((g+1)*group, dst.Members())
		dst, xs, src := dst.Some(first, last).Slice(from, to), xs.Member(first).Host[from:to], src.Some(first, last)
		m := m // taking the address of a copy keeps the argument off the heap
		done := evaluateVectors(&dst, xs, &src, table, &m, outside)
		for i := done; i < len(xs); i++ {
			cell, t, value, inside := Place(&m, xs[i], outside)
			if table != nil && inside && (outside.Continues() || xs[i] >= m.Lo && xs[i] <= m.Hi) {
				dst.Host[i] = table.at(cell, t)
				continue
			}
			for j := range last - first {
				if inside {
					value = legendre.Eval(src.Host[j*src.Stride+cell*src.Width:][:src.Width], t)
				}
				dst.Host[j*dst.Stride+i] = value
			}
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
