package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// tileSize is how many elements each step of a plan computes at once: enough to amortise the dispatch on the operation,
// and few enough to stay in the L1 cache.
const tileSize = 1024

// tile evaluates a plan on part of one row, or on several whole rows, so that the matrix elements are contiguous.
type tile struct {
	*engine.Fold
	scratch, values [][]float64  // for each step; its values are in its scratch, or in an input
	found           [][]running  // for each result and line
	sums            []columnSums // for each result that is a sum down columns
	borrowed        []*[]float64
}

func newTile(f *engine.Fold) *tile {
	t := &tile{Fold: f, scratch: make([][]float64, len(f.Steps)), values: make([][]float64, len(f.Steps))}
	for k, s := range f.Steps {
		if s.Op == fold.Matrix {
			continue
		}
		t.scratch[k] = t.borrow(min(tileSize, f.Rows*f.Cols))
		if s.Op == fold.Scalar {
			fill(t.scratch[k], f.Inputs[s.A].Scalar)
		} else if s.Op == fold.RowVector && f.Cols <= tileSize {
			for rest, v := t.scratch[k], t.input(s)[:f.Cols]; len(rest) > 0; {
				rest = rest[copy(rest, v):]
			}
		}
	}
	t.sums = make([]columnSums, len(f.Results))
	for r, result := range f.Results {
		if f.Columns && result.Kind == fold.Sum && f.Rows > 1 { // for one row, columnSums would only double the work
			size := min(max(tileSize, min(f.Cols, mostLines)), f.Rows*f.Cols)
			t.sums[r] = columnSums{t.borrow(size), t.borrow(size)}
			clear(t.sums[r].sums)
			clear(t.sums[r].lost)
		}
	}
	return t
}

// borrow returns n pooled values with arbitrary contents, valid until release. New memory would cost a page fault for
// every 4 KiB.
func (t *tile) borrow(n int) []float64 {
	scratch := borrow(n)
	t.borrowed = append(t.borrowed, scratch)
	return *scratch
}

func (t *tile) release() {
	for _, scratch := range t.borrowed {
		scratches.Put(scratch)
	}
}

func (t *tile) input(s fold.Step) []float64 { return t.Inputs[s.A].Data.Host[t.Inputs[s.A].Offset:] }

// reduce reduces the elements [start, end) of the lines [first, last). The next call overwrites the result.
func (t *tile) reduce(first, last, start, end int) [][]running {
	t.reset(last-first, start)
	top, bottom, left, right := first, last, start, end
	if t.Columns {
		top, bottom, left, right = start, end, first, last
	}
	height := max(1, tileSize/t.Cols)
	if right-left < t.Cols {
		height = 1
	}
	for i := t.sumProduct(top, bottom, left, right); i < bottom; i += height {
		for j := left; j < right; j += tileSize {
			width := min(tileSize, right-j)
			t.evaluate(i, j, min(height, bottom-i), width)
			for r, result := range t.Results {
				switch terms := t.values[result.Step]; {
				case !t.Columns:
					alongRows(result.Kind, t.found[r][i-top:], terms, width, j)
				case t.sums[r].sums == nil:
					downColumns(result.Kind, t.found[r][j-left:][:width], terms, i)
				default:
					t.sums[r].add(j-left, terms)
				}
			}
		}
	}
	for r, sums := range t.sums {
		if sums.sums != nil {
			sums.moveTo(t.found[r], min(height, bottom-top))
		}
	}
	return t.found
}

func (t *tile) reset(lines, start int) {
	if t.found == nil {
		t.found = make([][]running, len(t.Results))
	}
	for r, result := range t.Results {
		if cap(t.found[r]) < lines {
			t.found[r] = make([]running, lines)
		}
		t.found[r] = t.found[r][:lines]
		if result.Kind == fold.Sum {
			clear(t.found[r])
		} else {
			fill(t.found[r], running{rounding.Total{Sum: math.Inf(-1)}, start})
		}
	}
}

// evaluate sets the values of every step on the tile whose first element is (i, j).
func (t *tile) evaluate(i, j, height, width int) {
	n := height * width
	for k, s := range t.Steps {
		out := t.scratch[k]
		switch {
		case s.Op == fold.Matrix:
			out = t.input(s)[i*t.Cols+j:]
		case s.Op == fold.RowVector && height == 1:
			out = t.input(s)[j:]
		case s.Op == fold.ColumnVector:
			for row, x := range t.input(s)[i : i+height] {
				fill(out[row*width:][:width], x)
			}
		case !s.Op.IsInput():
			operate(s.Op, out[:n], t.values[s.A], t.values[s.B])
		}
		t.values[k] = out[:n]
	}
}

func fill[T any](dst []T, x T) {
	filled := min(len(dst), 16)
	for i := range filled {
		dst[i] = x
	}
	for filled < len(dst) {
		filled += copy(dst[filled:], dst[:filled])
	}
}

func operate(op fold.Op, out, a, b []float64) {
	done := operateVectors(op, out, a, b)
	out, a, b = out[done:], a[done:len(out)], b[done:len(out)]
	switch op {
	case fold.Neg:
		for i, x := range a {
			out[i] = -x
		}
	case fold.Abs:
		for i, x := range a {
			out[i] = math.Abs(x)
		}
	case fold.Sqrt:
		for i, x := range a {
			out[i] = math.Sqrt(x)
		}
	case fold.Add:
		for i, x := range a {
			out[i] = x + b[i]
		}
	case fold.Sub:
		for i, x := range a {
			out[i] = x - b[i]
		}
	case fold.Mul:
		for i, x := range a {
			out[i] = x * b[i]
		}
	case fold.Div:
		for i, x := range a {
			out[i] = x / b[i]
		}
	}
}
