// Package mesh holds the logic of breakpoints. It knows nothing of what lives on the cells.
package mesh

import (
	"math"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/unzeroed"
)

// Kind says how a mesh stores its breakpoints. kernels/mesh.cuh numbers the kinds alike.
type Kind uint8

// The kinds of mesh.
const (
	Dyadic     Kind = iota // break i is (First+i)/2^Level, exactly
	Uniform                // inner break i is Origin + (First+i)·Step, rounded after each operation
	EvenList               // break i is List.Breaks()[i], within rounding of Lo + i·Step, so a cell is found by arithmetic
	UnevenList             // break i is List.Breaks()[i], and Step is 0
)

// The limits of a dyadic mesh keep its indices and breakpoints exact in float64.
const (
	MaxLevel = 960
	MaxIndex = min(1<<53, math.MaxInt/4)
)

// Mesh is an increasing sequence of N+1 breakpoints from Lo to Hi. Cell i is [Break(i), Break(i+1)), and the last
// cell is closed. A Mesh is immutable; one without cells is Dyadic.
type Mesh struct {
	Kind         Kind
	N            int
	Level, First int
	Origin       float64
	Step         float64 // the width of every cell, to rounding; 0 if the widths differ
	Lo, Hi       float64
	List         *List
}

// NewDyadic returns the mesh of the cells [a, b) of width 2^−level.
func NewDyadic(level, a, b int) (Mesh, error) {
	switch {
	case b < a:
		return Mesh{}, fault.Cause(fault.Invalid, "the piece ends at B = %d, before its start A = %d", b, a)
	case level < -MaxLevel || level > MaxLevel:
		return Mesh{}, fault.Cause(fault.TooLarge, "level %d is outside ±%d", level, MaxLevel)
	case a < -MaxIndex || b > MaxIndex:
		return Mesh{}, fault.Cause(fault.TooLarge, "cell indices %d to %d are outside ±2^53", a, b)
	}
	step := Pow2(-level)
	return Mesh{N: b - a, Level: level, First: a, Step: step, Lo: float64(a) * step, Hi: float64(b) * step}, nil
}

// Listed reports whether the breakpoints are stored in List, and not given by a formula.
func (m *Mesh) Listed() bool { return m.Kind >= EvenList }

// Pow2 returns 2^n, for n from −1022 to 1023.
func Pow2(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// Break returns breakpoint i, for i from 0 to N.
func (m *Mesh) Break(i int) float64 {
	switch {
	case m.Listed():
		return m.List.at(i)
	case i == 0:
		return m.Lo
	case i == m.N:
		return m.Hi
	}
	return m.lattice(i)
}

// lattice returns the point of the mesh's formula at index i. The conversion forbids a fused multiply-add,
// so that every processor rounds alike.
func (m *Mesh) lattice(i int) float64 { return m.Origin + float64(float64(m.First+i)*m.Step) }

// Width returns the width of cell i.
func (m *Mesh) Width(i int) float64 {
	if m.Kind == Dyadic {
		return m.Step
	}
	return m.Break(i+1) - m.Break(i)
}

// Breaks returns a copy of the breakpoints, or nil if there is no cell.
func (m *Mesh) Breaks() []float64 {
	if m.N == 0 {
		return nil
	}
	return m.breaksBetween(0, m.N)
}

// breaksBetween returns a copy of the breakpoints of the cells [from, to).
func (m *Mesh) breaksBetween(from, to int) []float64 {
	if !m.Listed() {
		formula := *m
		return tabulate(to-from, func(i int) float64 { return formula.Break(from + i) })
	}
	own, breaks := m.List.Breaks()[from:to+1], unzeroed.Floats(to+1-from)
	parallel.For(len(own), chunk, func(from, to int) { copy(breaks[from:to], own[from:]) })
	return breaks
}

// Find returns the cell that holds x, or the nearer end cell, by bisection. Unlike Locate it builds no table.
func (m *Mesh) Find(x float64) int {
	return sort.Search(m.N-1, func(i int) bool { return m.Break(i+1) > x })
}

// Slice returns the mesh of the cells [from, to).
func (m *Mesh) Slice(from, to int) Mesh {
	if from == 0 && to == m.N {
		return *m
	}
	if m.Listed() {
		return classify(m.breaksBetween(from, to)).computedAt(m.formerScale())
	}
	part := *m
	part.N, part.First, part.Lo, part.Hi = to-from, m.First+from, m.Break(from), m.Break(to)
	return part.simplest()
}

// Middle returns a point of [lo, hi) as far from both ends as rounding allows.
func Middle(lo, hi float64) float64 {
	if mid := lo + (hi-lo)/2; mid < hi {
		return mid
	}
	return lo
}

func (m *Mesh) scale() float64 { return max(math.Abs(m.Lo), math.Abs(m.Hi)) }
