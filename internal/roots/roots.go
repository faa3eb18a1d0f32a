package roots

import (
	"math"
	"slices"
)

// mark is a zero of one cell.
type mark struct {
	x             float64
	cell          int
	order         int16
	before, after sign // 0 where it reaches the end of the cell
}

// cluster gathers the marks of one connected set of zeros.
type cluster struct {
	first, best, last mark
	from, to          int // the cells that are zero throughout
}

// Zeros returns the isolated roots of f, and the intervals on which it is zero, both in order.
func (f *Function) Zeros() (points []float64, intervals [][2]float64) {
	s := f.survey()
	chunks := gather(f, func(w *worker, from, to int) (marks []mark) {
		s.each(w, from, to, func(i int, _ sign, zeros []zero) {
			if marks == nil && len(zeros) > 0 && i < from+8 {
				marks = make([]mark, 0, to-from) // an early root suggests many
			}
			for _, z := range zeros {
				x := f.x(i, z.t)
				if s.joints[i+1] == jump && i+1 < f.Mesh.N && x == f.Mesh.Break(i+1) {
					// That point belongs to the next cell, where f is not zero.
					if z.t == 1 {
						continue
					}
					x = math.Nextafter(x, math.Inf(-1))
				}
				marks = append(marks, mark{x, i, z.order, z.before, z.after})
			}
		})
		return marks
	})
	count := 0
	for _, marks := range chunks {
		count += len(marks)
	}
	if count == 0 {
		return nil, nil
	}
	points = make([]float64, 0, count)
	finish := func(c *cluster) {
		x, isolated := c.best.x, true
		if c.from < c.to {
			x, isolated = s.flatRoot(c.from, c.to)
		}
		if !isolated {
			intervals = append(intervals, [2]float64{f.Mesh.Break(c.from), f.Mesh.Break(c.to)})
		} else if !s.onlyBlur(c) && (len(points) == 0 || x > points[len(points)-1]) {
			points = append(points, x)
		}
	}
	var c cluster
	started := false
	for _, marks := range chunks {
		for _, m := range marks {
			if !started || !s.connected(c.last, m) {
				if started {
					finish(&c)
				}
				c, started = cluster{first: m, best: m}, true
			}
			c.add(m)
		}
	}
	finish(&c)
	if 2*len(points) < count {
		points = slices.Clone(points)
	}
	return points, intervals
}

func (c *cluster) add(m mark) {
	c.last = m
	if m.order > c.best.order {
		c.best = m
	}
	if m.before == 0 && m.after == 0 {
		if c.from == c.to {
			c.from = m.cell
		}
		c.to = m.cell + 1
	}
}

func (c *cell) faint() bool { return c.size <= 16*c.noise }

// onlyBlur reports whether a cluster marks where the noise rises above the function, which neither falls to meet it
// nor changes sign: its edge is told from zero only by a more precise neighbour.
func (s *survey) onlyBlur(c *cluster) bool {
	a, b := &s.cells[c.first.cell], &s.cells[c.last.cell]
	return (a.faint() && signOf(a.left, a.noise) == 0 || b.faint() && signOf(b.right, b.noise) == 0) &&
		c.first.before*c.last.after > 0
}

// connected reports whether the function stays near zero from a to b. Cells only just above their noise do not part
// them, since the noise is an estimate that varies from cell to cell.
func (s *survey) connected(a, b mark) bool {
	for i := a.cell; i <= b.cell; i++ {
		if i > a.cell && s.joints[i] == jump {
			return false
		}
		if !s.cells[i].faint() && (i != a.cell || a.after != 0) && (i != b.cell || b.before != 0) {
			return false
		}
	}
	return true
}

// flatRoot reports whether cells from to to−1, which are all within noise of zero, only surround a multiple root on a
// fine mesh. They do if they carry on the polynomials beside them, which then meet or end at the root.
func (s *survey) flatRoot(from, to int) (x float64, ok bool) {
	lo, hi := s.Mesh.Break(from), s.Mesh.Break(to)
	x = lo + (hi-lo)/2
	buffer, seams := make([]float64, s.Width), 0
	for i := from; i <= to && seams < 2; i++ {
		if s.joints[i] == jump || !s.cuts[i] || s.leadRatio(i, leadOf(s.row(buffer, i-1)), leadOf(s.row(buffer, i))) < 0 {
			x, seams = s.Mesh.Break(i), seams+1
		}
	}
	return x, seams < 2
}
