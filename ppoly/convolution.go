package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/convolve"

// Convolution returns (f∗q)(x) = ∫ f(s)·q(x − s) ds, exactly, of degree deg f + deg q + 1.
//
// Meshes that are even to the rounding of their breakpoints, such as time stamps, are refined to a common width. An FFT
// does long sums, and the direct sum those parts that it would drown: tails, gaps and the result's ends. Only beyond
// about 46,000 cubic cells in each operand is the FFT used alone, and its error is relative to the largest value.
// On other meshes every sum of two breakpoints is a breakpoint of the result, so its cells can number as many as the
// product of the operands'.
func (f Poly) Convolution(q Poly) Poly {
	return Poly(convolve.Of("Convolution", f.core(), q.core(), true))
}

// ConvolutionDirect is [Poly.Convolution] with no FFT, at any size. For functions of one sign, each cell of the result is accurate
// relative to its own size. The time grows as the product of the numbers of cells.
func (f Poly) ConvolutionDirect(q Poly) Poly {
	return Poly(convolve.Of("ConvolutionDirect", f.core(), q.core(), false))
}
