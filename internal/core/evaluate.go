package core

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// At returns a single function's value at x.
func (f *Func) At(op string, x float64, outside engine.Outside) float64 {
	if f.mesh.N == 0 && f.OnlyInside() {
		return math.NaN() // there is nothing to continue
	}
	cell, t, value, inside := cpu.Place(&f.mesh, x, outside)
	if !inside {
		return value
	}
	return legendre.Eval(f.ReadRow(op, cell), t)
}

// DerivativeAt returns a single function's derivative of order n at x, from the cell that holds x.
func (f *Func) DerivativeAt(op string, n int, x float64) float64 {
	m := &f.mesh
	switch {
	case n < 0:
		panic(fault.New(op, fault.Invalid, "the order %d is negative", n))
	case n == 0:
		return f.At(op, x, f.outside)
	}
	outside := f.outside
	if outside == engine.Cumulative {
		outside = engine.Zero // it is constant on either side
	}
	cell, t, value, inside := cpu.Place(m, x, outside)
	if !inside || n > f.degree {
		return value
	}
	// Exponents are kept apart, since the factors may overflow where their product does not.
	value, exponent := math.Frexp(legendre.EvalDerived(f.ReadRow(op, cell), n, t))
	width, widthExponent := math.Frexp(m.Width(cell))
	for k := range n {
		var carry int
		value, carry = math.Frexp(value * float64(4*k+2) / width)
		exponent += carry - widthExponent
	}
	return finite.Result(op, math.Ldexp(value, exponent))
}

// evaluable replaces a function without cells, which the engines cannot evaluate, by a constant that has the same values.
func (f *Func) evaluable(op string, outside engine.Outside) (Func, engine.Outside) {
	if f.mesh.N > 0 {
		return *f, outside
	}
	constant := slices.Repeat([]float64{f.At(op, 0, outside)}, f.Count())
	return Func{mesh: mesh.Mesh{N: 1, Step: 1, Hi: 1}, lastMember: f.lastMember, data: device.FromHost(constant, 1)}, engine.Clamp
}

// EvaluateInto sets dst[i] to a single function's value at xs[i]. dst may be xs.
func (f *Func) EvaluateInto(op string, dst, xs []float64, outside engine.Outside) {
	if len(dst) != len(xs) {
		panic(fault.New(op, fault.Invalid, "dst has room for %d values, but there are %d points", len(dst), len(xs)))
	}
	if len(xs) == 0 {
		return
	}
	g, outside := f.evaluable(op, outside)
	job := device.StartForHost(op, 2*len(xs), g.data)
	rows := g.Rows(job)
	job.Stream(dst, xs, func(dst, xs engine.Rows) error { return job.Engine().Evaluate(dst, xs, rows, g.mesh, outside) })
}

// Evaluate returns the values at points that stay on their device, member after member. It is nil if there is no point.
func (f *Func) Evaluate(op string, points *device.Data, outside engine.Outside) *device.Data {
	if points.Size() == 0 {
		return nil
	}
	g, outside := f.evaluable(op, outside)
	job := device.StartBeside(op, points, g.data)
	dst := alloc(job, g.Count(), points.Size(), 1)
	job.Check(job.Engine().Evaluate(dst, job.Use(points), g.Rows(job), g.mesh, outside))
	return job.Keep(dst)
}

// AtEach returns each member's value at x. It reads only that cell of each, so the values have the bits of At's.
func (f *Func) AtEach(op string, x float64, outside engine.Outside) []float64 {
	cell, t, _, inside := cpu.Place(&f.mesh, x, outside)
	if !inside {
		return slices.Repeat([]float64{f.At(op, x, outside)}, f.Count())
	}
	values := make([]float64, 0, f.Count())
	for row := range slices.Chunk(f.Column(op, cell), f.Width()) {
		values = append(values, legendre.Eval(row, t))
	}
	return values
}
