package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Function is Rows − Minus − Level. It keeps the terms apart because their sizes, not the difference's, set the noise.
type Function struct {
	Mesh        *mesh.Mesh
	Width       int
	Rows, Minus []float64 // Legendre rows, end to end; Minus may be nil
	Level       float64
	Bound       float64 // no term's coefficient is larger
}

// unit returns the factor on all values inside this package, which leaves room for sums and slopes.
func (f *Function) unit() float64 {
	if f.Bound > 0x1p999 {
		return 0x1p-32
	}
	return 1
}

// row writes the row of cell i to the front of buffer, and returns it.
func (f *Function) row(buffer []float64, i int) []float64 {
	row, unit := buffer[:f.Width], f.unit()
	for k, c := range f.Rows[i*f.Width:][:len(row)] {
		row[k] = unit * c
	}
	if f.Minus != nil {
		for k, c := range f.Minus[i*f.Width:][:len(row)] {
			row[k] -= unit * c
		}
	}
	row[0] -= unit * f.Level
	return row
}

// x returns the point at t in cell i. Both ends are exact.
func (f *Function) x(i int, t float64) float64 {
	lo, hi := f.Mesh.Break(i), f.Mesh.Break(i+1)
	if t > 0.5 {
		return hi - (1-t)*(hi-lo)
	}
	return lo + t*(hi-lo)
}

// powerGrowth holds eps·P_k(3)/8. P_k(3) sums the sizes of p_k's coefficients in powers of t.
var powerGrowth = func() (growth [17]float64) {
	for k := range growth {
		unit := make([]float64, k+1)
		unit[k] = eps / 8
		growth[k] = legendre.Eval(unit, 2)
	}
	return growth
}()

// rounding returns the size of unit·row, and the noise that making and evaluating it leaves. A row of modest degree
// may have been given in powers of t, whose terms cancel.
func rounding(row []float64, unit float64) (size, noise float64) {
	const mostFromPowers = 0x1p14 * eps
	row = trimmed(row)
	for k, c := range row {
		c = math.Abs(unit * c)
		size += c
		if len(row) <= len(powerGrowth) {
			noise += c * powerGrowth[k]
		}
	}
	return size, min(noise, mostFromPowers*size) + float64(2+len(row))*eps*size + underflow
}

// worker holds what one goroutine needs to go through cells.
type worker struct {
	finder
	buffer, other []float64
}

// gather calls visit on runs of cells, on every core, and returns the results in order.
func gather[T any](f *Function, visit func(w *worker, from, to int) T) []T {
	grain := parallel.Grain(f.Width * f.Width)
	results := make([]T, parallel.Chunks(f.Mesh.N, grain))
	parallel.For(f.Mesh.N, grain, func(from, to int) {
		buffers := make([]float64, 2*f.Width)
		results[from/grain] = visit(&worker{buffer: buffers[:f.Width], other: buffers[f.Width:]}, from, to)
	})
	return results
}
