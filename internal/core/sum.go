package core

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Plus returns f + weight·q across both supports.
func (f *Func) Plus(op string, weight float64, q *Func) Func {
	return sum(op, CommonMesh(op, &f.mesh, &q.mesh, mesh.Span), max(f.degree, q.degree), []float64{1, weight}, []*Func{f, q})
}

// Times returns c·f.
func (f *Func) Times(op string, c float64) Func {
	if c == 1 {
		return f.Like(f)
	}
	return sum(op, f.mesh, f.degree, []float64{c}, []*Func{f})
}

// PlusConstant returns f + c on f's mesh. The result is known only there.
func (f *Func) PlusConstant(op string, c float64) Func {
	if f.mesh.N == 0 {
		return f.WithOutside(engine.Unknown)
	}
	job := device.Start(op, work(f.Count(), f.mesh.N, f.Width()), f.data)
	src, dst := f.rows(job), alloc(job, f.Count(), f.mesh.N, f.Width())
	constant := engine.Operand{Rows: ones(job, batchLength(job, dst)), Weight: c}
	for from := 0; from < dst.Len; from += constant.Len {
		part := dst.Slice(from, min(from+constant.Len, dst.Len))
		job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: src, Offset: from, Weight: 1}, constant}))
	}
	return result(job, f.mesh, dst, f.bound+math.Abs(c)).Like(f).WithOutside(engine.Unknown)
}

// Combine returns Σ weights[i]·terms[i], in one pass.
func Combine(op string, weights []float64, terms []*Func) Func {
	degree := 0
	var meshes []*mesh.Mesh
	for _, f := range terms {
		if degree = max(degree, f.degree); f.mesh.N > 0 {
			meshes = append(meshes, &f.mesh)
		}
	}
	target, err := mesh.SpanAll(meshes)
	fault.Check(op, err)
	return sum(op, target, degree, weights, terms)
}

// sum is sumOn with the traits that follow from the terms'.
func sum(op string, target mesh.Mesh, degree int, weights []float64, terms []*Func) Func {
	outside, _ := OutsideOfSum(op, &target, terms...)
	continuity, exact := Smooth, true
	for _, f := range terms {
		continuity, exact = min(continuity, f.ContinuityOn(&target)), exact && f.inherited == nil
	}
	g := sumOn(op, target, degree, weights, terms)
	if g.outside, g.continuity = outside, int16(continuity); !exact {
		g.inherit(g.inheritedBySum(op, weights, terms))
	}
	return g
}

// coarseTerm is a term of a sum that has to be refined. It covers the result's cells [from, to).
type coarseTerm struct {
	index, from, to int
}

// sumOn returns the rows of Σ weights[i]·terms[i] on the target mesh.
func sumOn(op string, target mesh.Mesh, degree int, weights []float64, terms []*Func) Func {
	count, data := 1, make([]*device.Data, 0, 2)
	for _, f := range terms {
		count, data = f.commonCount(op, count), append(data, f.data)
	}
	if target.N == 0 {
		return empty(target, count, degree)
	}
	job := device.Start(op, work(count, target.N, degree+1), data...)
	dst := alloc(job, count, target.N, degree+1)
	aligned, bound := make([]engine.Operand, 0, len(terms)), 0.0
	var coarse []coarseTerm
	for i, f := range terms {
		if f.mesh.N == 0 {
			continue
		}
		bound += math.Abs(weights[i]) * f.refinedBound()
		if offset, same := mesh.Offset(&f.mesh, &target); same {
			aligned = append(aligned, engine.Operand{Rows: f.rows(job), Offset: offset, Weight: weights[i]})
		} else {
			from, to := target.Within(&f.mesh)
			coarse = append(coarse, coarseTerm{i, from, to})
		}
	}
	if len(coarse) == 0 {
		job.Check(job.Engine().Sum(dst, aligned))
		return result(job, target, dst, bound)
	}

	scratch := alloc(job, count, runLength(target.N), degree+1)
	for start := 0; start < target.N; start += scratch.Len {
		end := min(start+scratch.Len, target.N)
		job.Check(job.Engine().Sum(dst.Slice(start, end), aligned))
		for i := range aligned {
			aligned[i].Offset += scratch.Len
		}
		for _, term := range coarse {
			if from, to := max(start, term.from), min(end, term.to); from < to {
				f, part := terms[term.index], dst.Slice(from, to)
				rows := scratch.Shaped(f.Count(), to-from, f.Width())
				f.refine(job, rows, &target, from)
				job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: part, Weight: 1}, {Rows: rows, Weight: weights[term.index]}}))
			}
		}
	}
	return result(job, target, dst, bound)
}
