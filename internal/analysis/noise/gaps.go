package noise

import (
	"math"
	"slices"
)

// A run is the cells between two jumps. The rounding of its largest cell may have reached all the others, as it does
// in a running sum or an FFT. So a gap that is small beside that cell is no jump, but a sample of the noise.
const (
	// maxSmallGap is the largest such gap, relative to the largest operands in the run.
	maxSmallGap = 512 * eps
	// One sample may be low, so it counts gapFactor times, for gapReach cells on either side.
	gapFactor, gapReach = 8, 8
)

// runSummary describes a block, with the breakpoints on the left of its cells, well enough that findSmallGaps can
// skip most blocks.
type runSummary struct {
	first, last, all float64 // the largest operand size before the first jump, after the last, and anywhere
	leastJump        float64 // +Inf if there is no jump
}

func (w *Window) summariseRuns() runSummary {
	s := runSummary{leastJump: math.Inf(1)}
	for i := w.From; i < w.To; i++ {
		if i > 0 && w.IsJump(i) {
			s.last, s.leastJump = 0, min(s.leastJump, w.gap(i))
		}
		if size := w.Cell(i).operandSize; size > s.last {
			s.last, s.all = size, max(s.all, size)
			if math.IsInf(s.leastJump, 1) {
				s.first = size
			}
		}
	}
	return s
}

// findSmallGaps turns into small gaps the jumps that are rounding for the run on their left or on their right.
// Each one that it turns makes a run longer, so it sweeps the blocks in order, once in each direction.
func (e *Estimate) findSmallGaps(summaries []runSummary) {
	runSize := 0.0
	sweep := func(index int, fromLeft bool) {
		s := &summaries[index]
		if s.leastJump <= maxSmallGap*max(runSize, s.all) {
			w := e.withOwnNoise(e.blocks.At(index), 1)
			w.markSmallGaps(runSize, fromLeft)
			*s = w.summariseRuns()
			w.Release()
		}
		switch {
		case math.IsInf(s.leastJump, 1):
			runSize = max(runSize, s.all)
		case fromLeft:
			runSize = s.last
		default:
			runSize = s.first
		}
	}
	for index := range summaries {
		sweep(index, true)
	}
	runSize = 0
	for index := range slices.Backward(summaries) {
		sweep(index, false)
	}
}

// markSmallGaps sweeps one block, which it enters in a run of the given size.
func (w *Window) markSmallGaps(runSize float64, fromLeft bool) {
	pass := func(i int) {
		switch {
		case i == 0 || !w.IsJump(i):
		case w.gap(i) <= maxSmallGap*runSize:
			w.breaks[i] = w.breaks[i]&flags | smallGap
		default:
			runSize = 0
		}
	}
	if fromLeft {
		for i := w.From; i < w.To; i++ {
			pass(i)
			runSize = max(runSize, w.Cell(i).operandSize)
		}
		return
	}
	for i := w.To - 1; i >= w.From; i-- {
		runSize = max(runSize, w.Cell(i).operandSize)
		pass(i)
	}
}

// raiseNearGaps raises the noise around each small gap to a multiple of that gap, but not beyond a jump.
func (w *Window) raiseNearGaps() {
	from, to := w.finalRange()
	for i := w.first + 1; i < w.first+len(w.cells); i++ {
		if w.continuity(i) != smallGap {
			continue
		}
		noise := gapFactor * w.gap(i)
		for k := i; k < min(i+gapReach, to) && !w.IsJump(k); k++ {
			w.Cell(k).Noise = max(w.Cell(k).Noise, noise)
		}
		for k := i; k > max(i-gapReach, from) && !w.IsJump(k); k-- {
			w.Cell(k - 1).Noise = max(w.Cell(k-1).Noise, noise)
		}
	}
}
