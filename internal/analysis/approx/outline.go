package approx

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// outline is what approximating the outer function g of a composition shows about it.
type outline struct {
	formula
	breaks     []float64 // between two of them g has no feature that a fit could miss
	unfinished bool      // whether the cells ran out
}

// outline resolves g on the values that it will be given. That never fails, since what is wrong with g matters only
// if the composition meets it.
func (p *Problem) outline(g func(float64) float64, ranges []span) *outline {
	const degree, cells = 24, 10_000
	o := &outline{formula: formula{raw: g}}
	for _, s := range ranges {
		m, err := mesh.FromBreaks([]float64{s.lo, s.hi})
		if err != nil {
			continue
		}
		part := Problem{Op: p.Op, Mesh: m, Tolerance: p.Tolerance, Degree: degree, MaxCells: cells / len(ranges), lenient: true}
		before := len(o.breaks)
		for _, pieces := range part.solveFormula(&o.formula) {
			for piece := range pieces.All {
				o.breaks = append(o.breaks, piece.Lo)
			}
		}
		o.breaks, o.unfinished = append(o.breaks, s.hi), o.unfinished || len(o.breaks)-before > part.MaxCells
	}
	return o
}

// inner returns the indices [from, to) of the breaks that lie strictly between two values. The outermost do not count.
func (o *outline) inner(lo, hi float64) (from, to int) {
	from, found := slices.BinarySearch(o.breaks, lo)
	if found {
		from++
	}
	to, _ = slices.BinarySearch(o.breaks, hi)
	return max(from, 1), min(to, len(o.breaks)-1)
}

// landmarksOf returns the landmarks of g(f(x)): a point for each visit of f to a cell of the outline. A fit that has to
// pass through those cannot step over a feature of g.
func (o *outline) landmarksOf(f operand) func(xs []float64, cell int) []float64 {
	if len(o.breaks) <= 2 {
		return nil
	}
	walk := newStretches(f.Width())
	featureless := func(s span) bool {
		from, to := o.inner(s.lo, s.hi)
		return from >= to
	}
	return func(xs []float64, cell int) []float64 {
		row, left, width := f.Row(cell), f.Mesh().Break(cell), f.Mesh().Width(cell)
		if featureless(boundsOf(row)) {
			return xs
		}
		walk.visit(row, featureless, func(s stretch) {
			xs = append(xs, left+width*s.t1)
			lo, hi := min(s.y0, s.y1), max(s.y0, s.y1)
			from, to := o.inner(lo, hi)
			for i := from; i <= to && from < to; i++ {
				if part := (span{max(lo, o.breaks[i-1]), min(hi, o.breaks[i])}); part.lo < part.hi {
					xs = append(xs, left+width*s.reaches(row, part))
				}
			}
		})
		return xs
	}
}
