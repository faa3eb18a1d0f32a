// Package difference reads f − q or f − level row by row, without building it.
//
// The operands are kept apart because their sizes, not the size of the difference, set its rounding error.
package difference

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Func is f − q − level, on a mesh that refines those of both operands.
type Func struct {
	f, q       *core.View // q may be nil
	level      float64
	scale      float64
	inherited  *inherited.Error
	continuous bool
	hasCuts    bool
}

// MinusLevel returns f − level. It panics if the level is not finite.
func MinusLevel(op string, f *core.Func, level float64) Func {
	finite.Argument(op, "the value", level)
	return Func{f: f.ViewOn(op, f.Mesh(), f.Width()), level: level, scale: safeScale(max(f.Bound(), math.Abs(level))),
		inherited: f.Inherited(), continuous: f.Continuity() > 0, hasCuts: f.HasCuts()}
}

// Of returns f − q across both supports.
func Of(op string, f, q *core.Func) Func {
	target, width := f.MeshWith(op, q, mesh.Span), max(f.Width(), q.Width())
	fault.Check(op, limit.Values(target.N, width))
	d := Func{f: f.ViewOn(op, &target, width), q: q.ViewOn(op, &target, width), inherited: inherited.Sum(f.Inherited(), q.Inherited())}
	d.continuous, d.hasCuts = min(f.ContinuityOn(&target), q.ContinuityOn(&target)) > 0, f.HasCuts() || q.HasCuts()
	d.scale = safeScale(max(d.f.Bound(), d.q.Bound()))
	return d
}

func safeScale(bound float64) float64 {
	if bound > 0x1p999 {
		return 0x1p-32
	}
	return 1
}

// Mesh returns the breakpoints, read-only.
func (d *Func) Mesh() *mesh.Mesh { return d.f.Mesh() }

// Width returns the number of coefficients in a row.
func (d *Func) Width() int { return d.f.Width() }

// Level returns the constant that is subtracted, unscaled.
func (d *Func) Level() float64 { return d.level }

// Scale returns the power of two by which [Reader.Row] multiplies, so that sums and slopes cannot overflow.
// It is 1 unless an operand is huge. Divide a value by it before handing it to the user.
func (d *Func) Scale() float64 { return d.scale }

// Largest returns the sum of the level's size and of each operand's largest coefficient, unscaled.
func (d *Func) Largest() float64 {
	largest := math.Abs(d.level) + d.f.Largest()
	if d.q != nil {
		largest += d.q.Largest()
	}
	return largest
}

// Inherited returns the error that the operands have inherited on a cell, times Scale.
func (d *Func) Inherited(cell int) float64 {
	if d.inherited == nil {
		return 0
	}
	return d.scale * d.inherited.Over(d.Mesh().Break(cell), d.Mesh().Break(cell+1))[0]
}

// Continuous reports whether the operands are known to have no jump between the bounds.
func (d *Func) Continuous() bool { return d.continuous }

// HasCuts reports whether an operand has: see [core.Func.HasCuts].
func (d *Func) HasCuts() bool { return d.hasCuts }

// Inexact reports whether an operand has inherited an error.
func (d *Func) Inexact() bool { return d.inherited != nil }

// InheritedReach returns the length of the stretch around a cell over which the inherited error stays the same.
func (d *Func) InheritedReach(cell int) float64 {
	return d.inherited.LengthAt(mesh.Middle(d.Mesh().Break(cell), d.Mesh().Break(cell+1)))
}

// AsStored returns d without its inherited error.
func (d Func) AsStored() Func {
	d.inherited = nil
	return d
}
