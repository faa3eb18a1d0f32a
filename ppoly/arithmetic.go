package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Add returns f(x) + q(x), of the higher degree, on the finer mesh across both supports.
// Meshes that do not nest are merged, as are dyadic ones whose common mesh would be mostly wasted.
func (f Poly) Add(q Poly) Poly { return f.plus("Add", 1, q) }

// Sub returns f(x) − q(x), on the same mesh as [Poly.Add].
func (f Poly) Sub(q Poly) Poly { return f.plus("Sub", -1, q) }

func (f Poly) plus(op string, sign float64, q Poly) Poly {
	return sumOn(op, commonMesh(op, &f.mesh, &q.mesh, mesh.Span), max(f.degree, q.degree), []float64{1, sign}, []Poly{f, q})
}

// MulScalar returns c·f(x). It panics if c is not finite.
func (f Poly) MulScalar(c float64) Poly {
	checkFinite("MulScalar", "the factor", c)
	return f.times("MulScalar", c)
}

func (f Poly) times(op string, c float64) Poly {
	if c == 1 {
		return f
	}
	return sumOn(op, f.mesh, f.degree, []float64{c}, []Poly{f})
}

// Mul returns f(x)·q(x), of degree deg f + deg q, on the finer mesh where the supports overlap.
func (f Poly) Mul(q Poly) Poly {
	const op = "Mul"
	degree := f.degree + q.degree
	fault.Check(op, checkDegree(degree))
	target := commonMesh(op, &f.mesh, &q.mesh, mesh.Overlap)
	if target.N == 0 {
		return Poly{mesh: target, degree: degree}
	}
	pairs := f.width() * q.width()
	job := device.Start(op, work(target.N, (pairs+1)/2), f.data, q.data)
	dst := job.Alloc(target.N, degree+1)
	eachRun(job, &target, &f, &q, func(from, to int, a, b engine.Operand) {
		job.Check(job.Engine().Multiply(dst.Slice(from, to), a, b))
	})
	return result(job, target, dst, float64(pairs)*f.refinedBound()*q.refinedBound())
}
