package core

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// CheckProjection returns an error unless a function of the degree fits on the mesh.
func CheckProjection(m *mesh.Mesh, degree int) error {
	if err := legendre.CheckDegree(degree); err != nil {
		return err
	}
	return limit.Values(m.N, degree+1)
}

// Project returns the L2 projection of f on any mesh, at the given degree.
func (f *Func) Project(op string, target mesh.Mesh, degree int) Func {
	fault.Check(op, CheckProjection(&target, degree))
	if target.N == 0 {
		return empty(target, f.Count(), degree)
	}
	width := degree + 1
	fault.Check(op, limit.Values(f.Count()*target.N, width))
	values := make([]float64, f.Count()*target.N*width)
	if f.mesh.N == 0 {
		return Computed(op, target, values, width)
	}
	sourceGrain := parallel.Grain(4 * (width*width + f.Width()))
	grain := max(1, min(sourceGrain/(1+f.mesh.N/target.N), parallel.Grain(4*f.Width()*f.Width())))
	parallel.ForEach(f.Count(), target.N, grain, func(member, from, to int) {
		p := projector{f.Member(op, member), sourceGrain}
		var room projectionRoom
		last := f.mesh.Find(target.Break(from))
		for i := from; i < to; i++ {
			lo, hi := target.Break(i), target.Break(i+1)
			if hi <= f.mesh.Lo || lo >= f.mesh.Hi {
				continue
			}
			first := last
			if f.mesh.Break(first+1) <= lo {
				first++
			}
			for last = first; last < f.mesh.N-1 && f.mesh.Break(last+1) < hi; {
				last++
			}
			p.project(values[(member*target.N+i)*width:][:width], lo, hi, first, last+1, &room)
		}
	})
	return Computed(op, target, values, width).WithInherited(f.inheritedOn(&target, degree))
}

// projector projects a function on one cell at a time.
type projector struct {
	Func
	grain int // how many of the function's cells make a chunk of work
}

// projectionRoom is one goroutine's scratch.
type projectionRoom struct {
	window  legendre.Window
	scratch [2*legendre.MaxWidth + 2]float64
}

// project fills dst, which is zero, with the projection on [lo, hi] of the cells [from, to).
func (p *projector) project(dst []float64, lo, hi float64, from, to int, room *projectionRoom) {
	if to-from <= p.grain {
		p.add(dst, lo, hi, from, to, room)
		return
	}
	sums := make([]float64, parallel.Chunks(to-from, p.grain)*len(dst))
	parallel.For(to-from, p.grain, func(a, b int) {
		var sum [legendre.MaxWidth]float64
		p.add(sum[:len(dst)], lo, hi, from+a, from+b, new(projectionRoom))
		copy(sums[a/p.grain*len(dst):], sum[:len(dst)])
	})
	for i, v := range sums {
		dst[i%len(dst)] += v
	}
}

// add is project on one goroutine.
func (p *projector) add(dst []float64, lo, hi float64, from, to int, room *projectionRoom) {
	for cell := from; cell < to; cell++ {
		left, right := p.mesh.Break(cell), p.mesh.Break(cell+1)
		a, b := max(left, lo), min(right, hi)
		row := room.window.Onto(a, b, p.Row(cell), left, right)
		if a == lo && b == hi {
			copy(dst, row)
		} else {
			legendre.AddProjection(dst, row, (a-lo)/(hi-lo), (b-a)/(hi-lo), room.scratch[:])
		}
	}
}
