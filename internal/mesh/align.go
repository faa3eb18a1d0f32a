package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Extent says which interval a common mesh covers.
type Extent int

// The intervals that two meshes define.
const (
	Span    Extent = iota // from the leftmost end to the rightmost
	Overlap               // where both have cells
	Second                // that of the second mesh
)

func (e Extent) of(a, b *Mesh) (lo, hi float64) {
	switch e {
	case Span:
		return min(a.Lo, b.Lo), max(a.Hi, b.Hi)
	case Overlap:
		return max(a.Lo, b.Lo), min(a.Hi, b.Hi)
	}
	return b.Lo, b.Hi
}

// Leeway says where two operands' breakpoints may move by rounding, because no value would jump there.
type Leeway struct {
	AtEnds, Inside bool
	KeepsCuts      bool // inner breakpoints that differ at all stay apart, since each may be a kink
}

// Wasteful reports whether a common even mesh of the given cells is far larger than its operands, which have operandCells
// in all. Their breakpoints should then be merged instead.
func Wasteful(cells float64, operandCells int) bool {
	return cells > 1<<20 && cells > 64*float64(operandCells)
}

// Common returns the coarsest convenient mesh on the extent whose every cell lies inside one cell of a or outside a,
// and likewise for b. Both meshes have cells.
func Common(a, b *Mesh, extent Extent, leeway Leeway) (Mesh, error) {
	lo, hi := extent.of(a, b)
	if a.Kind == Dyadic && b.Kind == Dyadic {
		level := max(a.Level, b.Level)
		if lo >= hi {
			return NewDyadic(level, 0, 0)
		}
		if lo == a.Lo && hi == a.Hi && level == a.Level {
			return *a, nil
		}
		if !Wasteful((hi-lo)*Pow2(level), a.N+b.N) {
			return dyadicBetween(level, lo, hi)
		}
	}
	if lo >= hi {
		return Mesh{}, nil
	}
	return union(a, b, extent, leeway)
}

// SpanAll is Common for the Span of any number of meshes with cells, which it sorts. It applies Wasteful to all of them
// at once, which repeated calls of Common cannot.
func SpanAll(meshes []*Mesh, leeway Leeway) (Mesh, error) {
	if len(meshes) == 0 {
		return Mesh{}, nil
	}
	// Sorting keeps the partial unions small.
	slices.SortStableFunc(meshes, func(a, b *Mesh) int { return cmp.Compare(a.Lo, b.Lo) })
	lo, hi, level, cells, dyadic := meshes[0].Lo, meshes[0].Hi, -MaxLevel, 0, true
	for _, m := range meshes {
		hi, level, cells, dyadic = max(hi, m.Hi), max(level, m.Level), cells+m.N, dyadic && m.Kind == Dyadic
	}
	if dyadic && !Wasteful((hi-lo)*Pow2(level), cells) {
		return dyadicBetween(level, lo, hi)
	}
	return unionAll(meshes, leeway)
}

func unionAll(meshes []*Mesh, leeway Leeway) (Mesh, error) {
	if len(meshes) == 1 {
		return *meshes[0], nil
	}
	left, err := unionAll(meshes[:len(meshes)/2], leeway)
	if err != nil {
		return Mesh{}, err
	}
	right, err := unionAll(meshes[len(meshes)/2:], leeway)
	if err != nil {
		return Mesh{}, err
	}
	return union(&left, &right, Span, leeway)
}

// checkedCells is the size up to which a shared lattice must match both meshes bit for bit, whatever the leeway. Beyond it,
// checking would cost more than the operation.
const checkedCells = 1 << 14

// union returns the mesh of both meshes' breakpoints on the extent.
func union(a, b *Mesh, extent Extent, leeway Leeway) (Mesh, error) {
	m, ok := commonLattice(a, b, extent)
	if ok && extent == Second {
		ok = m.Lo == b.Lo && m.Hi == b.Hi
	}
	ok = ok && (m.N > 0 || leeway.AtEnds)
	if ok && (*a == *b || m.N == 0 || m.N > checkedCells && leeway.Inside || m.matchesExactly(a) && m.matchesExactly(b)) {
		return m, nil
	}
	for _, pair := range [2][2]*Mesh{{a, b}, {b, a}} {
		if fine, coarse := pair[0], pair[1]; fine.refines(coarse) {
			lo, hi := extent.of(a, b)
			return fine.Slice(fine.nearest(lo), fine.nearest(hi)), nil
		}
	}
	return merge(a, b, extent, leeway)
}

// refines reports whether each of part's breakpoints is exactly one of m's. This check costs far less than merging.
func (m *Mesh) refines(part *Mesh) bool {
	if part.Lo < m.Lo || part.Hi > m.Hi || part.N > m.N {
		return false
	}
	// With one origin, and steps whose ratio is a power of two, inner breakpoints round alike. Only the ends need
	// checking.
	fine, _ := math.Frexp(m.Step)
	coarse, _ := math.Frexp(part.Step)
	if !m.Listed() && !part.Listed() && m.Origin == part.Origin && fine == coarse && m.Step <= part.Step {
		from, to := m.Within(part)
		return m.Break(from) == part.Lo && m.Break(to) == part.Hi
	}
	return m.includes(part, 0, part.N+1)
}

// includes reports whether m has part's breakpoints [from, to), which lie within its bounds.
func (m *Mesh) includes(part *Mesh, from, to int) bool {
	if to-from > chunk {
		fine, coarse := *m, *part // copies, so that only large meshes go to the heap
		return parallel.All(to-from, chunk, func(first, last int) bool { return fine.includes(&coarse, from+first, from+last) })
	}
	i, stride := m.Find(part.Break(from)), 0
	for j := from; j < to; j++ {
		x := part.Break(j)
		if i+stride > m.N || m.Break(i+stride) != x { // try the previous stride first: on even meshes it is constant
			for stride = 0; m.Break(i+stride) < x; {
				stride++
			}
			if m.Break(i+stride) != x {
				return false
			}
		}
		i += stride
	}
	return true
}

// matchesExactly reports whether the breakpoints that m shares with part, to rounding, are exactly part's.
func (m *Mesh) matchesExactly(part *Mesh) bool {
	from, to := m.Within(part)
	offset := part.nearest(m.Break(from)) - from
	if to+offset > part.N || m.Break(from) != part.Break(from+offset) || m.Break(to) != part.Break(to+offset) {
		return false
	}
	sameFormula := !m.Listed() && !part.Listed() && m.Origin == part.Origin && m.Step == part.Step && m.First == part.First+offset
	return sameFormula || m.Listed() && m.List == part.List || m.agrees(part, offset, from, to)
}

// agrees reports whether m's breakpoints [from, to) are part's, so many places on.
func (m *Mesh) agrees(part *Mesh, offset, from, to int) bool {
	if to-from > chunk {
		a, b := *m, *part // copies, so that only large meshes go to the heap
		return parallel.All(to-from, chunk, func(first, last int) bool { return a.agrees(&b, offset, from+first, from+last) })
	}
	for i := from; i < to; i++ {
		if m.Break(i) != part.Break(i+offset) {
			return false
		}
	}
	return true
}

// commonLattice finds the common mesh of two meshes whose cells line up, without merging their breakpoints.
func commonLattice(a, b *Mesh, extent Extent) (Mesh, bool) {
	offset, ok := Offset(a, b)
	if !ok {
		return Mesh{}, false
	}
	from, to := offset, offset+b.N // in a's cells
	switch extent {
	case Span:
		from, to = min(from, 0), max(to, a.N)
	case Overlap:
		from, to = max(from, 0), min(to, a.N)
	}
	switch {
	case from >= to:
		return Mesh{}, true
	case from >= 0 && to <= a.N:
		return a.Slice(from, to), true
	case from >= offset && to <= offset+b.N:
		return b.Slice(from-offset, to-offset), true
	case a.Listed() || b.Listed() || to-from > 8*(a.N+b.N):
		return Mesh{}, false
	}
	m := Mesh{Kind: Uniform, N: to - from, First: a.First + from, Origin: a.Origin, Step: a.Step}
	m.Lo, m.Hi = extent.of(a, b)
	m = m.simplest()
	return m, m.Kind == Dyadic || m.resolved()
}

// Offset reports whether cell i of b is cell i+offset of a, to rounding, with even meshes continued beyond their ends.
func Offset(a, b *Mesh) (offset int, ok bool) {
	if a.Kind == Dyadic && b.Kind == Dyadic {
		return b.First - a.First, a.Level == b.Level
	}
	if a.Step == 0 || b.Step == 0 { // uneven, or the zero Mesh
		same := a.Listed() && b.Listed() && a.List.equal(b.List)
		return 0, same
	}
	cells := math.Round((b.Lo - a.Lo) / a.Step)
	if !(math.Abs(cells) <= MaxIndex) {
		return 0, false
	}
	offset = int(cells)
	// Breakpoints are linear in the index, so it is enough to compare them at the ends.
	tolerance := min(fewUlps*max(a.scale(), b.scale()), maxJitter*min(a.Step, b.Step))
	from, to := 0, b.N
	if a.N < b.N {
		from, to = -offset, a.N-offset // the shorter mesh's step is less accurate, so it is not extrapolated
	}
	return offset, math.Abs(a.continued(from+offset)-b.continued(from)) <= tolerance &&
		math.Abs(a.continued(to+offset)-b.continued(to)) <= tolerance &&
		(offset >= 0 && offset+b.N <= a.N || offset <= 0 && offset+b.N >= a.N ||
			math.Abs(a.continued(offset+b.N)-b.Hi) <= tolerance && math.Abs(a.continued(offset)-b.Lo) <= tolerance)
}

func equal(a, b []float64) bool {
	return len(a) == len(b) && parallel.All(len(a), chunk, func(from, to int) bool { return slices.Equal(a[from:to], b[from:to]) })
}

// continued returns breakpoint i of an even mesh, extrapolated if i is outside [0, N].
func (m *Mesh) continued(i int) float64 {
	switch {
	case i >= 0 && i <= m.N:
		return m.Break(i)
	case m.Listed():
		return m.Lo + float64(i)*m.Step
	}
	return m.lattice(i)
}

// Within returns the range of m's cells that lie inside part, which m refines.
func (m *Mesh) Within(part *Mesh) (from, to int) {
	return m.nearest(part.Lo), m.nearest(part.Hi)
}

// nearest returns the index of the breakpoint closest to x.
func (m *Mesh) nearest(x float64) int {
	if m.Kind == Dyadic {
		return clampIndex(math.Round(x*Pow2(m.Level))-float64(m.First), m.N)
	}
	i := m.Find(x)
	if x-m.Break(i) > m.Break(i+1)-x {
		i++
	}
	return i
}
