package cpu

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Weigh implements engine.Engine.
func (Engine) Weigh(dst, gains engine.Rows, m engine.Moments) error {
	terms := monomial.Basis(m.Points.Width, m.Degree)
	parallel.For(dst.Len, max(16, parallel.Grain(dst.Width*len(terms)*len(terms)/8)), func(from, to int) {
		f := newLocalFit(&m, terms, dst.Width-1)
		for i := from; i < to; i++ {
			gains.Host[i] = f.weigh(dst.Row(i), i)
		}
	})
	return nil
}

// localFit is the workspace for one target. With A the windowed Vandermonde matrix and b the operator applied to each
// term, the weights are e·z for the minimum-norm z with Aᵀz = b. The nearest neighbour's row of A is (e_0, 0, …, 0), and
// is stored separately.
type localFit struct {
	*engine.Moments
	terms   []monomial.Term
	offsets engine.Rows // a row for each axis
	columns engine.Rows // of A, and after factoring of Q
	top     []float64   // the nearest neighbour's row
	window  []float64
	squares []float64 // of the pivots
	moments []float64 // b, and after factoring the coefficients of z in Q
}

func newLocalFit(m *engine.Moments, terms []monomial.Term, others int) *localFit {
	rows := func(n int) engine.Rows { return engine.Rows{Host: make([]float64, n*others), Len: n, Width: others} }
	return &localFit{
		Moments: m, terms: terms, offsets: rows(m.Points.Width), columns: rows(len(terms)), top: make([]float64, len(terms)),
		window: make([]float64, others), squares: make([]float64, len(terms)), moments: make([]float64, len(terms)),
	}
}

func (f *localFit) weigh(weights []float64, i int) (gain float64) {
	if boosted, floor := f.assemble(i); !f.factor(boosted, floor) {
		clear(weights)
		return engine.Degenerate
	}
	// Building z backwards, and subtracting its component along each column, corrects for Q's loss of orthogonality.
	z, z0 := weights[1:], 0.0
	clear(z)
	for c := len(f.terms) - 1; c >= 0; c-- {
		column := f.columns.Row(c)
		share := (f.moments[c] - f.top[c]*z0 - floats.Dot(column, z)) / f.squares[c]
		floats.AddScaled(z, share, column)
		z0 += share * f.top[c]
	}
	floats.Mul(z, f.window)
	weights[0] = f.Operator[0]
	for _, w := range z {
		gain += math.Abs(w)
	}
	return gain
}

var windowEdge = math.Exp(-engine.Decay)

// assemble fills A and b. It returns e_0, and the least pivot that a term of order 0 may have.
func (f *localFit) assemble(i int) (boosted, floor float64) {
	target, indices := f.Targets.Row(i), engine.Indices(f.Neighbours.Row(i))
	centre, decay := f.Points.Row(int(indices[0])), -engine.Decay/f.Reaches.Host[i]
	window := func(squared float64) float64 { return max(math.Exp(decay*squared)-windowEdge, 0) }
	// This loop only loads, so that its cache misses overlap.
	for j, index := range indices[1 : 1+len(f.window)] {
		for axis, x := range f.Points.Row(int(index)) {
			f.offsets.Host[axis*len(f.window)+j] = x
		}
	}
	var nearest, scale, size float64
	clear(f.window)
	for axis, x0 := range centre {
		nearest += (x0 - target[axis]) * (x0 - target[axis])
		size = max(size, math.Abs(x0))
		row := f.offsets.Row(axis)
		for j, x := range row {
			f.window[j] += (x - target[axis]) * (x - target[axis])
			if row[j] = x - x0; math.Abs(row[j]) > scale {
				scale = math.Abs(row[j])
			}
		}
	}
	boost := min(f.window[0]/nearest, engine.MaxBoost)
	for j, squared := range f.window {
		f.window[j] = window(squared)
	}
	floats.Scale(1/scale, f.offsets.Host)

	copy(f.columns.Row(0), f.window)
	f.moments[0] = f.Operator[0]
	for c := 1; c < len(f.terms); c++ {
		t := &f.terms[c]
		floats.MulTo(f.columns.Row(c), f.columns.Row(t.Parent), f.offsets.Row(t.Axis))
		f.moments[c] = f.moments[t.Parent] * (target[t.Axis] - centre[t.Axis]) / scale
	}
	for c := 1; c < len(f.terms); c++ {
		if f.Operator[c] != 0 {
			f.moments[c] += monomial.TimesPower(f.Operator[c], 1/(scale*f.Unit), f.terms[c].Order)
		}
	}
	if nearest == 0 {
		f.moments[0] = 0 // the target is a data point, whose weight alone gives the term of order 0
	}
	e0 := window(nearest)
	return boost * e0, math.Sqrt(e0*e0+floats.Dot(f.window, f.window)) * (engine.MinPivot + engine.Rounding*size/scale)
}

// factor orthogonalises the columns by modified Gram–Schmidt, and does the same to b. It reports whether every pivot
// was large enough.
func (f *localFit) factor(boosted, floor float64) bool {
	top := f.top
	clear(top)
	top[0] = boosted
	for c := range f.terms {
		column := f.columns.Row(c)
		f.squares[c] = top[c]*top[c] + floats.Dot(column, column)
		if !(math.Sqrt(f.squares[c])*float64(int(1)<<(2*f.terms[c].Order)) > floor) {
			return false
		}
		for later := c + 1; later < len(f.terms); later++ {
			other := f.columns.Row(later)
			share := (top[c]*top[later] + floats.Dot(column, other)) / f.squares[c]
			floats.AddScaled(other, -share, column)
			top[later] -= share * top[c]
			f.moments[later] -= share * f.moments[c]
		}
	}
	return true
}
