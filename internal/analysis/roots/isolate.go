// Package roots finds where a piecewise polynomial vanishes, changes sign, jumps and turns.
//
// Each of those is a question of whether some value is zero, so each cell has a noise: the size below which its values
// may be rounding. A connected set on which the function is within noise of zero is one root, however it wiggles there.
package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const (
	eps = 0x1p-52
	// underflow is the noise of a coefficient, however small.
	underflow = 1024 * math.SmallestNonzeroFloat64
)

// finder works on one row at a time, and keeps its buffers for the next.
type finder struct {
	row       []float64 // scaled to a size near 1, without trailing zeros
	noise     float64   // on that scale
	underflow float64   // likewise
	powers    cubic     // of row, if it is short enough
	nodes     []float64 // between neighbours the row is monotone, or clear of zero, or nothing but noise
	zeros     []zero
	stack     []float64 // rows of the parts that isolate is inside
}

// load takes a row, which it scales in place, and its size.
func (f *finder) load(row []float64, size, noise float64) {
	scale := scaleFor(size)
	row = trimmed(row)
	for k := range row {
		row[k] *= scale
	}
	f.row, f.noise, f.underflow = row, noise*scale, underflow*scale
	if len(row) <= cubicWidth {
		f.powers = cubicOf(row)
	}
}

// scaleFor returns the power of two that takes size close to 1.
func scaleFor(size float64) float64 {
	return mesh.Pow2(max(-1022, 1023-int(math.Float64bits(size)>>52)))
}

func trimmed(row []float64) []float64 {
	for len(row) > 1 && row[len(row)-1] == 0 {
		row = row[:len(row)-1]
	}
	return row
}

func sumAbs(row []float64) (sum float64) {
	for _, c := range row {
		sum += math.Abs(c)
	}
	return sum
}

// value returns the loaded row's derivative of the given order, up to a positive factor that is 1 for order 0.
func (f *finder) value(order int, t float64) float64 {
	switch {
	case order > 0:
		return legendre.EvalDerived(f.row, order, t)
	case len(f.row) > cubicWidth:
		return legendre.Eval(f.row, t)
	}
	return f.powers.at(2*t - 1)
}

// findNodes lists the nodes strictly inside the cell, in order.
func (f *finder) findNodes() {
	f.nodes = f.nodes[:0]
	if len(f.row) <= cubicWidth {
		f.addTurns(f.powers, 0, 1)
	} else {
		f.isolate(f.row, 0, 1)
	}
}

// isolate adds the nodes inside the part of the cell that row describes. Each halving makes more of the high
// coefficients negligible, so the work falls quickly and ends at a cubic at the latest.
func (f *finder) isolate(row []float64, start, width float64) {
	for spare := f.noise / 64; len(row) > 1; row = row[:len(row)-1] {
		if spare -= math.Abs(row[len(row)-1]); spare < 0 {
			break
		}
	}
	if len(row) <= cubicWidth {
		f.addTurns(cubicOf(row), start, width)
		return
	}
	mean, swing, bend := math.Abs(row[0]), sumAbs(row[1:]), 0.0
	for k := 2; k < len(row); k++ {
		bend += float64(k*(k+1)/2) * math.Abs(row[k])
	}
	middle := start + width/2
	switch {
	case math.Abs(row[1]) > bend:
	case mean-swing > 2*f.noise || mean+swing <= f.noise:
		f.nodes = append(f.nodes, middle)
	default:
		n, top := len(row), len(f.stack)
		f.stack = append(f.stack, make([]float64, 2*n)...)
		half, scratch := f.stack[top:top+n], f.stack[top+n:]
		legendre.Restrict(half, row, 0, 0.5, scratch)
		f.isolate(half, start, width/2)
		f.nodes = append(f.nodes, middle)
		legendre.Restrict(half, row, 0.5, 0.5, scratch)
		f.isolate(half, middle, width/2)
		f.stack = f.stack[:top]
	}
}

// addTurns adds the turning points of a cubic that describes part of the cell. If it has none, its flattest point
// stands in, where a triple root would be.
func (f *finder) addTurns(p cubic, start, width float64) {
	a, b, c := 3*p.p3, p.p2, p.p1
	first, second := -b/a, math.NaN()
	if square := b*b - a*c; square > 0 {
		q := -(b + math.Copysign(math.Sqrt(square), b))
		first, second = min(q/a, c/q), max(q/a, c/q)
	}
	if math.Abs(first) < 1 {
		f.nodes = append(f.nodes, start+width*(first+1)/2)
	}
	if math.Abs(second) < 1 {
		f.nodes = append(f.nodes, start+width*(second+1)/2)
	}
}
