package ppoly

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// New returns the function that is Σ_k coeffs[i][k]·t^k on cell i of p, where t runs from 0 to 1 across the cell.
// There is one row for each cell; all have the same length and finite entries. They are copied.
func New(p Piece, coeffs [][]float64) (Poly, error) {
	m, err := p.mesh()
	return fromRows("New", m, err, coeffs, true)
}

// FromLegendre is like [New], for the function Σ_k rows[i][k]·P_k(2t − 1), where P_k is the Legendre polynomial with
// P_k(1) = 1. Unlike powers, these rows lose no accuracy at high degree.
func FromLegendre(p Piece, rows [][]float64) (Poly, error) {
	m, err := p.mesh()
	return fromRows("FromLegendre", m, err, rows, false)
}

// FromBreaks is like [New], on the cells between any increasing breakpoints.
// Breakpoints that form a [Piece] give a dyadic mesh.
func FromBreaks(breaks []float64, coeffs [][]float64) (Poly, error) {
	m, err := meshOfBreaks(breaks)
	return fromRows("FromBreaks", m, err, coeffs, true)
}

// FromBreaksLegendre is like [FromLegendre], on the cells between any increasing breakpoints.
func FromBreaksLegendre(breaks []float64, rows [][]float64) (Poly, error) {
	m, err := meshOfBreaks(breaks)
	return fromRows("FromBreaksLegendre", m, err, rows, false)
}

// meshOfBreaks copies a user's breakpoints. None at all are those of the zero value.
func meshOfBreaks(breaks []float64) (mesh.Mesh, error) {
	if len(breaks) == 0 {
		return mesh.Mesh{}, nil
	}
	return mesh.FromBreaks(slices.Clone(breaks))
}

func fromRows(op string, m mesh.Mesh, meshErr error, rows [][]float64, powers bool) (Poly, error) {
	if meshErr != nil {
		return Poly{}, fault.Wrap(op, meshErr)
	}
	width, err := checkShape(rows, m.N)
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	values := cpu.Unzeroed(m.N * width)[:0]
	for _, row := range rows {
		values = append(values, row...)
	}
	build := fromValues
	if powers {
		build = fromPowers
	}
	f, err := build(m, values, width)
	return f, fault.Wrap(op, err)
}

func checkShape(rows [][]float64, cells int) (width int, err error) {
	if len(rows) != cells {
		return 0, fault.Cause(fault.Invalid, "%d rows of coefficients for %d cells", len(rows), cells)
	}
	if cells == 0 {
		return 1, nil
	}
	width = len(rows[0])
	for i, row := range rows {
		if len(row) == 0 {
			return 0, fault.Cause(fault.Invalid, "row %d is empty", i)
		}
		if len(row) != width {
			return 0, fault.Cause(fault.Invalid, "ragged rows: row %d has %d coefficients, and row 0 has %d", i, len(row), width)
		}
	}
	if err := checkDegree(width - 1); err != nil {
		return 0, err
	}
	return width, limit.Values(cells, width)
}

// fromValues returns the Poly that owns these Legendre rows, laid end to end, if all are finite.
func fromValues(m mesh.Mesh, values []float64, width int) (Poly, error) {
	f := Poly{mesh: m, degree: width - 1}
	for i, v := range values {
		if size := math.Abs(v); !(size <= f.bound) {
			if v-v != 0 {
				return Poly{}, fault.Cause(fault.Invalid, "coefficient %d of row %d is %v", i%width, i/width, v)
			}
			f.bound = size
		}
	}
	if m.N > 0 {
		f.data = device.FromHost(values, width)
	}
	return f, nil
}

// fromPowers is like fromValues for powers of t, which it converts in place.
func fromPowers(m mesh.Mesh, values []float64, width int) (Poly, error) {
	f, err := fromValues(m, values, width)
	if err != nil {
		return Poly{}, err
	}
	convertRows(values, legendre.FromPowers(width))
	if f.bound *= float64(width); f.bound < safeBound {
		return f, nil
	}
	if f, err = fromValues(m, values, width); err != nil {
		return Poly{}, fault.Cause(fault.TooLarge, "the function's values overflow float64")
	}
	return f, nil
}

// convertRows applies a square table to each row, in place.
func convertRows(values []float64, table *legendre.Table) {
	width := len(table.Terms)
	parallel.For(len(values)/width, parallel.Grain(table.Size), func(from, to int) {
		var old [legendre.MaxWidth]float64
		for i := from; i < to; i++ {
			row := values[i*width : (i+1)*width]
			copy(old[:], row)
			table.Apply(row, old[:width], 1)
		}
	})
}

// Zero returns the zero function on the mesh p, with room for the given degree. It panics if either is invalid.
func Zero(p Piece, degree int) Poly {
	const op = "Zero"
	fault.Check(op, checkDegree(degree))
	return sumOn(op, p.mustMesh(op), degree, nil, nil)
}

// Box returns the function that is 1 on [lo, hi]. It panics unless lo < hi and both are finite.
func Box(lo, hi float64) Poly {
	m, err := mesh.FromBreaks([]float64{lo, hi})
	return Must(fromRows("Box", m, err, [][]float64{{1}}, false))
}

// BSpline returns the cardinal B-spline N_order on [0, order], of degree order−1. N_1 is the unit box, and
// N_{m+1} = N_m ∗ N_1. It panics unless 1 ≤ order ≤ 256.
func BSpline(order int) Poly {
	const op = "BSpline"
	if order < 1 {
		panic(fault.New(op, fault.Invalid, "order %d is below 1", order))
	}
	fault.Check(op, checkDegree(order-1))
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
	return Must(fromValues(Piece{B: order}.mustMesh(op), rows, order))
}

// computed is fromValues for rows that an operation made on the host from finite ones.
func computed(op string, m mesh.Mesh, values []float64, width int) Poly {
	f, err := fromValues(m, values, width)
	if err != nil {
		panic(fault.New(op, fault.TooLarge, "the result's coefficients overflow float64"))
	}
	return f
}
