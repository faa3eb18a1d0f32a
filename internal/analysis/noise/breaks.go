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
			switch _, isCorner := w.corner(i, false); {
			case isCorner:
			case e.f.Continuous():
				e.breaks[i] = smallGap
			default:
				e.breaks[i] = jump
			}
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
