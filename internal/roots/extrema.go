package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/legendre"
)

// point is a place where a function may be extreme.
type point struct {
	x, y float64
	cell int
}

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
			visit(point{f.x(i, z.t), legendre.Eval(row, z.t), i})
		}
	}
}

// Extreme returns the maximum of f if direction is 1, and the minimum if it is −1. f has cells.
func (f *Function) Extreme(direction float64) (x, y float64) {
	worst := point{y: -direction * math.Inf(1)}
	better := func(best *point, p point) {
		if direction*p.y > direction*best.y || p.y == best.y && p.x < best.x {
			*best = p
		}
	}
	best := worst
	for _, p := range gather(f, func(w *worker, from, to int) point {
		best := worst
		// The ends come first, as they rule out the insides of most cells.
		for i := from; i < to; i++ {
			left, right := legendre.Ends(f.row(w.buffer, i))
			better(&best, point{x: f.Mesh.Break(i), y: left})
			better(&best, point{x: f.Mesh.Break(i + 1), y: right})
		}
		for i := from; i < to; i++ {
			if row := f.row(w.buffer, i); direction*row[0]+sumAbs(row[1:]) >= direction*best.y {
				f.turns(w, i, row, func(p point) { better(&best, p) })
			}
		}
		return best
	}) {
		better(&best, p)
	}
	return best.x, best.y / f.unit()
}

// LocalExtremes returns the local maxima of f if direction is 1, and the minima if it is −1.
func (f *Function) LocalExtremes(direction float64) (xs, ys []float64) {
	s := f.survey()
	c := climber{direction: direction}
	var turns []point
	chunks := gather(f, func(w *worker, from, to int) (turns []point) {
		for i := from; i < to; i++ {
			f.turns(w, i, f.row(w.buffer, i), func(p point) { turns = append(turns, p) })
		}
		return turns
	})
	for i := range s.cells {
		here := &s.cells[i]
		if s.joints[i] == jump {
			c.visit(f.Mesh.Break(i), here.left, here.noise, true)
		} else {
			precise, value := s.precise(i)
			c.visit(f.Mesh.Break(i), value, precise.noise, true)
		}
		for len(turns) == 0 && len(chunks) > 0 {
			turns, chunks = chunks[0], chunks[1:]
		}
		for ; len(turns) > 0 && turns[0].cell == i; turns = turns[1:] {
			c.visit(turns[0].x, turns[0].y, here.noise, false)
		}
		if s.joints[i+1] == jump {
			c.visit(f.Mesh.Break(i+1), here.right, here.noise, true)
		}
	}
	c.leaveTop()
	for i := range c.ys {
		c.ys[i] /= f.unit()
	}
	return c.xs, c.ys
}

// climber is shown points between which a function is monotone, and keeps the tops. It believes a rise or a fall only
// once that exceeds the noise.
type climber struct {
	direction     float64
	state         int // 1 rising, −1 falling, 0 before the first point
	level, noise  float64
	height        float64 // of the top so far
	breaks, turns span    // the top's points, by kind
	xs, ys        []float64
}

// span is the range of some increasing points.
type span struct {
	lo, hi float64
	any    bool
}

func (s *span) add(x float64) {
	if !s.any {
		s.lo, s.any = x, true
	}
	s.hi = x
}

func (c *climber) visit(x, y, noise float64, isBreak bool) {
	y *= c.direction
	margin := 2 * (noise + c.noise)
	switch {
	case c.state == 0 || y > c.level+margin:
		c.state, c.level, c.noise, c.height, c.breaks, c.turns = 1, y, noise, y, span{}, span{}
	case c.state < 0 && y < c.level || y < c.level-margin:
		c.leaveTop()
		c.state, c.level, c.noise = -1, y, noise
	}
	if c.state < 0 {
		return
	}
	c.height = max(c.height, y)
	if isBreak {
		c.breaks.add(x)
	} else {
		c.turns.add(x)
	}
}

func (c *climber) leaveTop() {
	if c.state <= 0 {
		return
	}
	top := c.breaks
	if c.turns.any && top.lo == top.hi {
		top = c.turns // no plateau, and the slope places a smooth top better than the values do
	}
	c.xs, c.ys = append(c.xs, top.lo+(top.hi-top.lo)/2), append(c.ys, c.direction*c.height+0)
}
