package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// D returns the derivative f′(x) inside each cell, one degree lower (degree 0 stays 0). Jumps leave no delta.
func (f Poly) D() Poly {
	s, scale := engine.Stencil{Table: legendre.Derivative(f.width()), Cells: 1}, 1.0
	if f.Dyadic() {
		scale = mesh.Pow2(f.mesh.Level)
	} else {
		s.PerWidth = f.mesh
	}
	return f.stencil("D", f.mesh, max(1, f.degree), 0, scale, s)
}

// Antiderivative returns F(x) = ∫ f(s) ds from the left end to x, which is continuous and one degree higher.
// It lies on the same mesh, so like every Poly it is zero to the right of that, and not the integral of f.
// To carry it further, widen f first with [Poly.Segment].
func (f Poly) Antiderivative() Poly {
	const op = "Antiderivative"
	fault.Check(op, checkDegree(f.degree+1))
	if f.mesh.N == 0 {
		return Poly{mesh: f.mesh, degree: f.degree + 1}
	}
	job := device.Start(op, work(f.mesh.N, f.width()), f.data)
	dst := job.Alloc(f.mesh.N, f.width()+1)
	job.Check(job.Engine().Accumulate(dst, job.Use(f.data), f.mesh))
	return result(job, f.mesh, dst, 2*f.bound*(f.mesh.Hi-f.mesh.Lo))
}
