package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// Description is a Poly as plain data. New(d.Piece, d.Coeffs) takes it back if the mesh is dyadic, and
// FromBreaks(d.Breaks, d.Coeffs) otherwise.
type Description struct {
	Piece  Piece     // the mesh, if it is dyadic
	Breaks []float64 // the mesh if it is not dyadic, and otherwise nil
	Degree int
	Coeffs [][]float64 // one row a cell, in ascending powers of t
}

// Description returns the mesh, the degree and the coefficients in powers of t. On an oscillating cell, powers lose
// nearly a digit for each degree; [Poly.Legendre] loses none.
func (f Poly) Description() Description {
	d := Description{Degree: f.core().Degree(), Coeffs: f.allRows("Description", true)}
	if f.Dyadic() {
		d.Piece = f.Support()
	} else {
		d.Breaks = f.Breaks()
	}
	return d
}

// Legendre returns the stored rows, one a cell: f = Σ_k row[k]·P_k(2t − 1). [FromLegendre] and [FromBreaksLegendre]
// take them back exactly.
func (f Poly) Legendre() [][]float64 { return f.allRows("Legendre", false) }

func (f *Poly) allRows(op string, powers bool) [][]float64 {
	const headerWords = 3
	width := f.core().Width()
	fault.Check(op, limit.Values(f.cells().N, width+headerWords))
	values := make([]float64, f.cells().N*width)
	f.core().Data().Read(op, values, 0)
	if powers {
		core.ConvertRows(values, legendre.ToPowers(width))
		core.Computed(op, *f.cells(), values, width) // powers can overflow where the function does not
	}
	rows := make([][]float64, f.cells().N)
	for i := range rows {
		rows[i] = values[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

// LegendreInto fills dst with the Legendre rows of the cells from first on, end to end. It lets a program walk
// through a large Poly in little memory. It panics unless dst holds a whole number of rows, all of which exist.
func (f Poly) LegendreInto(dst []float64, first int) {
	const op = "LegendreInto"
	if len(dst)%f.core().Width() != 0 || first < 0 || first > f.cells().N-len(dst)/f.core().Width() {
		panic(fault.New(op, fault.Invalid, "%d values from cell %d on, of %d rows of %d", len(dst), first, f.cells().N, f.core().Width()))
	}
	f.core().Data().Read(op, dst, first*f.core().Width())
}

// Coeffs returns the coefficients of cell i in ascending powers of t. It panics unless 0 ≤ i < Len(), and with
// [ErrTooLarge] if they overflow float64, as they may at a high degree although the function does not.
func (f Poly) Coeffs(i int) []float64 {
	const op = "Coeffs"
	if i < 0 || i >= f.cells().N {
		panic(fault.New(op, fault.Invalid, "cell %d of %d", i, f.cells().N))
	}
	powers := powersOf(f.core().ReadRow(op, i))
	if !finite.All(powers...) {
		panic(fault.New(op, fault.TooLarge, "the powers of cell %d overflow float64; use Legendre", i))
	}
	return powers
}

// powersOf returns a Legendre row in powers of t. Those that overflow are not finite.
func powersOf(row []float64) []float64 {
	powers := make([]float64, len(row))
	legendre.ToPowers(len(row)).Apply(powers, row, 1)
	return powers
}
