// Package shrink finds smaller forms of a piecewise polynomial. Every error that it takes or returns is absolute, and
// bounds the maximum norm: since |p_k| ≤ 1, a row is nowhere larger than the sum of its absolute coefficients.
package shrink

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Function is a mesh and its Legendre rows, end to end. The rows are read-only.
type Function struct {
	Mesh  mesh.Mesh
	Rows  []float64
	Width int
}

func (f *Function) row(i int) []float64 { return f.Rows[i*f.Width : (i+1)*f.Width] }

func height(row []float64) (sum float64) {
	for _, c := range row {
		sum += math.Abs(c)
	}
	return sum
}

// rounding returns the change to a row that splitting it and joining it again can cause.
func rounding(row []float64) (sum float64) {
	for k, c := range row {
		sum += 0x1p-51 * math.Abs(c) * float64(4+len(row)+k*k)
	}
	return sum
}

// Size returns the largest |f| at Chebyshev points of each cell. It is at most the maximum, and over 0.9 of it.
func (f *Function) Size() (size float64) {
	points := make([]float64, 4*f.Width-3)
	for i := 1; i < len(points); i++ {
		points[i] = (1 - math.Cos(math.Pi*float64(i)/float64(len(points)-1))) / 2
	}
	for i := range f.Mesh.N {
		size = max(size, math.Abs(f.Rows[i*f.Width])) // the means spare most cells a closer look
	}
	for i := range f.Mesh.N {
		if row := f.row(i); height(row) > size {
			for _, t := range points {
				size = max(size, math.Abs(legendre.Eval(row, t)))
			}
		}
	}
	return size
}

// Trim returns the range of cells that remains without the negligible ones at either end.
func (f *Function) Trim(allowed float64) (from, to int, bound float64) {
	negligible := func(i int) bool {
		h := height(f.row(i))
		if h <= allowed {
			bound = max(bound, h)
		}
		return h <= allowed
	}
	for to = f.Mesh.N; from < to && negligible(from); {
		from++
	}
	for from < to && negligible(to-1) {
		to--
	}
	return from, to, bound
}

// LowerDegree returns f without the top coefficients that no cell needs.
func (f *Function) LowerDegree(allowed float64) (low Function, bound float64) {
	width := 1
	for i := 0; i < f.Mesh.N && width < f.Width; i++ {
		row := f.row(i)
		for limit := max(allowed, rounding(row)); height(row[width:]) > limit; {
			width++
		}
	}
	if width == f.Width {
		return *f, 0
	}
	low = Function{f.Mesh, make([]float64, f.Mesh.N*width), width}
	for i := range f.Mesh.N {
		copy(low.row(i), f.row(i))
		bound = max(bound, height(f.row(i)[width:]))
	}
	return low, bound
}
