package dist

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// A kink of the sum of two histograms lies at edge i of one plus edge j of the other.
type kink struct {
	x    float64
	i, j int32
}

// edge is a breakpoint of a histogram.
type edge struct {
	x                   float64
	step                rounding.Pair // of the density, exactly
	hasBefore, hasAfter int           // 1 if the bin on that side has mass
}

func edgesOf(f *density) []edge {
	edges, before := make([]edge, f.Len()+1), 0.0
	for i := range edges {
		after := 0.0
		if i < f.Len() {
			after = max(f.Row(i)[0], 0)
		}
		edges[i] = edge{f.start(i), rounding.ExactSum(after, -before), cmp.Compare(before, 0), cmp.Compare(after, 0)}
		before = after
	}
	return edges
}

// sumOfHistograms returns f∗g for densities of degree 0. That is straight between the sums of their edges, where its slope
// changes by the product of their steps. So it adds up those changes in order, from each end to the middle.
// It reports false if even 32 digits do not survive the cancellation, as beside bins of very unequal heights.
func sumOfHistograms(op string, f, g *density) (core.Func, bool) {
	s := sweep{a: edgesOf(f), b: edgesOf(g)}
	kinks := make([]kink, 0, len(s.a)*len(s.b))
	for i, a := range s.a {
		for j, b := range s.b {
			kinks = append(kinks, kink{a.x + b.x, int32(i), int32(j)})
		}
	}
	slices.SortFunc(kinks, func(p, q kink) int {
		if p.x != q.x {
			return cmp.Compare(p.x, q.x)
		}
		return cmp.Or(cmp.Compare(p.i, q.i), cmp.Compare(p.j, q.j))
	})
	// Kinks that only rounding sets apart share a breakpoint.
	breaks, firsts := make([]float64, 0, len(kinks)), make([]int32, 0, len(kinks)+1)
	for k, p := range kinks {
		if k == 0 || p.x-breaks[len(breaks)-1] > 2*epsilon*math.Abs(p.x) {
			breaks, firsts = append(breaks, p.x), append(firsts, int32(k))
		}
	}
	firsts = append(firsts, int32(len(kinks)))
	cells := len(breaks) - 1
	middle, _ := slices.BinarySearch(breaks[:cells], f.middle()+g.middle())
	rows := make([]float64, 2*cells)
	left, right := s, s
	for i := range middle {
		left.pass(kinks[firsts[i]:firsts[i+1]], breaks[i], 1)
		left.cross(rows[2*i:], breaks[i], breaks[i+1])
	}
	for i := cells; i > middle; i-- {
		right.pass(kinks[firsts[i]:firsts[i+1]], breaks[i], -1)
		right.cross(rows[2*(i-1):], breaks[i], breaks[i-1])
	}
	if cells == 0 || left.failed || right.failed || !(left.moved+right.moved <= epsilon) {
		return core.Func{}, false
	}
	return core.Computed(op, meshOf(op, breaks), rows, 2), true
}

// sweep follows the sum's density in one direction, with bounds on its rounding.
type sweep struct {
	a, b                   []edge
	value, slope           rounding.Pair
	valueError, slopeError float64
	pairs                  int     // of bins with mass that reach here
	moved                  float64 // the probability that rounding the kinks' places has moved
	failed                 bool
}

const pairEpsilon = epsilon * epsilon

// pass takes in the kinks of the breakpoint x, going right (1) or left (−1).
func (s *sweep) pass(kinks []kink, x float64, direction int) {
	for _, k := range kinks {
		a, b := &s.a[k.i], &s.b[k.j]
		change, past := a.step.Mul(b.step), -rounding.ExactSum(a.x, b.x).Minus(x)
		if direction < 0 {
			change = change.Neg()
		}
		s.slope, s.value = s.slope.Add(change), s.value.Add(change.Mul(rounding.Pair{Hi: past}))
		s.slopeError += pairEpsilon * (math.Abs(s.slope.Hi) + math.Abs(change.Hi))
		s.valueError += epsilon * math.Abs(change.Hi*past)
		s.moved += math.Abs(change.Hi*past*past) / 2
		s.pairs += direction * (a.hasAfter*b.hasAfter - a.hasBefore*b.hasBefore)
	}
	if s.pairs == 0 { // a gap is exactly empty
		s.value, s.slope, s.valueError, s.slopeError = rounding.Pair{}, rounding.Pair{}, 0, 0
	}
}

// cross writes the row of the cell from one breakpoint to the next.
func (s *sweep) cross(row []float64, from, to float64) {
	step := rounding.ExactSum(to, -from)
	width, end := math.Abs(step.Hi), s.value.Add(s.slope.Mul(step))
	row[0], row[1] = (s.value.Hi+end.Hi)/2, s.slope.Hi*width/2
	s.value, s.valueError = end, s.valueError+s.slopeError*width+pairEpsilon*math.Abs(end.Hi)
	s.failed = s.failed || !(s.valueError <= max(troughTolerance*row[0], negligible/width))
}
