package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Abs returns |f(x)|, of the same degree, with a new breakpoint wherever f changes sign inside a cell.
func (f Poly) Abs() Poly {
	const op = "Abs"
	return bySign(op, f.analysed(op, 0), false)
}

// Maximum returns max(f(x), q(x)) across both supports, with each function zero outside its own. The mesh is that of
// [Poly.Add], with a new breakpoint wherever they cross inside a cell. So f.Maximum(Poly{}) is f's positive part.
func (f Poly) Maximum(q Poly) Poly {
	const op = "Maximum"
	return bySign(op, roots.Difference(op, f.core(), q.core()), false)
}

// Minimum is like [Poly.Maximum] for min(f(x), q(x)).
func (f Poly) Minimum(q Poly) Poly {
	const op = "Minimum"
	return bySign(op, roots.Difference(op, f.core(), q.core()), true)
}

// bySign returns the larger of g's two terms, or else the smaller. If g has only one, the other is its negative.
func bySign(op string, g *roots.Function, smaller bool) Poly {
	parts, width, old := g.Parts(), g.Width, g.Mesh
	fault.Check(op, limit.Values(parts.Len, width))
	var breaks []float64
	if parts.Len > old.N {
		breaks = cpu.Unzeroed(parts.Len + 1)
		breaks[parts.Len] = old.Hi
	}
	values := cpu.Unzeroed(parts.Len * width)
	parts.Each(func(i int, part roots.Part, row, minus, scratch []float64) {
		if breaks != nil {
			breaks[i] = part.Start
		}
		dst, weight := values[i*width:][:width], 1.0
		switch {
		case part.Negative == smaller:
		case minus == nil:
			weight = -1
		default:
			row = minus
		}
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
		return Poly(core.Computed(op, *old, values, width))
	}
	target, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	return Poly(core.Computed(op, target, values, width))
}
