package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A direction is the factor that turns the extrema that are wanted into maxima.
const upward, downward = 1.0, -1.0

// Max returns the largest value y of f, one-sided limits included, and the leftmost x for it. With no cell, y is 0.
func Max(op string, f *core.Func) (x, y float64) { return extremum(op, f, upward) }

// Min is like [Max] for the smallest value.
func Min(op string, f *core.Func) (x, y float64) { return extremum(op, f, downward) }

func extremum(op string, f *core.Func, direction float64) (x, y float64) {
	best := computedExtremum(op, f, direction)
	if f.Inherited() != nil {
		best.x = leftmostEqual(op, f, direction, best)
	}
	return best.x, best.y
}

func computedExtremum(op string, f *core.Func, direction float64) point {
	if f.Len() == 0 {
		return point{f.Mesh().Lo, 0}
	}
	if best := screenedExtrema(op, f, direction); best != nil {
		return best[0]
	}
	best := searchedExtremum(op, f, direction, asStored)
	if i, ok := innerBreak(f.Mesh(), best.x); ok && f.HasCuts() && !best.settle(f, i, f.Row(i-1), f.Row(i)) {
		return searchedExtremum(op, f, direction, withCorners)
	}
	return best
}

// A search for an extremum first takes the cells' ends as they are stored, which is quick and which a GPU can do. Only if
// the winner has overshot a [noise.Corner] does it look again.
const asStored, withCorners = false, true

func searchedExtremum(op string, f *core.Func, direction float64, corners bool) point {
	x, y := newSearch(difference.MinusLevel(op, f, 0)).extremum(direction, corners)
	return point{x, finite.Result(op, y)}
}

// settle takes a winner at breakpoint i, between two rows, back to its corner if it has one. It reports false if that is so
// far that another point may now win.
func (best *point) settle(f *core.Func, i int, before, after []float64) bool {
	const tie = 0x1p-36 // the overshoot of a cut among many cells near the origin, which is not worth a second search
	y, ok := noise.Corner(f.Mesh(), i, before, after, f.Continuity() > 0)
	if !ok {
		return true
	}
	overshoot := math.Abs(best.y - y)
	best.y = y
	return overshoot <= tie*math.Abs(y)
}

// leftmostEqual returns the place of the first local extremum that differs from the best by no more than f's inherited error.
func leftmostEqual(op string, f *core.Func, direction float64, best point) float64 {
	d := difference.MinusLevel(op, f, 0)
	errorAt := func(x float64) float64 { return d.Inherited(f.Mesh().Find(x)) / d.Scale() }
	xs, ys := newSearch(d).localExtrema(op, direction)
	// The extremum nearest to the best is the best itself, if only as the middle of a plateau.
	for i := 0; i+1 < len(xs) && math.Abs(xs[i+1]-best.x) < math.Abs(xs[i]-best.x); i++ {
		if direction*(best.y-ys[i]) <= errorAt(xs[i])+errorAt(best.x) {
			return xs[i]
		}
	}
	return best.x
}

// point is a point of the graph.
type point struct{ x, y float64 }

// improve replaces best by p if that lies further in the direction, or as far and to the left.
func (best *point) improve(direction float64, p point) {
	if direction*p.y > direction*best.y || p.y == best.y && p.x < best.x {
		*best = p
	}
}

// extremum compares values as they are computed, so it needs no estimate of their noise.
func (s *search) extremum(direction float64, corners bool) (x, y float64) {
	m, best := s.Mesh(), point{y: -direction * math.Inf(1)}
	pass := func(visit func(w *worker, b parallel.Block, best *point)) {
		for _, p := range parallel.Map(s.blocks, func(b parallel.Block) point {
			own := best
			withNeighbours := parallel.Block{From: max(b.From-1, 0), To: min(b.To+1, m.N)}
			s.withRows(withNeighbours, func(w *worker) { visit(w, b, &own) })
			return own
		}) {
			best.improve(direction, p)
		}
	}
	// The ends come first, as they rule out the insides of most cells.
	pass(func(w *worker, b parallel.Block, best *point) {
		end := func(i int, y float64) {
			if corners && i > 0 && i < m.N && direction*y >= direction*best.y {
				if meeting, ok := noise.Corner(m, i, w.rows.Row(w.row, i-1), w.rows.Row(w.scratch, i), s.Continuous()); ok {
					y = meeting
				}
			}
			best.improve(direction, point{m.Break(i), y})
		}
		for i := b.From; i < b.To; i++ {
			if left, right := legendre.Ends(w.rows.Row(w.row, i)); direction*left >= direction*best.y || direction*right >= direction*best.y {
				end(i, left)
				end(i+1, right)
			}
		}
	})
	pass(func(w *worker, b parallel.Block, best *point) {
		for i := b.From; i < b.To; i++ {
			if row := w.rows.Row(w.row, i); direction*row[0]+legendre.SumAbs(row[1:]) >= direction*best.y {
				w.eachStationaryPoint(m, i, row, func(p point) { best.improve(direction, p) })
			}
		}
	})
	return best.x, best.y / s.Scale()
}

// EachCandidate visits the points at which an extremum can lie, in order: both ends of each cell, and its stationary points.
// It gives the values as they are computed.
func EachCandidate(op string, f *core.Func, visit func(x, y float64)) {
	s := newSearch(difference.MinusLevel(op, f, 0))
	parallel.Stream(s.blocks, 0, func(b parallel.Block, points *[]point) {
		*points = (*points)[:0]
		add := func(p point) { *points = append(*points, p) }
		s.withRows(b, func(w *worker) {
			for i, m := b.From, s.Mesh(); i < b.To; i++ {
				row := w.rows.Row(w.row, i)
				left, right := legendre.Ends(row)
				add(point{m.Break(i), left})
				w.eachStationaryPoint(m, i, row, add)
				add(point{m.Break(i + 1), right})
			}
		})
	}, func(points *[]point) {
		for _, p := range *points {
			visit(p.x, p.y/s.Scale())
		}
	})
}

// eachStationaryPoint calls visit where the slope of row vanishes strictly inside its cell, i.
func (w *worker) eachStationaryPoint(m *mesh.Mesh, i int, row []float64, visit func(point)) {
	if len(row) < 3 {
		return
	}
	// Up to a constant factor, slope[k] = (2k+1)·(row[k+1] + row[k+3] + …).
	slope := w.scratch[:len(row)-1]
	var sum, otherSum float64
	for k := len(slope) - 1; k >= 0; k-- {
		sum, otherSum = otherSum+row[k+1], sum
		slope[k] = float64(2*k+1) * sum
	}
	if 2*math.Abs(slope[0]) > legendre.SumAbs(slope) {
		return // the mean slope outweighs all other coefficients
	}
	for _, z := range w.solver.rowZeros(slope) {
		if z.t > 0 && z.t < 1 && z.before|z.after != 0 {
			visit(point{position(m, i, z.t), legendre.Eval(row, z.t)})
		}
	}
}
