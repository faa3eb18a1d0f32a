package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/roots"

// Roots returns the isolated points inside the bounds where f(x) = 0, sorted, each once whatever its multiplicity.
// Intervals of zero, with their ends, are left to [Poly.Plateaus], and changes of sign at jumps to [Poly.Jumps].
//
// Zero means zero to within the rounding of the cells nearby and any error that f inherited from an approximation, so
// the roots do not depend on amplitude. It panics with [ErrNoConvergence] if that error hides a sizeable part of f.
func (f Poly) Roots() []float64 { return roots.Solve("Roots", f.core(), 0) }

// Solve returns the isolated points where f(x) = c, by the rules of [Poly.Roots]. It panics if c is not finite.
func (f Poly) Solve(c float64) []float64 { return roots.Solve("Solve", f.core(), c) }

// Plateaus returns the longest intervals {lo, hi} inside the bounds on which f(x) = c to within rounding, in order.
// Plateaus(0) gives the stretches of zero. It panics if c is not finite.
func (f Poly) Plateaus(c float64) [][2]float64 { return roots.Plateaus("Plateaus", f.core(), c) }
