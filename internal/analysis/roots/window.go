package roots

import (
	"math"
	"slices"
)

// window knows the cells of a block, and the one on either side of it.
type window struct {
	*survey
	block
	w     *worker
	first int    // the number of cells[0]
	cells []cell // with a margin, whose noise is incomplete
}

func (v *window) cell(i int) *cell { return &v.cells[i-v.first] }

func (v *window) gap(i int) float64 { return math.Abs(v.cell(i).left - v.cell(i-1).right) }

// known returns the range of the cells that the window answers for.
func (v *window) known() (from, to int) { return max(v.from-1, 0), min(v.to+1, v.Mesh.N) }

// measured returns a window with what the cells show by themselves, up to margin beyond the block.
func (s *survey) measured(w *worker, b block, margin int) window {
	first := max(b.from-margin, 0)
	count := min(b.to+margin, s.Mesh.N) - first
	w.cells = slices.Grow(w.cells[:0], count)[:count]
	s.fetch(&w.terms, first, first+count)
	s.measure(w)
	return window{s, b, w, first, w.cells}
}

// unshared adds the noise that cells nearby give away.
func (s *survey) unshared(w *worker, b block) window {
	v := s.measured(w, b, gapReach+1)
	v.inherit()
	v.spreadGaps()
	return v
}

// window returns the block's cells with all their noise. They last until w's next window.
func (s *survey) window(w *worker, b block) window {
	v := s.unshared(w, b)
	v.shareAcrossCuts()
	return v
}

// inherit passes each cell's own noise to the smaller cells that it meets. One that is smaller than that noise is
// believed if it leads on to a still smaller cell or to zero, as the tail of a B-spline does.
func (v *window) inherit() {
	from, to := v.known()
	last, before := v.Mesh.N-1, v.cell(max(from-1, 0)).noise
	for i := from; i < to; i++ {
		c := v.cell(i)
		var left, right float64
		if v.joint(i) == tight {
			left = before
		}
		if v.joint(i+1) == tight {
			right = v.cell(i + 1).noise
		}
		before = c.noise
		larger := max(left, right)
		switch {
		case larger <= mostInherited*c.size:
			c.noise = max(c.noise, larger)
		case c.size > 0 && (c.size <= left || i == 0 && signOf(c.left, c.noise) != 0) &&
			(c.size <= right || i == last && signOf(c.right, c.noise) != 0) && c.size <= larger:
			c.noise = larger
		}
	}
}

func (v *window) spreadGaps() {
	from, to := v.known()
	for i := v.first + 1; i < v.first+len(v.cells); i++ {
		if v.joint(i) != loose {
			continue
		}
		noise := gapMargin * v.gap(i)
		for k := i; k < min(i+gapReach, to) && v.joint(k) != jump; k++ {
			v.cell(k).noise = max(v.cell(k).noise, noise)
		}
		for k := i; k > max(i-gapReach, from) && v.joint(k) != jump; k-- {
			v.cell(k - 1).noise = max(v.cell(k-1).noise, noise)
		}
	}
}

// shareAcrossCuts gives all parts of one polynomial the noise of the largest. Whoever solves for a level below that
// noise trusts the cells further, so it stays well under the level.
func (v *window) shareAcrossCuts() {
	most := math.Inf(1)
	if v.Level != 0 {
		most = 0x1p-20 * math.Abs(v.Level) * v.unit()
	}
	from, end := v.known()
	for to := from + 1; from < end; from, to = to, to+1 {
		noise := v.cell(from).noise
		for ; to < end && v.carriesOn(to); to++ {
			noise = max(noise, v.cell(to).noise)
		}
		if from < v.from {
			noise = max(noise, v.shares[v.index-1].last)
		}
		if to > v.to {
			noise = max(noise, v.shares[v.index+1].first)
		}
		for i := from; i < to; i++ {
			if c := v.cell(i); noise > c.noise {
				c.noise = max(c.noise, min(noise, most))
			}
		}
	}
}
