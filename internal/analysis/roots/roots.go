package roots

import "math"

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

// zeroSet is the points, or else the intervals, that finished clusters have become.
type zeroSet struct {
	flat      bool // it keeps the intervals
	points    []float64
	intervals [][2]float64
}

func (z *zeroSet) len() int { return len(z.points) + len(z.intervals) }

// newZeroSet returns an empty set with room for n.
func newZeroSet(flat bool, n int) zeroSet {
	if flat {
		return zeroSet{flat: true, intervals: make([][2]float64, 0, n)}
	}
	return zeroSet{points: make([]float64, 0, n)}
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
	if z.flat && !isolated {
		z.intervals = append(z.intervals, [2]float64{s.Mesh.Break(c.from), s.Mesh.Break(c.to)})
	} else if !z.flat && isolated && !c.onlyBlur() {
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

// Roots returns the isolated roots of f, in order.
func (f *Function) Roots() []float64 { return f.zeroSet(false).points }

// Plateaus returns the intervals on which f is zero, in order.
func (f *Function) Plateaus() [][2]float64 { return f.zeroSet(true).intervals }

func (f *Function) zeroSet(flat bool) zeroSet {
	s := f.survey()
	zerosOf := func(w *worker, b block, found *blockZeros) {
		v := s.window(w, b)
		*found = blockZeros{between: zeroSet{flat, found.between.points[:0], found.between.intervals[:0]}}
		v.clusters(found)
	}
	most := f.expected(func(w *worker, b block) int {
		var found blockZeros
		zerosOf(w, b, &found)
		return found.between.len() + min(found.count, 2)
	})
	all := zeroJoiner{zeroSet: newZeroSet(flat, most), survey: s}
	_, count := f.blocks()
	inOrder(f, count/64, zerosOf, all.take)
	if all.finish(); all.len() == 0 {
		return zeroSet{}
	}
	return zeroSet{flat, fitted(all.points), fitted(all.intervals)}
}

// zeroJoiner is shown the blocks' zeros in order, and joins the clusters that go on from one to the next.
type zeroJoiner struct {
	zeroSet
	survey        *survey
	last          cluster
	pending, open bool // last is unfinished; f has stayed near zero since
}

func (j *zeroJoiner) take(b *blockZeros) {
	if b.count == 0 {
		j.open = j.open && b.openRight
		return
	}
	first := &b.first
	if b.count == 1 {
		first = &b.last
	}
	if j.open && b.openLeft {
		j.last.join(first)
	} else {
		j.finish()
		j.last = *first
	}
	if j.pending = true; b.count > 1 {
		j.finish()
		j.extend(&b.between)
		j.last = b.last
	}
	j.open = b.openRight
}

func (j *zeroJoiner) finish() {
	if j.pending {
		j.add(j.survey, &j.last)
	}
}

// clusters fills found, which is empty, with the block's zeros.
func (v *window) clusters(found *blockZeros) {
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
	found.openRight = open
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
	var (
		pair   *loaded
		buffer []float64
	)
	seams := 0
	for i := from; i <= to && seams < 2; i++ {
		if s.carriesOn(i) {
			if pair == nil { // which most stretches of zero never need
				pair, buffer = new(loaded), make([]float64, s.Width)
			}
			s.fetch(pair, i-1, i+1)
			if s.leadRatio(i, leadOf(s.row(pair, buffer, i-1)), leadOf(s.row(pair, buffer, i))) >= 0 {
				continue
			}
		}
		x, seams = s.Mesh.Break(i), seams+1
	}
	return x, seams < 2
}
