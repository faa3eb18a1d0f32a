package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Project returns the L2 projection of f on a dyadic mesh: the g of the given degree on p that makes ‖f − g‖ least.
// It is exact for any f, and keeps the integral over every cell of p. It panics if p or the degree is invalid.
func (f Poly) Project(p Piece, degree int) Poly {
	const op = "Project"
	m := p.mustMesh(op)
	fault.Check(op, checkProjection(&m, degree))
	return f.projected(op, m, degree)
}

// ProjectBreaks is like [Poly.Project], on the cells between any increasing breakpoints.
func (f Poly) ProjectBreaks(breaks []float64, degree int) (Poly, error) {
	const op = "ProjectBreaks"
	m, err := meshOfBreaks(breaks)
	return projectionOf(op, m, err, degree, func() (Poly, error) { return f, nil })
}

// Project returns the L2 projection of a Go function on a dyadic mesh, to about machine precision even if f has kinks
// or jumps inside cells. It samples f as [Approximate] does, and fails where that would.
func Project(f func(float64) float64, p Piece, degree int) (Poly, error) {
	const op = "Project"
	m, err := p.mesh()
	return projectionOf(op, m, err, degree, func() (Poly, error) { return approximateOn(op, f, m, nil) })
}

// ProjectBreaks is like [Project], on the cells between any increasing breakpoints.
func ProjectBreaks(f func(float64) float64, breaks []float64, degree int) (Poly, error) {
	const op = "ProjectBreaks"
	m, err := meshOfBreaks(breaks)
	return projectionOf(op, m, err, degree, func() (Poly, error) { return approximateOn(op, f, m, nil) })
}

// projectionOf checks the target before it has the source built, which may be slow.
func projectionOf(op string, m mesh.Mesh, err error, degree int, source func() (Poly, error)) (Poly, error) {
	if err == nil {
		err = checkProjection(&m, degree)
	}
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	f, err := source()
	if err != nil {
		return Poly{}, err
	}
	var g Poly
	err = Try(func() { g = f.projected(op, m, degree) })
	return g, err
}

func checkProjection(m *mesh.Mesh, degree int) error {
	if err := checkDegree(degree); err != nil {
		return err
	}
	return limit.Values(m.N, degree+1)
}

func (f *Poly) projected(op string, target mesh.Mesh, degree int) Poly {
	width := degree + 1
	values := make([]float64, target.N*width)
	if f.mesh.N == 0 || target.N == 0 {
		return computed(op, target, values, width)
	}
	p := projector{&f.mesh, f.data.Host(op), f.width(), parallel.Grain(4 * (width*width + f.width()))}
	grain := max(1, min(p.grain/(1+f.mesh.N/target.N), parallel.Grain(4*p.width*p.width)))
	parallel.For(target.N, grain, func(from, to int) {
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
			p.project(values[i*width:(i+1)*width], lo, hi, first, last+1, &room)
		}
	})
	return computed(op, target, values, width)
}

// projector projects a function on one cell at a time.
type projector struct {
	mesh  *mesh.Mesh
	rows  []float64
	width int
	grain int // how many of the function's cells make a chunk of work
}

// projectionRoom is one goroutine's scratch.
type projectionRoom struct {
	window  legendre.Window
	scratch [2*legendre.MaxWidth + 2]float64
}

// project fills dst, which is zero, with the projection on [lo, hi] of the cells from from to to−1.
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
		row := room.window.Onto(a, b, p.rows[cell*p.width:][:p.width], left, right)
		if a == lo && b == hi {
			copy(dst, row)
		} else {
			legendre.AddProjection(dst, row, (a-lo)/(hi-lo), (b-a)/(hi-lo), room.scratch[:])
		}
	}
}
