package mesh

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/limit"
)

// sameBreak reports whether x and y are one breakpoint, rounded in two ways. Near zero the rounding error comes from
// larger numbers, of the given scale. The gap must also be small beside width, that of the adjacent cells, so that a
// truly narrow cell is never collapsed.
func sameBreak(x, y, scale, width float64) bool {
	gap := math.Abs(x - y)
	return gap <= min(fewUlps*math.Abs(x), width/8) || gap <= min(fewUlps*scale, maxJitter*width)
}

// narrowest returns the width of the narrower cell beside breakpoint i.
func (m *Mesh) narrowest(i int) float64 {
	return min(m.Width(max(i-1, 0)), m.Width(min(i, m.N-1)))
}

// roundingScale returns the size of the numbers whose rounding the breakpoints of a and b may carry.
func roundingScale(a, b *Mesh) float64 {
	scale := min(a.scale(), b.scale())
	for _, m := range []*Mesh{a, b} {
		if m.Kind != Dyadic && m.Step > 0 && m.N > 1 {
			scale = max(scale, m.scale())
		}
	}
	return scale
}

// merge returns the mesh of both meshes' breakpoints on the extent. Of two that differ only by rounding it keeps the left
// one, so that both lie in the cell that starts there; at the right end of the mesh it keeps the right one.
// With the extent Second, b's ends are kept exactly.
func merge(a, b *Mesh, extent Extent) (Mesh, error) {
	lo, hi := extent.of(a, b)
	i, j := a.Find(lo), b.Find(lo)
	lastA, lastB := a.Find(hi)+1, b.Find(hi)+1
	if err := checkListed(lastA - i + lastB - j); err != nil {
		return Mesh{}, err
	}
	exact := a.Kind == Dyadic && b.Kind == Dyadic
	scale := roundingScale(a, b)
	breaks := make([]float64, 0, lastA-i+lastB-j+2)
	for i <= lastA || j <= lastB {
		x, y := math.Inf(1), math.Inf(1)
		if i <= lastA {
			x = a.Break(i)
		}
		if j <= lastB {
			y = b.Break(j)
		}
		left, right := x, y
		if y < x {
			left, right = y, x
		}
		// The cheap test comes first: few pairs are close at all.
		both := x == y || !exact && i <= lastA && j <= lastB && right-left <= fewUlps*max(scale, math.Abs(x)) &&
			sameBreak(x, y, scale, min(a.narrowest(i), b.narrowest(j)))
		switch {
		case both:
			i, j = i+1, j+1
		case x < y:
			i, right = i+1, left
		default:
			j, right = j+1, left
		}
		switch {
		case right < lo || left > hi:
		case both && extent == Second && (y == lo || y == hi):
			breaks = append(breaks, y)
		case right >= hi:
			breaks = append(breaks, right)
		default:
			breaks = append(breaks, left)
		}
	}
	if len(breaks) < 2 {
		return Mesh{}, nil
	}
	if 8*len(breaks) < 7*cap(breaks) {
		breaks = slices.Clone(breaks)
	}
	m, err := FromBreaks(breaks)
	return m.computedAt(max(a.formerScale(), b.formerScale())), err
}

// Sums returns the mesh whose breakpoints are all sums of one from a and one from b: that of a convolution.
// Each sum lies in the cell that Find gives for it, within rounding of that cell's left end, or is the right end.
func Sums(a, b *Mesh) (Mesh, error) {
	if err := limit.Values(a.N+1, b.N+1); err != nil {
		return Mesh{}, err
	}
	sums := make([]float64, 0, (a.N+1)*(b.N+1))
	width := math.Inf(1)
	for i := range a.N + 1 {
		width = min(width, a.narrowest(i))
		for j := range b.N + 1 {
			sums = append(sums, a.Break(i)+b.Break(j))
		}
	}
	for j := range b.N {
		width = min(width, b.Width(j))
	}
	if a.Kind == Dyadic && b.Kind == Dyadic {
		width = 0 // nothing was rounded
	}
	slices.Sort(sums)
	scale, kept := roundingScale(a, b), 1
	for _, x := range sums[1:] {
		if !sameBreak(sums[kept-1], x, scale, width) {
			sums[kept] = x
			kept++
		}
	}
	m, err := fromFunc(max(kept-1, 1), func(i int) float64 { return sums[i] })
	return m.computedAt(scaleOfSums(a, b)), err
}
