package mesh

import (
	"math"
	"math/bits"
)

// Time stamps that are moved to the origin keep the rounding of where they were. This file tracks how coarse that is.

// maxSumRoundingShare is the part of a cell up to which the last bit of its width may be a running sum's rounding. A
// coarser one may as well be exact.
const maxSumRoundingShare = 0x1p-30

// rounding returns the spacing, to within a factor of two, of the float64 values that m's breakpoints were rounded to.
func (m *Mesh) rounding() float64 { return 0x1p-52 * max(m.scale(), m.formerScale()) }

// computedAt notes, in a mesh that was just made, the size of the numbers that its breakpoints come from.
func (m Mesh) computedAt(scale float64) Mesh {
	if m.Listed() {
		m.List.formerScale = scale
	}
	return m
}

// formerScale returns the size of the numbers that m's breakpoints come from, or 0 if they have no known past.
func (m *Mesh) formerScale() float64 {
	switch {
	case m.Kind == Dyadic:
		return 0
	case m.Kind == Uniform:
		return max(m.scale(), math.Abs(m.Origin))
	case m.Kind == EvenList:
		return max(m.scale(), m.List.formerScale)
	case m.List.formerScale > 0:
		return m.List.formerScale
	case m.N < fewCells:
		return 0
	}
	return 0x1p52 * max(m.latticeRounding(), m.runningSumRounding())
}

// scaleOfSums returns the formerScale of the sums of two meshes' breakpoints, which may cancel.
func scaleOfSums(a, b *Mesh) float64 {
	return max(a.formerScale(), b.formerScale(), min(a.scale(), b.scale()))
}

// latticeRounding recognises even breakpoints that were rounded far away and then moved, as t − t[0] or in a file. Their
// widths are two neighbouring multiples of a power of two, mixed so that they never stray from a line by more than it.
// It returns that power, or 0.
func (m *Mesh) latticeRounding() float64 {
	const (
		coarsest = 0x1p-20 // above the rounding of Unix time, and far below the unit of exact data such as integers
		maxShare = 0x1p-8  // of a cell
	)
	narrow, wide := m.Width(0), m.Width(0)
	for i := 1; i < m.N; i++ {
		if w := m.Width(i); w != narrow && w != wide {
			if narrow != wide {
				return 0
			}
			narrow, wide = min(narrow, w), max(wide, w)
		}
	}
	unit := wide - narrow
	if fraction, _ := math.Frexp(unit); fraction != 0.5 || unit > min(coarsest, maxShare*narrow) || lastBit(narrow) < unit {
		return 0
	}
	if drift, _ := strays(m.N, m.Break); drift > unit {
		return 0
	}
	return unit
}

// runningSumRounding is latticeRounding for a running sum. Its width changes only where it crossed a power of two, and by
// no more than the rounding at its far end.
func (m *Mesh) runningSumRounding() float64 {
	const maxChanges = 64
	narrow, wide := m.Width(0), m.Width(0)
	for i, changes := 1, 0; i < m.N; i++ {
		if w := m.Width(i); w != m.Width(i-1) {
			narrow, wide = min(narrow, w), max(wide, w)
			if changes++; changes > min(maxChanges, m.N/fewCells) || wide-narrow > maxSumRoundingShare*narrow {
				return 0
			}
		}
	}
	if narrow == wide {
		return 0
	}
	unit := math.Exp2(math.Ceil(math.Log2(wide - narrow)))
	if max(lastBit(m.Width(0)), lastBit(m.Width(m.N-1))) < unit {
		return 0
	}
	return unit
}

// lastBit returns the largest power of two that x > 0 is a multiple of.
func lastBit(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent-53+bits.TrailingZeros64(uint64(fraction*0x1p53)))
}
