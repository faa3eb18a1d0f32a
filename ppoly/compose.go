package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/approx"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Compose returns g(f(x)) on f's bounds, as [Approximate] would build it; outside them it is zero, whatever g(0) is.
// It keeps f's breakpoints and adds those that g calls for. It calls g from the calling goroutine only.
// Where f leaves g's domain by no more than its own rounding, as a square may dip below 0, it is moved back in.
func (f Poly) Compose(g func(float64) float64, opts ...Option) (Poly, error) {
	const op = "Compose"
	if g == nil {
		return Poly{}, fault.New(op, fault.Invalid, "the function is nil")
	}
	p, err := newProblem(f.mesh, opts)
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	inner, err := f.operandOn(op, &p.Mesh)
	if err != nil {
		return Poly{}, err
	}
	p.Compose(g, inner)
	return solveProblem(op, p)
}

// Div returns f(x)/q(x) on f's bounds, as [Approximate] would build it. It keeps the breakpoints of both.
// A zero of q there is an [ErrInvalid] that says where, even if f shares it; q is zero outside its own bounds.
func (f Poly) Div(q Poly, opts ...Option) (Poly, error) {
	const op = "Div"
	var target mesh.Mesh
	if err := Try(func() { target = commonMesh(op, &q.mesh, &f.mesh, mesh.Second) }); err != nil {
		return Poly{}, err
	}
	p, err := newProblem(target, opts)
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	top, err := f.operandOn(op, &p.Mesh)
	if err != nil {
		return Poly{}, err
	}
	bottom, err := q.operandOn(op, &p.Mesh)
	if err != nil {
		return Poly{}, err
	}
	if x := bottom.FirstZero(); !math.IsNaN(x) {
		return Poly{}, fault.New(op, fault.Invalid, "the divisor is zero at x = %v", x)
	}
	p.Divide(top, bottom)
	return solveProblem(op, p)
}

// operandOn returns f's rows on the host, one for each cell of a mesh that refines its own.
func (f Poly) operandOn(op string, m *mesh.Mesh) (operand *approx.Operand, err error) {
	err = Try(func() {
		operand = &approx.Operand{Mesh: *m, Rows: f.remeshed(op, *m).data.Host(op), Width: f.width()}
	})
	return operand, err
}
