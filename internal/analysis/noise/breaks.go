package noise

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// breakKind says how two cells meet at a breakpoint: one of three degrees of continuity, and flags.
type breakKind uint8

const (
	continuous breakKind = iota // the gap is within the two cells' own noise
	smallGap                    // it is larger, but the function is known to be continuous, or a large cell in the same run explains it
	jump                        // it is larger still, or the breakpoint is a bound

	split   breakKind = 4 // the leading terms agree up to sign, so the cells were probably split from one polynomial
	negated breakKind = 8 // with split: the leading terms have opposite signs
	flags             = split | negated
)

// continuity returns the kind of breakpoint i without its flags.
func (e *Estimate) continuity(i int) breakKind { return e.breaks[i] &^ flags }

// IsJump reports whether the function jumps by more than noise at breakpoint i. The bounds always count.
func (e *Estimate) IsJump(i int) bool { return e.continuity(i) == jump }

// IsSplit reports whether one polynomial, up to sign, passes through breakpoint i.
func (e *Estimate) IsSplit(i int) bool { return e.breaks[i]&split != 0 && !e.IsJump(i) }

// SamePolynomial reports whether the cells beside breakpoint i seem to be parts of one polynomial.
func (e *Estimate) SamePolynomial(i int) bool { return e.IsSplit(i) && e.breaks[i]&negated == 0 }

// classifyBreaks marks the breakpoint on the left of each cell of a block as continuous or a jump, and sets its flags,
// from the two cells beside it. It returns what findSmallGaps needs to know of the block.
func (e *Estimate) classifyBreaks(b parallel.Block) runSummary {
	w := e.withOwnNoise(b, 1)
	defer w.Release()
	m := w.Mesh()
	for i := max(b.From, 1); i < b.To; i++ {
		before, after := w.Cell(i-1), w.Cell(i)
		if gap := w.gap(i); gap > 2*(after.Noise+after.Inherited+before.Noise+before.Inherited) && gap > w.positionError(i, i-1)+w.positionError(i, i) {
			e.breaks[i] = w.kindOfGap(i)
		}
		if ratio := leadRatio(m, i, before.lead, after.lead); math.Abs(math.Abs(ratio)-1) < leadTolerance {
			e.breaks[i] |= split
			if ratio < 0 {
				e.breaks[i] |= negated
			}
		}
	}
	return w.summariseRuns()
}

// kindOfGap classifies a gap that is beyond the noise of the cells beside breakpoint i.
func (w *Window) kindOfGap(i int) breakKind {
	if w.Continuous() {
		if w.isMisplaced(i) {
			return continuous
		}
		return smallGap
	}
	if _, isCorner := w.corner(i, false); isCorner {
		return continuous
	}
	return jump
}

// isMisplaced reports whether the gap in a continuous function comes from where breakpoint i lies, and so says nothing of the
// noise in the values. It does if merging with a neighbour has moved the breakpoint by a few floats, or if the cells meet
// nearby at a clear angle, as they do when a kink is shifted to where float64 is finer.
func (w *Window) isMisplaced(i int) bool {
	const mostMoved, leastAngle = 16 * eps, 1.0 / 16
	if w.isFaint(i) {
		return false
	}
	m, gap := w.Mesh(), w.gap(i)
	before, after := m.Width(i-1), m.Width(i)
	wider := max(before, after)
	a, b := w.slope(i, i-1)*(wider/before), w.slope(i, i)*(wider/after)
	steepness, angle := math.Abs(a)+math.Abs(b), math.Abs(a-b)
	return gap <= steepness*(mostMoved*math.Abs(m.Break(i))/wider) || angle >= leastAngle*steepness && gap <= angle/4
}

// isFaint reports whether the gap at breakpoint i is so small that taking it for noise does no harm.
func (w *Window) isFaint(i int) bool { return w.gap(i) <= 0x1p-36*(w.Cell(i-1).Size+w.Cell(i).Size) }
