package kdtree

import (
	"math/bits"
	"slices"
)

// Spaced fills found with points near a target, nearest first, passing over each that lies within spacing of one
// already taken. The first is the nearest of all. It reports whether there were enough.
func (t *Tree) Spaced(found []Neighbour, target Point, spacing float64) bool {
	taken, least := make([]Point, 0, len(found)), spacing*spacing
	waiting := append(make(queue, 0, 256), candidate{node: 1})
	offer := func(i int) {
		waiting.push(candidate{squared: squaredDistance(&t.entries[i].at, &target), entry: int32(i)})
	}
	for len(waiting) > 0 && len(taken) < len(found) {
		next := waiting.pop()
		if next.node == 0 {
			if e := &t.entries[next.entry]; !crowds(taken, &e.at, least) {
				found[len(taken)] = Neighbour{next.squared, e.index}
				taken = append(taken, e.at)
			}
			continue
		}
		node := int(next.node)
		level, b := bits.Len(uint(node))-1, &t.boxes[node]
		from, to := t.start(level, node-1<<level), t.start(level, node-1<<level+1)
		switch {
		case len(taken) > 0 && squaredDistance(&b.lo, &b.hi) < least:
			// At most one of these can be taken, so one stands for all, and the time does not grow with their number.
			offer((from + to) / 2)
		case level == t.depth:
			for i := from; i < to; i++ {
				offer(i)
			}
		default:
			for child := 2 * node; child <= 2*node+1; child++ {
				waiting.push(candidate{squared: t.boxes[child].squared(&target), node: int32(child)})
			}
		}
	}
	return len(taken) == len(found)
}

// crowds looks at the latest points first, which are the likeliest to be close.
func crowds(taken []Point, p *Point, least float64) bool {
	for i := range slices.Backward(taken) {
		if squaredDistance(&taken[i], p) < least {
			return true
		}
	}
	return false
}

func squaredDistance(p, q *Point) float64 {
	x, y, z := p[0]-q[0], p[1]-q[1], p[2]-q[2]
	return x*x + y*y + z*z
}

// A candidate is a node, or if that is 0 an entry, with the square of its distance from the target.
type candidate struct {
	squared     float64
	node, entry int32
}

// A queue is a binary heap with the nearest candidate first. container/heap would allocate for each.
type queue []candidate

func (q *queue) push(c candidate) {
	*q = append(*q, c)
	heap, i := *q, len(*q)-1
	for ; i > 0 && heap[(i-1)/2].squared > c.squared; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = c
}

func (q *queue) pop() candidate {
	heap, n, i := *q, len(*q)-1, 0
	first, last := heap[0], heap[n]
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && heap[child+1].squared < heap[child].squared {
			child++
		}
		if heap[child].squared >= last.squared {
			break
		}
		heap[i] = heap[child]
	}
	heap[i], *q = last, heap[:n]
	return first
}
