package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Limits returns a single function's one-sided limits at x. They are equal just past a [noise.Corner].
func Limits(op string, f *core.Func, x float64) (left, right float64) {
	m, value := f.Mesh(), f.At(op, x, f.Outside())
	switch i, isInner := innerBreak(m, x); {
	case isInner:
		before := f.ReadRow(op, i-1)
		if f.HasCuts() {
			if _, isCorner := noise.Corner(m, i, before, f.ReadRow(op, i), false); isCorner {
				break
			}
		}
		return legendre.Eval(before, 1), value
	case m.N == 0:
	case x == m.Lo:
		return f.At(op, math.Inf(-1), f.Outside()), value
	case x == m.Hi:
		return value, f.At(op, math.Inf(1), f.Outside())
	}
	return value, value
}

// innerBreak returns the index of the breakpoint x, if it is one that has a cell on either side.
func innerBreak(m *mesh.Mesh, x float64) (i int, ok bool) {
	if m.N == 0 || !(x > m.Lo && x < m.Hi) {
		return 0, false
	}
	i = m.Find(x)
	return i, m.Break(i) == x
}
