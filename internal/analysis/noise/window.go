package noise

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Window gives the rows and the noise of a block's cells, and of one more cell on either side. It serves one goroutine.
type Window struct {
	*Estimate
	parallel.Block
	difference.Reader
	first  int       // the index of cells[0] in the mesh
	cells  []Cell    // with a margin, whose noise is not final
	buffer []float64 // for two rows
}

// withOwnNoise returns a window on a block and margin cells on either side, each with its own noise only.
func (e *Estimate) withOwnNoise(b parallel.Block, margin int) *Window {
	w := e.windows.Get()
	from, to := max(b.From-margin, 0), min(b.To+margin, e.f.Mesh().N)
	w.Estimate, w.Block, w.first = e, b, from
	w.cells = slices.Grow(w.cells[:0], to-from)[:to-from]
	if w.buffer == nil {
		w.buffer = make([]float64, 2*e.f.Width())
	}
	w.Load(e.f, from, to)
	w.measure()
	return w
}

// Release ends the use of w, so that another block can have its buffers.
func (w *Window) Release() { w.windows.Put(w) }

// Cell returns cell i of the mesh, read-only.
func (w *Window) Cell(i int) *Cell { return &w.cells[i-w.first] }

// gap returns the distance between the one-sided limits at the inner breakpoint i.
func (w *Window) gap(i int) float64 { return math.Abs(w.Cell(i).Left - w.Cell(i-1).Right) }

// finalRange returns the cells [from, to) whose noise the window makes final.
func (w *Window) finalRange() (from, to int) { return max(w.From-1, 0), min(w.To+1, w.Mesh().N) }

// LimitNoise lowers the noise of the window's cells to at most a level.
func (w *Window) LimitNoise(level float64) {
	for k := range w.cells {
		w.cells[k].Noise = min(w.cells[k].Noise, level)
	}
}
