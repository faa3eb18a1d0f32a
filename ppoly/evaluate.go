package ppoly

import (
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
)

// At returns f(x). It is NaN at NaN, and 0 at ±Inf and anywhere else outside the bounds.
// For many points, [Poly.Batch] is several times faster.
func (f Poly) At(x float64) float64 { return f.at(x, engine.Zero) }

// Predict is At, under the name that gonum's interp.Predictor asks for.
func (f Poly) Predict(x float64) float64 { return f.At(x) }

// Batch returns f(x) for each x in xs, in the same order. The points need not be sorted.
func (f Poly) Batch(xs []float64) []float64 {
	return f.batchInto("Batch", cpu.Unzeroed(len(xs)), xs, engine.Zero)
}

// BatchInto sets dst[i] = f(xs[i]). dst may be xs itself, but must not overlap it otherwise.
// It panics if the lengths differ.
func (f Poly) BatchInto(dst, xs []float64) { f.batchInto("BatchInto", dst, xs, engine.Zero) }

// BatchArray is like [Poly.Batch] for points that stay on the device, as the values do: nothing is transferred.
func (f Poly) BatchArray(xs gpu.Array) gpu.Array { return f.batchArray(xs, engine.Zero) }

func (f *Poly) at(x float64, outside engine.Outside) float64 {
	cell, t, value, inside := cpu.Place(&f.mesh, x, outside)
	if !inside {
		return value
	}
	return legendre.Eval(f.row("At", cell), t)
}

// evaluable stands a cell of zeros in for a function with none, which the engines cannot evaluate.
func (f *Poly) evaluable(outside engine.Outside) (*Poly, engine.Outside) {
	if f.mesh.N > 0 {
		return f, outside
	}
	return &Poly{mesh: Piece{B: 1}.mustMesh(""), data: device.FromHost([]float64{0}, 1)}, engine.Zero
}

func (f *Poly) batchInto(op string, dst, xs []float64, outside engine.Outside) []float64 {
	if len(dst) != len(xs) {
		panic(fault.New(op, fault.Invalid, "dst has room for %d values, but there are %d points", len(dst), len(xs)))
	}
	if len(xs) == 0 {
		return dst
	}
	f, outside = f.evaluable(outside)
	job := device.StartForHost(op, 2*len(xs), f.data)
	rows := job.Use(f.data)
	job.Stream(dst, xs, func(dst, xs engine.Rows) error { return job.Engine().Evaluate(dst, xs, rows, f.mesh, outside) })
	return dst
}

func (f *Poly) batchArray(xs gpu.Array, outside engine.Outside) (values gpu.Array) {
	if xs.Len() == 0 {
		return values
	}
	f, outside = f.evaluable(outside)
	points := device.Held(&xs)
	job := device.StartBeside("BatchArray", points, f.data)
	dst := job.Alloc(xs.Len(), 1)
	job.Check(job.Engine().Evaluate(dst, job.Use(points), job.Use(f.data), f.mesh, outside))
	device.Hold(&values, job.Keep(dst))
	return values
}
