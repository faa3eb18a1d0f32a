//go:build !purego

package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// batch is how many points are located before any is evaluated. The assembly knows the layouts below: see asmgen.
const batch = 128

// Rows up to unrolledWidth have a loop of their own. Longer ones are evaluated at inThrees points at once.
const unrolledWidth, inThrees = 4, 3 * 4

// places says where each point of a batch lies.
type places struct {
	offset  [batch]int     // of its row, in bytes
	s       [batch]float64 // 2t−1
	keep    [batch]uint64  // all ones, or zero where the value is zero
	allKept [4]uint64      // keep, combined by AND in four lanes
	table   *partTable     // stands in for the rows, if there is one
}

// locator describes a mesh to the assembly.
type locator struct {
	keepFrom, keepTo float64
	density          float64 // cells for each unit of length
	first, last      float64 // the formula's index of the first cell, and the number of cells less one
	rowBytes         float64
	origin, step     float64
	lo, hi           float64
}

// locatorOf returns the locator of cells that lie so many values apart.
func locatorOf(m *mesh.Mesh, stride int, outside engine.Outside) locator {
	l := locator{
		keepFrom: m.Lo, keepTo: m.Hi, density: 1 / m.Step, first: float64(m.First), last: float64(m.N - 1),
		rowBytes: float64(8 * stride), origin: m.Origin, step: m.Step, lo: m.Lo, hi: m.Hi,
	}
	if outside == engine.Extrapolate {
		l.keepFrom, l.keepTo = math.Inf(-1), math.Inf(1)
	}
	return l
}

// locate places a multiple of four points, and returns them. Those that stand for others outside are written to room.
func (p *places) locate(points, room []float64, m *mesh.Mesh, l *locator, outside engine.Outside) []float64 {
	n := len(points)
	if outside.Continues() {
		for i, x := range points {
			room[i] = outside.Point(x, m.Lo, m.Hi)
		}
		points = room[:n]
	}
	switch m.Kind {
	case mesh.Dyadic:
		if inEights(n) {
			locateDyadicWide(&p.offset[0], &points[0], n, &l.keepFrom)
		} else {
			locateDyadic(&p.offset[0], &points[0], n, &l.keepFrom)
		}
	case mesh.Uniform:
		locateUniform(&p.offset[0], &points[0], n, &l.keepFrom)
	case mesh.EvenList:
		locateEvenList(&p.offset[0], &points[0], n, &l.keepFrom, &m.List.Breaks()[0])
	default:
		p.search(points, m.List, l)
	}
	return points
}

// search is locate on an uneven mesh.
func (p *places) search(points []float64, list *mesh.List, l *locator) {
	const fewCells, fewMisses = 16, 4
	n, cells, breaks := len(points), len(list.Breaks())-1, &list.Breaks()[0]
	if cells <= fewCells && cells > 1 && inEights(n) {
		locateAmongFewWide(&p.offset[0], &points[0], n, &l.keepFrom, breaks, cells)
		return
	}
	if cells <= fewCells {
		done := 0
		if cells > 1 && n >= 16 { // the last sixteen may overlap those before
			countBreaks(&p.offset[0], &points[0], n&^15, &list.Breaks()[1], cells-1)
			countBreaks(&p.offset[n-16], &points[n-16], 16, &list.Breaks()[1], cells-1)
			done = n
		}
		list.SearchAll(p.offset[done:n], points[done:])
		locateFound(&p.offset[0], &points[0], n, &l.keepFrom, breaks)
		return
	}
	buckets := list.Buckets()
	lookUpBuckets(&p.offset[0], &points[0], n, &buckets.First[0], l.lo, buckets.Density, float64(len(buckets.First)-2), cells-3)
	p.allKept = [4]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	for i, misses := 0, 1; ; misses++ {
		if i = locateNear(&p.offset[0], &points[0], n, &l.keepFrom, breaks, i); i == n {
			return
		}
		// A bucket was crowded. If many are, all the remaining points are searched.
		found := p.offset[i : i+4]
		if misses == fewMisses {
			found = p.offset[i:n]
		}
		list.SearchAll(found, points[i:])
		for k, cell := range found {
			found[k] = min(cell, cells-3)
		}
	}
}

func (p *places) keepsAll() bool { return p.allKept[0]&p.allKept[1]&p.allKept[2]&p.allKept[3] != 0 }

// evaluateVectors evaluates the leading points four at a time, and returns how many it did. table may be nil.
func evaluateVectors(dst *engine.Rows, xs []float64, src *engine.Rows, table *partTable, m *mesh.Mesh, outside engine.Outside) (done int) {
	if !hasVectors || len(xs) < 8 {
		return 0
	}
	l := locatorOf(m, src.Width, outside)
	p, length, mayStay := places{table: table}, batch, false
	if table != nil {
		l = locatorOf(m, table.perCell*partWidth, outside)
	} else if src.Width > unrolledWidth {
		length -= batch % inThrees
	}
	for len(xs)-done >= 4 {
		if mayStay {
			if done += evaluateInCell(dst.Host[done:], xs[done:], src, table, m); len(xs)-done < 4 {
				break
			}
		}
		n := min(length, (len(xs)-done)&^3)
		points := p.locate(xs[done:done+n], dst.Host[done:], m, &l, outside)
		for j := range dst.Members() {
			member, values := src, dst.Host[j*dst.Stride+done:][:n]
			if j > 0 {
				own := src.Member(j)
				member = &own
			}
			if outside < engine.Unknown || p.keepsAll() {
				p.evaluate(values, member)
			} else {
				p.evaluateWithOutside(values, points, member, m, outside)
			}
		}
		// Points that have stayed in one cell for half a batch are probably sorted.
		mayStay = dst.Members() == 1 && src.Width > 1 && p.offset[n/2] == p.offset[n-1] && p.offset[n/2] == p.offset[3*n/4]
		done += n
	}
	return done
}

// evaluateInCell evaluates leading points that lie in the first one's cell, or its part, and returns how many it did.
func evaluateInCell(dst, xs []float64, src *engine.Rows, table *partTable, m *mesh.Mesh) (done int) {
	together := 16
	if hasWide {
		together = 32
	}
	n := len(xs) &^ (together - 1)
	if n == 0 || !(xs[0] >= m.Lo && xs[0] < m.Hi) {
		return 0
	}
	cell, t := m.Locate(xs[0])
	left, right := m.Break(cell), m.Break(cell+1)
	limit := right
	if right == 0 && m.Level < 0 {
		limit = 0x1p-1000 * left // any nearer, and Locate's scaled x may underflow into the next cell
	}
	if table == nil {
		if hasWide {
			return clenshawInCellWide(&dst[0], &xs[0], n, left, right-left, limit, &src.Row(cell)[0], &legendre.Steps[0].Rise, src.Width)
		}
		return clenshawInCell(&dst[0], &xs[0], n, left, right-left, limit, &src.Row(cell)[0], &legendre.Steps[0].Rise, src.Width)
	}
	count := float64(table.perCell)
	part := min(int(t*count), table.perCell-1)
	if hasWide {
		return hornerInPartWide(&dst[0], &xs[0], n, left, right-left, limit, &table.row(cell, part)[0], count/2, float64(part))
	}
	return hornerInPart(&dst[0], &xs[0], n, left, right-left, limit, &table.row(cell, part)[0], count/2, float64(part))
}

// evaluateWithOutside is evaluate for a batch in which some points lie outside, where the value need not be zero.
func (p *places) evaluateWithOutside(dst, xs []float64, src *engine.Rows, m *mesh.Mesh, outside engine.Outside) {
	var inside [batch]float64 // dst may be xs
	p.evaluate(inside[:len(dst)], src)
	lo, hi := m.Reach()
	left, right := valueAt(src, m, math.Inf(-1), outside), valueAt(src, m, math.Inf(1), outside)
	for i, x := range xs {
		switch {
		case p.keep[i] != 0:
			dst[i] = inside[i]
		case x < lo:
			dst[i] = left
		case x > hi:
			dst[i] = right
		default:
			dst[i] = valueAt(src, m, x, outside)
		}
	}
}

func (p *places) evaluate(dst []float64, src *engine.Rows) {
	if p.table != nil {
		if inEights(len(dst)) {
			locatePartsWide(&p.offset[0], len(dst), float64(p.table.perCell))
			hornerWide(&dst[0], len(dst), &p.table.powers[0], &p.offset[0])
		} else {
			locateParts(&p.offset[0], len(dst), float64(p.table.perCell))
			horner(&dst[0], len(dst), &p.table.powers[0], &p.offset[0])
		}
		return
	}
	out, rows, at, steps := &dst[0], &src.Host[0], &p.offset[0], &legendre.Steps[0].Rise
	switch src.Width {
	case 1:
		clenshaw1(out, len(dst), rows, at, steps)
	case 2:
		clenshaw2(out, len(dst), rows, at, steps)
	case 3:
		clenshaw3(out, len(dst), rows, at, steps)
	case 4:
		if inEights(len(dst)) {
			clenshaw4Wide(out, len(dst), rows, at, steps)
		} else {
			clenshaw4(out, len(dst), rows, at, steps)
		}
	default:
		p.prefetch(len(dst), src)
		done := len(dst) - len(dst)%inThrees
		if done > 0 {
			clenshawInThrees(out, done, rows, at, steps, src.Width)
		}
		if done < len(dst) {
			clenshaw(&dst[done], len(dst)-done, rows, &p.offset[done], steps, src.Width)
		}
	}
}

// prefetch loads both ends of scattered rows, if the coefficients are too many for the inner caches. Only rows of medium
// width gain: out-of-order execution already overlaps short ones, and long ones saturate memory.
func (p *places) prefetch(n int, src *engine.Rows) {
	const farValues, widest = 1 << 19, 12
	span := p.offset[n-1] - p.offset[0]
	if inOrder := span >= 0 && span <= 8*n*src.Width; inOrder || src.Len*src.Width < farValues || src.Width > widest {
		return
	}
	prefetchRows(&src.Host[src.Width-1], &p.offset[0], n)
	if src.Width != 8 { // a row of 8 values is a single cache line
		prefetchRows(&src.Host[0], &p.offset[0], n)
	}
}
