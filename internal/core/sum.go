package core

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Plus returns f + weight·q across both supports.
func (f *Func) Plus(op string, weight float64, q *Func) Func {
	return sum(op, f.MeshWith(op, q, mesh.Span), max(f.degree, q.degree), []float64{1, weight}, []*Func{f, q})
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
	src, dst := f.Rows(job), alloc(job, f.Count(), f.mesh.N, f.Width())
	length := resultBatches(job, dst).length
	constant := engine.Operand{Rows: constantRows(job, length, 1), Weight: c}
	for from := 0; from < dst.Len; from += length {
		part := dst.Slice(from, min(from+length, dst.Len))
		job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: src, Offset: from, Weight: 1}, constant}))
	}
	return result(job, f.mesh, dst, f.bound+math.Abs(c)).Like(f).WithOutside(engine.Unknown)
}

// PlusEach is PlusConstant with a constant for each member.
func (f *Func) PlusEach(op string, values []float64) Func {
	constants := f.constants(op, values)
	return sumOn(op, f.mesh, f.degree, []float64{1, 1}, []*Func{f, &constants}).Like(f).WithOutside(engine.Unknown)
}

// Combine returns Σ weights[i]·terms[i].
func Combine(op string, weights []float64, terms []*Func) Func {
	return sum(op, spanOf(op, terms), highestDegree(terms), weights, terms)
}

func highestDegree(funcs []*Func) (degree int) {
	for _, f := range funcs {
		degree = max(degree, f.degree)
	}
	return degree
}

// spanOf returns the mesh that covers and refines those of all the functions.
func spanOf(op string, funcs []*Func) mesh.Mesh {
	target, err := mesh.SpanAll(meshesWithCells(funcs), leewayOf(funcs...))
	fault.Check(op, err)
	return target
}

func meshesWithCells(funcs []*Func) (meshes []*mesh.Mesh) {
	for _, f := range funcs {
		if f.mesh.N > 0 {
			meshes = append(meshes, &f.mesh)
		}
	}
	return meshes
}

// sum is sumOn with the traits that follow from the terms'.
func sum(op string, target mesh.Mesh, degree int, weights []float64, terms []*Func) Func {
	outside, _ := OutsideOfSum(op, &target, terms...)
	continuity, exact := Smooth, true
	for _, f := range terms {
		continuity, exact = min(continuity, f.ContinuityOn(&target)), exact && f.inherited == nil
	}
	g := sumByHalves(op, target, degree, weights, terms).WithCuts(slices.ContainsFunc(terms, (*Func).HasCuts))
	if g.outside, g.continuity = outside, int16(continuity); !exact {
		g.inherit(g.inheritedBySum(op, weights, terms))
	}
	return g
}

// maxRefinedShare is how many rows a sum in one pass may refine for each row of its terms and its result.
// BenchmarkCombine set it.
const maxRefinedShare = 8

// sumByHalves is sumOn for any number of terms. Where many overlap on different meshes, refining each to the target would
// take quadratic time. So each half is first summed on just the breakpoints that it needs, which takes n log n.
func sumByHalves(op string, target mesh.Mesh, degree int, weights []float64, terms []*Func) Func {
	if len(terms) <= maxRefinedShare || target.N == 0 {
		return sumOn(op, target, degree, weights, terms)
	}
	rows, refined, bound := target.N, 0, 0.0
	for i, f := range terms {
		if f.mesh.N > 0 {
			from, to := target.Within(&f.mesh)
			rows, refined, bound = rows+f.mesh.N, refined+to-from, bound+math.Abs(weights[i])*f.refinedBound()
		}
	}
	if refined <= maxRefinedShare*rows {
		return sumOn(op, target, degree, weights, terms)
	}
	half := func(from, to int) *Func {
		own := terms[from:to]
		g := sumByHalves(op, target.SubsetFor(meshesWithCells(own)), highestDegree(own), weights[from:to], own)
		return &g
	}
	g := sumOn(op, target, degree, []float64{1, 1}, []*Func{half(0, len(terms)/2), half(len(terms)/2, len(terms))})
	g.bound = min(g.bound, bound) // refining twice does not make a row any larger than refining once
	return g
}

// coarseTerm is a term of a sum that has to be refined. It covers the result's cells [from, to).
type coarseTerm struct {
	Func     // a copy, so that the operands of small sums stay off the heap
	weight   float64
	from, to int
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
			aligned = append(aligned, engine.Operand{Rows: f.Rows(job), Offset: offset, Weight: weights[i]})
		} else {
			from, to := target.Within(&f.mesh)
			coarse = append(coarse, coarseTerm{*f, weights[i], from, to})
		}
	}
	s := summation{job, target, dst, aligned, coarse}
	switch {
	case len(coarse) == 0:
		job.Check(job.Engine().Sum(dst, aligned))
	case !job.OnGPU() && len(terms) <= maxCachedTerms && cachedBatches(dst).len() > 1:
		s.onEveryCore(cachedBatches(dst))
	default:
		parts := refiningBatches(job, count, target.N)
		scratch := alloc(job, parts.members, parts.length, degree+1)
		for part := range parts.all {
			s.fill(part, scratch)
		}
	}
	return result(job, target, dst, bound)
}

// maxCachedTerms bounds the terms of a sum in short batches, since each batch goes through them all.
const maxCachedTerms = 64

// summation is a sum in which some terms have to be refined.
type summation struct {
	job     device.Job
	target  mesh.Mesh
	dst     engine.Rows
	aligned []engine.Operand
	coarse  []coarseTerm
}

func (s summation) onEveryCore(parts batches) {
	var scratches parallel.Pool[engine.Rows]
	parallel.For(parts.len(), 1, func(index, _ int) {
		scratch := scratches.Get()
		if scratch.Len == 0 {
			*scratch = alloc(s.job, parts.members, parts.length, s.dst.Width)
		}
		s.fill(parts.at(index), *scratch)
		scratches.Put(scratch)
	})
}

// fill writes one batch of the sum.
func (s *summation) fill(part batch, scratch engine.Rows) {
	job, lined := s.job, make([]engine.Operand, len(s.aligned))
	for i, a := range s.aligned {
		lined[i] = part.operand(a)
	}
	job.Check(job.Engine().Sum(part.of(s.dst), lined))
	for i := range s.coarse {
		term := &s.coarse[i]
		if own := (batch{part.first, part.last, max(part.from, term.from), min(part.to, term.to)}); own.len() > 0 {
			rows := term.refinePart(job, scratch, &s.target, own)
			rows.Weight = term.weight
			job.Check(job.Engine().Sum(own.of(s.dst), []engine.Operand{{Rows: own.of(s.dst), Weight: 1}, rows}))
		}
	}
}
