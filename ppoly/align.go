package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/fault"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// maxSplitLevels is the deepest dyadic refinement that a table does. Resampling does the rest.
const maxSplitLevels = 3

// commonMesh returns the mesh on which f and q are both one polynomial a cell.
func commonMesh(op string, f, q *mesh.Mesh, extent mesh.Extent) mesh.Mesh {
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

// on lines f's rows up with the cells of target, which refines f's mesh where they overlap.
// It computes new rows only if the cells differ, and only for the overlap.
func (f *Poly) on(job device.Job, target *mesh.Mesh) engine.Operand {
	rows := job.Use(f.data)
	if offset, same := mesh.Offset(&f.mesh, target); same {
		return engine.Operand{Rows: rows, Offset: offset, Weight: 1}
	}
	from, to := target.Within(&f.mesh)
	if from == to {
		return engine.Operand{Rows: engine.Rows{Width: rows.Width}, Weight: 1}
	}
	part := target.Slice(from, to)
	return engine.Operand{Rows: f.refined(job, &part), Offset: -from, Weight: 1}
}

// covering is like on, for an operation that reads a row for every cell of target.
func (f *Poly) covering(job device.Job, target *mesh.Mesh) engine.Operand {
	rows := job.Use(f.data)
	if offset, same := mesh.Offset(&f.mesh, target); same && offset >= 0 && offset+target.N <= f.mesh.N {
		return engine.Operand{Rows: rows, Offset: offset, Weight: 1}
	}
	return engine.Operand{Rows: f.refined(job, target), Weight: 1}
}

// refined returns new rows of f on every cell of target.
func (f *Poly) refined(job device.Job, target *mesh.Mesh) engine.Rows {
	dst, src := job.Alloc(target.N, f.width()), job.Use(f.data)
	levels := target.Level - f.mesh.Level
	if f.Dyadic() && target.Kind == mesh.Dyadic && levels >= 0 && levels <= maxSplitLevels && (target.First|target.N)%(1<<levels) == 0 {
		operand := engine.Operand{Rows: src, Offset: target.First>>levels - f.mesh.First, Weight: 1}
		job.Check(job.Engine().Apply(dst, operand, engine.Stencil{Table: legendre.Split(f.width(), levels), Cells: 1}))
	} else {
		job.Check(job.Engine().Resample(dst, *target, src, f.mesh))
	}
	return dst
}

// refinedBound bounds f's coefficients on any part of a cell, and what computing them passes through.
func (f *Poly) refinedBound() float64 { return f.bound * float64(2*f.width()*f.width()) }

// minFoldCells is how many refined cells a sum may always hold at once.
const minFoldCells = 1 << 16

// sumOn returns Σ weights[i]·terms[i] on the target mesh, in one pass over the result.
func sumOn(op string, target mesh.Mesh, degree int, weights []float64, terms []Poly) Poly {
	if target.N == 0 {
		return Poly{mesh: target, degree: degree}
	}
	data := make([]*device.Data, 0, 2)
	for i := range terms {
		data = append(data, terms[i].data)
	}
	job := device.Start(op, work(target.N, degree+1), data...)
	dst := job.Alloc(target.N, degree+1)
	operands, bound, temporary := make([]engine.Operand, 0, len(terms)), 0.0, 0
	for i := range terms {
		if terms[i].mesh.N == 0 {
			continue
		}
		if temporary > max(2*target.N, minFoldCells) {
			// Terms on meshes of their own are refined to the target's. Fold those copies before they pile up.
			folded := job.Alloc(target.N, degree+1)
			job.Check(job.Engine().Sum(folded, operands))
			clear(operands)
			operands, temporary = append(operands[:0], engine.Operand{Rows: folded, Weight: 1}), 0
		}
		operand := terms[i].on(job, &target)
		operand.Weight = weights[i]
		operands = append(operands, operand)
		temporary += max(0, operand.Len-terms[i].mesh.N)
		bound += math.Abs(weights[i]) * terms[i].refinedBound()
	}
	job.Check(job.Engine().Sum(dst, operands))
	return result(job, target, dst, bound)
}

// stencil returns the function on target whose rows a linear table makes from f's, from the given cell on.
func (f *Poly) stencil(op string, target mesh.Mesh, width, offset int, scale float64, s engine.Stencil) Poly {
	if target.N == 0 {
		return Poly{mesh: target, degree: width - 1}
	}
	job := device.Start(op, work(f.mesh.N, f.width()), f.data)
	dst := job.Alloc(target.N, width)
	job.Check(job.Engine().Apply(dst, engine.Operand{Rows: job.Use(f.data), Offset: offset, Weight: scale}, s))
	gain := s.Table.Gain * max(1, math.Abs(scale))
	if s.PerWidth.N > 0 {
		gain *= max(1, 2/s.PerWidth.Step) // infinite on an uneven mesh, whose narrowest cell is unknown
	}
	return result(job, target, dst, f.bound*gain)
}
