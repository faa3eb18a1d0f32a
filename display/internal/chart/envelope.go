package chart

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// chunkValues is how many coefficients are read at a time: enough to amortise a GPU transfer, few enough to stay in
// cache.
const chunkValues = 1 << 16

// An envelope summarises a run of cells too narrow to draw singly: its end values, its range and its largest jumps.
type envelope struct {
	first, last float64
	values      Range
	jumps       innerJumps
}

// innerJumps holds the sizes of the two largest jumps between the cells of a run.
type innerJumps struct {
	largest, second float64
	cell            int // the one to the right of the largest
}

// A scanner reads one function's cells. It serves one goroutine.
type scanner struct {
	f       ppoly.Poly
	rows    []float64
	basis   []float64 // the Legendre polynomials at the probe points, a row for each point
	samples []float64
}

// read returns the rows of the cells [first, end), or of as many leading ones as fit in a chunk.
func (s *scanner) read(first, end int) []float64 {
	order := s.f.Degree() + 1
	size := min(end-first, max(chunkValues/order, 1)) * order
	if len(s.rows) < size {
		s.rows = make([]float64, size)
	}
	s.f.LegendreInto(s.rows[:size], first)
	return s.rows[:size]
}

// envelope summarises the cells [first, end).
func (s *scanner) envelope(first, end int) envelope {
	order := s.f.Degree() + 1
	e := envelope{values: noValues}
	var probed []float64 // the last row whose inside was searched
	for cell := first; cell < end; {
		for rows := s.read(cell, end); len(rows) > 0; rows, cell = rows[order:], cell+1 {
			row := rows[:order]
			left, right, nonlinear := ends(row)
			if cell == first {
				e.first = left
			} else if jump := math.Abs(left - e.last); jump > e.jumps.largest {
				e.jumps = innerJumps{largest: jump, second: e.jumps.largest, cell: cell}
			} else if jump > e.jumps.second {
				e.jumps.second = jump
			}
			e.last = right
			e.values = e.values.with(left).with(right)
			if order > 2 && mayLeave(e.values, row, nonlinear) && !alike(row, probed, e.values.negligible()) {
				e.values = s.withInterior(e.values, row)
				probed = append(probed[:0], row...)
			}
		}
	}
	return e
}

// ends returns a cell's end values, and as nonlinear the sum of |c_k| for k ≥ 2.
func ends(row []float64) (left, right, nonlinear float64) {
	if len(row) == 1 {
		return row[0], row[0], 0
	}
	left, right = row[0]-row[1], row[0]+row[1]
	sign := 1.0
	for _, c := range row[2:] {
		left += sign * c
		right += c
		nonlinear += math.Abs(c)
		sign = -sign
	}
	return left, right, nonlinear
}

// negligible is a difference that takes well under a pixel on any axis that covers r.
func (r Range) negligible() float64 { return (r.Hi/2 - r.Lo/2) * 1e-3 }

// alike reports whether two cells differ nowhere by more than tolerance, as those of a periodic function do.
func alike(a, b []float64, tolerance float64) bool {
	for k := range b {
		tolerance -= math.Abs(a[k] - b[k])
	}
	return len(b) > 0 && tolerance >= 0
}

// mayLeave reports whether a cell whose ends lie in r might visibly leave it between them.
// The cell stays within 2·nonlinear of its chord, and within |c_1| + nonlinear of its mean.
func mayLeave(r Range, row []float64, nonlinear float64) bool {
	if nonlinear <= r.negligible() || nonlinear <= math.Abs(row[0])*1e-15 {
		return false
	}
	reach := math.Abs(row[1]) + nonlinear
	return row[0]-reach < r.Lo || row[0]+reach > r.Hi
}

// withInterior widens r to the extremes inside a cell.
func (s *scanner) withInterior(r Range, row []float64) Range {
	if len(row) <= 4 {
		return withCubicExtremes(r, row)
	}
	if s.basis == nil {
		s.tabulate(len(row))
	}
	for i := range s.samples {
		sum := 0.0
		for k, p := range s.basis[i*len(row):][:len(row)] {
			sum += p * row[k]
		}
		s.samples[i] = sum
	}
	for i := 1; i < len(s.samples)-1; i++ {
		v := s.samples[i]
		if rise, fall := v-s.samples[i-1], v-s.samples[i+1]; (rise > 0) == (fall > 0) && rise+fall != 0 {
			v += (rise - fall) / (rise + fall) * (rise - fall) / 8 // the vertex of the parabola through the three
		}
		r = r.with(v)
	}
	return r
}

// tabulate evaluates the basis at four Chebyshev points for each degree, which resolves every oscillation of a cell.
func (s *scanner) tabulate(order int) {
	s.samples = make([]float64, 4*(order-1)+1)
	unit := make([]float64, order)
	for i := range s.samples {
		for k := range unit {
			unit[k] = 1
			s.basis = append(s.basis, legendre.Eval(unit[:k+1], chebyshev(i, len(s.samples)-1)))
			unit[k] = 0
		}
	}
}

// chebyshev returns Chebyshev point i of n+1 on [0, 1]. They cluster at the ends, where a polynomial can vary fastest.
func chebyshev(i, n int) float64 { return (1 - math.Cos(math.Pi*float64(i)/float64(n))) / 2 }

func withCubicExtremes(r Range, row []float64) Range {
	c0, c1, c2, c3 := row[0], row[1], row[2], 0.0
	if len(row) > 3 {
		c3 = row[3]
	}
	// The derivative in s = 2t − 1 is a·s² + 2b·s + c, scaled so that the squares stay in range.
	scale := 1 / (math.Abs(c1) + math.Abs(c2) + math.Abs(c3) + 0x1p-1022)
	a, b, c := 7.5*(c3*scale), 1.5*(c2*scale), c1*scale-1.5*(c3*scale)
	discriminant := b*b - a*c
	if discriminant < 0 {
		return r
	}
	q := -b - math.Copysign(math.Sqrt(discriminant), b)
	for _, s := range [2]float64{q / a, c / q} {
		if math.Abs(s) < 1 {
			r = r.with(c0 + c1*s + c2*(1.5*s*s-0.5) + c3*(s*(2.5*s*s-1.5)))
		}
	}
	return r
}
