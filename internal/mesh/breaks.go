package mesh

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/unzeroed"
)

const (
	// fewUlps is the relative distance within which two breakpoints may be one point, rounded differently.
	fewUlps = 4 * 0x1p-52
	// maxJitter is the share of a cell's width by which its breakpoints may stray in a mesh that counts as even.
	maxJitter = 0x1p-20
	// maxListed lets the bucket table hold 32-bit indices.
	maxListed = math.MaxInt32 / 2
	// chunk is how many breakpoints one core takes at a time.
	chunk = 1 << 15
)

// FromBreaks returns the mesh with exactly these breakpoints, in its simplest kind. It may keep the slice.
func FromBreaks(breaks []float64) (Mesh, error) {
	if len(breaks) < 2 {
		return Mesh{}, fault.Cause(fault.Invalid, "a mesh needs at least 2 breakpoints, got %d", len(breaks))
	}
	if err := checkListed(len(breaks) - 1); err != nil {
		return Mesh{}, err
	}
	if !increases(breaks) {
		return Mesh{}, firstFlaw(breaks)
	}
	if lo, hi := breaks[0], breaks[len(breaks)-1]; math.IsInf(hi-lo, 0) {
		return Mesh{}, fault.Cause(fault.TooLarge, "the length of [%v, %v] overflows float64", lo, hi)
	}
	return classify(breaks), nil
}

// increases reports whether the breakpoints are finite and increase.
func increases(breaks []float64) bool {
	n := len(breaks) - 1
	if !finite.All(breaks[0], breaks[n]) {
		return false
	}
	if n > chunk {
		return parallel.All(n, chunk, func(from, to int) bool { return increases(breaks[from : to+1]) })
	}
	for i, x := range breaks[1:] {
		if !(x > breaks[i]) {
			return false
		}
	}
	return true
}

func firstFlaw(breaks []float64) error {
	for i, x := range breaks {
		if !finite.Is(x) {
			return fault.Cause(fault.Invalid, "breakpoint %d is %v", i, x)
		}
		if i > 0 && x <= breaks[i-1] {
			return fault.Cause(fault.Invalid, "breakpoints must increase, but number %d is %v after %v", i, x, breaks[i-1])
		}
	}
	return nil
}

// tabulate returns at(0), …, at(n), made on every core.
func tabulate(n int, at func(i int) float64) []float64 {
	values := unzeroed.Floats(n + 1)
	parallel.For(n+1, chunk, func(from, to int) {
		for i := from; i < to; i++ {
			values[i] = at(i)
		}
	})
	return values
}

func checkListed(cells int) error {
	if cells > maxListed {
		return fault.Cause(fault.TooLarge, "%d cells with listed breakpoints; the limit is %d", cells, maxListed)
	}
	return limit.Values(cells, 1)
}

// classify is FromBreaks for breakpoints that are known to be valid.
func classify(breaks []float64) Mesh {
	n := len(breaks) - 1
	if n < 1 {
		return Mesh{}
	}
	even := evenly(breaks[0], breaks[n], n).simplest()
	farthest := math.Inf(1)
	for _, gap := range [2]float64{0, even.jitter()} {
		if even.fits(breaks, 1, n, gap) {
			farthest = gap
			break
		}
	}
	return even.orListed(&List{breaks: breaks}, farthest)
}

// jitter returns how far breakpoints may lie from an even mesh's, and still count as even.
func (m *Mesh) jitter() float64 { return min(fewUlps*m.scale(), maxJitter*m.Step) }

// orListed returns the mesh of a list whose breakpoints lie so far from those of the even mesh m.
func (m Mesh) orListed(l *List, farthest float64) Mesh {
	switch {
	case m.Kind == Uniform && !m.resolved() || farthest > m.jitter():
		return Mesh{Kind: UnevenList, N: m.N, Lo: m.Lo, Hi: m.Hi, List: l}
	case farthest > 0:
		return Mesh{Kind: EvenList, N: m.N, Step: m.Step, Lo: m.Lo, Hi: m.Hi, List: l}
	}
	return m
}

// fits reports whether the breakpoints [from, to) lie within a tolerance of m's formula.
func (m *Mesh) fits(breaks []float64, from, to int, tolerance float64) bool {
	if to-from > chunk {
		formula := *m // a copy, so that only large meshes go to the heap
		return parallel.All(to-from, chunk, func(first, last int) bool { return formula.fits(breaks, from+first, from+last, tolerance) })
	}
	for i := from; i < to; i++ {
		if math.Abs(breaks[i]-m.lattice(i)) > tolerance {
			return false
		}
	}
	return true
}

// Even returns the mesh of n equal cells on [lo, hi], with the breakpoints of NumPy's linspace.
func Even(lo, hi float64, n int) (Mesh, error) {
	if _, err := FromBreaks([]float64{lo, hi}); err != nil {
		return Mesh{}, err
	}
	return evenly(lo, hi, n).validated()
}

func evenly(lo, hi float64, n int) Mesh {
	return Mesh{Kind: Uniform, N: n, Origin: lo, Step: (hi - lo) / float64(n), Lo: lo, Hi: hi}
}

// NewUniform returns the Uniform mesh with the given fields, if they are consistent.
func NewUniform(n, first int, origin, step, lo, hi float64) (Mesh, error) {
	m := Mesh{Kind: Uniform, N: n, First: first, Origin: origin, Step: step, Lo: lo, Hi: hi}
	if n < 1 || n > MaxIndex || first < -MaxIndex || first > MaxIndex || !m.resolved() {
		return Mesh{}, fault.Cause(fault.Invalid, "%d cells of width %v do not fill [%v, %v]", n, step, lo, hi)
	}
	return m, nil
}

// resolved reports whether rounding moves a Uniform mesh's breakpoints by a negligible part of a cell.
// Only then is ⌊(x−Lo)/Step⌋ within one of the right cell.
func (m *Mesh) resolved() bool {
	slack := maxJitter * m.Step
	return m.Step >= Pow2(-MaxLevel) && m.Hi-m.Lo <= math.MaxFloat64 && m.Step <= math.MaxFloat64 &&
		fewUlps*max(m.scale(), math.Abs(m.Origin)) <= slack &&
		math.Abs(m.lattice(0)-m.Lo) <= 4*slack && math.Abs(m.lattice(m.N)-m.Hi) <= 4*slack
}

// simplest returns the Dyadic mesh that a Uniform one amounts to, if any, and otherwise m.
func (m Mesh) simplest() Mesh {
	if m.Kind != Uniform {
		return m
	}
	if m.N == 0 {
		return Mesh{}
	}
	step := (m.Hi - m.Lo) / float64(m.N)
	fraction, exponent := math.Frexp(step)
	first := m.Lo / step
	if fraction != 0.5 || first != math.Trunc(first) || math.Abs(first) > MaxIndex {
		return m
	}
	d, err := NewDyadic(1-exponent, int(first), int(first)+m.N)
	if err != nil || d.Lo != m.Lo || d.Hi != m.Hi {
		return m
	}
	// A formula that is off by rounding may still give the same breakpoints.
	for i := 1; i < m.N && (m.Step != step || math.Mod(m.Origin, step) != 0); i++ {
		if m.Break(i) != d.Break(i) {
			return m
		}
	}
	return d
}

// validated turns a Uniform candidate into a valid mesh: Dyadic if possible, and listed if it is not resolved.
func (m Mesh) validated() (Mesh, error) {
	if m = m.simplest(); m.Kind == Dyadic || m.resolved() {
		return m, nil
	}
	return fromFunc(m.N, m.Break)
}

// fromFunc returns the mesh with breakpoints at(0), …, at(n). It fails if rounding collapses a cell to zero width.
func fromFunc(n int, at func(i int) float64) (Mesh, error) {
	m, collapsed, err := dropCollapsed(n, at)
	if len(collapsed) > 0 {
		return Mesh{}, Unresolved(at(0), at(n))
	}
	return m, err
}

// dropCollapsed is like fromFunc, but leaves out the collapsed cells and returns their indices.
func dropCollapsed(n int, at func(i int) float64) (m Mesh, collapsed []int, err error) {
	if err := checkListed(n); err != nil {
		return Mesh{}, nil, err
	}
	all := make([]float64, n+1)
	for i := range all {
		all[i] = at(i)
	}
	return withoutCollapsed(all)
}

// withoutCollapsed is dropCollapsed for breakpoints that it may overwrite and keep.
func withoutCollapsed(all []float64) (m Mesh, collapsed []int, err error) {
	if m, err = FromBreaks(all); err == nil {
		return m, nil, nil
	}
	breaks, last := all[:1], all[len(all)-1]
	for i, x := range all[1:] {
		if x <= breaks[len(breaks)-1] {
			collapsed = append(collapsed, i)
		} else {
			breaks = append(breaks, x)
		}
	}
	if m, err = FromBreaks(breaks); err != nil {
		return Mesh{}, nil, Unresolved(all[0], last)
	}
	return m, collapsed, nil
}

// Unresolved returns the error for new breakpoints on [lo, hi] that float64 cannot hold.
func Unresolved(lo, hi float64) error {
	return fault.Cause(fault.TooLarge, "float64 cannot tell the new breakpoints apart near [%v, %v]", lo, hi)
}
