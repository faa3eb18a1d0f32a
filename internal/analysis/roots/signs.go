package roots

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// blockParts is the parts of one block's cells: the intervals inside one cell on which the function keeps its sign.
// No part is empty, or made by noise.
type blockParts struct {
	first    int       // the index of its first part among all parts
	cuts     []float64 // the changes of sign inside cells
	negative []bool    // for each part
	bridges  []int     // the parts, one float64 wide, inside which the sign changes
}

// negligibleShare is the part of the largest coefficient below which a value of the wrong sign is not worth a sliver of a
// cell, if the rounding of a breakpoint explains it.
const negligibleShare = 64 * eps

// cutBySign cuts the cells where the function changes sign. It returns the parts of each block, and their total number.
func (s *search) cutBySign() (byBlock []blockParts, count int) {
	byBlock = make([]blockParts, s.blocks.Count())
	if clearance, ok := s.clearance(); ok {
		s.blocks.Each(func(b parallel.Block) {
			w := s.getWorker()
			if w.cutClear(s, b, clearance) {
				byBlock[b.Index] = w.parts.clone()
			}
			s.workers.Put(w)
		})
	}
	var rest []parallel.Block
	for index := range byBlock {
		if byBlock[index].negative == nil {
			rest = append(rest, s.blocks.At(index))
		}
	}
	estimate := noise.NewFor(&s.Func, s.blocks, rest)
	negligible := negligibleShare * s.Scale() * min(s.Largest(), math.MaxFloat64)
	parallel.For(len(rest), 1, func(k, _ int) {
		s.withNoise(estimate, rest[k], func(w *worker, window *noise.Window) { byBlock[rest[k].Index] = w.cutNoisy(window, negligible) })
	})
	for i := range byBlock {
		byBlock[i].first = count
		count += len(byBlock[i].negative)
	}
	return byBlock, count
}

func (p *blockParts) clone() blockParts {
	return blockParts{cuts: slices.Clone(p.cuts), negative: slices.Clone(p.negative), bridges: slices.Clone(p.bridges)}
}

// cutNoisy returns the parts of a window's block.
func (w *worker) cutNoisy(window *noise.Window, negligible float64) blockParts {
	p := &w.parts
	p.cuts, p.negative, p.bridges = p.cuts[:0], p.negative[:0], p.bridges[:0]
	signs := func(i int) (before, after noise.Sign, mattersBefore bool) {
		if before, after = window.StoredSigns(i, negligible); before*after != 0 {
			return before, after, true
		}
		likelyBefore, likelyAfter := window.Signs(i)
		return cmp.Or(before, likelyBefore), cmp.Or(after, likelyAfter), before != 0
	}
	_, left, _ := signs(window.From)
	for i := window.From; i < window.To; i++ {
		right, next, endMatters := signs(i + 1)
		zeros := w.solver.cellZeros(window.Row(w.row, i), window.Cell(i), left, right)
		if left == 0 {
			left = zeros[0].after
		}
		if left == 0 { // the whole cell is within noise of zero, so its mean decides
			left = noise.SignOf(window.Row(w.scratch, i)[0], 0)
		}
		p.add(window.Mesh(), i, left, zeros, endMatters)
		left = next
	}
	return p.clone()
}

// cutAt is position for a cut. Where float64 is coarse, it rounds up, so that every x lies on its own side of the root.
func cutAt(m *mesh.Mesh, i int, t float64) float64 {
	lo, hi := m.Break(i), m.Break(i+1)
	x := between(lo, hi, t)
	bits, next := math.Float64bits(x), uint64(1)
	if x < 0 {
		next = math.MaxUint64
	}
	if (t-8*eps)*(hi-lo) > x-lo {
		bits += next
	}
	return math.Float64frombits(bits)
}

// add appends the parts of cell i, given the sign of the first. A change of sign gets a cut, unless it lies in the last
// float64 step of the cell or another follows within a step. Its step becomes a bridge.
func (p *blockParts) add(m *mesh.Mesh, i int, left noise.Sign, zeros []zero, endMatters bool) {
	p.negative = append(p.negative, left < 0)
	start, hi := m.Break(i), m.Break(i+1) // of the last part
	cut := func(x float64, negative bool) {
		p.cuts, p.negative, start = append(p.cuts, x), append(p.negative, negative), x
	}
	bridgeTo := func(x float64) {
		if before := math.Nextafter(x, math.Inf(-1)); before > start {
			cut(before, false)
		}
		p.bridges = append(p.bridges, len(p.negative)-1)
	}
	for k, z := range zeros {
		if z.before*z.after >= 0 {
			continue
		}
		x := min(cutAt(m, i, z.t), hi)
		switch crowded := k+1 < len(zeros) && cutAt(m, i, zeros[k+1].t) <= math.Nextafter(x, hi); {
		case x <= start:
			p.negative[len(p.negative)-1] = z.after < 0
		case x == hi:
			if endMatters {
				bridgeTo(x)
			}
			return
		case crowded:
			bridgeTo(x)
			fallthrough
		default:
			cut(x, z.after < 0)
		}
	}
}

// meshOfParts returns the mesh whose cells are the parts, of which there are so many.
func (s *search) meshOfParts(op string, byBlock []blockParts, count int) mesh.Mesh {
	m := s.Mesh()
	if count == m.N {
		return *m
	}
	breaks := cpu.Unzeroed(count + 1)
	breaks[count] = m.Hi
	s.blocks.Each(func(b parallel.Block) {
		found := &byBlock[b.Index]
		found.starts(breaks[found.first:][:len(found.negative)], m, b.From)
	})
	target, err := mesh.FromBreaks(breaks)
	fault.Check(op, err)
	return target
}

// starts writes the left ends of the parts, given the block's first cell.
func (p *blockParts) starts(dst []float64, m *mesh.Mesh, cell int) {
	k := 0
	for taken := 0; taken < len(p.cuts); k++ {
		x, cut := m.Break(cell), p.cuts[taken]
		first, isCut := math.Float64bits(x), 0 // chosen as integers, which takes no branch
		if bits := math.Float64bits(cut); cut < x {
			first, isCut = bits, 1
		}
		dst[k], taken, cell = math.Float64frombits(first), taken+isCut, cell+1-isCut
	}
	for ; k < len(dst); k, cell = k+1, cell+1 {
		dst[k] = m.Break(cell)
	}
}
