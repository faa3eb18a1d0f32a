package roots

import (
	"cmp"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Function is Rows − Minus − Level. It keeps the terms apart because their sizes, not the difference's, set the noise.
type Function struct {
	Mesh        *mesh.Mesh
	Width       int
	Rows, Minus []float64 // Legendre rows, end to end; Minus may be nil
	Level       float64
	Bound       float64 // no term's coefficient is larger

	blockLength int // for tests: no result may depend on it

	lock sync.Mutex
	idle []*worker
}

// unit returns the factor on all values inside this package, which leaves room for sums and slopes.
func (f *Function) unit() float64 {
	if f.Bound > 0x1p999 {
		return 0x1p-32
	}
	return 1
}

// row writes the row of cell i to the front of buffer, and returns it.
func (f *Function) row(buffer []float64, i int) []float64 {
	row, unit := buffer[:f.Width], f.unit()
	for k, c := range f.Rows[i*f.Width:][:len(row)] {
		row[k] = unit * c
	}
	if f.Minus != nil {
		for k, c := range f.Minus[i*f.Width:][:len(row)] {
			row[k] -= unit * c
		}
	}
	row[0] -= unit * f.Level
	return row
}

// x returns the point at t in cell i. Both ends are exact.
func (f *Function) x(i int, t float64) float64 {
	lo, hi := f.Mesh.Break(i), f.Mesh.Break(i+1)
	if t > 0.5 {
		return hi - (1-t)*(hi-lo)
	}
	return lo + t*(hi-lo)
}

// A block is the run of cells that one goroutine takes at a time. What it knows of them stays in cache.
const shortestBlock, longestBlock = 16, 1024

// blocks returns the length of a block, and their number.
func (f *Function) blocks() (length, count int) {
	length = cmp.Or(f.blockLength, min(max(parallel.Grain(f.Width*f.Width), shortestBlock), longestBlock))
	return length, parallel.Chunks(f.Mesh.N, length)
}

// block is the cells from one to just before another.
type block struct{ index, from, to int }

func (f *Function) block(index int) block {
	length, _ := f.blocks()
	return block{index, index * length, min((index+1)*length, f.Mesh.N)}
}

// worker holds what one goroutine needs to go through cells.
type worker struct {
	finder
	buffer, other []float64
	cells         []cell
	found         []float64 // a block's results, until their number is known
	negative      []bool    // likewise
}

// with lends visit a worker for one block.
func (f *Function) with(index int, visit func(w *worker, b block)) {
	w := f.hire()
	w.found, w.negative = w.found[:0], w.negative[:0]
	visit(w, f.block(index))
	f.lock.Lock()
	defer f.lock.Unlock()
	f.idle = append(f.idle, w)
}

func (f *Function) hire() (w *worker) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if last := len(f.idle) - 1; last >= 0 {
		w, f.idle = f.idle[last], f.idle[:last]
		return w
	}
	return &worker{buffer: make([]float64, f.Width), other: make([]float64, f.Width)}
}

// gather calls visit on each block, on every core, and returns the results in order.
func gather[T any](f *Function, visit func(w *worker, b block) T) []T {
	_, count := f.blocks()
	results := make([]T, count)
	parallel.For(count, 1, func(index, _ int) {
		f.with(index, func(w *worker, b block) { results[index] = visit(w, b) })
	})
	return results
}
