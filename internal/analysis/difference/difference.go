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
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Func is f − q − level, on a mesh that refines those of both operands.
type Func struct {
	f, q  *core.View // q may be nil
	level float64
	scale float64
}

// MinusLevel returns f − level. It panics if the level is not finite.
func MinusLevel(op string, f *core.Func, level float64) Func {
	finite.Argument(op, "the value", level)
	return Func{f: f.ViewOn(op, f.Mesh(), f.Width()), level: level, scale: safeScale(max(f.Bound(), math.Abs(level)))}
}

// Of returns f − q across both supports.
func Of(op string, f, q *core.Func) Func {
	target, width := core.CommonMesh(op, f.Mesh(), q.Mesh(), mesh.Span), max(f.Width(), q.Width())
	fault.Check(op, limit.Values(target.N, width))
	d := Func{f: f.ViewOn(op, &target, width), q: q.ViewOn(op, &target, width)}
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
