package galerkin

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const kindBSpline = "B-spline"

// Ends says at which ends of its interval every function of a basis vanishes.
type Ends int

// The boundary conditions of a basis. A [Problem] imposes its own, so Free suits every problem; the others give the
// matrices of one whose ends are fixed.
const (
	Free Ends = iota
	ZeroLeft
	ZeroRight
	ZeroBoth
)

// dropped returns how many B-splines the ends remove on each side.
func (e Ends) dropped(op string, degree int) (left, right int) {
	if e < Free || e > ZeroBoth {
		panic(fault.New(op, fault.Invalid, "ends is %d; use Free, ZeroLeft, ZeroRight or ZeroBoth", e))
	}
	if e != Free && degree == 0 {
		panic(fault.New(op, fault.Invalid, "splines of degree 0 take no boundary condition"))
	}
	return int(e & ZeroLeft), int(e&ZeroRight) / 2
}

// Grid returns the cells+1 evenly spaced points from lo to hi. It panics unless lo < hi are finite and cells ≥ 1.
func Grid(lo, hi float64, cells int) []float64 {
	return grid("galerkin.Grid", lo, hi, cells)
}

func grid(op string, lo, hi float64, cells int) []float64 {
	if cells < 1 {
		panic(fault.New(op, fault.Invalid, "%d cells; there must be at least one", cells))
	}
	fault.Check(op, limit.Values(cells, 1))
	m, err := mesh.Even(lo, hi, cells)
	fault.Check(op, err)
	return m.Breaks()
}

// BSplines returns the B-splines of a degree on any knots, from left to right. They span all splines from the first
// knot to the last, and with Free ends they sum to 1 there.
//
// Knots must not decrease. At an inner knot that comes k times, up to degree+1, the splines have degree−k continuous
// derivatives. The end knots count degree+1 times, however often they are given.
func BSplines(knots []float64, degree int, ends Ends) (*Basis, error) {
	const op = "galerkin.BSplines"
	return fault.Try(op, func() *Basis {
		fault.Check(op, legendre.CheckDegree(degree))
		fault.Check(op, bspline.CheckKnots(knots))
		for len(knots) > 1 && knots[1] == knots[0] {
			knots = knots[1:]
		}
		if len(knots) < 2 {
			panic(fault.New(op, fault.Invalid, "there must be at least two different knots"))
		}
		knots = knots[:slices.Index(knots, knots[len(knots)-1])+1]
		for i := degree + 1; i < len(knots); i++ {
			if knots[i] == knots[i-degree-1] {
				panic(fault.New(op, fault.Invalid, "the knot %v comes more than %d times, the most that degree %d allows", knots[i], degree+1, degree))
			}
		}
		return packSplines(op, bspline.Clamped(knots, degree), ends)
	})
}

func packSplines(op string, s bspline.Basis, ends Ends) *Basis {
	first, right := ends.dropped(op, s.Degree)
	end, width := s.Len()-right, s.Degree+1
	if first >= end {
		panic(fault.New(op, fault.Invalid, "no spline of degree %d on one cell vanishes at both ends", s.Degree))
	}
	breaks, spans := s.Cells()
	m, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	p := newPacker(op, end-first, len(spans)*width, s.Degree)
	offsets := make([]int, end) // the piece of B-spline j on mesh cell i is packed cell i+offsets[j]
	for j, cell := first, 0; j < end; j++ {
		for spans[cell] < j {
			cell++
		}
		offsets[j] = len(p.cells)/p.stride - cell
		for i := cell; i < len(spans) && spans[i] <= j+s.Degree; i++ {
			p.addCell(breaks[i], breaks[i+1])
		}
		p.endFunction()
	}
	parallel.For(len(spans), parallel.Grain(width*width*width), func(from, to int) {
		rows := make([]float64, width*width)
		for i := from; i < to; i++ {
			s.Rows(rows, spans[i])
			for k := range width {
				if j := spans[i] - s.Degree + k; j >= first && j < end {
					copy(p.cells[(i+offsets[j])*p.stride+engine.PackHeader:], rows[k*width:][:width])
				}
			}
		}
	})
	b := p.basis(kindBSpline, m)
	b.splines, b.ends = s, ends
	return b
}
