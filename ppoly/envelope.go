package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/cpu"
	"github.com/piecewisepoly/piecewise/internal/fault"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/limit"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/roots"
)

// Abs returns |f(x)|, of the same degree, with a new breakpoint wherever f changes sign inside a cell.
func (f Poly) Abs() Poly {
	const op = "Abs"
	g := f.analysed(op, 0)
	return bySign(op, g, g.Rows, g.Rows, -1)
}

// Maximum returns max(f(x), q(x)) across both supports, with each function zero outside its own. The mesh is that of
// [Poly.Add], with a new breakpoint wherever they cross inside a cell. So f.Maximum(Poly{}) is f's positive part.
func (f Poly) Maximum(q Poly) Poly {
	const op = "Maximum"
	g := f.analysedMinus(op, q)
	return bySign(op, g, g.Rows, g.Minus, 1)
}

// Minimum is like [Poly.Maximum] for min(f(x), q(x)).
func (f Poly) Minimum(q Poly) Poly {
	const op = "Minimum"
	g := f.analysedMinus(op, q)
	return bySign(op, g, g.Minus, g.Rows, 1)
}

// analysedMinus is like analysed for f − q, with both on one mesh and of one degree.
func (f Poly) analysedMinus(op string, q Poly) *roots.Function {
	target, degree := commonMesh(op, &f.mesh, &q.mesh, mesh.Span), max(f.degree, q.degree)
	onTarget := func(g Poly) Poly {
		if g.degree == degree && g.mesh.N == target.N && g.mesh.N > 0 {
			if offset, same := mesh.Offset(&g.mesh, &target); same && offset == 0 {
				g.mesh = target
				return g
			}
		}
		return sumOn(op, target, degree, []float64{1}, []Poly{g})
	}
	f, q = onTarget(f), onTarget(q)
	g := f.analysed(op, 0)
	g.Minus, g.Bound = q.data.Host(op), max(f.bound, q.bound)
	return g
}

// bySign returns the function that has the rows positive where g is positive, and factor times the rows negative
// elsewhere.
func bySign(op string, g *roots.Function, positive, negative []float64, factor float64) Poly {
	parts, width, old := g.Parts(), g.Width, g.Mesh
	fault.Check(op, limit.Values(parts.Len, width))
	var breaks []float64
	if parts.Len > old.N {
		breaks = cpu.Unzeroed(parts.Len + 1)
		breaks[parts.Len] = old.Hi
	}
	values := cpu.Unzeroed(parts.Len * width)
	parts.Each(func(i int, part roots.Part, scratch []float64) {
		if breaks != nil {
			breaks[i] = part.Start
		}
		source, weight := positive, 1.0
		if part.Negative {
			source, weight = negative, factor
		}
		dst, row := values[i*width:][:width], source[part.Cell*width:][:width]
		if lo, hi := old.Break(part.Cell), old.Break(part.Cell+1); part.Start == lo && part.End == hi {
			copy(dst, row)
		} else {
			legendre.Restrict(dst, row, (part.Start-lo)/(hi-lo), (part.End-part.Start)/(hi-lo), scratch)
		}
		for k := range dst {
			dst[k] = weight*dst[k] + 0 // adding zero turns −0 into 0
		}
	})
	if breaks == nil {
		return computed(op, *old, values, width)
	}
	target, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	return computed(op, target, values, width)
}
