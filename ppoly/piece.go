package ppoly

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Piece is the dyadic mesh on [A/2^D, B/2^D], in B−A cells of width 2^−D. The level D may be negative.
type Piece struct{ D, A, B int }

func (p Piece) mesh(op string) mesh.Mesh {
	m, err := mesh.NewDyadic(p.D, p.A, p.B)
	fault.Check(op, err)
	return m
}

// breakList is a user's breakpoints.
type breakList []float64

// mesh copies the breakpoints. None at all are those of the zero Poly.
func (b breakList) mesh(op string) mesh.Mesh {
	if len(b) == 0 {
		return mesh.Mesh{}
	}
	m, err := mesh.FromBreaks(slices.Clone(b))
	fault.Check(op, err)
	return m
}

// Support returns the mesh as a Piece. Off a dyadic mesh it returns the smallest Piece of level 0 that covers the
// bounds, and panics if they lie beyond ±2^53.
func (f Poly) Support() Piece {
	m := f.cells()
	if m.Kind == mesh.Dyadic {
		return Piece{D: m.Level, A: m.First, B: m.First + m.N}
	}
	if m.Lo < -mesh.MaxIndex || m.Hi > mesh.MaxIndex {
		panic(fault.New("Support", fault.TooLarge, "[%v, %v] is outside ±2^53; use Bounds", m.Lo, m.Hi))
	}
	return Piece{A: int(math.Floor(m.Lo)), B: int(math.Ceil(m.Hi))}
}
