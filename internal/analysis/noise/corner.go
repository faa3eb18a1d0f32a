package noise

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A kink between two float64s has its breakpoint at the second. The cell on the left then runs on past the kink, and ends
// at a value that the function never takes. A small jump can look the same, so ask only of a function that has cuts.

// Corner reports whether that is what leaves a gap between the rows beside the inner breakpoint i, and returns the value at
// which they meet. They may meet anywhere in the two cells if the function is known to be continuous, since moving it keeps
// the rounding of where it was. Otherwise they must meet after the float64 before the breakpoint.
func Corner(m *mesh.Mesh, i int, before, after []float64, continuous bool) (y float64, ok bool) {
	_, left := legendre.Ends(before)
	right, _ := legendre.Ends(after)
	_, errorBefore := RowRounding(before, 1)
	_, errorAfter := RowRounding(after, 1)
	rounding := errorBefore + errorAfter
	if math.Abs(right-left) <= 2*rounding || m.Kind == mesh.Dyadic && !continuous {
		return 0, false
	}
	// Distances from the breakpoint are in widths of the narrower cell, so that no slope overflows.
	unit := min(m.Width(i-1), m.Width(i))
	perBefore, perAfter := unit/m.Width(i-1), unit/m.Width(i)
	step := stepBefore(m.Break(i)) / unit
	lo, hi := -(1+0x1p-20)*step, 0.0
	if continuous {
		lo, hi = -1/perBefore, 1/perAfter
	}
	// Newton's method starts from each float64 beside the kink, since the rows may turn between the kink and one of them.
	const maxSteps = 16
	for _, at := range [2]float64{0, -step} {
		for range maxSteps {
			s, t := 1+at*perBefore, at*perAfter
			a, b := legendre.Eval(before, s), legendre.Eval(after, t)
			slopeA, slopeB := 2*perBefore*legendre.EvalDerived(before, 1, s), 2*perAfter*legendre.EvalDerived(after, 1, t)
			if math.Abs(b-a) <= rounding {
				if y = a; math.Abs(slopeB) < math.Abs(slopeA) {
					y = b // the flatter side depends less on the place
				}
				if math.Abs(y) <= rounding {
					y = 0
				}
				return min(max(y, min(left, right)), max(left, right)), true
			}
			next := min(max(at+(b-a)/(slopeA-slopeB), lo), hi)
			if !(math.Abs(next-at) > 0) {
				break
			}
			at = next
		}
	}
	return 0, false
}

func stepBefore(x float64) float64 { return x - math.Nextafter(x, math.Inf(-1)) }

// Corner is the function [Corner] at any breakpoint of a window, unless the gap there is known to be noise.
func (w *Window) Corner(i int) (y float64, ok bool) {
	if w.IsJump(i) || w.continuity(i) == smallGap && !w.isFaint(i) {
		return 0, false
	}
	return w.corner(i, w.Continuous())
}

func (w *Window) corner(i int, continuous bool) (y float64, ok bool) {
	m, width := w.Mesh(), w.Width()
	if !w.HasCuts() || i == 0 || i == m.N {
		return 0, false
	}
	// Most gaps are mere rounding, or more than any slope that the cells can have would explain.
	a, b, gap := w.Cell(i-1), w.Cell(i), w.gap(i)
	if gap <= 8*eps*(a.Size+b.Size) {
		return 0, false
	}
	if step := 2 * eps * math.Abs(m.Break(i)); !continuous && gap > float64(width*width)*(a.Size*(step/m.Width(i-1))+b.Size*(step/m.Width(i))) {
		return 0, false
	}
	return Corner(m, i, w.Row(w.buffer, i-1), w.Row(w.buffer[width:], i), continuous)
}
