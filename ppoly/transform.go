package ppoly

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// T returns the translation f(x − k). It shares f's coefficients, unless dyadic cells wider than 1 must be split to
// stay dyadic.
func (f Poly) T(k int) Poly { return f.translate("T", k) }

func (f Poly) translate(op string, k int) Poly {
	if k == 0 {
		return f
	}
	levels := -bits.TrailingZeros(uint(k)) - f.mesh.Level
	if f.Dyadic() && levels > 0 && !mesh.Wasteful(math.Ldexp(float64(f.mesh.N), levels), f.mesh.N) {
		f = f.upscale(op, levels)
	}
	m, err := f.mesh.Translate(k)
	return f.movedTo(op, m, err)
}

// maxClosedShare is how much of a function's length may vanish in cells that a move leaves no width.
const maxClosedShare = 0x1p-10

// movedTo returns f's rows on the image of its mesh. Cells that rounding has closed, such as the narrowest beside a
// singularity, are dropped if that changes the function no more than moving a breakpoint by rounding does.
func (f Poly) movedTo(op string, image mesh.Image, err error) Poly {
	fault.Check(op, err)
	if len(image.Closed) == 0 {
		f.mesh = image.Mesh
		return f
	}
	rows, width := f.data.Host(op), f.width()
	kept := make([]float64, 0, image.N*width)
	var keptSize, closedSize, closedLength float64
	for i, closed := 0, image.Closed; i < f.mesh.N; i++ {
		row := rows[i*width : (i+1)*width]
		if len(closed) > 0 && closed[0] == i {
			closed, closedSize, closedLength = closed[1:], max(closedSize, floats.Norm(row, 1)), closedLength+f.mesh.Width(i)
		} else {
			kept, keptSize = append(kept, row...), max(keptSize, floats.Norm(row, 1))
		}
	}
	if closedSize > 4*keptSize || closedLength > maxClosedShare*(f.mesh.Hi-f.mesh.Lo) {
		fault.Check(op, mesh.Unresolved(image.Lo, image.Hi))
	}
	return computed(op, image.Mesh, kept, width)
}

// S returns the dilation 2^(d/2)·f(2^d·x), whose factor keeps the L2 norm. d may be negative.
func (f Poly) S(d int) Poly { return f.dilate("S", d) }

func (f Poly) dilate(op string, d int) Poly {
	m, err := f.mesh.Dilate(d)
	factor := 1.0
	if d&1 == 1 {
		factor = math.Sqrt2
	}
	return f.movedTo(op, m, err).times(op, math.Ldexp(factor, d>>1))
}

// Op returns 2^(d/2)·f(2^d·x − k), which is T(k) and then S(d): the function of level d and position k in a wavelet
// basis.
func (f Poly) Op(d, k int) Poly { return f.translate("Op", k).dilate("Op", d) }

// Shift returns f(x − a), sharing f's coefficients. It panics if a is not finite, or so large that float64 could not
// tell the new breakpoints apart.
func (f Poly) Shift(a float64) Poly {
	const op = "Shift"
	checkFinite(op, "the shift", a)
	m, err := f.mesh.Map(func(x float64) float64 { return x + a }, 1)
	return f.movedTo(op, m, err)
}

// Stretch returns f(x/s), with no change of height. A negative s reflects; the cells stay closed on their left.
// It panics if s is zero or not finite.
func (f Poly) Stretch(s float64) Poly {
	const op = "Stretch"
	checkFinite(op, "the factor", s)
	if s == 0 {
		panic(fault.New(op, fault.Invalid, "the factor is 0"))
	}
	if s < 0 {
		mirror, err := f.mesh.Map(func(x float64) float64 { return -x }, -1) // exact, so no cell closes
		fault.Check(op, err)
		f, s = f.stencil(op, mirror.Mesh, f.width(), 0, 1, engine.Stencil{Table: legendre.Reflect(f.width()), Cells: 1, Reverse: true}), -s
	}
	m, err := f.mesh.Map(func(x float64) float64 { return float64(x * s) }, s)
	return f.movedTo(op, m, err)
}
