package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Compose returns g(f(x)) on f's bounds, as [Approximate] would build it. It is known only there.
// It keeps f's breakpoints and adds those that g calls for. It resolves g on f's range first, and so finds every feature
// that Approximate finds in g, however briefly f visits it. It calls g from the calling goroutine only.
// Where f leaves g's domain by no more than its own rounding, as a square may dip below 0, it is moved back in.
func (f Poly) Compose(g func(float64) float64, opts ...Option) (Poly, error) {
	const op = "Compose"
	return fault.Try(op, func() Poly { return f.composed(op, g, opts) })
}

func (f *Poly) composed(op string, g func(float64) float64, opts []Option) Poly {
	checkNotNil(op, g)
	if f.isX(op) { // x itself is exact, where its row would round small values
		return Poly(approximate(op, g, *f.cells(), opts))
	}
	return Poly(newProblem(op, *f.cells(), opts).Compose(g, f.core()))
}

// Div returns f(x)/q(x) on f's bounds, as [Approximate] would build it. It keeps the breakpoints of both.
// A zero of q there is an [ErrInvalid] that says where, even if f shares it, and so is a q that does not
// cover f's bounds.
func (f Poly) Div(q Poly, opts ...Option) (Poly, error) {
	const op = "Div"
	return fault.Try(op, func() Poly {
		target := q.core().MeshWith(op, f.core(), mesh.Second)
		return Poly(newProblem(op, target, opts).Divide(f.core(), q.core()))
	})
}
