package ppoly

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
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
	return bySign(op, f.analysedMinus(op, q), false)
}

// Minimum is like [Poly.Maximum] for min(f(x), q(x)).
func (f Poly) Minimum(q Poly) Poly {
	const op = "Minimum"
	return bySign(op, f.analysedMinus(op, q), true)
}

// analysedMinus is like analysed for f − q, with both on one mesh and of one degree.
func (f Poly) analysedMinus(op string, q Poly) *roots.Function {
	target, width := commonMesh(op, &f.mesh, &q.mesh, mesh.Span), max(f.width(), q.width())
	fault.Check(op, limit.Values(target.N, width))
	for _, g := range []*Poly{&f, &q} {
		if !(g.refinedBound() < safeBound) { // only a whole result is checked for overflow
			*g = g.remeshed(op, target)
		}
	}
	return &roots.Function{Mesh: &target, Width: width, Bound: max(f.bound, q.bound),
		Rows: f.sourceOn(op, &target, width), Minus: q.sourceOn(op, &target, width)}
}

// sourceOn returns f's rows on a mesh that refines its own, at a width that is no smaller. They are made on the host
// as they are asked for.
func (f *Poly) sourceOn(op string, target *mesh.Mesh, width int) roots.Source {
	own := engine.Rows{Host: f.data.Host(op), Len: f.mesh.N, Width: f.width()}
	offset, same := mesh.Offset(&f.mesh, target)
	return func(from, to int, room *[]float64) []float64 {
		n, rows := to-from, engine.Operand{Rows: own, Offset: from + offset, Weight: 1}
		if same && own.Width == width && rows.Offset >= 0 && rows.Offset+n <= own.Len {
			return own.Host[rows.Offset*width:][:n*width]
		}
		// Whole cells of f are refined, so that a row has the same bits whichever range asks for it.
		var before, after int
		if !same && f.splitsTo(target) {
			const mask = 1<<maxSplitLevels - 1
			before, after = (target.First+from)&mask, -(target.First+to)&mask
		}
		size := n*width + (before+n+after)*own.Width
		*room = slices.Grow((*room)[:0], size)[:size]
		dst := engine.Rows{Host: (*room)[:n*width], Len: n, Width: width}
		if !same && own.Len > 0 {
			fine := engine.Rows{Host: (*room)[n*width:], Len: before + n + after, Width: own.Width}
			f.refine(device.Job{Op: op}, fine, target, from-before)
			rows.Rows, rows.Offset = fine.Slice(before, before+n), 0
			if own.Width == width {
				return rows.Host
			}
		}
		fault.Check(op, cpu.Engine{}.Sum(dst, []engine.Operand{rows}))
		return dst.Host
	}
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
		return computed(op, *old, values, width)
	}
	target, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	return computed(op, target, values, width)
}
