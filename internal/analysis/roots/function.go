package roots

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Function is the difference Rows − Minus − Level, on a mesh that refines those of both terms. It keeps the terms apart
// because their sizes, not the difference's, set the noise.
type Function struct {
	Mesh        *mesh.Mesh
	Width       int
	Rows, Minus *core.View // Minus may be nil
	Level       float64
	Bound       float64 // on the terms' coefficients, before any refining

	blockLength int // for tests: no result may depend on it

	lock sync.Mutex
	idle []*worker
}

// MinusLevel returns f − level.
func MinusLevel(op string, f *core.Func, level float64) *Function {
	finite.Argument(op, "the value", level)
	return &Function{Mesh: f.Mesh(), Width: f.Width(), Rows: f.ViewOn(op, f.Mesh(), f.Width()), Level: level, Bound: max(f.Bound(), math.Abs(level))}
}

// Difference returns f − q across both supports.
func Difference(op string, f, q *core.Func) *Function {
	target, width := core.CommonMesh(op, f.Mesh(), q.Mesh(), mesh.Span), max(f.Width(), q.Width())
	fault.Check(op, limit.Values(target.N, width))
	rows, minus := f.ViewOn(op, &target, width), q.ViewOn(op, &target, width)
	return &Function{Mesh: &target, Width: width, Rows: rows, Minus: minus, Bound: max(rows.Bound(), minus.Bound())}
}

// unit returns the factor on all values inside this package, which leaves room for sums and slopes.
func (f *Function) unit() float64 {
	if f.Bound > 0x1p999 {
		return 0x1p-32
	}
	return 1
}

// loaded holds the rows of a function's terms, for a run of cells.
type loaded struct {
	first       int
	rows, minus []float64
	room        [2][]float64
}

// fetch loads the cells from one to just before another.
func (f *Function) fetch(l *loaded, from, to int) {
	l.first, l.rows = from, f.Rows.Rows(from, to, &l.room[0])
	if f.Minus != nil {
		l.minus = f.Minus.Rows(from, to, &l.room[1])
	}
}

// row writes the row of cell i, which is loaded, to the front of buffer, and returns it.
func (f *Function) row(l *loaded, buffer []float64, i int) []float64 {
	row, unit, at := buffer[:f.Width], f.unit(), (i-l.first)*f.Width
	for k, c := range l.rows[at:][:len(row)] {
		row[k] = unit * c
	}
	if f.Minus != nil {
		for k, c := range l.minus[at:][:len(row)] {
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
	terms         loaded
	buffer, other []float64
	cells         []cell
	found         []float64 // a block's results, until their number is known
	negative      []bool    // likewise
	stops         []stop    // of a sampled block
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

// inOrder has the cores prepare a batch of blocks at a time, of at least the given length, and passes each result to
// take. Every batch is made in the same memory.
func inOrder[T any](f *Function, length int, prepare func(w *worker, b block, result *T), take func(result *T)) {
	_, count := f.blocks()
	batch := make([]T, min(count, max(length, 4*runtime.GOMAXPROCS(0))))
	for first := 0; first < count; first += len(batch) {
		batch = batch[:min(len(batch), count-first)]
		parallel.For(len(batch), 1, func(k, _ int) {
			f.with(first+k, func(w *worker, b block) { prepare(w, b, &batch[k]) })
		})
		for k := range batch {
			take(&batch[k])
		}
	}
}

// expected estimates from a sample of the blocks how many results there are, a little generously, so that they can
// be written straight to their final place. It gives 0 if the blocks are too few to sample.
func (f *Function) expected(resultsOf func(w *worker, b block) int) int {
	const stride = 64
	_, count := f.blocks()
	samples := count / stride
	if samples == 0 {
		return 0
	}
	var found atomic.Int64
	parallel.For(samples, 1, func(k, _ int) {
		f.with((2*k+1)*count/(2*samples), func(w *worker, b block) { found.Add(int64(resultsOf(w, b))) })
	})
	return int(1.1 * float64(found.Load()) * float64(count) / float64(samples))
}

// fitted lets go of the room that a sample wrongly asked for.
func fitted[T any](results []T) []T {
	if cap(results) > 2*len(results) {
		return slices.Clone(results)
	}
	return results
}
