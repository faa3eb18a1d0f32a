// Package approx fits piecewise polynomials to functions that it can only sample.
//
// A cell is fitted by least squares at Gauss points and judged by its residuals. One that fails is split, at a jump or
// kink if it has one and otherwise in the middle, and neighbours are joined again wherever one polynomial serves both.
package approx

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const (
	eps = 0x1p-52
	// finest is the least relative residual that rounding lets a fit show.
	finest = 8 * eps
	// surveyPoints are spread over the bounds to learn the function's size and to catch what a cell's nodes miss.
	surveyPoints = 2048
	// largestValue leaves room for sums and differences of samples.
	largestValue = 1e300
)

// Problem is a function to fit, and the limits on the fit.
type Problem struct {
	Mesh mesh.Mesh // has cells; all of its breakpoints are kept
	// Value returns the function at x+dx, which lies in the given cell of Mesh.
	Value func(cell int, x, dx float64) float64
	// Noise, if not nil, bounds the rounding error of Value, and promises that Value does not round x+dx.
	// If it is nil, dx is always 0.
	Noise      func(cell int, x, dx float64) float64
	Concurrent bool // whether several goroutines may call Value and Noise

	Tolerance float64 // relative to the largest value seen
	Degree    int
	MaxCells  int
}

// sample is a value of the function.
type sample struct{ x, y float64 }

// piece is an accepted cell. Its row may go on beyond the width that the tolerance needs.
type piece struct {
	lo     float64
	row    []float64
	needed int
}

// Solve returns the mesh and the Legendre rows of the fit.
func (p *Problem) Solve() (m mesh.Mesh, rows []float64, width int, err error) {
	n := p.Mesh.N
	if n > p.MaxCells {
		return m, nil, 0, fault.Cause(fault.Invalid, "the breakpoints alone make %d cells, and MaxCells is %d", n, p.MaxCells)
	}
	const bookkeeping = 16 // words for a piece and its share of the survey
	if err := limit.Values(n, p.Degree+1+bookkeeping); err != nil {
		return m, nil, 0, err
	}
	grain := n
	if p.Concurrent {
		grain = parallel.Grain(64)
	}
	var spare atomic.Int64
	// Splitting makes more cells than remain after joining.
	spare.Store(int64(min(2*float64(p.MaxCells-n)+2048, float64(limit.Memory()/16)/float64(p.Degree+1+bookkeeping))))
	rules := rulesUpTo(p.Degree)
	fitters := make([]*fitter, parallel.Chunks(n, grain))
	parallel.For(n, grain, func(from, to int) {
		f := &fitter{Problem: p, rules: rules, spare: &spare}
		f.survey(from, to)
		fitters[from/grain] = f
	})
	size := 0.0
	for _, f := range fitters {
		size = max(size, f.size)
	}
	parallel.For(n, grain, func(from, to int) {
		f := fitters[from/grain]
		f.size = size
		f.cover(from, to)
	})
	return p.assemble(fitters)
}

func (p *Problem) assemble(fitters []*fitter) (m mesh.Mesh, rows []float64, width int, err error) {
	cells := 0
	for _, f := range fitters {
		if f.err != nil {
			return m, nil, 0, f.err
		}
		for lo := range f.finished.all {
			if cells++; cells > p.MaxCells {
				return m, nil, 0, p.tooManyCells(lo)
			}
		}
		width = max(width, f.width)
	}
	rows = make([]float64, cells*width)
	var breaks []float64
	if cells > p.Mesh.N {
		breaks = make([]float64, 0, cells+1)
	}
	rest := rows
	for _, f := range fitters {
		for lo, row := range f.finished.all {
			copy(rest[:width], row)
			if rest = rest[width:]; breaks != nil {
				breaks = append(breaks, lo)
			}
		}
	}
	if breaks == nil {
		return p.Mesh, rows, width, nil
	}
	m, err = mesh.FromBreaks(append(breaks, p.Mesh.Hi))
	return m, rows, width, err
}

func (p *Problem) tooManyCells(x float64) error {
	return fault.Cause(fault.NoConvergence, "%d cells of degree %d ran out near x = %v; raise Tolerance if the function "+
		"is noisy there, or else MaxCells or Degree", p.MaxCells, p.Degree, x)
}

// fitter fits a run of the problem's cells, from left to right. After an error it does nothing more.
type fitter struct {
	*Problem
	rules []*rule
	spare *atomic.Int64 // how many more splits all fitters may make

	cell      int
	size      float64  // the largest absolute value seen
	surveyed  []sample // of the cells still to come
	witnesses []sample // of this cell, in order: the survey, and the points at which fits have failed
	pieces    []piece  // of this cell
	finished  packed   // the pieces of earlier cells
	width     int      // the most that any of those needs
	err       error

	trial
	store []float64 // the rows of this cell's pieces
}

func (f *fitter) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// at returns a value that the fit cannot do without.
func (f *fitter) at(x, dx float64) float64 {
	y := f.Value(f.cell, x, dx)
	switch size := math.Abs(y); {
	case size <= f.size:
	case size <= largestValue:
		f.size = size
	case y-y == 0:
		f.fail(fault.Cause(fault.TooLarge, "the function is %v at x = %v; the limit is %v", y, x+dx, largestValue))
	default:
		f.fail(fault.Cause(fault.Invalid, "the function is %v at x = %v", y, x+dx))
	}
	return y
}

// survey samples the cells at points that follow no period.
func (f *fitter) survey(from, to int) {
	f.surveyed = make([]sample, 0, to-from)
	for f.cell = from; f.cell < to && f.err == nil; f.cell++ {
		lo, hi := f.Mesh.Break(f.cell), f.Mesh.Break(f.cell+1)
		count := math.Ceil(surveyPoints * ((hi - lo) / (f.Mesh.Hi - f.Mesh.Lo)))
		for i := 0.0; i < count && f.err == nil; i++ {
			_, jitter := math.Modf((i + 1) * (i + 1) * math.Phi)
			if x := lo + (hi-lo)*((i+0.25+jitter/2)/count); lo < x && x < hi {
				f.surveyed = append(f.surveyed, sample{x, f.at(x, 0)})
			}
		}
	}
}

func (f *fitter) cover(from, to int) {
	for f.cell = from; f.cell < to && f.err == nil; f.cell++ {
		lo, hi := f.Mesh.Break(f.cell), f.Mesh.Break(f.cell+1)
		count := 0
		for count < len(f.surveyed) && f.surveyed[count].x < hi {
			count++
		}
		f.witnesses, f.surveyed = append(f.witnesses[:0], f.surveyed[:count]...), f.surveyed[count:]
		f.pieces, f.store = f.pieces[:0], f.store[:0]
		// The cells of a fine mesh seldom need the full degree.
		lower := f.rules[:len(f.rules)-1]
		if slices.ContainsFunc(lower, func(r *rule) bool { return f.fits(lo, hi, r) }) {
			f.accept(lo)
		} else {
			f.refine(lo, hi, math.NaN())
		}
		for _, c := range f.pieces {
			f.finished.add(c.lo, c.row)
			f.width = max(f.width, c.needed)
		}
	}
}

// refine covers [lo, hi] with pieces. singular is an end that would only draw the search for an edge to itself, or NaN.
func (f *fitter) refine(lo, hi, singular float64) {
	full := f.rules[len(f.rules)-1]
	if f.fits(lo, hi, full) {
		f.accept(lo)
		for n := len(f.pieces); n > 1 && f.fits(f.pieces[n-2].lo, hi, full); n-- {
			lo, f.pieces = f.pieces[n-2].lo, f.pieces[:n-2]
			f.accept(lo)
		}
		return
	}
	switch {
	case f.err != nil:
		return
	case math.Nextafter(lo, hi) == hi:
		f.row, f.needed = append(f.row[:0], f.at(lo, 0)), 1
		f.accept(lo)
		return
	case hi-lo < narrowest:
		f.fail(noLimit(roundest(lo, hi)))
		return
	case f.spare.Add(-1) < 0:
		f.fail(f.tooManyCells(lo))
		return
	}
	f.witnesses = slices.Insert(f.witnesses, f.witnessAfter(f.worst.x), f.worst)
	cut := mesh.Middle(lo, hi)
	if singular != lo && singular != hi {
		if edge, ok := f.edge(lo, hi); ok && lo < edge && edge < hi {
			// Shaving off a sliver is no progress, so the next cut beside it will be in the middle.
			if cut = edge; min(cut-lo, hi-cut) < (hi-lo)/1024 {
				singular = cut
			}
		} else if ok {
			singular = edge
		}
	}
	f.refine(lo, cut, singular)
	f.refine(cut, hi, singular)
}

// witnessAfter returns the index of the first witness to the right of x.
func (f *fitter) witnessAfter(x float64) int {
	i, _ := slices.BinarySearchFunc(f.witnesses, x, func(s sample, x float64) int { return cmp.Or(cmp.Compare(s.x, x), -1) })
	return i
}

// accept makes a piece of the last fit.
func (f *fitter) accept(lo float64) {
	f.store = append(f.store, f.row...)
	f.pieces = append(f.pieces, piece{lo, f.store[len(f.store)-len(f.row):], f.needed})
}
