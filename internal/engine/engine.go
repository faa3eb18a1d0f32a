// Package engine is the seam between the mathematics and the devices: a few primitives on whole arrays,
// which the CPU and CUDA each implement.
package engine

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Rows is Len rows of Width values, end to end in one engine's memory. A plain array has Width 1.
type Rows struct {
	Host       []float64   // set by the CPU engine
	Block      *pool.Block // set by the CUDA engine
	Len, Width int
}

// Row returns row i of rows in host memory.
func (r *Rows) Row(i int) []float64 { return r.Host[i*r.Width : (i+1)*r.Width] }

// Slice returns the rows from one to just before another, in the same memory. On a GPU they may be aligned to 8 bytes only.
func (r Rows) Slice(from, to int) Rows {
	if r.Block != nil {
		r.Block = r.Block.From(8 * int64(from) * int64(r.Width))
	} else {
		r.Host = r.Host[from*r.Width : to*r.Width]
	}
	r.Len = to - from
	return r
}

// Operand lines rows up with a result: row i+Offset, times Weight, belongs to the result's cell i.
// Rows beyond either end, and coefficients beyond the width, count as zero.
type Operand struct {
	Rows
	Offset int
	Weight float64
}

// Stencil applies a linear table to neighbouring cells. The result is cut in blocks of as many values as the table
// has outputs, and block j is the image of the source's cells from j·Step() on.
type Stencil struct {
	Table    *legendre.Table
	Cells    int
	Stride   int       // from one block's first cell to the next one's; 0 means Cells
	Reverse  bool      // block j reads the cells of the j-th block from the end instead
	PerWidth mesh.Mesh // if it has cells, block j is divided by the width of cell j
}

// Step returns the stride, or its default.
func (s Stencil) Step() int {
	if s.Stride == 0 {
		return s.Cells
	}
	return s.Stride
}

// Reduction names a sum or maximum over cells.
type Reduction int

// The reductions.
const (
	Integral Reduction = iota // Σ width·a[0]
	Dot                       // Σ width·Σ a[k]·b[k]/(2k+1)
	MaxAbs                    // the largest |a[k]|, and +Inf if there is a NaN; widths play no part
)

// Outside says what a function is beyond its mesh.
type Outside int

// The continuations.
const (
	Zero Outside = iota
	Extrapolate
	Clamp
	Periodic
)

// Point returns the point of [lo, hi] that stands for x, or x itself if the end cells are to be extended.
func (o Outside) Point(x, lo, hi float64) float64 {
	switch {
	case o == Zero || x >= lo && x < hi:
		return x
	case o == Clamp:
		return min(max(x, lo), hi)
	case o == Extrapolate:
		return x + 0*x // ±Inf has no value
	}
	past := math.Mod(x-lo, hi-lo)
	if past < 0 {
		past += hi - lo
	}
	return min(lo+past, hi)
}

// Engine computes on rows in its own memory. Each primitive writes every value of dst, which has at least one row.
// All methods are safe for concurrent use, and give the same bits for the same input.
type Engine interface {
	Filters
	Arrays
	Neighbourhoods
	Bases

	// Alloc returns rows with arbitrary contents.
	Alloc(rows, width int) (Rows, error)
	// Sum adds the operands, none of which is wider than dst. The first may be dst itself.
	Sum(dst Rows, operands []Operand) error
	// Apply runs a stencil over src.
	Apply(dst Rows, src Operand, s Stencil) error
	// Resample expands src, which lives on from, on the cells of to from first on, which refine it.
	// Cells outside from get zeros.
	Resample(dst Rows, to mesh.Mesh, first int, src Rows, from mesh.Mesh) error
	// Multiply multiplies cell by cell. Both operands cover dst, and their weights are 1.
	Multiply(dst Rows, a, b Operand) error
	// Convolve convolves two functions on cells of width step, by the direct sum or through an FFT.
	Convolve(dst, a, b Rows, step float64, fft bool) error
	// Accumulate writes the antiderivative of src that is zero at the left end.
	Accumulate(dst, src Rows, m mesh.Mesh) error
	// Reduce reduces over the cells of m from first to last−1, which the operands cover.
	Reduce(kind Reduction, a, b Operand, m mesh.Mesh, first, last int) (float64, error)
	// Evaluate writes the values of src at xs. dst may be xs.
	Evaluate(dst, xs, src Rows, m mesh.Mesh, outside Outside) error
	// Ramp writes the breakpoints of a Dyadic or Uniform mesh.
	Ramp(dst Rows, m mesh.Mesh) error
}

// GPU is an Engine whose memory is apart from the host's.
type GPU interface {
	Engine
	// Upload copies host values into dst.
	Upload(dst Rows, values []float64) error
	// Download copies len(values) values of src, from the given value on, to the host.
	Download(values []float64, src Rows, from int) error
	// Wait returns when all queued work is done.
	Wait() error
	// Usage reports the pool's state and the number of kernels launched.
	Usage() (memory pool.Usage, launches int64)
}
