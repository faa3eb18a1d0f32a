package roots

import (
	"cmp"
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// These are parts of the largest coefficient. A value of the wrong sign below negligibleShare is not worth a sliver of a
// cell, if the rounding of a breakpoint explains it. One above noisiestShare gets its cut, whatever the gaps nearby suggest.
const negligibleShare, noisiestShare = 64 * eps, 0x1p-33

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
	largest := s.Scale() * min(s.Largest(), math.MaxFloat64)
	parallel.For(len(rest), 1, func(k, _ int) {
		s.withNoise(estimate, rest[k], func(w *worker, window *noise.Window) { byBlock[rest[k].Index] = w.cutNoisy(window, largest) })
	})
	for i := range byBlock {
		byBlock[i].first = count
		count += len(byBlock[i].negative)
	}
	return byBlock, count
}

// cutNoisy returns the parts of a window's block.
func (w *worker) cutNoisy(window *noise.Window, largest float64) blockParts {
	p, m := &w.parts, window.Mesh()
	p.cuts, p.negative, p.bridges = p.cuts[:0], p.negative[:0], p.bridges[:0]
	window.LimitNoise(noisiestShare*largest + noise.Underflow)
	signs := func(i int) (before, after noise.Sign) {
		if before, after = window.StoredSigns(i, negligibleShare*largest); before*after != 0 {
			return before, after
		}
		likelyBefore, likelyAfter := window.Signs(i)
		return cmp.Or(before, likelyBefore), cmp.Or(after, likelyAfter)
	}
	_, left := signs(window.From)
	for i := window.From; i < window.To; i++ {
		right, next := signs(i + 1)
		zeros := w.solver.cellZeros(window.Row(w.row, i), window.Cell(i), left, right)
		if left == 0 {
			left = zeros[0].after
		}
		if left == 0 { // the whole cell is within noise of zero, so its mean decides
			left = noise.SignOf(window.Row(w.scratch, i)[0], 0)
		}
		var needsBridge bool
		if p.add(m, i, left, zeros) {
			stored, _ := window.StoredSigns(i+1, negligibleShare*largest)
			needsBridge = stored != 0
		}
		if !needsBridge && next != 0 && p.negative[len(p.negative)-1] != (next < 0) {
			_, needsBridge = window.Corner(i + 1) // one operand would run past its kink, and the other take over
		}
		if needsBridge {
			p.bridgeTo(m, i, m.Break(i+1), window.IsJump(i+1))
		}
		left = next
	}
	return p.clone()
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
