package roots

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
)

// An envelope goes by the values as they are stored. A cut that inherited error causes does no harm, while a missing cut
// would leave a wrong value.

// Abs returns |f|, with a new breakpoint wherever f changes sign inside a cell.
func Abs(op string, f *core.Func) core.Func {
	g := newSearch(difference.MinusLevel(op, f, 0).AsStored()).envelope(op, f, nil, upward)
	return g.Like(f).WithContinuity(min(f.ContinuityOn(f.Mesh()), 1)).WithCuts(g.HasCuts())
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
	g := newSearch(d.AsStored()).envelope(op, f, q, direction).WithContinuity(min(f.ContinuityOn(d.Mesh()), q.ContinuityOn(d.Mesh()), 1))
	return g.WithOutside(outside).WithInherited(inherited.Larger(f.Inherited(), q.Inherited()))
}

// envelope returns the upper or lower envelope of f and q, whose difference s is. If q is nil, it stands for −f.
func (s *search) envelope(op string, f, q *core.Func, direction float64) core.Func {
	byBlock, count := s.cutBySign()
	width := s.Width()
	fault.Check(op, limit.Values(count, width))
	target := s.meshOfParts(op, byBlock, count)
	first, second := f.ViewOn(op, &target, width), (*core.View)(nil)
	if q != nil {
		second = q.ViewOn(op, &target, width)
	}
	values := cpu.Unzeroed(count * width)
	var rooms parallel.Pool[[2][]float64]
	bounds := parallel.Map(s.blocks, func(b parallel.Block) float64 {
		room, found := rooms.Get(), &byBlock[b.Index]
		defer rooms.Put(room)
		from, to := found.first, found.first+len(found.negative)
		beyond := min(to+1, count) // a bridge may end where the next part starts
		rows := first.Rows(from, beyond, &room[0])
		operands, weights := [2][]float64{rows, rows}, [2]float64{1, -1}
		if second != nil {
			operands[1], weights[1] = second.Rows(from, beyond, &room[1]), 1
		}
		dst := engine.Rows{Host: values[from*width : to*width], Len: to - from, Width: width}
		choose(dst.Host, found.negative, direction == downward, &operands, &weights)
		for _, b := range found.bridges {
			b.write(dst.Host, width, &operands, weights[1], direction)
		}
		return device.Job{Op: op}.Largest(dst) // while they are in cache
	})
	if count == 0 {
		return core.Computed(op, target, values, width)
	}
	return core.FromData(op, target, device.FromHost(values, width), width, slices.Max(bounds)).WithCuts(s.HasCuts() || count > s.Mesh().N)
}

// choose sets each row of dst to the first operand's, times its weight, where negative equals lower, and elsewhere to the
// second's.
func choose(dst []float64, negative []bool, lower bool, operands *[2][]float64, weights *[2]float64) {
	width := len(dst) / len(negative)
	for i, is := range negative {
		which := 0 // indexing spares a branch that would often be missed
		if is != lower {
			which = 1
		}
		row, weight := dst[i*width:][:width], weights[which]
		for k, c := range operands[which][i*width:][:len(row)] {
			row[k] = weight*c + 0 // adding zero turns −0 into 0
		}
	}
}

// write sets the bridge's row among dst, from the envelope of the operands at its ends. The second operand has a weight.
func (b bridge) write(dst []float64, width int, operands *[2][]float64, weight, direction float64) {
	halfAt := func(part int, t float64) float64 {
		first, second := legendre.Eval(operands[0][part*width:][:width], t), weight*legendre.Eval(operands[1][part*width:][:width], t)
		return direction * max(direction*first, direction*second) / 2
	}
	left, right := halfAt(b.part, 0), halfAt(b.part, 1)
	if !b.open {
		right = halfAt(b.part+1, 0)
	}
	row := dst[b.part*width:][:width]
	clear(row)
	row[0], row[1] = right+left, right-left
}
