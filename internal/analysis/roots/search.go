// Package roots finds where a piecewise polynomial vanishes, changes sign, jumps and has extrema.
//
// Each of those asks whether some value is zero, which package noise decides. A connected set on which the function is
// within noise of zero is one root, however often the computed values change sign there.
//
// Operations take the name of the user's call, and panic with a fault.Error in that name.
package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// search is a function, divided into blocks of cells for the cores to share. Only the rounding of the sum in
// [NormL1] depends on where the blocks end.
type search struct {
	difference.Func
	blocks  parallel.Blocks
	workers parallel.Pool[worker]
}

func newSearch(d difference.Func) *search {
	// A block is long enough to repay reading its margins, and short enough to stay in cache.
	const shortest, longest = 16, 1024
	length := min(max(parallel.Grain(d.Width()*d.Width()), shortest), longest)
	return &search{Func: d, blocks: parallel.NewBlocks(d.Mesh().N, length)}
}

func (s *search) estimateNoise() *noise.Estimate { return noise.New(&s.Func, s.blocks) }

// worker holds the buffers of one goroutine.
type worker struct {
	solver       rowSolver
	rows         difference.Reader // for searches that need no noise.Window
	row, scratch []float64         // each of a row's length
	integrals    []float64         // of a block's cells
	parts        blockParts        // of a block, until their number is known
	clear        clearCells
	sampled      []criticalPoint // of a block that only serves to estimate a capacity
}

// getWorker returns a worker, which the caller puts back in s.workers.
func (s *search) getWorker() *worker {
	w := s.workers.Get()
	if w.row == nil {
		width := s.Width()
		both := make([]float64, 2*width)
		w.row, w.scratch = both[:width:width], both[width:]
	}
	return w
}

// withRows calls visit with a worker that has loaded a block's rows.
func (s *search) withRows(b parallel.Block, visit func(*worker)) {
	w := s.getWorker()
	w.rows.Load(&s.Func, b.From, b.To)
	visit(w)
	s.workers.Put(w)
}

// withNoise calls visit with a worker, and a block's rows and noise.
func (s *search) withNoise(e *noise.Estimate, b parallel.Block, visit func(*worker, *noise.Window)) {
	w, window := s.getWorker(), e.Window(b)
	visit(w, window)
	window.Release()
	s.workers.Put(w)
}

// position returns the x at t in cell i. Both ends are exact.
func position(m *mesh.Mesh, i int, t float64) float64 { return between(m.Break(i), m.Break(i+1), t) }

func between(lo, hi, t float64) float64 {
	x := math.Float64bits(lo + t*(hi-lo)) // chosen as integers, which takes no branch
	if fromRight := math.Float64bits(hi - (1-t)*(hi-lo)); t > 0.5 {
		x = fromRight
	}
	return math.Float64frombits(x)
}

// releaseSpare copies results whose capacity was estimated far too high, so that the user does not hold on to it.
func releaseSpare[T any](results []T) []T {
	if cap(results) > 2*len(results) {
		return slices.Clone(results)
	}
	return results
}
