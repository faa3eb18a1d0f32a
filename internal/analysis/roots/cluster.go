package roots

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
)

// cluster is a connected set of zeros, which may span many cells. It becomes one root or one plateau.
type cluster struct {
	x             float64    // the best guess at the root
	order         int16      // how many derivatives vanish there too
	before, after noise.Sign // 0 where it reaches the end of a cell
	noisyLeft     bool       // its first cell is mostly noise, and within noise of zero at its left end
	noisyRight    bool       // likewise for its last cell and the right end
	inexactBy     float64    // the largest noise in those of its cells that have inherited error, or 0
	from, to      int        // the cells [from, to) are zero throughout
}

// mostlyNoise reports whether a cell is at most a little above its noise. Such a cell does not separate two clusters,
// since the noise is only an estimate, and varies from cell to cell.
func mostlyNoise(c *noise.Cell) bool { return c.Size <= 16*c.Noise }

// join adds the cluster that follows.
func (c *cluster) join(next *cluster) {
	c.after, c.noisyRight, c.inexactBy = next.after, next.noisyRight, max(c.inexactBy, next.inexactBy)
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

// spurious reports whether the noise rose above the function, rather than the function falling to zero: the sign is
// the same on both sides, and at one end only a more precise neighbour tells the function from zero.
func (c *cluster) spurious() bool { return (c.noisyLeft || c.noisyRight) && c.before*c.after > 0 }

// blockClusters is the clusters of one block. The first and last stay unfinished, since they may go on in other blocks.
type blockClusters struct {
	count       int // if it is 1, last is the only one
	first, last cluster
	between     zeroSet
	// The function stays near zero from this end of the block to the nearest cluster, or else to the other end.
	reachesLeft, reachesRight bool
}

// find replaces the clusters with those of a window's block.
func (b *blockClusters) find(w *worker, window *noise.Window, blank zeroSet) {
	blank.roots, blank.plateaus = b.between.roots[:0], b.between.plateaus[:0]
	*b = blockClusters{between: blank}
	m := window.Mesh()
	nearZero := true // ever since the last zero, or else the start of the block
	w.eachCell(window, func(i int, zeros []zero) {
		c := window.Cell(i)
		noisy, hasZero := mostlyNoise(c), false
		nearZero = nearZero && !window.IsJump(i)
		for _, z := range zeros {
			here := cluster{x: position(m, i, z.t), order: z.order, before: z.before, after: z.after}
			if c.Inherited > 0 {
				here.inexactBy = c.Noise
			}
			if window.IsJump(i+1) && i+1 < m.N && here.x == m.Break(i+1) {
				// That point belongs to the next cell, where the function is not zero.
				if z.t == 1 {
					continue
				}
				here.x = math.Nextafter(here.x, math.Inf(-1))
			}
			here.noisyLeft = noisy && noise.SignOf(c.Left, c.Noise) == 0
			here.noisyRight = noisy && noise.SignOf(c.Right, c.Noise) == 0
			// In a cell of a few floats, rounding the breakpoints may explain both ends, and that is no plateau.
			if z.before == 0 && z.after == 0 && (noisy || m.Width(i) > 64*eps*math.Abs(here.x)) {
				here.from, here.to = i, i+1
			}
			b.add(&here, nearZero && (noisy || z.before == 0))
			nearZero, hasZero = noisy || z.after == 0, true
		}
		nearZero = nearZero && (hasZero || noisy)
	})
	b.reachesRight = nearZero
}

// add appends the next zero, which may be connected with what comes before it.
func (b *blockClusters) add(next *cluster, connected bool) {
	switch {
	case b.count == 0:
		b.reachesLeft = connected
	case connected:
		b.last.join(next)
		return
	case b.count == 1:
		b.first = b.last
	default:
		b.between.add(&b.last)
	}
	b.count, b.last = b.count+1, *next
}

// clusterMerger takes the blocks in order, and joins the clusters that go on from one to the next.
type clusterMerger struct {
	finished zeroSet
	last     cluster // unfinished
	hasLast  bool
	nearZero bool // ever since last
}

func (m *clusterMerger) add(b *blockClusters) {
	if b.count == 0 {
		m.nearZero = m.nearZero && b.reachesRight
		return
	}
	first := &b.first
	if b.count == 1 {
		first = &b.last
	}
	if m.nearZero && b.reachesLeft {
		m.last.join(first)
	} else {
		m.finishLast()
		m.last = *first
	}
	m.hasLast = true
	if b.count > 1 {
		m.finishLast()
		m.finished.extend(&b.between)
		m.last = b.last
	}
	m.nearZero = b.reachesRight
}

func (m *clusterMerger) finishLast() {
	if m.hasLast {
		m.finished.add(&m.last)
	}
}
