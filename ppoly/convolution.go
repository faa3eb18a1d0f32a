package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/convolve"

// Convolution returns (f∗q)(x) = ∫ f(s)·q(x − s) ds, exactly, of degree deg f + deg q + 1.
//
// Even meshes whose widths have a common divisor are refined to it. If both then have more than 128 cells, an FFT does
// the sum: its rounding error is relative to the largest value, so tails far below that need
// [Poly.ConvolutionDirect]. On other meshes every sum of two breakpoints is a breakpoint of the result, so its cells
// can number as many as the product of the operands'.
func (f Poly) Convolution(q Poly) Poly {
	return Poly(convolve.Of("Convolution", f.core(), q.core(), true))
}

// ConvolutionDirect is [Poly.Convolution] with no FFT. For functions of one sign, each cell of the result is accurate
// relative to its own size. The time grows as the product of the numbers of cells.
func (f Poly) ConvolutionDirect(q Poly) Poly {
	return Poly(convolve.Of("ConvolutionDirect", f.core(), q.core(), false))
}
