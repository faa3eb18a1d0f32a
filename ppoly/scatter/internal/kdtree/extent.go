package kdtree

import "math"

// Diagonal returns the length of the diagonal of the box around all points.
func (t *Tree) Diagonal() float64 { return math.Sqrt(squaredDistance(&t.boxes[1].lo, &t.boxes[1].hi)) }

// AnyBeyond reports whether some point lies beyond the target as seen from another place, within 60° of straight on.
func (t *Tree) AnyBeyond(target, from Point) bool {
	distance := math.Sqrt(squaredDistance(&target, &from))
	// This is exact for a box around one point, and true of any box that holds a point of which it is true.
	reaches := func(b *box) bool {
		ahead := 0.0
		for axis, x := range target {
			ahead += max((b.lo[axis]-x)*(x-from[axis]), (b.hi[axis]-x)*(x-from[axis]))
		}
		return ahead > distance*math.Sqrt(b.squared(&target))/2
	}
	var visit func(node int) bool
	visit = func(node int) bool {
		if !reaches(&t.boxes[node]) {
			return false
		}
		leaf := node - 1<<t.depth
		if leaf < 0 {
			return visit(2*node) || visit(2*node+1)
		}
		for _, e := range t.entries[t.start(t.depth, leaf):t.start(t.depth, leaf+1)] {
			if reaches(&box{e.at, e.at}) {
				return true
			}
		}
		return false
	}
	return visit(1)
}
