package roots

import (
	"math"
	"slices"
)

// cluster is a connected set of zeros. Cells only just above their noise do not part it, since the noise is an
// estimate that varies from cell to cell.
type cluster struct {
	x             float64 // the best guess at the root
	order         int16
	before, after sign // 0 where it reaches the end of a cell
	blurLeft      bool // its first cell is faint, and within noise of zero at the left end
	blurRight     bool // likewise for the last cell's right end
	from, to      int  // the cells that are zero throughout
}

// join adds the cluster that follows.
func (c *cluster) join(next *cluster) {
	c.after, c.blurRight = next.after, next.blurRight
	if next.order > c.order {
		c.x, c.order = next.x, next.order
	}
	if next.from < next.to {
		if c.from == c.to {
			c.from = next.from
		}
		c.to = next.to
	}
}

// onlyBlur reports whether a cluster marks where the noise rises above the function, which neither falls to meet it
// nor changes sign: its edge is told from zero only by a more precise neighbour.
func (c *cluster) onlyBlur() bool { return (c.blurLeft || c.blurRight) && c.before*c.after > 0 }

// zeroSet is the points and intervals that finished clusters have become.
type zeroSet struct {
	points    []float64
	intervals [][2]float64
}

func (z *zeroSet) addPoint(x float64) {
	if len(z.points) == 0 || x > z.points[len(z.points)-1] {
		z.points = append(z.points, x)
	}
}

func (z *zeroSet) extend(later *zeroSet) {
	for _, x := range later.points {
		z.addPoint(x)
	}
	z.intervals = append(z.intervals, later.intervals...)
}

func (z *zeroSet) add(s *survey, c *cluster) {
	x, isolated := c.x, true
	if c.from < c.to {
		x, isolated = s.flatRoot(c.from, c.to)
	}
	if !isolated {
		z.intervals = append(z.intervals, [2]float64{s.Mesh.Break(c.from), s.Mesh.Break(c.to)})
	} else if !c.onlyBlur() {
		z.addPoint(x)
	}
}

// blockZeros is a block's zeros. Its first and last clusters are unfinished, since they may go on in other blocks.
type blockZeros struct {
	count               int // of clusters; if it is 1, last is the only one
	first, last         cluster
	between             zeroSet
	openLeft, openRight bool // f stays near zero from that end of the block to a cluster, or else to the other end
}

// Zeros returns the isolated roots of f, and the intervals on which it is zero, both in order.
func (f *Function) Zeros() (points []float64, intervals [][2]float64) {
	s := f.survey()
	blocks := gather(f, func(w *worker, b block) blockZeros {
		v := s.window(w, b)
		return v.clusters()
	})
	most := 0
	for i := range blocks {
		most += min(blocks[i].count, 2) + len(blocks[i].between.points)
	}
	all := zeroSet{points: make([]float64, 0, most)}
	var last *cluster // which the next block may go on with
	moveOnTo := func(next *cluster) {
		if last != nil {
			all.add(s, last)
		}
		last = next
	}
	open := false
	for i := range blocks {
		b := &blocks[i]
		if b.count == 0 {
			open = open && b.openRight
			continue
		}
		first := &b.first
		if b.count == 1 {
			first = &b.last
		}
		if open && b.openLeft {
			last.join(first)
		} else {
			moveOnTo(first)
		}
		if b.count > 1 {
			moveOnTo(&b.last)
			all.extend(&b.between)
		}
		open = b.openRight
	}
	moveOnTo(nil)
	if len(all.points) == 0 {
		return nil, all.intervals
	}
	return all.points, all.intervals
}

func (v *window) clusters() blockZeros {
	found := blockZeros{between: zeroSet{points: v.w.found}}
	open := true // f has stayed near zero since the last zero, or else the start of the block
	v.each(func(i int, _ sign, zeros []zero) {
		c := v.cell(i)
		faint, marked := c.faint(), false
		open = open && v.joint(i) != jump
		for _, z := range zeros {
			here := cluster{x: v.x(i, z.t), order: z.order, before: z.before, after: z.after}
			if v.joint(i+1) == jump && i+1 < v.Mesh.N && here.x == v.Mesh.Break(i+1) {
				// That point belongs to the next cell, where f is not zero.
				if z.t == 1 {
					continue
				}
				here.x = math.Nextafter(here.x, math.Inf(-1))
			}
			here.blurLeft, here.blurRight = faint && signOf(c.left, c.noise) == 0, faint && signOf(c.right, c.noise) == 0
			if z.before == 0 && z.after == 0 {
				here.from, here.to = i, i+1
			}
			found.take(v.survey, &here, open && (faint || z.before == 0))
			open, marked = faint || z.after == 0, true
		}
		open = open && (marked || faint)
	})
	v.w.found = found.between.points
	found.between.points, found.openRight = slices.Clone(v.w.found), open
	return found
}

// take adds the next zero, which may be connected with what comes before it.
func (b *blockZeros) take(s *survey, next *cluster, connected bool) {
	switch {
	case b.count == 0:
		b.openLeft = connected
	case connected:
		b.last.join(next)
		return
	case b.count == 1:
		b.first = b.last
	default:
		b.between.add(s, &b.last)
	}
	b.count, b.last = b.count+1, *next
}

// flatRoot reports whether cells from to to−1, which are all within noise of zero, only surround a multiple root on a
// fine mesh. They do if they carry on the polynomials beside them, which then meet or end at the root.
func (s *survey) flatRoot(from, to int) (x float64, ok bool) {
	lo, hi := s.Mesh.Break(from), s.Mesh.Break(to)
	x = lo + (hi-lo)/2
	buffer, seams := make([]float64, s.Width), 0
	for i := from; i <= to && seams < 2; i++ {
		if !s.carriesOn(i) || s.leadRatio(i, leadOf(s.row(buffer, i-1)), leadOf(s.row(buffer, i))) < 0 {
			x, seams = s.Mesh.Break(i), seams+1
		}
	}
	return x, seams < 2
}
