package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// point is a place where a function may be extreme.
type point struct{ x, y float64 }

// turns calls visit where the slope of row, which is cell i's, vanishes inside the cell.
func (f *Function) turns(w *worker, i int, row []float64, visit func(point)) {
	if len(row) < 3 {
		return
	}
	slope := w.other[:len(row)-1]
	var sum, otherSum float64
	for k := len(slope) - 1; k >= 0; k-- {
		sum, otherSum = otherSum+row[k+1], sum
		slope[k] = float64(2*k+1) * sum
	}
	if 2*math.Abs(slope[0]) > sumAbs(slope) {
		return
	}
	for _, z := range w.ownZeros(slope) {
		if z.t > 0 && z.t < 1 && z.before|z.after != 0 {
			visit(point{f.x(i, z.t), legendre.Eval(row, z.t)})
		}
	}
}

// Extreme returns the maximum of f if direction is 1, and the minimum if it is −1. f has cells.
func (f *Function) Extreme(direction float64) (x, y float64) {
	best := point{y: -direction * math.Inf(1)}
	better := func(best *point, p point) {
		if direction*p.y > direction*best.y || p.y == best.y && p.x < best.x {
			*best = p
		}
	}
	improve := func(search func(w *worker, b block, best *point)) {
		for _, p := range gather(f, func(w *worker, b block) point {
			own := best
			f.fetch(&w.terms, b.from, b.to)
			search(w, b, &own)
			return own
		}) {
			better(&best, p)
		}
	}
	// The ends come first, as they rule out the insides of most cells.
	improve(func(w *worker, b block, best *point) {
		for i := b.from; i < b.to; i++ {
			if left, right := legendre.Ends(f.row(&w.terms, w.buffer, i)); direction*left >= direction*best.y || direction*right >= direction*best.y {
				better(best, point{f.Mesh.Break(i), left})
				better(best, point{f.Mesh.Break(i + 1), right})
			}
		}
	})
	improve(func(w *worker, b block, best *point) {
		for i := b.from; i < b.to; i++ {
			if row := f.row(&w.terms, w.buffer, i); direction*row[0]+sumAbs(row[1:]) >= direction*best.y {
				f.turns(w, i, row, func(p point) { better(best, p) })
			}
		}
	})
	return best.x, best.y / f.unit()
}
