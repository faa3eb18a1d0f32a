package ppoly

import (
	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// New returns the function that is Σ_k coeffs[i][k]·t^k on cell i of p, where t runs from 0 to 1 across the cell.
// There is one row for each cell; all have the same length and finite entries. They are copied.
func New(p Piece, coeffs [][]float64) (Poly, error) {
	return fromRows("New", p.mesh, coeffs, core.FromPowers)
}

// FromLegendre is like [New], for the function Σ_k rows[i][k]·P_k(2t − 1), where P_k is the Legendre polynomial with
// P_k(1) = 1. Unlike powers, these rows lose no accuracy at high degree.
func FromLegendre(p Piece, rows [][]float64) (Poly, error) {
	return fromRows("FromLegendre", p.mesh, rows, core.FromLegendre)
}

// FromBreaks is like [New], on the cells between any increasing breakpoints.
// Breakpoints that form a [Piece] give a dyadic mesh.
func FromBreaks(breaks []float64, coeffs [][]float64) (Poly, error) {
	return fromRows("FromBreaks", breakList(breaks).mesh, coeffs, core.FromPowers)
}

// FromBreaksLegendre is like [FromLegendre], on the cells between any increasing breakpoints.
func FromBreaksLegendre(breaks []float64, rows [][]float64) (Poly, error) {
	return fromRows("FromBreaksLegendre", breakList(breaks).mesh, rows, core.FromLegendre)
}

// fromRows copies a user's rows, and has build check and convert them.
func fromRows(op string, cells func(op string) mesh.Mesh, rows [][]float64, build func(mesh.Mesh, []float64, int) (core.Func, error)) (Poly, error) {
	return fault.Try(op, func() Poly {
		m := cells(op)
		width, err := core.CheckShape(rows, m.N)
		fault.Check(op, err)
		values := cpu.Unzeroed(m.N * width)[:0]
		for _, row := range rows {
			values = append(values, row...)
		}
		f, err := build(m, values, width)
		fault.Check(op, err)
		return Poly(f)
	})
}

// Zero returns the zero function on the mesh p, with room for the given degree. It panics if either is invalid.
func Zero(p Piece, degree int) Poly { return Poly(core.Zero("Zero", p.mesh("Zero"), degree)) }

// Box returns the function that is 1 on [lo, hi]. It panics unless lo < hi and both are finite.
func Box(lo, hi float64) Poly {
	return Must(fromRows("Box", breakList{lo, hi}.mesh, [][]float64{{1}}, core.FromLegendre))
}

// BSpline returns the cardinal B-spline N_order on [0, order], of degree order−1. N_1 is the unit box, and
// N_{m+1} = N_m ∗ N_1. It panics unless 1 ≤ order ≤ 256.
func BSpline(order int) Poly {
	const op = "BSpline"
	if order < 1 {
		panic(fault.New(op, fault.Invalid, "order %d is below 1", order))
	}
	fault.Check(op, legendre.CheckDegree(order-1))
	// (m−1)·N_m(x) = x·N_{m−1}(x) + (m − x)·N_{m−1}(x − 1). Unlike convolution, this keeps the tiny end cells accurate.
	rows := []float64{1}
	for m := 2; m <= order; m++ {
		next, term, timesLine := make([]float64, m*m), make([]float64, m), legendre.Product(m-1, 2)
		for i := range m - 1 {
			middle := float64(i) + 0.5
			for shift, line := range [][]float64{{middle, 0.5}, {float64(m-1) - middle, -0.5}} {
				timesLine.ApplyPair(term, rows[i*(m-1):], line)
				floats.AddScaled(next[(i+shift)*m:][:m], 1/float64(m-1), term)
			}
		}
		rows = next
	}
	return Poly(core.Computed(op, Piece{B: order}.mesh(op), rows, order).WithContinuity(order - 1))
}
