package shrink

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const eps = 0x1p-52

// refitShare is how much of the bound on rounding Refit spends on merging. It runs at every step of an iteration, so its
// errors add up.
const refitShare = 1.0 / 4

// splitRounding is the error of a part of a cell, as a share of the size of the whole.
const splitRounding = 8 * eps

// Refit returns f to rounding at no more than the given degree, with cells split and merged as needed.
func Refit(op string, f *core.Func, degree int) core.Func {
	if f.Len() == 0 {
		return core.Zero(op, *f.Mesh(), 0).Like(f)
	}
	split := *f
	if f.Degree() > degree {
		split = splitTo(op, f.OnHost(op), degree+1)
	}
	merged, mergeBound := merge(op, &split, 0, refitShare)
	g, bound := lowerDegree(op, &merged, 0, refitShare/2)
	if f.Degree() <= degree {
		g = standingFor(op, f, g, 0, mergeBound+bound)
	} else {
		g = withChange(op, &split, g.Like(f), func(row []float64) float64 { return refitShare * rounding(row) })
	}
	return g.WithOutside(f.Outside()).WithInherited(evidentError(g.OnHost(op)))
}

// evidentError returns f's inherited error, cut to about a thousand roundings, or to what the gaps between cells show.
// The estimate grows with every step of an iteration, even one that converges, and would soon hide the function.
func evidentError(f *core.Func) *inherited.Error {
	e, m := f.Inherited(), f.Mesh()
	if e == nil {
		return nil
	}
	least := 1024 * eps * largestRow(f)
	if e.Largest() <= least {
		return e
	}
	gapAt := func(i int) float64 {
		if i == 0 || i == m.N {
			return 0
		}
		_, before := legendre.Ends(f.Row(i - 1))
		after, _ := legendre.Ends(f.Row(i))
		if gap := math.Abs(after - before); gap <= 4*e.Over(m.Break(i-1), m.Break(i+1))[0] {
			return gap
		}
		return 0 // it is a true jump
	}
	var evident inherited.Builder
	for i := range m.N {
		evident.Add(m.Lo, m.Break(i+1), inherited.InCell(max(least, 4*gapAt(i), 4*gapAt(i+1)), f.Degree(), m.Width(i)))
	}
	return inherited.Smaller(e, evident.Error())
}

// largestRow bounds |f|.
func largestRow(f *core.Func) (size float64) {
	for i := range f.Len() {
		size = max(size, legendre.SumAbs(f.Row(i)))
	}
	return size
}

// splitTo halves f's cells until their rows can be cut to the given width. Each part inherits the error of the whole
// cell, which is all there is of a part that is far smaller.
func splitTo(op string, f *core.Func, width int) core.Func {
	const deepest = 40 // a polynomial of the highest degree needs about 8 halvings
	m, size := f.Mesh(), largestRow(f)
	type cells struct{ breaks, rows, errors []float64 }
	chunks := parallel.Map(parallel.NewBlocks(m.N, parallel.Grain(f.Width()*f.Width())), func(b parallel.Block) (c cells) {
		part, scratch := make([]float64, f.Width()), make([]float64, f.Width())
		for i := b.From; i < b.To; i++ {
			// Where a cell's values have cancelled, its top coefficients are the rounding of larger terms.
			left, right, row := m.Break(i), m.Break(i+1), f.Row(i)
			allowed := max(2*eps*legendre.SumAbs(row), min(f.Inherited().Over(left, right)[0]/16, eps*size))
			var cover func(lo, hi float64, depth int)
			cover = func(lo, hi float64, depth int) {
				if copy(part, row); depth > 0 {
					legendre.Restrict(part, row, (lo-left)/(right-left), (hi-lo)/(right-left), scratch)
				}
				if middle := mesh.Middle(lo, hi); legendre.SumAbs(part[width:]) > allowed && middle > lo && depth < deepest {
					cover(lo, middle, depth+1)
					cover(middle, hi, depth+1)
					return
				}
				c.breaks, c.rows = append(c.breaks, lo), append(c.rows, part[:width]...)
				c.errors = append(c.errors, legendre.SumAbs(part[width:])+float64(min(depth, 1))*splitRounding*legendre.SumAbs(row))
			}
			cover(left, right, 0)
		}
		return c
	})
	count := 0
	for _, c := range chunks {
		count += len(c.breaks)
	}
	fault.Check(op, limit.Values(2*count, width+1))
	breaks, rows := make([]float64, 0, count+1), make([]float64, 0, count*width)
	for _, c := range chunks {
		breaks, rows = append(breaks, c.breaks...), append(rows, c.rows...)
	}
	fine, err := mesh.FromBreaks(append(breaks, m.Hi))
	fault.Check(op, err)
	var change inherited.Builder
	i := 0
	for _, c := range chunks {
		for _, e := range c.errors {
			change.Add(m.Lo, fine.Break(i+1), inherited.InCell(e, width-1, fine.Width(i)))
			i++
		}
	}
	return core.Computed(op, fine, rows, width).WithInherited(inherited.Sum(f.Inherited(), change.Error()))
}
