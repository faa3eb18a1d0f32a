package roots

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// part is an interval inside one cell on which the function keeps its sign. No part is empty, or made by noise.
type part struct {
	lo, hi   float64
	cell     int
	negative bool
}

// blockParts is the parts of one block's cells.
type blockParts struct {
	first    int       // the index of its first part among all parts
	cuts     []float64 // the changes of sign inside cells
	negative []bool    // for each part
}

// cutBySign cuts the cells where the function changes sign. It returns the parts of each block, and their total number.
func (s *search) cutBySign() (byBlock []blockParts, count int) {
	estimate := s.estimateNoise()
	byBlock = parallel.Map(s.blocks, func(b parallel.Block) (found blockParts) {
		s.withNoise(estimate, b, func(w *worker, window *noise.Window) {
			p := &w.parts
			p.cuts, p.negative = p.cuts[:0], p.negative[:0]
			w.eachCell(window, func(i int, left noise.Sign, zeros []zero) { w.cutCell(window, i, left, zeros) })
			found = blockParts{cuts: slices.Clone(p.cuts), negative: slices.Clone(p.negative)}
		})
		return found
	})
	for i := range byBlock {
		byBlock[i].first = count
		count += len(byBlock[i].negative)
	}
	return byBlock, count
}

// cutCell appends the parts of cell i to w.parts.
func (w *worker) cutCell(window *noise.Window, i int, left noise.Sign, zeros []zero) {
	if left == 0 {
		left = zeros[0].after
	}
	if left == 0 { // the whole cell is within noise of zero, so its mean decides
		left = noise.SignOf(window.Row(w.scratch, i)[0], 0)
	}
	m, p := window.Mesh(), &w.parts
	p.negative = append(p.negative, left < 0)
	earlierCuts := len(p.cuts)
	for _, z := range zeros {
		x, lo, isCut := position(m, i, z.t), m.Break(i), len(p.cuts) > earlierCuts
		if isCut {
			lo = p.cuts[len(p.cuts)-1]
		}
		switch {
		case z.before*z.after >= 0 || x >= m.Break(i+1):
		case x > lo:
			p.cuts, p.negative = append(p.cuts, x), append(p.negative, z.after < 0)
		case isCut: // two changes of sign at one float64 cancel
			p.cuts, p.negative = p.cuts[:len(p.cuts)-1], p.negative[:len(p.negative)-1]
		default: // the change rounds to the start of the cell
			p.negative[len(p.negative)-1] = z.after < 0
		}
	}
}

// eachPart calls visit on every part with its index, on every core. The worker has loaded the part's cell.
func (s *search) eachPart(byBlock []blockParts, visit func(w *worker, index int, p part)) {
	m := s.Mesh()
	s.blocks.Each(func(b parallel.Block) {
		s.withRows(b, func(w *worker) {
			found := byBlock[b.Index]
			p := part{hi: m.Break(b.From), cell: b.From}
			for k, negative := range found.negative {
				p.lo, p.hi, p.negative = p.hi, m.Break(p.cell+1), negative
				endsAtCut := len(found.cuts) > 0 && found.cuts[0] < p.hi
				if endsAtCut {
					p.hi, found.cuts = found.cuts[0], found.cuts[1:]
				}
				visit(w, found.first+k, p)
				if !endsAtCut {
					p.cell++
				}
			}
		})
	})
}
