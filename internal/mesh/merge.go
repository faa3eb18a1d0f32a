package mesh

import (
	"math"
	"slices"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/unzeroed"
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

// farEnd is the size from which an end may only stand for infinity, and so says nothing of how the rest was rounded.
const farEnd = 1 << 10

// innerScale returns the size of the largest breakpoint that is no end.
func (m *Mesh) innerScale() float64 {
	if m.N < 2 {
		return 0
	}
	return max(math.Abs(m.Break(1)), math.Abs(m.Break(m.N-1)))
}

// merge returns the mesh of both meshes' breakpoints on the extent. Of two that differ only by rounding it keeps the left
// one, so that both lie in the cell that starts there; at the right end of the mesh it keeps the right one.
// With the extent Second, b's ends are kept exactly.
func merge(a, b *Mesh, extent Extent, leeway Leeway) (Mesh, error) {
	lo, hi := extent.of(a, b)
	g := merger{a: *a, b: *b, lo: lo, hi: hi, keepsEnds: extent == Second, keepsInner: leeway.KeepsCuts, scale: roundingScale(a, b)}
	if g.scale > farEnd && !leeway.AtEnds {
		g.scale = min(g.scale, 4*max(a.innerScale(), b.innerScale()))
	}
	g.start, g.end = indices{a.Find(lo), b.Find(lo)}, indices{a.Find(hi) + 2, b.Find(hi) + 2}
	most := g.end.i - g.start.i + g.end.j - g.start.j
	if err := checkListed(most - 2); err != nil {
		return Mesh{}, err
	}
	var breaks []float64
	if most > 2*chunk {
		breaks = g.inChunks(most)
	} else {
		breaks = make([]float64, most)
		if breaks = breaks[:g.walk(breaks, g.start, g.end)]; 8*len(breaks) < 7*most {
			breaks = slices.Clone(breaks)
		}
	}
	if len(breaks) < 2 {
		return Mesh{}, nil
	}
	m, err := FromBreaks(breaks)
	return m.computedAt(max(a.formerScale(), b.formerScale())), err
}

// indices names a breakpoint in each of two meshes.
type indices struct{ i, j int }

// merger merges the breakpoints of a and b from start up to end, which is not included.
type merger struct {
	a, b       Mesh
	start, end indices
	lo, hi     float64
	keepsEnds  bool // of b
	keepsInner bool // of both
	scale      float64
}

// inChunks merges so many breakpoints on every core. Where each chunk's go is known only once all are counted. But unrelated
// meshes share nothing beyond their ends, so for those a guess saves the second pass.
func (g merger) inChunks(n int) []float64 {
	const fewDropped = 4
	blocks := parallel.NewBlocks(n, chunk)
	walk := func(dst []float64, b parallel.Block) int { return g.walk(dst, g.after(b.From), g.after(b.To)) }
	var breaks []float64
	dropped := chunk - walk(nil, blocks.At(0))
	if dropped <= fewDropped {
		breaks = unzeroed.Floats(n - dropped)
	}
	guess := func(item int) int { return min(max(item-dropped, 0), len(breaks)) }
	counts := parallel.Map(blocks, func(b parallel.Block) int { return walk(breaks[guess(b.From):guess(b.To)], b) })
	starts := make([]int, len(counts)+1)
	for k, count := range counts {
		starts[k+1] = starts[k] + count
	}
	total := starts[len(counts)]
	fresh := total > len(breaks) || 8*total < 7*len(breaks)
	if fresh {
		breaks = unzeroed.Floats(total)
	}
	blocks.Each(func(b parallel.Block) {
		if from, to := starts[b.Index], starts[b.Index+1]; fresh || from != guess(b.From) || to > guess(b.To) {
			walk(breaks[from:to], b)
		}
	})
	return breaks[:total:total]
}

// after returns where a single walk stands when it has passed n breakpoints, or one more if that is the last one's twin.
func (g *merger) after(n int) indices {
	sum := g.start.i + g.start.j + n
	least, most := max(g.start.i, sum-g.end.j), min(g.end.i, sum-g.start.j)
	i := least + sort.Search(most-least, func(k int) bool { return g.a.Break(least+k) > g.b.Break(sum-least-k-1) })
	switch j := sum - i; {
	case i > g.start.i && j < g.end.j && g.twins(i-1, j):
		return indices{i, j + 1}
	case j > g.start.j && i < g.end.i && g.twins(i, j-1):
		return indices{i + 1, j}
	default:
		return indices{i, j}
	}
}

// twins reports whether a's breakpoint i and b's breakpoint j count as one.
func (g *merger) twins(i, j int) bool {
	x, y := g.a.Break(i), g.b.Break(j)
	exact := g.a.Kind == Dyadic && g.b.Kind == Dyadic || g.keepsInner && 0 < i && i < g.a.N && 0 < j && j < g.b.N
	return x == y || !exact && math.Abs(x-y) <= fewUlps*max(g.scale, math.Abs(x)) &&
		sameBreak(x, y, g.scale, min(g.a.narrowest(i), g.b.narrowest(j)))
}

// walk merges the breakpoints between two places, and counts them. It writes as many as dst has room for.
func (g *merger) walk(dst []float64, from, to indices) (count int) {
	a, b, i, j := &g.a, &g.b, from.i, from.j
	for i < to.i || j < to.j {
		x, y := math.Inf(1), math.Inf(1)
		if i < to.i {
			x = a.Break(i)
		}
		if j < to.j {
			y = b.Break(j)
		}
		// Which of the two comes first is as good as random, so that choice is made with no branch.
		first, fromA := math.Float64bits(y), 0
		if bits := math.Float64bits(x); x < y {
			first, fromA = bits, 1
		}
		left := math.Float64frombits(first)
		right := left
		// The cheap test comes first: few pairs are close at all.
		both := math.Abs(x-y) <= 2*fewUlps*(g.scale+math.Abs(left)) && i < to.i && j < to.j && (x == y || g.twins(i, j))
		if both {
			i, j, right = i+1, j+1, max(x, y)
		} else {
			i, j = i+fromA, j+1-fromA
		}
		switch {
		case right < g.lo || left > g.hi:
			continue
		case both && g.keepsEnds && (y == g.lo || y == g.hi):
			left = y
		case right >= g.hi:
			left = right
		}
		if count < len(dst) {
			dst[count] = left
		}
		count++
	}
	return count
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
