package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Project returns the L2 projection of f on a dyadic mesh: the g of the given degree on p that makes ‖f − g‖ least.
// It is exact for any f, and keeps the integral over every cell of p. It panics if p or the degree is invalid.
func (f Poly) Project(p Piece, degree int) Poly {
	return Poly(f.core().Project("Project", p.mesh("Project"), degree))
}

// ProjectBreaks is like [Poly.Project], on the cells between any increasing breakpoints.
func (f Poly) ProjectBreaks(breaks []float64, degree int) (Poly, error) {
	const op = "ProjectBreaks"
	return fault.Try(op, func() Poly { return Poly(f.core().Project(op, breakList(breaks).mesh(op), degree)) })
}

// Project returns the L2 projection of a Go function on a dyadic mesh, to about machine precision even if f has kinks
// or jumps inside cells. It samples f as [Approximate] does, and fails where that would.
func Project(f func(float64) float64, p Piece, degree int) (Poly, error) {
	return projectionOf("Project", f, p.mesh, degree)
}

// ProjectBreaks is like [Project], on the cells between any increasing breakpoints.
func ProjectBreaks(f func(float64) float64, breaks []float64, degree int) (Poly, error) {
	return projectionOf("ProjectBreaks", f, breakList(breaks).mesh, degree)
}
func projectionOf(op string, f func(float64) float64, cells func(op string) mesh.Mesh, degree int) (Poly, error) {
	return fault.Try(op, func() Poly {
		m := cells(op)
		fault.Check(op, core.CheckProjection(&m, degree)) // before the approximation, which may be slow
		fitted := approximate(op, f, m, nil)
		return Poly(fitted.Project(op, m, degree))
	})
}
