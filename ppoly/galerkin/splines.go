package galerkin

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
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
func (e Ends) dropped(degree int) (left, right int) {
	if e < Free || e > ZeroBoth {
		refuse("ends is %d; use Free, ZeroLeft, ZeroRight or ZeroBoth", e)
	}
	if e != Free && degree == 0 {
		refuse("splines of degree 0 take no boundary condition")
	}
	return int(e & ZeroLeft), int(e&ZeroRight) / 2
}

// Grid returns the cells+1 evenly spaced points from lo to hi. It panics unless lo < hi are finite and cells ≥ 1.
func Grid(lo, hi float64, cells int) []float64 {
	return chain("galerkin.Grid", func() []float64 { return grid(lo, hi, cells) })
}

func grid(lo, hi float64, cells int) []float64 {
	if cells < 1 {
		refuse("%d cells; there must be at least one", cells)
	}
	check(limit.Values(cells, 1))
	m := must(mesh.Even(lo, hi, cells))
	return m.Breaks()
}

// BSplines returns the B-splines of a degree on any knots, from left to right. They span all splines from the first
// knot to the last, and with Free ends they sum to 1 there.
//
// Knots must not decrease. At an inner knot that comes k times, up to degree+1, the splines have degree−k continuous
// derivatives. The end knots count degree+1 times, however often they are given.
func BSplines(knots []float64, degree int, ends Ends) (*Basis, error) {
	return fault.Try("galerkin.BSplines", func() *Basis {
		check(bspline.CheckDegree(degree))
		check(bspline.CheckKnots(knots))
		for len(knots) > 1 && knots[1] == knots[0] {
			knots = knots[1:]
		}
		if len(knots) < 2 {
			refuse("there must be at least two different knots")
		}
		knots = knots[:slices.Index(knots, knots[len(knots)-1])+1]
		for i := degree + 1; i < len(knots); i++ {
			if knots[i] == knots[i-degree-1] {
				refuse("the knot %v comes more than %d times, the most that degree %d allows", knots[i], degree+1, degree)
			}
		}
		return packSplines(bspline.Clamped(knots, degree), ends)
	})
}

func packSplines(s bspline.Basis, ends Ends) *Basis {
	first, right := ends.dropped(s.Degree)
	end, width := s.Len()-right, s.Degree+1
	if first >= end {
		refuse("no spline of degree %d on one cell vanishes at both ends", s.Degree)
	}
	breaks, spans := s.Cells()
	m := must(mesh.FromBreaks(breaks))
	p := newPacker(end-first, len(spans)*width, s.Degree)
	offsets := make([]int, end) // B-spline j has cell i of the mesh as packed cell i+offsets[j]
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
