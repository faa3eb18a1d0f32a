package legendre

// Product maps two rows to the row of their product.
func Product(widthA, widthB int) *Table {
	width := widthA + widthB - 1
	return cached(tableKey{"product", widthA, widthB}, width, func(t *Table) {
		// Adams' formula, in g[r] = C(2r,r)/4^r. Every weight is positive, so nothing cancels.
		g := make([]float64, width)
		g[0] = 1
		for r := 1; r < width; r++ {
			g[r] = g[r-1] * float64(2*r-1) / float64(2*r)
		}
		for m := range widthA {
			for n := range widthB {
				for r := 0; r <= min(m, n); r++ {
					k := m + n - 2*r
					t.add(k, m, n, g[m-r]*g[n-r]*g[r]/g[k+r]*float64(2*k+1)/float64(2*(k+r)+1))
				}
			}
		}
	})
}

// Convolution maps two rows to the row of t ↦ ∫₀ᵗ a(s) b(t−s) ds. The rest of their convolution, on [1, 2],
// has the same terms, each times Sign(k+A+B).
func Convolution(widthA, widthB int) *Table {
	return cached(tableKey{"convolution", widthA, widthB}, widthA+widthB, func(t *Table) {
		for m := range widthA {
			columns := stableColumns(m, widthB)
			for n, column := range columns {
				for k := max(0, m-n-1, n-m-1); k <= m+n+1; k++ {
					if k >= n {
						t.add(k, m, n, column[k])
					} else {
						t.add(k, m, n, Sign(n+k)*float64(2*k+1)/float64(2*n+1)*columns[k][n])
					}
				}
			}
		}
	})
}

// ConvolutionOfSums is Convolution as a linear table. It maps the sums of products a[m]·b[n], over the pairs of cells
// that start in the previous cell and then over those that start in this one, to this cell's row.
func ConvolutionOfSums(widthA, widthB int) *Table {
	return cached(tableKey{"convolution of sums", widthA, widthB}, widthA+widthB, func(t *Table) {
		for k, terms := range Convolution(widthA, widthB).Terms {
			for _, term := range terms {
				m, n := int(term.A), int(term.B)
				t.add(k, m*widthB+n, 0, Sign(k+m+n)*term.Weight)
				t.add(k, (widthA+m)*widthB+n, 0, term.Weight)
			}
		}
	})
}

// stableColumns returns the rows of ∫₀ᵗ p_m(s) p_n(t−s) ds for n below count. Only entries k ≥ n are valid:
// below them the recurrence is unstable, and a symmetry gives the values.
func stableColumns(m, count int) [][]float64 {
	size := m + count + 2
	columns := make([][]float64, count)
	columns[0] = make([]float64, size)
	unit := make([]float64, m+1)
	unit[m] = 1
	Integrate(columns[0], unit, 1)
	for n := 1; n < count; n++ {
		column, last := make([]float64, size), columns[n-1]
		for k := n; k <= m+n+1; k++ {
			column[k] = float64(2*n-1) * (last[k-1]*Squares[k-1] - last[k+1]*Squares[k+1])
			if n == 1 {
				column[k] -= last[k]
			} else {
				column[k] += columns[n-2][k]
			}
		}
		columns[n] = column
	}
	return columns
}
