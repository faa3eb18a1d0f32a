package dist

import (
	"math"
	"slices"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	epsilon = 0x1p-52
	// negligible is the probability below which a tail is dropped and a cell is not refined. It is far enough below
	// 1e-12 for a million steps to leave six digits there.
	negligible = 1e-26
)

// density is Legendre rows of integral 1, in the host's memory, with the probabilities on either side of each break.
type density struct {
	breaks       []float64
	rows         [][]float64 // all of one length
	below, above []float64   // each summed from its own end, so that both tails keep their digits
	noise        []float64   // the rounding error of a value in each cell
}

// newDensity scales the rows to an integral of 1, in place, and drops the cells at each end that hold no more than the
// given share of it. It returns the share that it dropped.
func newDensity(breaks []float64, rows [][]float64, drop float64) (f *density, dropped float64, err error) {
	f = &density{breaks: breaks, rows: rows}
	total := f.accumulate()
	switch {
	case total == 0:
		return nil, 0, fault.Cause(fault.Invalid, "the density has no mass")
	case !finite(total):
		return nil, 0, fault.Cause(fault.TooLarge, "the density's mass passes the range of float64")
	}
	from, to := 0, len(rows)
	for f.below[from+1] <= drop*total {
		from++
	}
	for f.above[to-1] <= drop*total {
		to--
	}
	dropped = (f.below[from] + f.above[to]) / total
	f.breaks, f.rows, f.noise = breaks[from:to+1], rows[from:to], make([]float64, to-from)
	for i, row := range f.rows {
		for k := range row {
			row[k] /= total
			f.noise[i] += epsilon * math.Abs(row[k])
		}
		if !finite(f.noise[i]) {
			return nil, 0, fault.Cause(fault.TooLarge, "the density passes the range of float64")
		}
	}
	f.accumulate()
	return f, dropped, nil
}

// accumulate fills below and above, and returns the total.
func (f *density) accumulate() float64 {
	n := len(f.rows)
	f.below, f.above = make([]float64, n+1), make([]float64, n+1)
	var left, right rounding.Total
	for i := range n {
		left.Add(f.mass(i))
		right.Add(f.mass(n - 1 - i))
		f.below[i+1], f.above[n-1-i] = left.Value(), right.Value()
	}
	return left.Value()
}

func (f *density) cells() int          { return len(f.rows) }
func (f *density) degree() int         { return len(f.rows[0]) - 1 }
func (f *density) first() float64      { return f.breaks[0] }
func (f *density) last() float64       { return f.breaks[len(f.rows)] }
func (f *density) width(i int) float64 { return f.breaks[i+1] - f.breaks[i] }
func (f *density) mass(i int) float64  { return max(f.rows[i][0], 0) * f.width(i) }

// middle returns the left end of the cell that holds the median.
func (f *density) middle() float64 { return f.breaks[sort.SearchFloat64s(f.below, 0.5)-1] }

// find returns the cell that holds x, or the nearer end cell.
func (f *density) find(x rounding.Pair) int {
	lo, hi := 0, f.cells()-1
	for lo < hi {
		if mid := (lo + hi) / 2; x.Minus(f.breaks[mid+1]) < 0 {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

// value returns the density at x by the polynomial of cell i.
func (f *density) value(i int, x rounding.Pair) float64 {
	return legendre.Eval(f.rows[i], clamp(x.Minus(f.breaks[i])/f.width(i), 0, 1))
}

// sides returns the probabilities on either side of x, which lies in cell i or beyond it if that is an end cell.
func (f *density) sides(i int, x rounding.Pair) (below, above float64) {
	w := f.width(i)
	return f.split(i, clamp(x.Minus(f.breaks[i]), 0, w), clamp(-x.Minus(f.breaks[i+1]), 0, w))
}

// split is sides for the point at the given distances from the ends of cell i.
//
// Legendre's equation gives ∫₀ᵗ p_k = −t(1−t)·p_k′(t)/(k(k+1)). With t and 1−t as factors the error shrinks towards
// both ends, where that of an antiderivative's row would stay.
func (f *density) split(i int, left, right float64) (below, above float64) {
	row, w := f.rows[i], f.width(i)
	s := (left - right) / w
	bend, previous, slope := 0.0, 0.0, 1.0 // slope is P_k′(s)
	for k := 1; k < len(row); k++ {
		step := &slopeSteps[k]
		bend += step.weight * row[k] * slope
		previous, slope = slope, step.rise*s*slope-step.fall*previous
	}
	below = f.below[i] + left*(row[0]-right/w*bend)
	above = f.above[i+1] + right*(row[0]+left/w*bend)
	return clamp(below, f.below[i], f.below[i+1]), clamp(above, f.above[i+1], f.above[i])
}

var slopeSteps = func() (steps [legendre.MaxWidth]struct{ weight, rise, fall float64 }) {
	for i := 1; i < len(steps); i++ {
		k := float64(i)
		steps[i].weight, steps[i].rise, steps[i].fall = 2/(k*(k+1)), (2*k+1)/k, (k+1)/k
	}
	return steps
}()

// mapped returns the density of scale·X + shift, and the probability that rounding the breakpoints moved.
func (f *density) mapped(op string, scale, shift float64) (*density, loss) {
	n, moved := f.cells(), 0.0
	breaks, rows := make([]float64, 1, n+1), make([][]float64, 0, n)
	breaks[0] = min(f.first()*scale, f.last()*scale) + shift
	for j := range n {
		i, end := j, f.breaks[j+1]
		if scale < 0 {
			i, end = n-1-j, f.breaks[n-1-j]
		}
		end = float64(end*scale) + shift
		width := end - breaks[len(rows)]
		moved += math.Abs(f.rows[i][0] * (width/math.Abs(scale) - f.width(i)))
		if width == 0 {
			continue
		}
		row := slices.Clone(f.rows[i])
		for k := 1; scale < 0 && k < len(row); k += 2 {
			row[k] = -row[k]
		}
		breaks, rows = append(breaks, end), append(rows, row)
	}
	if !(moved < 0.5) {
		panic(fault.New(op, fault.TooLarge, "float64 cannot resolve the density on [%v, %v]", breaks[0], breaks[len(rows)]))
	}
	g, _, err := newDensity(breaks, rows, 0)
	fault.Check(op, err)
	if moved < 64*epsilon {
		moved = 0
	}
	return g, loss{misfit: moved}
}

// between returns copies of the cells between lo and hi, not scaled. There are none if that is outside f.
func (f *density) between(lo, hi float64) (breaks []float64, rows [][]float64) {
	lo, hi = max(lo, f.first()), min(hi, f.last())
	breaks = []float64{lo}
	scratch := make([]float64, f.degree()+1)
	for i := f.find(rounding.Pair{Hi: lo}); lo < hi; i++ {
		end, row := min(hi, f.breaks[i+1]), slices.Clone(f.rows[i])
		if w := f.width(i); end-lo < w {
			legendre.Restrict(row, f.rows[i], (lo-f.breaks[i])/w, (end-lo)/w, scratch)
		}
		breaks, rows, lo = append(breaks, end), append(rows, row), end
	}
	return breaks, rows
}

func (f *density) poly(op string) ppoly.Poly {
	p, err := ppoly.FromBreaksLegendre(f.breaks, f.rows)
	fault.Check(op, err)
	return p
}

func clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}
