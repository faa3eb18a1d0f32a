package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Integral returns ∫ f(x) dx over the whole line.
func (f Poly) Integral() float64 { return f.integral("Integral", f.mesh.Lo, f.mesh.Hi) }

// IntegralOver returns ∫ f(x) dx over the interval of p. It panics if p is invalid.
func (f Poly) IntegralOver(p Piece) float64 {
	const op = "IntegralOver"
	m := p.mustMesh(op)
	return f.integral(op, m.Lo, m.Hi)
}

// IntegralBetween returns ∫ f(x) dx from lo to hi. Reversed limits change the sign, and infinite ones are fine.
// It panics if a limit is NaN.
func (f Poly) IntegralBetween(lo, hi float64) float64 {
	const op = "IntegralBetween"
	if math.IsNaN(lo) || math.IsNaN(hi) {
		panic(fault.New(op, fault.Invalid, "the limits are %v and %v", lo, hi))
	}
	if lo > hi {
		return 0 - f.integral(op, hi, lo)
	}
	return f.integral(op, lo, hi)
}

func (f *Poly) integral(op string, lo, hi float64) float64 {
	m := &f.mesh
	if lo, hi = max(lo, m.Lo), min(hi, m.Hi); lo >= hi {
		return 0
	}
	// Whole cells go to the engine, and the cut cells at the ends are done here.
	first, last, sum := m.Find(lo), m.Find(hi)+1, 0.0
	if lo > m.Break(first) {
		sum += f.partOfCell(op, first, lo, min(hi, m.Break(first+1)))
		first++
	}
	if first < last && hi < m.Break(last) {
		last--
		sum += f.partOfCell(op, last, m.Break(last), hi)
	}
	if first < last {
		job := device.StartForHost(op, 1, f.data)
		whole, err := job.Engine().Reduce(engine.Integral, engine.Operand{Rows: job.Use(f.data), Weight: 1}, engine.Operand{}, *m, first, last)
		job.Check(err)
		sum += whole
	}
	return finiteResult(op, sum)
}

// partOfCell integrates over part of one cell. It takes the mean there, so a short interval suffers no cancellation.
func (f *Poly) partOfCell(op string, cell int, lo, hi float64) float64 {
	var window legendre.Window
	part := window.Onto(lo, hi, f.row(op, cell), f.mesh.Break(cell), f.mesh.Break(cell+1))
	return part[0] * (hi - lo)
}

func finiteResult(op string, value float64) float64 {
	if value-value != 0 {
		panic(fault.New(op, fault.TooLarge, "the result overflows float64"))
	}
	return value
}

// Dot returns the L2 inner product ∫ f(x)·q(x) dx, without building the product.
func (f Poly) Dot(q Poly) float64 {
	const op = "Dot"
	target := commonMesh(op, &f.mesh, &q.mesh, mesh.Overlap)
	if target.N == 0 {
		return 0
	}
	job := device.StartForHost(op, 1, f.data, q.data)
	sum := 0.0
	eachRun(job, &target, &f, &q, func(from, to int, a, b engine.Operand) {
		a.Offset, b.Offset = a.Offset-from, b.Offset-from
		sum += dot(job, a, b, &target, from, to)
	})
	return finiteResult(op, sum)
}

func dot(job device.Job, a, b engine.Operand, m *mesh.Mesh, from, to int) float64 {
	sum, err := job.Engine().Reduce(engine.Dot, a, b, *m, from, to)
	job.Check(err)
	return sum
}

// Norm returns the L2 norm (∫ f(x)² dx)^½, even where its square is too large or too small for float64.
func (f Poly) Norm() float64 {
	const op = "Norm"
	if f.mesh.N == 0 {
		return 0
	}
	job := device.StartForHost(op, 1, f.data)
	rows := engine.Operand{Rows: job.Use(f.data), Weight: 1}
	if square := dot(job, rows, rows, &f.mesh, 0, f.mesh.N); square > 1e-200*max(1, f.mesh.Hi-f.mesh.Lo) && square <= math.MaxFloat64 {
		return math.Sqrt(square)
	}
	_, exponent := math.Frexp(largest(job, rows.Rows, f.mesh))
	rows.Weight = mesh.Pow2(-min(max(exponent, -1000), 1000))
	return finiteResult(op, math.Sqrt(dot(job, rows, rows, &f.mesh, 0, f.mesh.N))/rows.Weight)
}
