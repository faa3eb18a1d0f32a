package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Most cells are so far from zero, wherever it matters, that no noise could change their signs. This file cuts blocks of
// such cubics with no estimate of the noise, in loops that rarely branch. The cuts have the bits that the estimate gives.

// clearShare is the part of the largest coefficient, for each one in a row, that every rule in package noise stays far below.
const clearShare = 0x1p20 * eps

// clearance returns a bound on any cell's noise, and reports whether cutClear may be used.
func (s *search) clearance() (float64, bool) {
	if s.Width() > cubicWidth || s.Inexact() || s.blocks.Count() < 2 {
		return 0, false
	}
	largest := s.Largest()
	return clearShare * float64(s.Width()) * largest, largest > 0x1p-400 && largest < 0x1p400 // so that squares stay in range
}

// clearCells is what cutClear knows of the cells that it has loaded.
type clearCells struct {
	rows    []float64 // as cubics
	changes []uint8   // of sign, among each cell's Bézier points
	roots   []float64 // the t of each cell with one change, or NaN if it was not found
	guesses []guess   // one for each cell with one change
	open    []int32   // the guesses that have not settled
}

// guess is a root on which Halley's method is at work.
type guess struct {
	cubic
	s    float64
	cell int
}

// cutClear sets w.parts to the parts of a block, unless a cell in or near it comes within the clearance of zero.
func (w *worker) cutClear(s *search, b parallel.Block, clearance float64) bool {
	m, c := s.Mesh(), &w.clear
	first, last := max(b.From-noise.Reach, 0), min(b.To+noise.Reach, m.N)
	w.rows.Load(&s.Func, first, last)
	rows := w.rows.Rows(&c.rows, cubicWidth)
	if !c.countChanges(rows, m, first, clearance, s.Continuous()) {
		return false
	}
	rows, changes := rows[cubicWidth*(b.From-first):], c.changes[b.From-first:b.To-first]
	c.findRoots(rows, changes)

	p := &w.parts
	p.cuts, p.negative = slices.Grow(p.cuts[:0], cubicWidth*len(changes)), slices.Grow(p.negative[:0], cubicWidth*len(changes))
	p.bridges = p.bridges[:0]
	for k, count := range changes {
		row, t := (*[cubicWidth]float64)(rows[cubicWidth*k:]), c.roots[k]
		left := (row[2] + row[0]) - (row[3] + row[1])
		if count > 1 || !(t >= 0 && t <= 1) {
			zeros, ok := w.solver.clearZeros(append(w.row[:0], row[:s.Width()]...), clearance)
			if !ok {
				return false
			}
			p.add(m, b.From+k, noise.SignOf(left, 0), zeros)
			continue
		}
		// A cut and a second part are written in any case, and kept if there is a root.
		cuts, parts := len(p.cuts), len(p.negative)
		p.cuts = append(p.cuts, cutAt(m, b.From+k, t))[:cuts+int(count)]
		p.negative = append(p.negative, left < 0, left > 0)[:parts+1+int(count)]
	}
	return true
}

// countChanges fills c.changes for the cells from first on, and reports whether all are clear.
func (c *clearCells) countChanges(rows []float64, m *mesh.Mesh, first int, clearance float64, continuous bool) bool {
	n := len(rows) / cubicWidth
	c.changes = resized(c.changes, n)
	// Squares cost less than absolute values. A slope is at most 6 times the largest Bézier point over the width, so the
	// ends are asked for four times what rounding x can do to them.
	least, blur := 64*clearance*clearance, 4*6*2*eps*max(math.Abs(m.Break(first)), math.Abs(m.Break(first+n)))
	lo, before := m.Break(first), math.NaN()
	for k := range c.changes {
		row, hi := (*[cubicWidth]float64)(rows[cubicWidth*k:]), m.Break(first+k+1)
		b0, b1, b2, b3 := bezier(row[0], row[1], row[2], row[3])
		share := blur / (hi - lo)
		atEnds := 2 * (least + share*share*(b0*b0+b1*b1+b2*b2+b3*b3))
		if gap := 64 * (b0 - before); !(b0*b0 > atEnds && b3*b3 > atEnds && b1*b1 > least && b2*b2 > least) || continuous && gap*gap > least {
			return false // a gap where there can be none counts as noise
		}
		c.changes[k] = uint8(signChanges(b0, b1, b2, b3))
		lo, before = hi, b3
	}
	return true
}

// findRoots is cubic.crossing for the cells with one change. It takes a step on each before the next on any, so that the
// processor overlaps them.
func (c *clearCells) findRoots(rows []float64, changes []uint8) {
	n := len(changes)
	c.roots, c.guesses, c.open = resized(c.roots, n), resized(c.guesses, n), resized(c.open, n)
	roots, guesses, open, count := c.roots, c.guesses, c.open, 0
	clear(roots)
	for k, changes := range changes {
		guesses[count].cell = k
		count += int(changes&^(changes>>1)) & 1
	}
	open = open[:count]
	for i := range open {
		g := &guesses[i]
		row := (*[cubicWidth]float64)(rows[cubicWidth*g.cell:])
		left, _, _, right := bezier(row[0], row[1], row[2], row[3])
		g.cubic = scaledCubic(row[0], row[1], row[2], row[3], math.Abs(row[0])+math.Abs(row[1])+math.Abs(row[2])+math.Abs(row[3]))
		g.s, open[i] = secant(0, 1, left, right), int32(i)
	}
	for range maxHalleySteps {
		count = 0
		for _, i := range open {
			g := &guesses[i]
			s, settled := g.halley(g.s)
			g.s, roots[g.cell], open[count] = s, (s+1)/2, i
			count += 1 - settled
		}
		open = open[:count]
	}
	for _, i := range open {
		roots[guesses[i].cell] = math.NaN()
	}
}

// resized returns n values with arbitrary contents, in the same memory if that has room.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// clearZeros returns the zeros of a cubic whose ends are clear, unless one of its extrema is not. It scales the row.
func (s *rowSolver) clearZeros(row []float64, clearance float64) ([]zero, bool) {
	left, _, _, right := bezier(padded(row))
	s.load(row, legendre.SumAbs(row), clearance, 0)
	zeros := s.findZeros(noise.SignOf(left, 0), noise.SignOf(right, 0))
	for _, t := range s.nodes {
		if noise.SignOf(s.value(0, t), s.noise) == 0 {
			return nil, false
		}
	}
	return zeros, true
}
