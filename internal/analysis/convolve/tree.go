package convolve

import (
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// piece is scale times a polynomial on the interval of the given start and width.
type piece struct {
	start        rounding.Pair
	width, scale float64
	row          []float64
}

// tree sums pieces over a run of cells. The node for the cells [from, to) holds one polynomial on all of them.
// It is stored under the index at which it splits, and the leaves are the result's rows.
type tree struct {
	breaks        []float64
	inner, leaves []float64
	width         int
	part, work    []float64
}

func newTree(m *mesh.Mesh, from, to int, rows []float64) *tree {
	width := len(rows) / (to - from)
	t := &tree{
		breaks: make([]float64, to-from+1), inner: make([]float64, len(rows)), leaves: rows, width: width,
		part: make([]float64, width), work: make([]float64, width),
	}
	for i := range t.breaks {
		t.breaks[i] = m.Break(from + i)
	}
	return t
}

// index returns the index of the last breakpoint ≤ x, or 0 if there is none.
func (t *tree) index(x float64) int {
	return sort.Search(len(t.breaks)-1, func(i int) bool { return t.breaks[i+1] > x })
}

func (t *tree) node(from, to int) []float64 {
	if to-from == 1 {
		return t.leaves[from*t.width : to*t.width]
	}
	return t.inner[(from+to)/2*t.width:][:t.width]
}

// add adds a piece to the cells [first, last).
func (t *tree) add(p piece, first, last int) { t.descend(&p, first, last, 0, len(t.breaks)-1) }

func (t *tree) descend(p *piece, first, last, from, to int) {
	if first <= from && to <= last {
		t.addTo(p, from, to)
		return
	}
	mid := (from + to) / 2
	if first < mid {
		t.descend(p, first, last, from, mid)
	}
	if last > mid {
		t.descend(p, first, last, mid, to)
	}
}

func (t *tree) addTo(p *piece, from, to int) {
	start := (t.breaks[from] - p.start.Hi - p.start.Lo) / p.width
	length := (t.breaks[to] - t.breaks[from]) / p.width
	// Rounded breakpoints may lie outside the piece. Extrapolation is safe only to about 1/degree² beyond its ends.
	reach := 1 / float64(len(p.row)*len(p.row))
	if !(start >= -reach && start+length <= 1+reach) {
		end := clamp(start+length, -reach, 1+reach)
		start = clamp(start, -reach, 1+reach)
		length = end - start
	}
	legendre.Restrict(t.part, p.row, start, length, t.work)
	node := t.node(from, to)
	for k := range p.row {
		node[k] += p.scale * t.part[k]
	}
}

// clamp limits x to [lo, hi], and returns lo for NaN.
func clamp(x, lo, hi float64) float64 {
	if x > lo {
		return min(x, hi)
	}
	return lo
}

// expand hands every inner node's polynomial down to the leaves.
func (t *tree) expand() { t.expandNode(0, len(t.breaks)-1) }

func (t *tree) expandNode(from, to int) {
	if to-from == 1 {
		return
	}
	mid := (from + to) / 2
	p := piece{start: rounding.Pair{Hi: t.breaks[from]}, width: t.breaks[to] - t.breaks[from], scale: 1, row: t.node(from, to)}
	t.addTo(&p, from, mid)
	t.addTo(&p, mid, to)
	t.expandNode(from, mid)
	t.expandNode(mid, to)
}
