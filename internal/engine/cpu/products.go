package cpu

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// A matrix-vector product is bound by memory, so it reads several rows at once and stores no intermediate terms. Each
// product is still rounded before it is added, as in the general path.
const (
	rowsAcross = 2  // in a sum along rows
	rowsDown   = 4  // in a sum down columns
	narrowest  = 32 // below this, a tile of whole rows is quicker
)

var ones = slices.Repeat([]float64{1}, tileSize)

// product returns the matrix, and the vector if there is one, of a plan that only sums their product along its lines.
func (t *tile) product() (matrix, vector []float64) {
	if len(t.Results) > 1 || t.Results[0].Kind != fold.Sum {
		return nil, nil
	}
	last, along := t.Steps[t.Results[0].Step], fold.RowVector
	if t.Columns {
		along = fold.ColumnVector
	}
	switch last.Op {
	case fold.Matrix:
		return t.input(last), nil
	case fold.Mul:
		a, b := t.Steps[last.A], t.Steps[last.B]
		if b.Op == fold.Matrix {
			a, b = b, a
		}
		if a.Op == fold.Matrix && b.Op == along {
			return t.input(a), t.input(b)
		}
	}
	return nil, nil
}

// sumProduct is the fast path for a matrix-vector product on the rows [top, bottom) and columns [left, right). It returns
// the first row that it did not do. It splits the rows into bands and reads one row of each at a time, so that even short
// rows give long sequential reads.
func (t *tile) sumProduct(top, bottom, left, right int) int {
	matrix, vector := t.product()
	if matrix == nil || right-left < narrowest {
		return top
	}
	if t.Columns {
		band, factors := (bottom-top)/rowsDown, [rowsDown]float64(ones)
		for i := top; i < top+band; i++ {
			for r := 0; r < rowsDown && vector != nil; r++ {
				factors[r] = vector[i+r*band]
			}
			t.sums[0].addRows(matrix[i*t.Cols+left:], band*t.Cols, right-left, &factors)
		}
		return top + rowsDown*band
	}
	band, factors := (bottom-top)/rowsAcross, ones
	for i := range band {
		for j := left; j < right; j += tileSize {
			if vector != nil {
				factors = vector[j:]
			}
			var sums [rowsAcross]float64
			dotRows(&sums, matrix[(top+i)*t.Cols+j:], band*t.Cols, factors[:min(tileSize, right-j)])
			for r, sum := range sums {
				t.found[0][i+r*band].Add(sum)
			}
		}
	}
	return top + rowsAcross*band
}

// dotRows writes the products of v with rows that start stride values apart. It adds in the order of plainSum, so that
// equal rows have equal sums wherever they lie.
func dotRows(sums *[rowsAcross]float64, rows []float64, stride int, v []float64) {
	*sums = [rowsAcross]float64{}
	done := dotRowsVectors(sums, rows, stride, v)
	for r, a := range sums {
		var b, c, d float64
		x, y := rows[r*stride:][done:len(v)], v[done:]
		for ; len(x) >= 4; x, y = x[4:], y[4:] {
			a, b, c, d = a+float64(x[0]*y[0]), b+float64(x[1]*y[1]), c+float64(x[2]*y[2]), d+float64(x[3]*y[3])
		}
		for j := range x {
			a += float64(x[j] * y[j])
		}
		sums[r] = (a + b) + (c + d)
	}
}

// addRows adds factors[r] times row r to the first width sums. The rows start stride values apart.
func (p columnSums) addRows(rows []float64, stride, width int, factors *[rowsDown]float64) {
	sums, lost := p.sums[:width], p.lost[:width]
	done := addRowsVectors(sums, lost, rows, stride, factors)
	for r, factor := range factors {
		row := rows[r*stride:][:width]
		for j := done; j < width; j++ {
			sum, dropped := rounding.Sum(sums[j], float64(factor*row[j]))
			sums[j], lost[j] = sum, lost[j]+dropped
		}
	}
}
