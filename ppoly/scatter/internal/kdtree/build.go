// Package kdtree finds nearest neighbours in up to three dimensions. The tree splits at medians and keeps a tight box
// around every node, so its depth and its speed do not depend on how the points cluster.
package kdtree

import (
	"math/rand/v2"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Point has zeros for the dimensions that are not in use. Squares of its coordinates must not overflow.
type Point = [3]float64

// leafSize is the most points that a leaf holds.
const leafSize = 16

type entry struct {
	at    Point
	index int32
}

type box struct{ lo, hi Point }

// Tree is immutable. Node 1 is its root, and node i has the children 2i and 2i+1.
type Tree struct {
	entries []entry
	boxes   []box
	depth   int
}

// New returns the tree of the points at(0) … at(n−1), where 0 < n < 2^31.
func New(n int, at func(i int) Point) *Tree {
	t := &Tree{entries: make([]entry, n)}
	for leafSize<<t.depth < n {
		t.depth++
	}
	t.boxes = make([]box, 2<<t.depth)
	parallel.For(n, parallel.Grain(4), func(from, to int) {
		for i := from; i < to; i++ {
			t.entries[i] = entry{at(i), int32(i)}
		}
	})
	for level := 0; level <= t.depth; level++ {
		parallel.For(1<<level, parallel.Grain(8*(n>>level)), func(from, to int) {
			for i := from; i < to; i++ {
				entries := t.entries[t.start(level, i):t.start(level, i+1)]
				b := enclose(entries)
				t.boxes[1<<level+i] = b
				if level < t.depth {
					partition(entries, t.start(level+1, 2*i+1)-t.start(level, i), b.longestAxis())
				}
			}
		})
	}
	return t
}

// start returns the first entry of the i-th node of a level.
func (t *Tree) start(level, i int) int { return i * len(t.entries) >> level }

func enclose(entries []entry) box {
	b := box{entries[0].at, entries[0].at}
	for i := range entries {
		for axis, x := range &entries[i].at {
			if x < b.lo[axis] {
				b.lo[axis] = x
			}
			if x > b.hi[axis] {
				b.hi[axis] = x
			}
		}
	}
	return b
}

func (b *box) longestAxis() (longest int) {
	for axis := range b.lo {
		if b.hi[axis]-b.lo[axis] > b.hi[longest]-b.lo[longest] {
			longest = axis
		}
	}
	return longest
}

// partition moves the count lowest entries along an axis to the front, by Hoare's selection.
func partition(entries []entry, count, axis int) {
	var pivots rand.PCG
	pivots.Seed(uint64(len(entries)), 1)
	for lo, hi := 0, len(entries)-1; lo < hi; {
		pivot := entries[lo+int(pivots.Uint64()%uint64(hi-lo+1))].at[axis]
		i, j := lo, hi
		for i <= j {
			for entries[i].at[axis] < pivot {
				i++
			}
			for entries[j].at[axis] > pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i, j = i+1, j-1
			}
		}
		if j < count {
			lo = i
		}
		if count < i {
			hi = j
		}
	}
}
