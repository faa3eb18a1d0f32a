package core

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Integrals returns each member's integral over the part of [lo, hi] that has cells. It panics if a finite limit
// lies where f is not known.
func (f *Func) Integrals(op string, lo, hi float64) []float64 {
	f.CheckLimits(op, lo, hi)
	m := &f.mesh
	if lo, hi = max(lo, m.Lo), min(hi, m.Hi); lo >= hi {
		return make([]float64, f.Count())
	}
	// Whole cells go to the engine, and the cut cells at the ends are done here.
	first, last := m.Find(lo), m.Find(hi)+1
	cutFirst := lo > m.Break(first)
	if cutFirst {
		first++
	}
	cutLast := first < last && hi < m.Break(last)
	if cutLast {
		last--
	}
	sums := cpu.Unzeroed(f.Count())
	if first >= last {
		clear(sums)
	} else {
		job := device.StartForHost(op, f.Count(), f.data)
		job.Check(job.Engine().Integrate(sums, engine.Operand{Rows: f.Rows(job), Weight: 1}, engine.Operand{}, *m, first, last))
	}
	ends := make([]float64, 0, 1)
	if cutFirst {
		ends = f.addPartOfCell(op, ends, first-1, lo, min(hi, m.Break(first)))
	}
	if cutLast {
		ends = f.addPartOfCell(op, ends, last, m.Break(last), hi)
	}
	for j, end := range ends {
		sums[j] += end
	}
	if f.refinedBound()*(hi-lo) < SafeBound {
		return sums
	}
	return checkedResults(op, sums)
}

// checkedResults panics if a value has overflowed.
func checkedResults(op string, values []float64) []float64 {
	if !finite.Is(floats.Sum(values)) { // quicker than a test of each value
		for _, v := range values {
			finite.Result(op, v)
		}
	}
	return values
}

// addPartOfCell adds each member's integral over part of one cell to sums, which it extends with zeros. It takes the mean
// there, so a short interval suffers no cancellation.
func (f *Func) addPartOfCell(op string, sums []float64, cell int, lo, hi float64) []float64 {
	var window legendre.Window
	sums = append(sums, make([]float64, f.Count()-len(sums))...)
	for j, rows := 0, f.Column(op, cell); j < len(sums); j++ {
		sums[j] += window.Onto(lo, hi, rows[j*f.Width():][:f.Width()], f.mesh.Break(cell), f.mesh.Break(cell+1))[0] * (hi - lo)
	}
	return sums
}

// Dots returns ∫ f·q for each member.
func (f *Func) Dots(op string, q *Func) []float64 {
	count, target := f.commonCount(op, q.Count()), CommonMesh(op, &f.mesh, &q.mesh, mesh.Overlap, mesh.Leeway{Inside: true})
	both := make([]float64, 2*count)
	sums, run := both[:count:count], both[count:]
	if target.N == 0 {
		return sums
	}
	job := device.StartForHost(op, count, f.data, q.data)
	eachBatch(job, &target, f, q, func(part batch, a, b engine.Operand) {
		a.Offset, b.Offset = a.Offset-part.from, b.Offset-part.from
		job.Check(job.Engine().Integrate(run[:part.count()], a, b, target, part.from, part.to))
		floats.Add(sums[part.first:part.last], run[:part.count()])
	})
	return checkedResults(op, sums)
}

// Norms returns each member's L2 norm, even where its square is too large or too small for float64.
func (f *Func) Norms(op string) []float64 {
	norms := make([]float64, f.Count())
	if f.mesh.N == 0 {
		return norms
	}
	job := device.StartForHost(op, f.Count(), f.data)
	rows := engine.Operand{Rows: f.Rows(job), Weight: 1}
	job.Check(job.Engine().Integrate(norms, rows, rows, f.mesh, 0, f.mesh.N))
	var extreme []int // the members that need a scale of their own
	for j, square := range norms {
		if norms[j] = math.Sqrt(square); !(square > 1e-200*max(1, f.mesh.Hi-f.mesh.Lo) && square <= math.MaxFloat64) {
			extreme = append(extreme, j)
		}
	}
	switch {
	case extreme == nil:
	case f.Count() > 1:
		f.EachOf(op, extreme, func(j int, member *Func) { norms[j] = member.Norms(op)[0] })
	default:
		rows.Weight = f.UnitScale(op)
		job.Check(job.Engine().Integrate(norms, rows, rows, f.mesh, 0, f.mesh.N))
		norms[0] = finite.Result(op, math.Sqrt(norms[0])/rows.Weight)
	}
	return norms
}

// Moments returns ∫ (x − centre)^n·f(x) dx for each member, for n up to legendre.MaxDegree.
func (f *Func) Moments(op string, n int, centre float64) []float64 {
	m, rows, width, grain := &f.mesh, f.Host(op), f.Width(), parallel.Grain(8+n*n)
	chunks := parallel.Chunks(m.N, grain)
	parts, moments := make([]float64, f.Count()*chunks), make([]float64, f.Count())
	parallel.ForEach(f.Count(), m.N, grain, func(member, from, to int) {
		var sum rounding.Total
		scratch := make([]float64, n+1)
		for i := from; i < to; i++ {
			step := m.Width(i)
			sum.Add(step * legendre.Moment(rows[(member*m.N+i)*width:][:width], n, m.Break(i)-centre+step/2, step/2, scratch))
		}
		parts[member*chunks+from/grain] = sum.Value()
	})
	for j := range moments {
		moments[j] = finite.Result(op, floats.SumCompensated(parts[j*chunks:][:chunks]))
	}
	return moments
}
