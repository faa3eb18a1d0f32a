package core

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// maxSplitLevels is the deepest dyadic refinement that a table does. Resampling does the rest.
const maxSplitLevels = 3

// MeshWith returns the mesh on which f and q are both one polynomial a cell.
func (f *Func) MeshWith(op string, q *Func, extent mesh.Extent) mesh.Mesh {
	return CommonMesh(op, &f.mesh, &q.mesh, extent, leewayOf(f, q))
}

func leewayOf(operands ...*Func) mesh.Leeway {
	fitted := OutsideOf(operands...) == engine.Unknown
	continuous := !slices.ContainsFunc(operands, func(f *Func) bool { return f.ContinuityOn(&f.mesh) == 0 })
	// Between two roundings of one jump there would be a spike, but a sliver of a continuous function does no harm.
	return mesh.Leeway{AtEnds: fitted, Inside: fitted && continuous, KeepsCuts: continuous && slices.ContainsFunc(operands, (*Func).HasCuts)}
}

// CommonMesh is mesh.Common for meshes that may have no cells.
func CommonMesh(op string, f, q *mesh.Mesh, extent mesh.Extent, leeway mesh.Leeway) mesh.Mesh {
	switch {
	case f.N > 0 && q.N > 0:
		m, err := mesh.Common(f, q, extent, leeway)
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

// refine fills dst with src, some members of f, on the cells of target from first on. Where the meshes overlap, target refines f's.
func (f *Func) refine(job device.Job, dst, src engine.Rows, target *mesh.Mesh, first int) {
	levels, start := target.Level-f.mesh.Level, target.First+first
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
	f.refine(job, dst, f.Rows(job), target, 0)
	return dst
}

// refinedBound bounds f's coefficients on any part of a cell, and the intermediate values in computing them.
func (f *Func) refinedBound() float64 { return f.bound * float64(2*f.Width()*f.Width()) }

// eachBatch calls step for batches that cover the result on target, with f's and q's rows lined up with each.
func eachBatch(job device.Job, target *mesh.Mesh, f, q *Func, step func(part batch, a, b engine.Operand)) {
	var operands [2]engine.Operand
	var scratch [2]engine.Rows
	count := max(f.Count(), q.Count())
	parts := batches{count, target.N, count, target.N}
	for i, g := range [2]*Func{f, q} {
		offset, same := mesh.Offset(&g.mesh, target)
		operands[i] = engine.Operand{Rows: g.Rows(job), Offset: offset, Weight: 1}
		if !same || offset < 0 || offset+target.N > g.mesh.N {
			parts = refiningBatches(job, count, target.N)
			scratch[i] = alloc(job, min(g.Count(), parts.members), parts.length, g.Width())
		}
	}
	for part := range parts.all {
		var lined [2]engine.Operand
		for i, g := range [2]*Func{f, q} {
			if lined[i] = part.operand(operands[i]); scratch[i].Len > 0 {
				lined[i] = g.refinePart(job, scratch[i], target, part)
			}
		}
		step(part, lined[0], lined[1])
	}
}

// refinePart returns f's rows on a batch of target, which it makes in scratch.
func (f *Func) refinePart(job device.Job, scratch engine.Rows, target *mesh.Mesh, part batch) engine.Operand {
	dst := scratch.Shaped(min(f.Count(), part.count()), part.len(), f.Width())
	f.refine(job, dst, f.Rows(job).Some(part.first, part.last), target, part.from)
	return engine.Operand{Rows: dst, Weight: 1}
}
