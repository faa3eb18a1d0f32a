package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Limits returns the one-sided limits f(x−) and f(x+). They differ only at a breakpoint, and are 0 on the outer side
// of a bound. Both are NaN at NaN.
func (f Poly) Limits(x float64) (left, right float64) {
	const op = "Limits"
	m := &f.mesh
	if m.N == 0 || !(x >= m.Lo && x <= m.Hi) {
		return f.At(x), f.At(x)
	}
	cell, t := m.Locate(x)
	value := legendre.Eval(f.row(op, cell), t)
	switch x {
	case m.Lo:
		return 0, value
	case m.Hi:
		return value, 0
	case m.Break(cell):
		return legendre.Eval(f.row(op, cell-1), 1), value
	}
	return value, value
}

// DerivativeAt returns the derivative of order n at x: what n calls of [Poly.D] and then [Poly.At] would give, from
// one cell alone. At a breakpoint that is the cell which holds x. It panics if n is negative.
func (f Poly) DerivativeAt(n int, x float64) float64 {
	const op = "DerivativeAt"
	m := &f.mesh
	switch {
	case n < 0:
		panic(fault.New(op, fault.Invalid, "the order %d is negative", n))
	case n == 0 || m.N == 0 || !(x >= m.Lo && x <= m.Hi):
		return f.At(x)
	case n > f.degree:
		return 0
	}
	cell, t := m.Locate(x)
	// Exponents are kept apart, since the factors may overflow where their product does not.
	value, exponent := math.Frexp(legendre.EvalDerived(f.row(op, cell), n, t))
	width, widthExponent := math.Frexp(m.Width(cell))
	for k := range n {
		var carry int
		value, carry = math.Frexp(value * float64(4*k+2) / width)
		exponent += carry - widthExponent
	}
	return finiteResult(op, math.Ldexp(value, exponent))
}

// Jump is a discontinuity at X, with the limits from the Left and from the Right.
type Jump struct{ X, Left, Right float64 }

// ChangesSign reports whether the jump passes over zero.
func (j Jump) ChangesSign() bool { return min(j.Left, j.Right) < 0 && max(j.Left, j.Right) > 0 }

// Jumps returns the breakpoints at which f jumps by more than rounding, in order. Since f is zero outside the bounds,
// they count too. A side that is zero to within rounding is given as 0.
func (f Poly) Jumps() []Jump {
	const op = "Jumps"
	return roots.Jumps(f.analysed(op, 0), func(x, left, right float64) Jump {
		return Jump{x, finiteResult(op, left), finiteResult(op, right)}
	})
}
