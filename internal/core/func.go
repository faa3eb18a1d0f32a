// Package core holds the type under every public function type, and its exact algebra. What runs on both devices
// is written once.
//
// A public type such as ppoly.Poly is declared as a Func, so any package of the module converts between the two for
// free. Operations take the name of the user's call, and panic with a fault.Error in that name.
package core

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Func is one or more piecewise polynomials, its members, on one mesh and of one degree. It is immutable.
// Its Legendre coefficients are stored as [member][cell][coefficient]. The zero value is one member with no cells.
//
// It also has traits: what it is outside its bounds, how continuous it is known to be, whether it has cuts, and what error
// it has inherited. Every operation sets those of its result.
//
// Operations act on each member. Where there are two operands, one with a single member meets every member of the other.
type Func struct {
	// The fields are unexported so that the public types do not show them.
	_          [0]func() // == would compare identity, not functions
	mesh       mesh.Mesh
	degree     int
	lastMember int
	data       *device.Data // nil if there is no cell
	bound      float64
	continuity int16
	hasCuts    bool
	outside    engine.Outside
	inherited  *heritage // nil if f is exact
}

// Mesh returns the breakpoints, read-only.
func (f *Func) Mesh() *mesh.Mesh { return &f.mesh }

// Len returns the number of cells.
func (f *Func) Len() int { return f.mesh.N }

// Degree returns the highest degree that a cell has room for.
func (f *Func) Degree() int { return f.degree }

// Width returns the number of coefficients in a row.
func (f *Func) Width() int { return f.degree + 1 }

// Count returns the number of members.
func (f *Func) Count() int { return f.lastMember + 1 }

// Data returns the rows, wherever they live. It is nil if there is no cell.
func (f *Func) Data() *device.Data { return f.data }

// Bound returns a number that no coefficient exceeds in size.
func (f *Func) Bound() float64 { return f.bound }

// commonCount returns the number of members in a result that combines an operand of count members with f.
func (f *Func) commonCount(op string, count int) int {
	if count > 1 && f.Count() > 1 && count != f.Count() {
		panic(fault.New(op, fault.Invalid, "the operands have %d and %d members, so member %d has no partner; "+
			"the counts must be equal, or one of them 1", f.Count(), count, min(count, f.Count())))
	}
	return max(count, f.Count())
}
