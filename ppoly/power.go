package ppoly

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Pow returns f(x)^n, of degree n·deg f, on the same mesh. Pow(0) is 1 on the support. It panics if n is negative.
func (f Poly) Pow(n int) Poly {
	const op = "Pow"
	switch {
	case n < 0:
		panic(fault.New(op, fault.Invalid, "the power %d is negative", n))
	case f.degree > 0 && n > legendre.MaxDegree/f.degree:
		panic(fault.New(op, fault.TooLarge, "power %d of degree %d is above degree %d", n, f.degree, legendre.MaxDegree))
	case n == 1:
		return f
	case f.mesh.N == 0:
		return Poly{mesh: f.mesh, degree: n * f.degree}
	case n == 0:
		job := device.Start(op, work(f.mesh.N, 1), f.data)
		return result(job, f.mesh, ones(job, f.mesh.N), 1)
	}
	return f.power(op, n)
}

// powerStep makes a power of the given width: by squaring the one before, or else by multiplying it by the base.
type powerStep struct {
	width  int
	square bool
}

// powerSteps returns the steps from f to its power n, a bound on that power's coefficients, and the cost for a cell.
func (f *Poly) powerSteps(n int) (steps []powerStep, bound float64, cost int) {
	power := *f
	multiply := func(by *Poly) {
		pairs := power.width() * by.width()
		power.degree, power.bound = power.degree+by.degree, float64(pairs)*power.refinedBound()*by.refinedBound()
		steps, cost = append(steps, powerStep{power.width(), by != f}), cost+(pairs+1)/2
	}
	for bit := bits.Len(uint(n)) - 2; bit >= 0; bit-- {
		multiply(&power)
		if n>>bit&1 == 1 {
			multiply(f)
		}
	}
	return steps, power.bound, cost
}

// power takes a stretch of cells through all the steps, so that the lower powers need little memory.
func (f *Poly) power(op string, n int) Poly {
	steps, bound, cost := f.powerSteps(n)
	job := device.Start(op, work(f.mesh.N, cost), f.data)
	src, dst := job.Use(f.data), job.Alloc(f.mesh.N, n*f.degree+1)
	// The lower powers take turns in two buffers, each as wide as the last that it holds.
	var buffers [2]engine.Rows
	length, last := dst.Len, len(steps)-1
	for i := max(last-2, 0); i < last; i++ {
		length = stretchLength(job, dst)
		buffers[i%2] = job.Alloc(length, steps[i].width)
	}
	for from := 0; from < dst.Len; from += length {
		to := min(from+length, dst.Len)
		base := engine.Operand{Rows: src, Offset: from, Weight: 1}
		power := base
		for i, step := range steps {
			next, by := dst.Slice(from, to), base
			if i < last {
				next = buffers[i%2]
				next.Width = step.width
				next = next.Slice(0, to-from)
			}
			if step.square {
				by = power
			}
			job.Check(job.Engine().Multiply(next, power, by))
			power = engine.Operand{Rows: next, Weight: 1}
		}
	}
	return result(job, f.mesh, dst, bound)
}
