package core

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// maxSplitLevels is the deepest dyadic refinement that a table does. Resampling does the rest.
const maxSplitLevels = 3

// CommonMesh returns the mesh on which f and q are both one polynomial a cell.
func CommonMesh(op string, f, q *mesh.Mesh, extent mesh.Extent) mesh.Mesh {
	switch {
	case f.N > 0 && q.N > 0:
		m, err := mesh.Common(f, q, extent)
		fault.Check(op, err)
		return m
	case extent == mesh.Second || extent == mesh.Span && f.N == 0:
		return *q
	case extent == mesh.Span:
		return *f
	}
	return mesh.Mesh{}
}

// splitsTo reports whether a table refines whole cells of f to those of target.
func (f *Func) splitsTo(target *mesh.Mesh) bool {
	levels := target.Level - f.mesh.Level
	return f.mesh.Kind == mesh.Dyadic && target.Kind == mesh.Dyadic && levels >= 0 && levels <= maxSplitLevels
}

// refine fills dst with f's rows on the cells of target from first on. Where the meshes overlap, target refines f's.
func (f *Func) refine(job device.Job, dst engine.Rows, target *mesh.Mesh, first int) {
	src, levels, start := f.rows(job), target.Level-f.mesh.Level, target.First+first
	if f.splitsTo(target) && (start|dst.Len)%(1<<levels) == 0 {
		operand := engine.Operand{Rows: src, Offset: start>>levels - f.mesh.First, Weight: 1}
		job.Check(job.Engine().Apply(dst, operand, engine.Operand{}, engine.Stencil{Table: legendre.Split(f.Width(), levels), Cells: 1}))
		return
	}
	job.Check(job.Engine().Resample(dst, *target, first, src, f.mesh))
}

// refined returns new rows of f on every cell of target.
func (f *Func) refined(job device.Job, target *mesh.Mesh) engine.Rows {
	dst := alloc(job, f.Count(), target.N, f.Width())
	f.refine(job, dst, target, 0)
	return dst
}

// refinedBound bounds f's coefficients on any part of a cell, and the intermediate values in computing them.
func (f *Func) refinedBound() float64 { return f.bound * float64(2*f.Width()*f.Width()) }

// runLength is how many cells of a result are done at a time when an operand must be refined. That keeps the refined
// copy to a small share of the result, and often in cache.
func runLength(cells int) int { return min(cells, max(1<<16, (cells/16+63)&^63)) }

// eachRun calls step for runs [from, to) of cells that cover target, with f's and q's rows lined up with each run's start.
func eachRun(job device.Job, target *mesh.Mesh, f, q *Func, step func(from, to int, a, b engine.Operand)) {
	var operands [2]engine.Operand
	var scratch [2]engine.Rows
	length := target.N
	for i, g := range [2]*Func{f, q} {
		offset, same := mesh.Offset(&g.mesh, target)
		if same && offset >= 0 && offset+target.N <= g.mesh.N {
			operands[i] = engine.Operand{Rows: g.rows(job), Offset: offset, Weight: 1}
		} else {
			length = runLength(target.N)
			scratch[i] = alloc(job, g.Count(), length, g.Width())
		}
	}
	for from := 0; from < target.N; from += length {
		to := min(from+length, target.N)
		for i, g := range [2]*Func{f, q} {
			if scratch[i].Len > 0 {
				operands[i] = engine.Operand{Rows: scratch[i].Slice(0, to-from), Weight: 1}
				g.refine(job, operands[i].Rows, target, from)
			}
		}
		step(from, to, operands[0], operands[1])
		operands[0].Offset += length
		operands[1].Offset += length
	}
}
