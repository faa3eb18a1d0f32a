package core

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Mul returns f·q where the supports overlap.
func (f *Func) Mul(op string, q *Func) Func {
	return f.mulOn(op, f.MeshWith(op, q, mesh.Overlap), q)
}

// TimesEach returns factors[j]·f for each member j.
func (f *Func) TimesEach(op string, factors []float64) Func {
	constants := f.constants(op, factors)
	return Memberwise(op, f, &constants, func(f, c *Func) Func { return f.mulOn(op, f.mesh, c).WithOutside(OutsideOf(f)) })
}

// constants returns a member for each value, which is that on all of f's interval.
func (f *Func) constants(op string, values []float64) Func {
	if f.mesh.N == 0 {
		return empty(f.mesh, len(values), 0)
	}
	interval, err := mesh.FromBreaks([]float64{f.mesh.Lo, f.mesh.Hi})
	fault.Check(op, err)
	return Computed(op, interval, slices.Clone(values), 1)
}

func (f *Func) mulOn(op string, target mesh.Mesh, q *Func) Func {
	count, degree := f.commonCount(op, q.Count()), f.degree+q.degree
	CheckGrowth(op, degree)
	if target.N == 0 {
		return empty(target, count, degree).WithOutside(OutsideOf(f, q))
	}
	pairs := f.Width() * q.Width()
	job := device.Start(op, work(count, target.N, (pairs+1)/2), f.data, q.data)
	dst := alloc(job, count, target.N, degree+1)
	eachBatch(job, &target, f, q, func(part batch, a, b engine.Operand) { multiply(job, part.of(dst), a, b) })
	g := result(job, target, dst, float64(pairs)*f.refinedBound()*q.refinedBound()).WithCuts(f.hasCuts || q.hasCuts)
	g.outside, g.continuity = OutsideOf(f, q), int16(min(f.ContinuityOn(&target), q.ContinuityOn(&target)))
	if f.inherited != nil || q.inherited != nil {
		return g.WithInherited(g.inheritedByMul(op, f, q))
	}
	return g
}

const refitHint = "Refit brings a Poly down to degree 24 or less"

// CheckGrowth panics if an operation raises the degree too far, and names the remedy.
func CheckGrowth(op string, degree int) {
	if err := legendre.CheckDegree(degree); err != nil {
		fault.Check(op, fmt.Errorf("%w; %s", err, refitHint))
	}
}

// multiply multiplies cell by cell.
func multiply(job device.Job, dst engine.Rows, a, b engine.Operand) {
	job.Check(job.Engine().Apply(dst, a, b, engine.Stencil{Table: legendre.Product(a.Width, b.Width), Cells: 1}))
}

// Pow returns f^n on the same mesh.
func (f *Func) Pow(op string, n int) Func {
	switch {
	case n < 0:
		panic(fault.New(op, fault.Invalid, "the power %d is negative", n))
	case f.degree > 0 && n > legendre.MaxDegree/f.degree:
		panic(fault.New(op, fault.TooLarge, "power %d of degree %d is above degree %d; Compose takes any power, and %s", n, f.degree, legendre.MaxDegree, refitHint))
	case n == 1:
		return f.Like(f)
	case f.mesh.N == 0:
		return empty(f.mesh, f.Count(), n*f.degree).Like(f)
	case n == 0:
		job := device.Start(op, work(f.Count(), f.mesh.N, 1), f.data)
		return result(job, f.mesh, constantRows(job, f.Count()*f.mesh.N, 1).Shaped(f.Count(), f.mesh.N, 1), 1).WithOutside(OutsideOf(f))
	}
	g := f.power(op, n).Like(f)
	if e := f.Inherited(); e != nil {
		// |f|^(n−1) comes from the power itself: a loose estimate of |f| would be far too loose after being raised.
		factor := g.magnitude(op).Power(float64(n-1) / float64(n))
		return g.WithInherited(e.Times(factor).Scaled(float64(n)))
	}
	return g
}

// powerStep makes a power of the given width: by squaring the one before, or else by multiplying it by the base.
type powerStep struct {
	width  int
	square bool
}

// powerSteps returns the steps from f to its power n, a bound on that power's coefficients, and the cost for a cell.
func (f *Func) powerSteps(n int) (steps []powerStep, bound float64, cost int) {
	power := *f
	step := func(by *Func) {
		pairs := power.Width() * by.Width()
		power.degree, power.bound = power.degree+by.degree, float64(pairs)*power.refinedBound()*by.refinedBound()
		steps, cost = append(steps, powerStep{power.Width(), by != f}), cost+(pairs+1)/2
	}
	for bit := bits.Len(uint(n)) - 2; bit >= 0; bit-- {
		step(&power)
		if n>>bit&1 == 1 {
			step(f)
		}
	}
	return steps, power.bound, cost
}

// power takes a stretch of cells through all the steps, so that the lower powers need little memory.
func (f *Func) power(op string, n int) Func {
	steps, bound, cost := f.powerSteps(n)
	job := device.Start(op, work(f.Count(), f.mesh.N, cost), f.data)
	src, dst := f.Rows(job), alloc(job, f.Count(), f.mesh.N, n*f.degree+1)
	// The lower powers take turns in two buffers, each as wide as the last that it holds.
	var buffers [2]engine.Rows
	parts, last := batches{f.Count(), dst.Len, f.Count(), dst.Len}, len(steps)-1
	for i := max(last-2, 0); i < last; i++ {
		parts = resultBatches(job, dst)
		buffers[i%2] = alloc(job, parts.members, parts.length, steps[i].width)
	}
	for part := range parts.all {
		base := part.operand(engine.Operand{Rows: src, Weight: 1})
		power := base
		for i, step := range steps {
			next, by := part.of(dst), base
			if i < last {
				next = buffers[i%2].Shaped(part.count(), part.len(), step.width)
			}
			if step.square {
				by = power
			}
			multiply(job, next, power, by)
			power = engine.Operand{Rows: next, Weight: 1}
		}
	}
	return result(job, f.mesh, dst, bound)
}
