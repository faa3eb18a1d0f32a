// Package solve holds the linear solvers that gonum lacks.
package solve

import "math"

const epsilon = 0x1p-52

// Band is a square matrix that is zero beyond a number of diagonals, its bandwidth, on each side of the main one.
// Copies share their entries.
type Band struct {
	n, bandwidth int
	values       []float64 // row i holds columns i−bandwidth … i+bandwidth
}

// NewBand returns an n×n matrix of zeros.
func NewBand(n, bandwidth int) Band { return Band{n, bandwidth, make([]float64, n*(2*bandwidth+1))} }

// Len returns the number of rows.
func (b *Band) Len() int { return b.n }

// Set sets the entry in row i and column j, which must lie in the band.
func (b *Band) Set(i, j int, v float64) { b.row(i)[j-i+b.bandwidth] = v }

// Diagonal returns the entry in row i and column i.
func (b *Band) Diagonal(i int) float64 { return b.row(i)[b.bandwidth] }

func (b *Band) row(i int) []float64 { return b.values[i*(2*b.bandwidth+1):][:2*b.bandwidth+1] }

// SetSum sets b to x + weight·y, where y has the shape of x. It reuses b's memory, which neither may share.
func (b *Band) SetSum(x Band, weight float64, y Band) {
	b.n, b.bandwidth, b.values = x.n, x.bandwidth, append(b.values[:0], x.values...)
	for i, v := range y.values {
		b.values[i] += weight * v
	}
}

// RowTimes returns entry i of b·x, and the sum of its terms' absolute values.
func (b *Band) RowTimes(i int, x []float64) (sum, size float64) {
	row := b.row(i)
	for j := max(i-b.bandwidth, 0); j < min(i+b.bandwidth+1, b.n); j++ {
		term := row[j-i+b.bandwidth] * x[j]
		sum, size = sum+term, size+math.Abs(term)
	}
	return sum, size
}

// FactorLDL overwrites the symmetric b with its LDLᵀ elimination, without pivoting, so that D is on the diagonal.
// It returns the number of negative entries of D, which by Sylvester's law of inertia is that of negative eigenvalues.
func (b *Band) FactorLDL() (negative int) {
	for i := range b.n {
		upper := b.row(i)[b.bandwidth:]
		upper = upper[:min(len(upper), b.n-i)]
		if upper[0] == 0 {
			upper[0] = epsilon * max(math.Abs(upper[min(1, len(upper)-1)]), 0x1p-900)
		}
		if upper[0] < 0 {
			negative++
		}
		for d := 1; d < len(upper); d++ {
			factor, below := upper[d]/upper[0], b.row(i + d)[b.bandwidth:]
			for k, v := range upper[d:] {
				below[k] -= factor * v
			}
		}
	}
	return negative
}

// LU is the factorisation of a Band by Gaussian elimination with partial pivoting. gonum factors only positive
// definite bands. The zero value is ready for [LU.Factor].
type LU struct {
	n, bandwidth int
	upper        []float64 // row i holds columns i … i+2·bandwidth, with the pivot inverted
	multipliers  []float64 // for the bandwidth rows below each pivot
	scales       []float64 // of the rows, so that rows of very different sizes do not mislead the pivoting
	exchanges    []int
}

// Factor factors b, reusing f's memory. If pinned is not nil, each row that it marks is taken from the identity instead.
// A zero pivot is replaced by one of the size of rounding, so that a singular b gives solutions along its null space.
func (f *LU) Factor(b Band, pinned []bool) {
	n, bandwidth, width := b.n, b.bandwidth, 2*b.bandwidth+1
	if f.n != n || f.bandwidth != bandwidth {
		*f = LU{n, bandwidth, make([]float64, n*width), make([]float64, n*bandwidth), make([]float64, n), make([]int, n)}
	}
	row := func(i int) []float64 { return f.upper[i*width:][:width] }
	// Each row is kept shifted left, so that it starts at the first column not yet eliminated.
	for i := range n {
		dst, skip, largest := row(i), max(bandwidth-i, 0), 0.0
		clear(dst)
		if f.scales[i] = 1; pinned != nil && pinned[i] {
			dst[bandwidth-skip] = 1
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
		best, last := i, min(i+bandwidth, n-1)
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
			below[width-1], f.multipliers[i*bandwidth+r-i-1] = 0, multiplier
		}
	}
}

// Solve replaces a right-hand side with the solution.
func (f *LU) Solve(x []float64) {
	width := 2*f.bandwidth + 1
	for i, scale := range f.scales {
		x[i] *= scale
	}
	for i, other := range f.exchanges {
		x[i], x[other] = x[other], x[i]
		for d, multiplier := range f.multipliers[i*f.bandwidth:][:min(f.bandwidth, f.n-1-i)] {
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
