package kdtree

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Neighbour is a point of the tree, with the square of its distance from a target.
type Neighbour struct {
	Squared float64
	Index   int32
}

// Nearest fills found, which is neither empty nor longer than the tree, with the points nearest to a target, nearest
// first. Ties fall in a fixed order.
func (t *Tree) Nearest(found []Neighbour, target Point) {
	s := search{Tree: t, target: target, found: found[:0:len(found)], bound: math.Inf(1)}
	s.visit(1)
}

// Each calls use, on all cores, with the k points nearest to each of n targets. The slice is valid during the call.
func (t *Tree) Each(n, k int, target func(i int) Point, use func(i int, found []Neighbour)) {
	order := t.byLeaf(n, target)
	parallel.For(n, parallel.Grain(16*k), func(from, to int) {
		found := make([]Neighbour, k)
		for _, i := range order[from:to] {
			t.Nearest(found, target(int(i)))
			use(int(i), found)
		}
	})
}

// byLeaf orders targets by a leaf close to each, so that one search finds in the cache what the last one read.
func (t *Tree) byLeaf(n int, target func(i int) Point) []int32 {
	leaves, order, starts := make([]int32, n), make([]int32, n), make([]int32, 1<<t.depth+1)
	parallel.For(n, parallel.Grain(16*t.depth), func(from, to int) {
		for i := from; i < to; i++ {
			node, at := 1, target(i)
			for range t.depth {
				axis := t.boxes[node].longestAxis()
				if node *= 2; at[axis] > t.boxes[node].hi[axis] {
					node++
				}
			}
			leaves[i] = int32(node - 1<<t.depth)
		}
	})
	for _, leaf := range leaves {
		starts[leaf+1]++
	}
	for leaf := 1; leaf < len(starts); leaf++ {
		starts[leaf] += starts[leaf-1]
	}
	for i, leaf := range leaves {
		order[starts[leaf]] = int32(i)
		starts[leaf]++
	}
	return order
}

type search struct {
	*Tree
	target Point
	found  []Neighbour // sorted; its capacity is the number wanted
	bound  float64     // only a point with a smaller squared distance can enter found
}

func (s *search) visit(node int) {
	if leaf := node - 1<<s.depth; leaf >= 0 {
		s.scan(s.entries[s.start(s.depth, leaf):s.start(s.depth, leaf+1)])
		return
	}
	near, far := 2*node, 2*node+1
	toNear, toFar := s.boxes[near].squared(&s.target), s.boxes[far].squared(&s.target)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < s.bound {
		s.visit(near)
	}
	if toFar < s.bound {
		s.visit(far)
	}
}

func (s *search) scan(entries []entry) {
	found := s.found
	for i := range entries {
		e := &entries[i]
		x, y, z := e.at[0]-s.target[0], e.at[1]-s.target[1], e.at[2]-s.target[2]
		squared := x*x + y*y + z*z
		if squared >= s.bound {
			continue
		}
		found = found[:min(len(found)+1, cap(found))]
		j := len(found) - 1
		for ; j > 0 && found[j-1].Squared > squared; j-- {
			found[j] = found[j-1]
		}
		found[j] = Neighbour{squared, e.index}
		if len(found) == cap(found) {
			s.bound = found[len(found)-1].Squared
		}
	}
	s.found = found
}

// squared returns the square of the distance from the box to p.
func (b *box) squared(p *Point) (sum float64) {
	for axis, x := range p {
		gap := max(b.lo[axis]-x, x-b.hi[axis], 0)
		sum += gap * gap
	}
	return sum
}
