package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Upscale returns the same function with each cell split in 2^n, or in as many parts as float64 can tell
// apart. It panics if n is negative.
func (f Poly) Upscale(n int) Poly {
	if n < 0 {
		panic(fault.New("Upscale", fault.Invalid, "n = %d is negative; Coarsen goes the other way", n))
	}
	return f.upscale("Upscale", n)
}

func (f Poly) upscale(op string, levels int) Poly {
	if levels == 0 {
		return f
	}
	target, err := f.mesh.Split(levels)
	fault.Check(op, err)
	return f.remeshed(op, target)
}

// remeshed returns f on a mesh that refines its own where they overlap.
func (f Poly) remeshed(op string, target mesh.Mesh) Poly {
	offset, same := mesh.Offset(&f.mesh, &target)
	switch {
	case same && offset == 0 && target.N == f.mesh.N:
		f.mesh = target
		return f
	case same || target.N == 0 || f.mesh.N == 0:
		return sumOn(op, target, f.degree, []float64{1}, []Poly{f})
	}
	job := device.Start(op, work(target.N, f.width()), f.data)
	return result(job, target, f.refined(job, &target), f.refinedBound())
}

// Segment returns the function that is f on the interval of p, and zero elsewhere. It lies on that whole interval, in
// the finer of the two meshes. It panics if p is invalid.
func (f Poly) Segment(p Piece) Poly {
	const op = "Segment"
	window := p.mustMesh(op)
	return f.remeshed(op, commonMesh(op, &f.mesh, &window, mesh.Second))
}

// Restrict returns the function that is f on [lo, hi], and zero elsewhere. Its mesh is the part of f's that lies
// there, so the limits may be infinite. It panics unless lo ≤ hi.
func (f Poly) Restrict(lo, hi float64) Poly {
	const op = "Restrict"
	if !(lo <= hi) {
		panic(fault.New(op, fault.Invalid, "[%v, %v] is not an interval", lo, hi))
	}
	target, err := f.mesh.Clip(lo, hi)
	fault.Check(op, err)
	return f.remeshed(op, target)
}

// Coarsen returns the L2 projection onto the next coarser dyadic mesh: the g of the same degree that makes ‖f − g‖
// least. The support is rounded outward to whole cells. It panics unless the mesh is dyadic.
func (f Poly) Coarsen() Poly { return f.halve("Coarsen", 1, legendre.Merge(f.width())) }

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
func (f Poly) Cr() Poly {
	return f.halve("Cr", legendre.CrudeBlock(f.width()), legendre.Crude(f.width()))
}

// halve applies a table that makes a block of coarse cells from twice as many of f's.
func (f *Poly) halve(op string, block int, table *legendre.Table) Poly {
	m := &f.mesh
	if !f.Dyadic() {
		panic(fault.New(op, fault.Invalid, "the mesh on [%v, %v] is not dyadic; project onto a Piece first, with Project", m.Lo, m.Hi))
	}
	fine := float64(2 * block)
	a := block * int(math.Floor(float64(m.First)/fine))
	b := block * int(math.Ceil(float64(m.First+m.N)/fine))
	if m.N == 0 {
		b = a
	}
	target := Piece{D: m.Level - 1, A: a, B: b}.mustMesh(op)
	return f.stencil(op, target, f.width(), 2*a-m.First, 1, engine.Stencil{Table: table, Cells: 2 * block})
}
