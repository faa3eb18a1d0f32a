package mesh

import "math"

// maxEvenRuns bounds the parts of a mesh, since every part of one operand of a convolution meets every part of the other.
const maxEvenRuns = 8

// EvenRuns cuts an uneven mesh into a few long runs of equal cells and what lies between them, as Clip or a sum across a
// gap leaves it. It returns the indices of the cuts from 0 to N, or nil if most cells lie in no such run.
func (m *Mesh) EvenRuns() []int {
	if m.Kind != UnevenList {
		return nil
	}
	cuts, runs, covered, former := []int{0}, 0, 0, m.formerScale()
	for from, to := 0, 0; from < m.N; from = to {
		width := m.Width(from)
		for to = from + 1; to < m.N; to++ {
			scale := max(former, math.Abs(m.Break(from)), math.Abs(m.Break(to+1)))
			if math.Abs(m.Width(to)-width) > min(max(fewUlps*scale, maxJitter*width), 2*maxRoundingShare*width) {
				break
			}
		}
		if to-from < max(fewCells-2, m.N/(8*maxEvenRuns)) {
			continue
		}
		first, end := from, to
		if !m.evenBetween(first, end) {
			// Clip moves an end cell's outer breakpoint rather than leave a sliver.
			if first, end = from+1, to-1; !m.evenBetween(first, end) {
				continue
			}
		}
		if runs, covered = runs+1, covered+end-first; first > cuts[len(cuts)-1] {
			cuts = append(cuts, first)
		}
		cuts = append(cuts, end)
	}
	if cuts[len(cuts)-1] < m.N {
		cuts = append(cuts, m.N)
	}
	if len(cuts) == 2 || runs > maxEvenRuns || 2*covered < m.N {
		return nil
	}
	return cuts
}

// evenBetween reports whether the cells [from, to) are even to rounding.
func (m *Mesh) evenBetween(from, to int) bool {
	run := m.Slice(from, to)
	_, even := run.Spacing()
	return even
}
