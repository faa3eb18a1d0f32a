package dist

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// wideStair is the number of float64 values from which a stretch with one rounded value is worth measuring.
const wideStair = 16

// A branch is a run on which a map is monotone, to its noise.
type branch struct {
	run
	sign   float64 // +1 if it rises
	lo, hi float64 // its values
}

// split returns the branches of the runs, and the point masses that their flat parts make.
func (s *survey) split() (branches []branch, masses []point) {
	for _, whole := range s.runs {
		sloped, flats := s.withoutFlats(whole)
		masses = append(masses, flats...)
		for _, r := range sloped {
			branches = append(branches, s.monotoneParts(r)...)
		}
	}
	return branches, sortPoints(masses)
}

// withoutFlats takes out the stretches on which g is constant. A stretch on which it only changes too slowly for
// float64, as cos does at 0, stays.
func (s *survey) withoutFlats(r run) (sloped []run, masses []point) {
	nodes, first, last := r.nodes, r.nodes[0].x, r.nodes[len(r.nodes)-1].x
	var current []node
	for len(nodes) > 0 {
		n, level := 1, nodes[0].y
		for n < len(nodes) && nodes[n].y == level {
			n++
		}
		flat, rest := nodes[:n], nodes[n:]
		if nodes = rest; n < 3 && (len(current) > 0 || len(rest) > 0) {
			current = append(current, flat...)
			continue
		}
		isLevel := func(x float64) bool { return s.g(x) == level }
		from, to := flat[0].x, flat[n-1].x
		if len(current) > 0 {
			from, _ = boundary(from, current[len(current)-1].x, isLevel)
		}
		if len(rest) > 0 {
			to, _ = boundary(to, rest[0].x, isLevel)
		}
		end, whole := to, len(current) == 0 && len(rest) == 0
		if len(rest) == 0 {
			end = r.end
		}
		mass := s.mass(from, end)
		reach := func(x float64) float64 { return min(to-from, max(math.Abs(x), s.spread)) / 16 }
		if !whole && !s.leaves(level, from, max(from-reach(from), first)) && !s.leaves(level, to, min(to+reach(to), last)) {
			current = append(current, flat...)
			continue
		}
		if !isFewFloats(from, end) || mass > maxUndefined {
			masses = append(masses, point{x: level, p: mass})
		}
		if len(current) > 0 {
			sloped = append(sloped, run{append(current, node{sighting{from, level}, flat[0].noise}), from})
		}
		if current = nil; len(rest) > 0 {
			current = []node{{sighting{to, level}, flat[n-1].noise}}
		}
	}
	if len(current) > 0 {
		sloped = append(sloped, run{current, r.end})
	}
	return sloped, masses
}

// leaves reports whether g, which has the level at x, changes by many of its least steps on the way to another place.
func (s *survey) leaves(level, x, other float64) bool {
	step := max(math.Abs(s.g(math.Nextafter(x, other))-level), epsilon*math.Abs(level), faintest)
	return math.Abs(s.g(other)-level) > 64*step
}

// monotoneParts cuts a run wherever it turns by more than its noise.
func (s *survey) monotoneParts(r run) (parts []branch) {
	nodes := s.withCloseEnds(r.nodes)
	finish := func(nodes []node, end float64) {
		a, b := nodes[0].y, nodes[len(nodes)-1].y
		parts = append(parts, branch{run{nodes, end}, math.Copysign(1, b-a), min(a, b), max(a, b)})
	}
	from, best, sign := 0, 0, 0.0
	for i := 1; i < len(nodes); i++ {
		change, noise := nodes[i].y-nodes[best].y, max(nodes[i].noise, nodes[best].noise)
		switch {
		case sign == 0 && math.Abs(change) > noise:
			sign, best = math.Copysign(1, change), i
		case sign*change > 0:
			best = i
		case sign*change < -noise:
			turn := &nodes[best]
			top := summit(func(x float64) float64 { return sign * s.g(x) }, nodes[best-1].x, sighting{turn.x, sign * turn.y}, nodes[best+1].x)
			turn.x, turn.y = top.x, sign*top.y+0
			finish(nodes[from:best+1], turn.x)
			from, best, sign = best, i, -sign
		}
	}
	finish(nodes[from:], r.end)
	return parts
}

// withCloseEnds adds nodes that close in on both ends, so that a turn just inside one is seen.
func (s *survey) withCloseEnds(nodes []node) []node {
	n := len(nodes)
	if n < 2 {
		return nodes
	}
	for _, pair := range [2][2]node{{nodes[0], nodes[1]}, {nodes[n-1], nodes[n-2]}} {
		for share := 0.25; share > 1e-12; share /= 4 {
			x := pair[0].x + share*(pair[1].x-pair[0].x)
			if y := s.g(x); inRange(y) {
				nodes = append(slices.Clip(nodes), node{sighting{x, y + 0}, pair[1].noise})
			}
		}
	}
	slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(a.x, b.x) })
	return slices.CompactFunc(nodes, func(a, b node) bool { return a.x == b.x })
}

// preimage returns where the branch has the value y, or its nearer end. It also returns by how much g steps between the
// float64 values on either side, which is how well that is known; at an end that is infinite.
func (b *branch) preimage(g func(float64) float64, y rounding.Pair) (x rounding.Pair, step float64) {
	// passed reports whether a value lies on y or beyond it.
	passed := func(value float64) bool { return b.sign*y.Minus(value) <= 0 }
	nodes := b.nodes
	switch {
	case passed(nodes[0].y):
		return rounding.Pair{Hi: nodes[0].x}, math.Inf(1)
	case b.sign*y.Minus(nodes[len(nodes)-1].y) >= 0:
		return rounding.Pair{Hi: b.end}, math.Inf(1)
	}
	k := 1 + sort.Search(len(nodes)-2, func(k int) bool { return passed(nodes[k+1].y) })
	before, after := boundary(nodes[k-1].x, nodes[k].x, func(x float64) bool { return !passed(g(x)) })
	value := g(before)
	if step = g(after) - value; !(math.Abs(step) > 0) {
		return rounding.Pair{Hi: before}, math.Inf(1)
	}
	across := clamp(y.Minus(value)/step, 0, 1)
	// Where g is so level that its rounded values make stairs, it is half way between two of them at each edge.
	// Between the edges it is taken to be straight.
	edge, end, stair := after, nodes[len(nodes)-1].x, value+step
	if across < 0.5 {
		edge, end, stair = before, nodes[0].x, value
	}
	onStair := func(x float64) bool { return g(x) == stair }
	if near := edge + wideStair*(after-before)*math.Copysign(1, end-edge); (near-edge)/(end-edge) < 1 && onStair(near) {
		other, rise := end, 0.0
		if !onStair(end) {
			_, other = boundary(near, end, onStair)
			rise = math.Abs((g(other) - stair) / step)
		}
		return rounding.ExactSum(edge, (other-edge)*math.Abs(2*across-1)/(1+rise)), math.Abs(step)
	}
	return rounding.ExactSum(before, (after-before)*across), math.Abs(step)
}
