package noise

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Sign is −1 or 1, or 0 for a value that noise may explain.
type Sign int8

// SignOf returns the sign of a value, which is 0 up to twice the noise.
func SignOf(value, noise float64) (s Sign) {
	if value > 2*noise {
		s = 1
	}
	if value < -2*noise {
		s = -1
	}
	return s
}

// Signs returns the signs just before and just after breakpoint i. They are the same unless there is a jump.
func (w *Window) Signs(i int) (before, after Sign) {
	if w.continuity(i) == continuous {
		// Most values are so far from zero that the position errors are not worth computing.
		a, b := w.Cell(i-1), w.Cell(i)
		margin := 4 * (a.Noise + b.Noise)
		if w.Mesh().Kind != mesh.Dyadic {
			margin += (a.Size + b.Size) / 16
		}
		if math.Abs(b.Left) > margin {
			both := 1 - 2*Sign(math.Float64bits(b.Left)>>63) // a branch here would be hard to predict
			return both, both
		}
	}
	if !w.IsJump(i) {
		// The side with the smaller error decides: a steep, narrow cell must not overrule a wide one.
		a, b, better := w.Cell(i-1), w.Cell(i), i
		if a.withinInherited() || b.withinInherited() { // but such a cell counts as zero up to its ends
			return 0, 0
		}
		y, isCorner := w.Corner(i)
		if isCorner && math.Abs(y) <= w.gap(i)/64 { // moving the function has bent its cells a little
			return 0, 0
		}
		// A cell with no float64 inside may pass over a root, and then tells nothing of the slope.
		if m := w.Mesh(); a.Noise+w.positionError(i, i-1) < b.Noise+w.positionError(i, i) || m.Width(i) == stepBefore(m.Break(i+1)) {
			better = i - 1
		}
		both := w.signAt(i, better, max(a.Noise-a.Inherited, b.Noise-b.Inherited))
		if isCorner && both != 0 {
			both = SignOf(y, 0)
		}
		return both, both
	}
	if i > 0 {
		before = w.signAt(i, i-1, 0)
	}
	if i < w.Mesh().N {
		after = w.signAt(i, i, 0)
	}
	return before, after
}

// signAt returns the sign at breakpoint i of a cell beside it. If the value is small for that cell, then the rounding of
// the other side or the position error may explain it too.
func (w *Window) signAt(i, cell int, otherNoise float64) Sign {
	c := w.Cell(cell)
	value := c.Left
	if cell < i {
		value = c.Right
	}
	if size := math.Abs(value); size <= c.Size/16 && (size <= 2*otherNoise || size <= w.positionError(i, cell)) {
		return 0
	}
	return SignOf(value, c.Noise)
}

// StoredSigns returns the signs of the cells' own values on either side of breakpoint i, with no allowance for its
// rounding. Values up to least count as zero. A cell that runs past a [Corner] ends there.
func (w *Window) StoredSigns(i int, least float64) (before, after Sign) {
	if i > 0 {
		c := w.Cell(i - 1)
		y, isCorner := w.corner(i, false)
		if !isCorner {
			y = c.Right
		}
		before = SignOf(y, max(c.Noise, least/2))
	}
	if i < w.Mesh().N {
		after = SignOf(w.Cell(i).Left, max(w.Cell(i).Noise, least/2))
	}
	return before, after
}
