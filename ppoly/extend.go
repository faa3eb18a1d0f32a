package ppoly

import (
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
)

// ZeroOutside returns f as a function that is zero outside its bounds. It shares f's coefficients.
func (f Poly) ZeroOutside() Poly { return Poly(f.core().WithOutside(engine.Zero)) }

// Extension evaluates a Poly that is continued beyond its bounds.
// It shares the Poly's coefficients, and is as fast to evaluate.
type Extension struct {
	f       Poly
	outside engine.Outside
}

// Extrapolated continues f by the polynomials of its end cells, as SciPy's PPoly does by default. It is NaN at ±Inf.
func (f Poly) Extrapolated() Extension { return Extension{f, engine.Extrapolate} }

// Clamped continues f by its end values: f(min(max(x, lo), hi)).
func (f Poly) Clamped() Extension { return Extension{f, engine.Clamp} }

// Periodic repeats f: f(lo + (x − lo) mod (hi − lo)). So it takes f(lo) at hi, and is NaN at ±Inf.
func (f Poly) Periodic() Extension { return Extension{f, engine.Periodic} }

// At returns the value at x.
func (e Extension) At(x float64) float64 { return e.f.core().At("At", x, e.outside) }

// Predict is At, under the name that gonum's interp.Predictor asks for.
func (e Extension) Predict(x float64) float64 { return e.At(x) }

// Batch is like [Poly.Batch].
func (e Extension) Batch(xs []float64) []float64 {
	values := cpu.Unzeroed(len(xs))
	e.f.core().EvaluateInto("Batch", values, xs, e.outside)
	return values
}

// BatchInto is like [Poly.BatchInto].
func (e Extension) BatchInto(dst, xs []float64) {
	e.f.core().EvaluateInto("BatchInto", dst, xs, e.outside)
}

// BatchArray is like [Poly.BatchArray].
func (e Extension) BatchArray(xs gpu.Array) gpu.Array {
	var values gpu.Array
	device.Hold(&values, e.f.core().Evaluate("BatchArray", device.Held(&xs), e.outside))
	return values
}
