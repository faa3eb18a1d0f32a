package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/fault"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/limit"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/parallel"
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
	f, q = sumOn(op, target, degree, []float64{1}, []Poly{f}), sumOn(op, target, degree, []float64{1}, []Poly{q})
	g := f.analysed(op, 0)
	g.Minus, g.Bound = q.data.Host(op), max(f.bound, q.bound)
	return g
}

// bySign returns the function that has the rows positive where g is positive, and factor times the rows negative
// elsewhere.
func bySign(op string, g *roots.Function, positive, negative []float64, factor float64) Poly {
	parts, width, old := g.Parts(), g.Width, g.Mesh
	fault.Check(op, limit.Values(len(parts), width))
	target := *old
	if len(parts) > old.N {
		breaks := make([]float64, len(parts)+1)
		for i, part := range parts {
			breaks[i] = part.Start
		}
		breaks[len(parts)] = old.Hi
		var err error
		target, err = mesh.FromBreaks(breaks)
		fault.Check(op, err)
	}
	values := make([]float64, len(parts)*width)
	parallel.For(len(parts), parallel.Grain(width*width), func(from, to int) {
		scratch := make([]float64, width)
		for i := from; i < to; i++ {
			part, source, weight := parts[i], positive, 1.0
			if part.Negative {
				source, weight = negative, factor
			}
			dst, row := values[i*width:][:width], source[part.Cell*width:][:width]
			lo, hi := old.Break(part.Cell), old.Break(part.Cell+1)
			if end := target.Break(i + 1); part.Start == lo && end == hi {
				copy(dst, row)
			} else {
				legendre.Restrict(dst, row, (part.Start-lo)/(hi-lo), (end-part.Start)/(hi-lo), scratch)
			}
			for k := range dst {
				dst[k] = weight*dst[k] + 0 // adding zero turns −0 into 0
			}
		}
	})
	return computed(op, target, values, width)
}
