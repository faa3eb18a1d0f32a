package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/shrink"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Trim returns f without the cells at either end on which it is negligible, and a bound on max |f − g|.
//
// The tolerance is relative to max |f|, and the bound is absolute and at most their product. Tolerance 0 drops only
// cells that are exactly zero. It panics if the tolerance is negative or not finite.
func (f Poly) Trim(tolerance float64) (g Poly, bound float64) {
	const op = "Trim"
	whole, allowed := f.shrinking(op, tolerance)
	from, to, bound := whole.Trim(allowed)
	return f.remeshed(op, f.mesh.Slice(from, to)), bound
}

// LowerDegree returns the L2 projection of f on the same mesh, at the lowest degree that is sure to meet the
// tolerance, and a bound on max |f − g|. The tolerance is as for [Poly.Simplify].
func (f Poly) LowerDegree(tolerance float64) (g Poly, bound float64) {
	const op = "LowerDegree"
	whole, allowed := f.shrinking(op, tolerance)
	low, bound := whole.LowerDegree(allowed)
	return f.shrunk(op, low), bound
}

// Simplify merges neighbouring cells and then lowers the degree, as far as the tolerance allows. It returns the L2
// projection of f on what remains, so the integral is kept, and a bound on max |f − g|. A dyadic mesh stays dyadic
// unless another has fewer cells.
//
// The tolerance is relative to max |f|, and the bound is absolute and at most their product. A change within a cell's
// own rounding error is always allowed, so tolerance 0 undoes [Poly.Upscale] and spares small tails.
// It panics if the tolerance is negative or not finite.
func (f Poly) Simplify(tolerance float64) (g Poly, bound float64) {
	const op = "Simplify"
	whole, allowed := f.shrinking(op, tolerance)
	merged, mergeBound, err := whole.Merge(allowed)
	fault.Check(op, err)
	low, degreeBound := merged.LowerDegree(allowed - mergeBound)
	return f.shrunk(op, low), mergeBound + degreeBound
}

// shrinking returns f on the host, and the absolute error that a tolerance allows.
func (f *Poly) shrinking(op string, tolerance float64) (whole shrink.Function, allowed float64) {
	fault.Check(op, checkTolerance(tolerance))
	whole = shrink.Function{Mesh: f.mesh, Rows: f.data.Host(op), Width: f.width()}
	if tolerance > 0 {
		allowed = min(tolerance*whole.Size(), safeBound)
	}
	return whole, allowed
}

func (f *Poly) shrunk(op string, g shrink.Function) Poly {
	if g.Mesh.N == f.mesh.N && g.Width == f.width() {
		return *f
	}
	return computed(op, g.Mesh, g.Rows, g.Width)
}
