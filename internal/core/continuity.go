package core

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Smooth is the continuity of a function that is one polynomial.
const Smooth = legendre.MaxWidth

// Continuity returns how many of f, f′, f″, … are known, by the way that f was made, to be continuous between its
// bounds. Any gap in those is rounding, however much differentiating has magnified it.
func (f *Func) Continuity() int { return int(f.continuity) }

// WithContinuity returns f with another known continuity.
func (f Func) WithContinuity(n int) Func {
	f.continuity = clampedContinuity(n)
	return f
}

func clampedContinuity(n int) int16 { return int16(min(max(n, 0), Smooth)) }

// ContinuityOn returns the continuity that f has on the interval of a mesh. It has none if that reaches beyond its
// bounds, where it may jump to zero.
func (f *Func) ContinuityOn(m *mesh.Mesh) int {
	switch {
	case f.mesh.N == 0:
		return Smooth
	case m.Lo < f.mesh.Lo || m.Hi > f.mesh.Hi:
		return 0
	case f.mesh.N == 1:
		return Smooth
	}
	return f.Continuity()
}

// HasCuts reports whether a breakpoint of f may stand for a kink that lies between two float64s, as those from Abs do.
// The gap that this leaves looks just like a small jump.
func (f *Func) HasCuts() bool { return f.hasCuts }

// WithCuts returns f with the given answer to HasCuts.
func (f Func) WithCuts(has bool) Func {
	f.hasCuts = has
	return f
}
