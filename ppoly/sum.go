package ppoly

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// coarseTerm is a term of a sum whose cells are not the result's. It reaches over those from one to just before another.
type coarseTerm struct {
	index, from, to int
}

// sumOn returns Σ weights[i]·terms[i] on the target mesh.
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
	aligned, bound := make([]engine.Operand, 0, len(terms)), 0.0
	var coarse []coarseTerm
	for i := range terms {
		f := &terms[i]
		if f.mesh.N == 0 {
			continue
		}
		bound += math.Abs(weights[i]) * f.refinedBound()
		if offset, same := mesh.Offset(&f.mesh, &target); same {
			aligned = append(aligned, engine.Operand{Rows: job.Use(f.data), Offset: offset, Weight: weights[i]})
		} else {
			from, to := target.Within(&f.mesh)
			coarse = append(coarse, coarseTerm{i, from, to})
		}
	}
	if len(coarse) == 0 {
		job.Check(job.Engine().Sum(dst, aligned))
		return result(job, target, dst, bound)
	}

	scratch := job.Alloc(runLength(target.N), degree+1)
	for start := 0; start < target.N; start += scratch.Len {
		end := min(start+scratch.Len, target.N)
		job.Check(job.Engine().Sum(dst.Slice(start, end), aligned))
		for i := range aligned {
			aligned[i].Offset += scratch.Len
		}
		for _, term := range coarse {
			if from, to := max(start, term.from), min(end, term.to); from < to {
				f, rows, part := &terms[term.index], scratch, dst.Slice(from, to)
				rows.Width = f.width()
				rows = rows.Slice(0, to-from)
				f.refine(job, rows, &target, from)
				job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: part, Weight: 1}, {Rows: rows, Weight: weights[term.index]}}))
			}
		}
	}
	return result(job, target, dst, bound)
}

// stretchLength returns how many rows of a result to make at a time, so that scratch of their size is a small share
// of it. A stretch is long enough to repay waking the cores or launching a kernel, and starts at an even row.
func stretchLength(job device.Job, dst engine.Rows) int {
	leastValues := 1 << 17
	if job.OnGPU() {
		leastValues = 1 << 22
	}
	return min(dst.Len, (max(leastValues/dst.Width, dst.Len/32)+63)&^63)
}

// ones returns so many rows of the constant 1.
func ones(job device.Job, cells int) engine.Rows {
	rows := job.Alloc(cells, 1)
	job.Check(job.Engine().Ramp(rows, mesh.Mesh{Kind: mesh.Uniform, N: cells, Origin: 1, Lo: 1, Hi: 1}))
	return rows
}
