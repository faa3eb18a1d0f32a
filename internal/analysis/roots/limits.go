package roots

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Limits returns a single function's one-sided limits at x. They are equal just past a [noise.Corner].
func Limits(op string, f *core.Func, x float64) (left, right float64) {
	left, right = f.Limits(op, x)
	if i, ok := innerBreak(f.Mesh(), x); ok {
		if _, ok := noise.Corner(f.Mesh(), i, f.ReadRow(op, i-1), f.ReadRow(op, i), false); ok {
			left = right
		}
	}
	return left, right
}

// innerBreak returns the index of the breakpoint x, if it is one that has a cell on either side.
func innerBreak(m *mesh.Mesh, x float64) (i int, ok bool) {
	if m.N == 0 || !(x > m.Lo && x < m.Hi) {
		return 0, false
	}
	i = m.Find(x)
	return i, m.Break(i) == x
}
