package ppoly

import (
	"github.com/piecewisepoly/piecewise/gpu"
)

// At returns f(x). It is NaN at NaN. Outside the bounds it is 0, or NaN if f is known only on its interval: see [Poly].
// For many points, [Poly.Batch] is several times faster.
func (f Poly) At(x float64) float64 { return f.core().At("At", x, f.core().Outside()) }

// Predict is At, under the name that gonum's interp.Predictor asks for.
func (f Poly) Predict(x float64) float64 { return f.At(x) }

// Batch returns f(x) for each x in xs, in the same order. The points need not be sorted.
// The values have the bits of At's, except that from 2^16 points and degree 12 they may differ by rounding.
func (f Poly) Batch(xs []float64) []float64 { return Extension{f, f.core().Outside()}.Batch(xs) }

// BatchInto sets dst[i] = f(xs[i]). dst may be xs itself, but must not overlap it otherwise.
// It panics if the lengths differ.
func (f Poly) BatchInto(dst, xs []float64) { Extension{f, f.core().Outside()}.BatchInto(dst, xs) }

// BatchArray is like [Poly.Batch] for points that stay on the device, as the values do: nothing is transferred.
func (f Poly) BatchArray(xs gpu.Array) gpu.Array {
	return Extension{f, f.core().Outside()}.BatchArray(xs)
}
