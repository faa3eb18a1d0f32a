package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/roots"

// Limits returns the one-sided limits f(x−) and f(x+). They differ only at a breakpoint, and on the outer side of a
// bound they are what f is outside. Both are NaN at NaN.
func (f Poly) Limits(x float64) (left, right float64) { return roots.Limits("Limits", f.core(), x) }

// DerivativeAt returns the derivative of order n at x: what n calls of [Poly.D] and then [Poly.At] would give, from
// one cell alone. At a breakpoint that is the cell which holds x. It panics if n is negative.
func (f Poly) DerivativeAt(n int, x float64) float64 {
	return f.core().DerivativeAt("DerivativeAt", n, x)
}

// Jump is a discontinuity at X, with the limits from the Left and from the Right.
type Jump struct{ X, Left, Right float64 }

// ChangesSign reports whether the jump passes over zero.
func (j Jump) ChangesSign() bool { return min(j.Left, j.Right) < 0 && max(j.Left, j.Right) > 0 }

// Jumps returns the breakpoints at which f jumps by more than its error, in order. If f is zero outside its bounds,
// they count too. A side that is zero to within rounding is given as 0.
func (f Poly) Jumps() []Jump { return roots.Jumps[Jump]("Jumps", f.core()) }
