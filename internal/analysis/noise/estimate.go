// Package noise estimates, for each cell of a function, the size below which its values cannot be told from zero.
//
// A cell's own noise is set in [Window.measure]. That alone is too low for a small cell that was split from a large
// one, or left by a cancellation or an FFT, so [Estimate.Window] raises it by three rules that look at other cells.
// Between the two steps, [New] uses the cells' own noise to decide which breakpoints are jumps. The error that the
// function inherited counts there too, and is added to the final noise.
//
// All values here are multiplied by the function's [difference.Func.Scale].
package noise

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Estimate holds what the noise of a cell owes to distant cells, in little more than a byte for each.
// The rest is computed again for each [Window], which is cheaper than storing it. No result depends on the blocks.
type Estimate struct {
	f         *difference.Func
	blocks    parallel.Blocks
	breaks    []breakKind // one for each breakpoint
	blockEnds []endNoise  // one for each block
	windows   parallel.Pool[Window]
}

// New estimates the noise of f, whose cells are divided into the given blocks.
func New(f *difference.Func, blocks parallel.Blocks) *Estimate {
	e := blank(f, blocks)
	// A guess at what distant, larger cells have left behind is not needed where the error is known.
	if summaries := parallel.Map(blocks, e.classifyBreaks); !f.Inexact() {
		e.findSmallGaps(summaries)
	}
	e.findEndNoise()
	return e
}

func blank(f *difference.Func, blocks parallel.Blocks) *Estimate {
	n := f.Mesh().N
	e := &Estimate{f: f, blocks: blocks, breaks: make([]breakKind, n+1)}
	e.breaks[0], e.breaks[n] = jump, jump
	return e
}

// Reach is how many cells on either side have a say in a cell's noise, unless a split or a small gap leads further.
const Reach = gapReach + 1

// NewFor is New for a caller that asks only for the windows of some blocks, given in order. If those are few, and
// nothing around them depends on distant cells, it looks at no others.
func NewFor(f *difference.Func, blocks parallel.Blocks, wanted []parallel.Block) *Estimate {
	if len(wanted) == 0 {
		return nil
	}
	if 8*len(wanted) > blocks.Count() {
		return New(f, blocks)
	}
	var near []parallel.Block
	next, length := 0, blocks.At(0).To
	for _, b := range wanted {
		for next = max(next, (b.From-Reach)/length); next < blocks.Count() && next*length <= b.To+Reach; next++ {
			near = append(near, blocks.At(next))
		}
	}
	// No row's size, on any part of its cell, is above the largest coefficient times the cube of its length.
	e, width := blank(f, blocks), float64(f.Width())
	leastJump := maxSmallGap * width * width * width * f.Largest() * f.Scale()
	if !parallel.All(len(near), 1, func(k, _ int) bool {
		b := near[k]
		return e.classifyBreaks(b).leastJump > leastJump && !slices.ContainsFunc(e.breaks[b.From:b.To], func(kind breakKind) bool { return kind&split != 0 })
	}) {
		return New(f, blocks)
	}
	e.blockEnds = make([]endNoise, blocks.Count())
	return e
}

// Window returns the cells of a block with their final noise. The caller must [Window.Release] it.
// Several goroutines may call it at once.
func (e *Estimate) Window(b parallel.Block) *Window {
	w := e.withNearbyNoise(b)
	w.raiseAcrossSplits()
	// Inherited error comes last: it is already known place by place, so it must not spread as rounding does.
	for k := range w.cells {
		w.cells[k].Noise += w.cells[k].Inherited
	}
	return w
}

// withNearbyNoise is Window without the one rule that reaches any distance.
func (e *Estimate) withNearbyNoise(b parallel.Block) *Window {
	w := e.withOwnNoise(b, Reach)
	w.raiseToNeighbours()
	w.raiseNearGaps()
	return w
}
