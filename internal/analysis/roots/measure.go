package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// cell is what is known of a cell.
type cell struct {
	left, right float64 // the values at its ends
	size        float64 // bounds its values
	terms       float64 // bounds the values of the terms that it is the difference of
	noise       float64
	lead        term
}

func (c *cell) faint() bool { return c.size <= 16*c.noise }

// measure fills the worker's cells with what those that it has loaded show by themselves.
func (f *Function) measure(w *worker) {
	unit, cells, l, rows := f.unit(), w.cells, &w.terms, w.terms.rows
	for k := range cells {
		c, own := &cells[k], rows[k*f.Width:][:f.Width]
		if len(own) == cubicWidth && f.Minus == nil && unit == 1 && own[3] != 0 {
			c.measureCubic((*[cubicWidth]float64)(own), f.Level)
			continue
		}
		row := f.row(l, w.buffer, l.first+k)
		c.left, c.right = legendre.Ends(row)
		c.size, c.lead = sumAbs(row), leadOf(row)
		c.terms, c.noise = rounding(own, unit)
		if f.Minus != nil {
			size, noise := rounding(l.minus[k*f.Width:][:f.Width], unit)
			c.terms, c.noise = c.terms+size, c.noise+noise
		}
	}
}

// measureCubic is the commonest case in straight-line code, since every cell is measured more than once.
func (c *cell) measureCubic(row *[cubicWidth]float64, level float64) {
	even, odd := row[2]+(row[0]-level), row[3]+row[1]
	a0, a1, a2, a3 := math.Abs(row[0]), math.Abs(row[1]), math.Abs(row[2]), math.Abs(row[3])
	c.left, c.right, c.lead = even-odd, even+odd, term{3, row[3]}
	c.size, c.terms = math.Abs(row[0]-level)+a1+a2+a3, a0+a1+a2+a3
	c.noise = a0*powerGrowth[0] + a1*powerGrowth[1] + a2*powerGrowth[2] + a3*powerGrowth[3] + (2+cubicWidth)*eps*c.terms + underflow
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

// term is the last coefficient of a row that is not zero.
type term struct {
	degree int
	value  float64
}

func leadOf(row []float64) term {
	row = trimmed(row)
	return term{len(row) - 1, row[len(row)-1]}
}

// leadRatio compares the leading terms of the cells beside breakpoint i, as powers of x. It is 0 if their degrees
// differ or are 0.
func (f *Function) leadRatio(i int, a, b term) float64 {
	if a.degree != b.degree || a.degree == 0 {
		return 0
	}
	ratio := a.value / b.value
	if f.Mesh.Kind != mesh.Dyadic {
		for widths := f.Mesh.Width(i) / f.Mesh.Width(i-1); a.degree > 0; a.degree-- {
			ratio *= widths
		}
	}
	return ratio
}

// drift returns how much cell j's value at its breakpoint i owes to the rounding of the breakpoint itself.
func (f *Function) drift(w *worker, i, j int) float64 {
	if f.Mesh.Kind == mesh.Dyadic {
		return 0
	}
	slope := 2 * legendre.EvalDerived(f.row(&w.terms, w.other, j), 1, float64(i-j))
	return math.Abs(slope) * min(2*eps*math.Abs(f.Mesh.Break(i))/f.Mesh.Width(j), 1.0/64)
}
