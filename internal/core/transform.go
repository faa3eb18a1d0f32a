package core

import (
	"math"
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Translate returns f(x − k). It shares f's coefficients, unless dyadic cells wider than 1 must be split to stay dyadic.
func (f *Func) Translate(op string, k int) Func {
	g := *f
	if k == 0 {
		return g.Like(f)
	}
	levels := -bits.TrailingZeros(uint(k)) - f.mesh.Level
	if f.mesh.Kind == mesh.Dyadic && levels > 0 && !mesh.Wasteful(math.Ldexp(float64(f.mesh.N), levels), f.mesh.N) {
		g = f.Upscale(op, levels)
	}
	m, err := g.mesh.Translate(k)
	return g.movedTo(op, m, err, float64(k), 1)
}

// Dilate returns 2^(d/2)·f(2^d·x).
func (f *Func) Dilate(op string, d int) Func {
	m, err := f.mesh.Dilate(d)
	factor := 1.0
	if d&1 == 1 {
		factor = math.Sqrt2
	}
	g := f.movedTo(op, m, err, 0, math.Ldexp(1, -d))
	return g.Times(op, math.Ldexp(factor, d>>1))
}

// Shift returns f(x − a).
func (f *Func) Shift(op string, a float64) Func {
	finite.Argument(op, "the shift", a)
	m, err := f.mesh.Map(func(x float64) float64 { return x + a }, 1)
	return f.movedTo(op, m, err, a, 1)
}

// Stretch returns f(x/s).
func (f *Func) Stretch(op string, s float64) Func {
	finite.Argument(op, "the factor", s)
	if s == 0 {
		panic(fault.New(op, fault.Invalid, "the factor is 0"))
	}
	g := *f
	if s < 0 {
		mirror, err := f.mesh.Map(func(x float64) float64 { return -x }, -1) // exact, so no cell collapses
		fault.Check(op, err)
		g, s = f.stencil(op, mirror.Mesh, f.Width(), 0, 1, engine.Stencil{Table: legendre.Reflect(f.Width()), Cells: 1, Reverse: true}), -s
		g = g.WithOutside(f.outside).WithContinuity(f.Continuity()).WithCuts(f.hasCuts).WithInherited(f.Inherited().Moved(0, -1))
	}
	m, err := g.mesh.Map(func(x float64) float64 { return float64(x * s) }, s)
	return g.movedTo(op, m, err, 0, s)
}

// maxCollapsedShare is how much of a function's length may lie in cells whose ends round to one number when it is moved.
const maxCollapsedShare = 0x1p-10

// movedTo returns f moved to the image of its mesh under x ↦ shift + slope·x.
func (f *Func) movedTo(op string, image mesh.Image, err error, shift, slope float64) Func {
	fault.Check(op, err)
	return f.rowsOn(op, image).WithOutside(OutsideOf(f)).WithContinuity(f.Continuity()).WithCuts(f.hasCuts).WithInherited(f.Inherited().Moved(shift, slope))
}

// rowsOn returns f's rows on the image of its mesh. Cells that rounding has collapsed, such as the narrowest beside a
// singularity, are dropped if that changes the function no more than moving a breakpoint by rounding does.
func (f *Func) rowsOn(op string, image mesh.Image) Func {
	if len(image.Collapsed) == 0 {
		return f.withMesh(image.Mesh)
	}
	kept := make([]float64, 0, f.Count()*image.N*f.Width())
	for j := range f.Count() {
		var keptSize, collapsedSize, collapsedLength float64
		member := f.Member(op, j)
		for i, collapsed := 0, image.Collapsed; i < f.mesh.N; i++ {
			if row := member.Row(i); len(collapsed) > 0 && collapsed[0] == i {
				collapsed, collapsedSize, collapsedLength = collapsed[1:], max(collapsedSize, legendre.SumAbs(row)), collapsedLength+f.mesh.Width(i)
			} else {
				kept, keptSize = append(kept, row...), max(keptSize, legendre.SumAbs(row))
			}
		}
		if collapsedSize > 4*keptSize || collapsedLength > maxCollapsedShare*(f.mesh.Hi-f.mesh.Lo) {
			fault.Check(op, mesh.Unresolved(image.Lo, image.Hi))
		}
	}
	return Computed(op, image.Mesh, kept, f.Width())
}
