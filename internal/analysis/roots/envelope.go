package roots

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// An envelope goes by the values as they are stored. A cut that inherited error causes does no harm, while a missing cut
// would leave a wrong value.

// Abs returns |f|, with a new breakpoint wherever f changes sign inside a cell.
func Abs(op string, f *core.Func) core.Func {
	return newSearch(difference.MinusLevel(op, f, 0).AsStored()).envelope(op, upward).Like(f).WithContinuity(min(f.ContinuityOn(f.Mesh()), 1))
}

// Maximum returns max(f, q) across both supports, with a new breakpoint wherever they cross inside a cell.
func Maximum(op string, f, q *core.Func) core.Func {
	return envelopeOf(op, f, q, upward)
}

// Minimum is like [Maximum] for min(f, q).
func Minimum(op string, f, q *core.Func) core.Func {
	return envelopeOf(op, f, q, downward)
}

func envelopeOf(op string, f, q *core.Func, direction float64) core.Func {
	d := difference.Of(op, f, q)
	outside, several := core.OutsideOfSum(op, d.Mesh(), f, q)
	if several || outside == engine.Unknown && min(f.Len(), q.Len()) == 0 { // at each point, one function alone is known
		return f.Plus(op, 1, q)
	}
	g := newSearch(d.AsStored()).envelope(op, direction).WithContinuity(min(f.ContinuityOn(d.Mesh()), q.ContinuityOn(d.Mesh()), 1))
	return g.WithOutside(outside).WithInherited(inherited.Larger(f.Inherited(), q.Inherited()))
}

// envelope returns the upper or lower envelope of the two operands. If there is only f, the other is −f.
func (s *search) envelope(op string, direction float64) core.Func {
	byBlock, count := s.cutBySign()
	old, width, lower := s.Mesh(), s.Width(), direction == downward
	fault.Check(op, limit.Values(count, width))
	var breaks []float64 // nil if no cell is cut
	if count > old.N {
		breaks = cpu.Unzeroed(count + 1)
		breaks[count] = old.Hi
	}
	values := cpu.Unzeroed(count * width)
	s.eachPart(byBlock, func(w *worker, i int, p part) {
		if breaks != nil {
			breaks[i] = p.lo
		}
		dst, weight := values[i*width:][:width], 1.0
		row, other := w.rows.Operands(p.cell)
		switch {
		case p.negative == lower:
		case other == nil:
			weight = -1
		default:
			row = other
		}
		if lo, hi := old.Break(p.cell), old.Break(p.cell+1); p.lo == lo && p.hi == hi {
			copy(dst, row)
		} else {
			legendre.Restrict(dst, row, (p.lo-lo)/(hi-lo), (p.hi-p.lo)/(hi-lo), w.scratch)
		}
		for k := range dst {
			dst[k] = weight*dst[k] + 0 // adding zero turns −0 into 0
		}
	})
	if breaks == nil {
		return core.Computed(op, *old, values, width)
	}
	target, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	return core.Computed(op, target, values, width)
}
