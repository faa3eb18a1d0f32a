package roots

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// jump is a discontinuity at X with its one-sided limits. The caller names the type, so that no copy is needed.
type jump interface {
	~struct{ X, Left, Right float64 }
}

// Jumps returns the breakpoints at which f jumps, in order. The bounds count if f is zero outside them.
// A limit within noise of zero is 0.
func Jumps[J jump](op string, f *core.Func) []J {
	jumps := findJumps[J](op, newSearch(difference.MinusLevel(op, f, 0)))
	if f.OnlyInside() {
		jumps = slices.DeleteFunc(jumps, func(j J) bool {
			x := struct{ X, Left, Right float64 }(j).X
			return x == f.Mesh().Lo || x == f.Mesh().Hi
		})
	}
	if len(jumps) == 0 {
		return nil
	}
	return jumps
}

func findJumps[J jump](op string, s *search) []J {
	estimate := s.estimateNoise()
	// Each block fills its own part of one slice. A jump between two zeros is dropped, and leaves a hole.
	starts := s.jumpsBeforeBlocks(estimate)
	all := make([]J, starts[len(starts)-1])
	byBlock := parallel.Map(s.blocks, func(b parallel.Block) []J {
		if starts[b.Index] == starts[b.Index+1] {
			return nil
		}
		window, jumps := estimate.Window(b), all[starts[b.Index]:][:0]
		defer window.Release()
		for i, to := s.breakpoints(b); i < to; i++ {
			if !estimate.IsJump(i) {
				continue
			}
			var left, right float64
			before, after := window.Signs(i)
			if before != 0 {
				left = finite.Result(op, window.Cell(i-1).Right/s.Scale())
			}
			if after != 0 {
				right = finite.Result(op, window.Cell(i).Left/s.Scale())
			}
			if before != 0 || after != 0 {
				jumps = append(jumps, J{s.Mesh().Break(i), left, right})
			}
		}
		return jumps
	})
	all = all[:0]
	for _, jumps := range byBlock {
		all = append(all, jumps...)
	}
	return all
}

// jumpsBeforeBlocks returns the number of jumps before each block, and then their total.
func (s *search) jumpsBeforeBlocks(estimate *noise.Estimate) []int {
	counts := make([]int, s.blocks.Count()+1)
	for index := range s.blocks.Count() {
		counts[index+1] = counts[index]
		for i, to := s.breakpoints(s.blocks.At(index)); i < to; i++ {
			if estimate.IsJump(i) {
				counts[index+1]++
			}
		}
	}
	return counts
}

// breakpoints returns the range [from, to) of those on the left of a block's cells. The last block has the upper
// bound too.
func (s *search) breakpoints(b parallel.Block) (from, to int) {
	if b.To == s.Mesh().N {
		return b.From, b.To + 1
	}
	return b.From, b.To
}
