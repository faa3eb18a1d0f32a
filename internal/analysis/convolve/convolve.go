// Package convolve convolves functions on any two meshes. It leaves even meshes to the engines, and does the rest
// on the host.
package convolve

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Of returns f∗q for two single functions.
func Of(op string, f, q *core.Func, allowFFT bool) core.Func {
	fault.Check(op, legendre.CheckDegree(f.Degree()+q.Degree()+1))
	if f.Len() > 0 && !f.Mesh().EvenInside() && q.Mesh().EvenInside() {
		f, q = q, f
	}
	if n := f.Len(); q.Len() > 0 && f.Mesh().EvenInside() && (q.Mesh().Kind != mesh.UnevenList || q.Mesh().EvenInside()) {
		// The inner cells are even, so only the two end cells need the slow pairwise method.
		var parts []*core.Func
		for _, cells := range [][2]int{{0, 1}, {1, n - 1}, {n - 1, n}} {
			part := f.Remeshed(op, f.Mesh().Slice(cells[0], cells[1]))
			part = Of(op, &part, q, allowFFT)
			parts = append(parts, &part)
		}
		return core.Combine(op, []float64{1, 1, 1}, parts)
	}
	if even, ok := f.ConvolveEven(op, q, allowFFT); ok {
		return even
	}
	return ByPairs(op, f, q)
}
