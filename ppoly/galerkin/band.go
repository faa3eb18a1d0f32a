package galerkin

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/limit"
)

const epsilon = 0x1p-52

// band is a square matrix with so many diagonals on each side of the main one.
type band struct {
	n, reach int
	values   []float64 // row i holds columns i−reach … i+reach
}

// bandOf returns the rows and columns of m from one index to just before another.
func bandOf(m *Matrix, from, to int) band {
	inside := func(i, j int) bool { return min(i, j) >= from && max(i, j) < to }
	b := band{n: to - from}
	m.DoNonZero(func(i, j int, _ float64) {
		if inside(i, j) {
			b.reach = max(b.reach, j-i, i-j)
		}
	})
	check(limit.Values(b.n, 12*b.reach+6)) // a solver holds several bands and their factors
	b.values = make([]float64, b.n*(2*b.reach+1))
	m.DoNonZero(func(i, j int, v float64) {
		if inside(i, j) {
			b.row(i - from)[j-i+b.reach] = v
		}
	})
	return b
}

func (b *band) row(i int) []float64 { return b.values[i*(2*b.reach+1):][:2*b.reach+1] }

// setSum sets b to x + weight·y, where y has the shape of x.
func (b *band) setSum(x band, weight float64, y band) {
	b.n, b.reach, b.values = x.n, x.reach, append(b.values[:0], x.values...)
	for i, v := range y.values {
		b.values[i] += weight * v
	}
}

// rowTimes returns entry i of b·x, and the sum of its terms' absolute values.
func (b *band) rowTimes(i int, x []float64) (sum, size float64) {
	row := b.row(i)
	for j := max(i-b.reach, 0); j < min(i+b.reach+1, b.n); j++ {
		term := row[j-i+b.reach] * x[j]
		sum, size = sum+term, size+math.Abs(term)
	}
	return sum, size
}

// negatives returns how many eigenvalues of the symmetric b are negative, by Sylvester's law. It leaves the pivots of
// LDLᵀ on b's diagonal.
func (b *band) negatives() (count int) {
	for i := range b.n {
		upper := b.row(i)[b.reach:]
		upper = upper[:min(len(upper), b.n-i)]
		if upper[0] == 0 {
			upper[0] = epsilon * max(math.Abs(upper[min(1, len(upper)-1)]), 0x1p-900)
		}
		if upper[0] < 0 {
			count++
		}
		for d := 1; d < len(upper); d++ {
			factor, below := upper[d]/upper[0], b.row(i + d)[b.reach:]
			for k, v := range upper[d:] {
				below[k] -= factor * v
			}
		}
	}
	return count
}

// factors is Gaussian elimination with row exchanges on a band, which gonum has only for positive definite ones.
type factors struct {
	n, reach    int
	upper       []float64 // row i holds columns i … i+2·reach, with the pivot inverted
	multipliers []float64 // for the reach rows below each pivot
	scales      []float64 // of the rows, so that a graded mesh does not mislead the pivoting
	exchanges   []int
}

// factor factors b, with rows of the identity where pinned, if not nil, says so. A zero pivot becomes one of the size
// of rounding, so that solutions show the null space.
func (f *factors) factor(b band, pinned []bool) {
	n, reach, width := b.n, b.reach, 2*b.reach+1
	if f.upper == nil {
		*f = factors{n, reach, make([]float64, n*width), make([]float64, n*reach), make([]float64, n), make([]int, n)}
	}
	row := func(i int) []float64 { return f.upper[i*width:][:width] }
	// Each row is kept shifted left, so that it starts at the first column not yet eliminated.
	for i := range n {
		dst, skip, largest := row(i), max(reach-i, 0), 0.0
		clear(dst)
		if f.scales[i] = 1; pinned != nil && pinned[i] {
			dst[reach-skip] = 1
			continue
		}
		for _, v := range b.row(i) {
			largest = max(largest, math.Abs(v))
		}
		if largest > 0 {
			f.scales[i] = 1 / largest
		}
		for k, v := range b.row(i)[skip:] {
			dst[k] = v * f.scales[i]
		}
	}
	for i := range n {
		best, last := i, min(i+reach, n-1)
		for r := i + 1; r <= last; r++ {
			if math.Abs(row(r)[0]) > math.Abs(row(best)[0]) {
				best = r
			}
		}
		pivot := row(i)
		if f.exchanges[i] = best; best != i {
			for k, v := range row(best) {
				pivot[k], row(best)[k] = v, pivot[k]
			}
		}
		if pivot[0] == 0 {
			pivot[0] = epsilon
		}
		pivot[0] = 1 / pivot[0]
		for r := i + 1; r <= last; r++ {
			below := row(r)
			multiplier := below[0] * pivot[0]
			for k := 1; k < width; k++ {
				below[k-1] = below[k] - multiplier*pivot[k]
			}
			below[width-1], f.multipliers[i*reach+r-i-1] = 0, multiplier
		}
	}
}

// solve replaces a right-hand side with the solution.
func (f *factors) solve(x []float64) {
	width := 2*f.reach + 1
	for i, scale := range f.scales {
		x[i] *= scale
	}
	for i, other := range f.exchanges {
		x[i], x[other] = x[other], x[i]
		for d, multiplier := range f.multipliers[i*f.reach:][:min(f.reach, f.n-1-i)] {
			x[i+1+d] -= multiplier * x[i]
		}
	}
	for i := f.n - 1; i >= 0; i-- {
		row, sum := f.upper[i*width:][:min(width, f.n-i)], x[i]
		for k := len(row) - 1; k > 0; k-- {
			sum -= row[k] * x[i+k]
		}
		x[i] = sum * row[0]
	}
}
