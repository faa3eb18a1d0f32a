package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const eps = 0x1p-52

// rowSolver finds the zeros of one row at a time, and keeps its buffers for the next.
type rowSolver struct {
	row       []float64 // scaled to a size near 1, without trailing zeros
	noise     float64   // on that scale
	underflow float64   // noise.Underflow on that scale
	inherited float64   // the part of the noise that the function inherited
	powers    cubic     // row in powers, if its degree is 3 or less
	nodes     []float64 // between two of these the row is monotone, or clear of zero, or all within noise of it
	zeros     []zero
	stack     []float64 // the rows of isolate's recursion
}

// load takes a row, which it scales in place, with its size and noise.
func (s *rowSolver) load(row []float64, size, rowNoise, inherited float64) {
	scale := normalisingFactor(size)
	row = legendre.WithoutTrailingZeros(row)
	for k := range row {
		row[k] *= scale
	}
	s.row, s.noise, s.inherited, s.underflow = row, rowNoise*scale, inherited*scale, noise.Underflow*scale
	if len(row) <= cubicWidth {
		s.powers = cubicOf(row)
	}
}

// normalisingFactor returns the power of two that takes size close to 1.
func normalisingFactor(size float64) float64 {
	return mesh.Pow2(max(-1022, 1023-int(math.Float64bits(size)>>52)))
}

// value returns the loaded row's derivative of the given order, up to a positive factor that is 1 for order 0.
func (s *rowSolver) value(order int, t float64) float64 {
	switch {
	case order > 0:
		return legendre.EvalDerived(s.row, order, t)
	case len(s.row) > cubicWidth:
		return legendre.Eval(s.row, t)
	}
	return s.powers.at(2*t - 1)
}

// findNodes lists the nodes strictly inside the cell, in order.
func (s *rowSolver) findNodes() {
	s.nodes = s.nodes[:0]
	if len(s.row) <= cubicWidth {
		s.addStationaryPoints(s.powers, 0, 1)
	} else {
		s.isolate(s.row, 0, 1)
	}
}

// isolate adds the nodes in [start, start+width], on which row is given, by bisection. Each halving makes more of the
// high coefficients negligible, so the work falls quickly and ends at a cubic at the latest.
func (s *rowSolver) isolate(row []float64, start, width float64) {
	for allowance := s.noise / 64; len(row) > 1; row = row[:len(row)-1] {
		if allowance -= math.Abs(row[len(row)-1]); allowance < 0 {
			break
		}
	}
	if len(row) <= cubicWidth {
		s.addStationaryPoints(cubicOf(row), start, width)
		return
	}
	mean, variation := math.Abs(row[0]), legendre.SumAbs(row[1:]) // the second bounds the distance from the first
	middle := start + width/2
	switch {
	case math.Abs(row[1]) > legendre.SlopeVariation(row): // monotone
	case mean-variation > 2*s.noise || mean+variation <= s.noise: // clear of zero, or all within noise of it
		s.nodes = append(s.nodes, middle)
	default:
		n, top := len(row), len(s.stack)
		s.stack = append(s.stack, make([]float64, 2*n)...)
		half, scratch := s.stack[top:top+n], s.stack[top+n:]
		legendre.Restrict(half, row, 0, 0.5, scratch)
		s.isolate(half, start, width/2)
		s.nodes = append(s.nodes, middle)
		legendre.Restrict(half, row, 0.5, 0.5, scratch)
		s.isolate(half, middle, width/2)
		s.stack = s.stack[:top]
	}
}

// addStationaryPoints adds as nodes those of a cubic that is given on [start, start+width]. If it has none, its
// inflection point stands in, where a triple root would be.
func (s *rowSolver) addStationaryPoints(p cubic, start, width float64) {
	a, b, c := 3*p.p3, p.p2, p.p1
	first, second := -b/a, math.NaN()
	if discriminant := b*b - a*c; discriminant > 0 {
		q := -(b + math.Copysign(math.Sqrt(discriminant), b))
		first, second = min(q/a, c/q), max(q/a, c/q)
	}
	if math.Abs(first) < 1 {
		s.nodes = append(s.nodes, start+width*(first+1)/2)
	}
	if math.Abs(second) < 1 {
		s.nodes = append(s.nodes, start+width*(second+1)/2)
	}
}
