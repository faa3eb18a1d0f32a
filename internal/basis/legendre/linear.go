package legendre

import "math"

// FromPowers maps ascending powers of t to a row.
func FromPowers(width int) *Table {
	return cached(tableKey{"from powers", width, 0}, width, func(t *Table) {
		// t^n = Σ (2k+1)·n!²/((n+k+1)!(n−k)!)·p_k
		for n := range width {
			moment := 1 / float64(n+1)
			for k := 0; k <= n; k++ {
				t.add(k, n, 0, float64(2*k+1)*moment)
				moment = moment * float64(n-k) / float64(n+k+2)
			}
		}
	})
}

// ToPowers maps a row to ascending powers of t. Its entries grow as 5.8^degree, and so does its error.
func ToPowers(width int) *Table {
	return cached(tableKey{"to powers", width, 0}, width, func(t *Table) {
		// p_k = Σ (−1)^(k+n)·C(k,n)·C(k+n,n)·t^n
		for k := range width {
			entry := Sign(k)
			for n := 0; n <= k; n++ {
				t.add(n, k, 0, entry)
				entry = -entry * float64((k-n)*(k+n+1)) / float64((n+1)*(n+1))
			}
		}
	})
}

// Derivative maps a row to that of its derivative in t, which is one shorter but never empty.
func Derivative(width int) *Table {
	return cached(tableKey{"derivative", width, 0}, max(1, width-1), func(t *Table) {
		for k := range width - 1 {
			for n := k + 1; n < width; n += 2 {
				t.add(k, n, 0, float64(4*k+2))
			}
		}
	})
}

// Split maps a row to the rows of its 2^levels equal parts.
func Split(width, levels int) *Table {
	return cached(tableKey{"split", width, levels}, width<<levels, func(t *Table) {
		part, scratch := math.Ldexp(1, -levels), make([]float64, width)
		t.addLinear(width, func(out, in []float64) {
			for i := range 1 << levels {
				Restrict(out[i*width:], in, float64(i)*part, part, scratch)
			}
		})
	})
}

// Merge maps the rows of a cell's two halves to their L2 projection on the whole cell.
func Merge(width int) *Table {
	return cached(tableKey{"merge", width, 0}, width, func(t *Table) {
		// The adjoint of splitting, in the weights of the basis.
		for i, terms := range Split(width, 1).Terms {
			for _, term := range terms {
				k := int(term.A)
				t.add(k, i, 0, term.Weight*float64(2*k+1)/float64(4*(i%width)+2))
			}
		}
	})
}

// Reflect maps a row to that of t ↦ c(1−t).
func Reflect(width int) *Table {
	return cached(tableKey{"reflect", width, 0}, width, func(t *Table) {
		for k := range width {
			t.add(k, k, 0, Sign(k))
		}
	})
}
