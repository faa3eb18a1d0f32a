package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Upscale returns the same function with each cell split in 2^n, or in as many parts as float64 can tell
// apart. It panics if n is negative.
func (f Poly) Upscale(n int) Poly {
	if n < 0 {
		panic(fault.New("Upscale", fault.Invalid, "n = %d is negative; Coarsen goes the other way", n))
	}
	return Poly(f.core().Upscale("Upscale", n))
}

// Segment returns the function that is f on the interval of p, and zero elsewhere. It lies on that whole interval, in
// the finer of the two meshes. It panics if p is invalid.
func (f Poly) Segment(p Piece) Poly {
	const op = "Segment"
	window := p.mesh(op)
	return Poly(f.core().Remeshed(op, core.CommonMesh(op, f.cells(), &window, mesh.Second, mesh.Leeway{})).WithOutside(engine.Zero))
}

// Restrict returns the function that is f on [lo, hi], and zero elsewhere. Its mesh is the part of f's that lies
// there, so the limits may be infinite. It panics unless lo ≤ hi.
func (f Poly) Restrict(lo, hi float64) Poly { return Poly(f.core().Restrict("Restrict", lo, hi)) }

// Coarsen returns the L2 projection onto the next coarser dyadic mesh: the g of the same degree that makes ‖f − g‖
// least. The support is rounded outward to whole cells. It panics unless the mesh is dyadic.
func (f Poly) Coarsen() Poly { return Poly(f.core().Coarsen("Coarsen")) }

// Cr returns the crudification of f: a function of the same degree and smoothness on the next coarser dyadic mesh,
// over the support rounded outward to whole blocks. On each block it
//
//	degree 0    one coarse cell        is the mean of f
//	degree 1    one coarse cell        takes f's end values
//	degree 2    coarse cells 2j, 2j+1  takes f's end values and end slopes, and is C1 at the middle
//	degree 3+   one coarse cell        takes f's end values and end slopes, and is otherwise closest to f in L2
//
// End values and slopes are limits from inside the block, with f zero outside its support. This definition is the
// library's own. It panics unless the mesh is dyadic.
func (f Poly) Cr() Poly { return Poly(f.core().Crudify("Cr")) }
