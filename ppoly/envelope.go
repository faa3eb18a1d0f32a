package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/roots"

// Abs returns |f(x)|, of the same degree, with a new breakpoint wherever f changes sign inside a cell.
func (f Poly) Abs() Poly { return Poly(roots.Abs("Abs", f.core())) }

// Maximum returns max(f(x), q(x)) across both supports. The mesh and the rules outside are those of
// [Poly.Add], with a new breakpoint wherever they cross inside a cell. So f.Maximum(Poly{}) is f's positive part.
func (f Poly) Maximum(q Poly) Poly { return Poly(roots.Maximum("Maximum", f.core(), q.core())) }

// Minimum is like [Poly.Maximum] for min(f(x), q(x)).
func (f Poly) Minimum(q Poly) Poly { return Poly(roots.Minimum("Minimum", f.core(), q.core())) }
