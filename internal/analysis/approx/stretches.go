package approx

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// span is the values [lo, hi].
type span struct{ lo, hi float64 }

// boundsOf returns a span that holds all of a row's values.
func boundsOf(row []float64) span {
	swing := legendre.SumAbs(row[1:])
	return span{row[0] - swing, row[0] + swing}
}

// stretch is the part [t0, t1] of a cell, across which its polynomial goes from y0 to y1.
type stretch struct{ t0, t1, y0, y1 float64 }

// reaches returns a place at which the row, which is monotone on the stretch, is in the middle half of a span.
func (s stretch) reaches(row []float64, values span) (t float64) {
	target := values.lo + (values.hi-values.lo)/2
	for range 60 {
		t = (s.t0 + s.t1) / 2
		switch y := legendre.Eval(row, t); {
		case math.Abs(y-target) <= (values.hi-values.lo)/4:
			return t
		case (y < target) == (s.y0 < s.y1):
			s.t0 = t
		default:
			s.t1 = t
		}
	}
	return t
}

// stretches splits rows of one width where they turn.
type stretches struct{ part, scratch []float64 }

func newStretches(width int) stretches {
	return stretches{make([]float64, width), make([]float64, width)}
}

// visit covers a cell with stretches, from left to right. On each the row is monotone or flat to rounding, or else
// its values lie in a span that is of no interest.
func (w stretches) visit(row []float64, uninteresting func(span) bool, yield func(stretch)) {
	rounding := 4 * eps * legendre.SumAbs(row)
	copy(w.part, row)
	for t, stride := 0.0, 1.0; t < 1; {
		if stride < 1 {
			legendre.Restrict(w.part, row, t, stride, w.scratch)
		}
		if s := boundsOf(w.part); s.hi-s.lo > rounding && stride > eps && !monotone(w.part) && !uninteresting(s) {
			stride /= 2
			continue
		}
		y0, y1 := legendre.Ends(w.part)
		yield(stretch{t, t + stride, y0, y1})
		for t += stride; stride < 0.5 && math.Mod(t, 2*stride) == 0; {
			stride *= 2
		}
	}
}

// monotone reports whether a row's linear term outweighs the slopes of the others.
func monotone(row []float64) bool {
	return len(row) < 2 || math.Abs(row[1]) >= legendre.SlopeVariation(row)
}

// ranges returns the values that the operand takes, as spans in order. If it jumps over very many gaps, only the widest
// are left out.
func (o operand) ranges() []span {
	var spans []span
	walk, latest := newStretches(o.Width()), span{math.Inf(1), math.Inf(-1)}
	known := func(s span) bool { return latest.lo <= s.lo && s.hi <= latest.hi }
	for cell := range o.Len() {
		row := o.Row(cell)
		if len(legendre.WithoutTrailingZeros(row)) == 1 { // one value has no features
			continue
		}
		seam := 1e-9 * legendre.SumAbs(row) // a continuous function jumps by its error
		walk.visit(row, known, func(s stretch) {
			lo, hi := min(s.y0, s.y1), max(s.y0, s.y1)
			if lo > latest.hi+seam || hi < latest.lo-seam {
				spans, latest = append(spans, span{}), span{lo, hi}
			}
			latest = span{min(latest.lo, lo), max(latest.hi, hi)}
			spans[len(spans)-1] = latest
		})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	spans = bridged(spans, 0)
	const mostGaps = 15
	if len(spans) <= mostGaps+1 {
		return spans
	}
	gaps := make([]float64, len(spans)-1)
	for i := range gaps {
		gaps[i] = spans[i+1].lo - spans[i].hi
	}
	slices.Sort(gaps)
	return bridged(spans, gaps[len(gaps)-mostGaps-1])
}

// bridged merges spans, in order, that are no more than the gap apart. A gap about 0 stays, since a pole there
// would dwarf everything else. It reuses the slice.
func bridged(spans []span, gap float64) []span {
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.lo-merged[last].hi <= gap && !(merged[last].hi < 0 && s.lo > 0) {
			merged[last].hi = max(merged[last].hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}
