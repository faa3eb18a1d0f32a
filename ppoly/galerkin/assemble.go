package galerkin

import (
	"math"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Mass returns the matrix of ∫ c·φ_j·φ_i dx, with i the row. For c = 1, pass ppoly.Box(b.Bounds()).
//
// The integrals are exact whatever the mesh of c. An entry that cancels to rounding is left out. The time is linear in
// the number of pairs of functions that overlap, plus the cells of c that lie under each pair.
func (b *Basis) Mass(c ppoly.Poly) *Matrix { return b.matrix("Basis.Mass", form{reaction: c}) }

// Stiffness is like [Basis.Mass] for ∫ c·φ_j′·φ_i′ dx. Jumps leave no delta in a derivative.
func (b *Basis) Stiffness(c ppoly.Poly) *Matrix {
	return b.matrix("Basis.Stiffness", form{diffusion: c})
}

// Convection is like [Basis.Mass] for ∫ c·φ_j′·φ_i dx.
func (b *Basis) Convection(c ppoly.Poly) *Matrix {
	return b.matrix("Basis.Convection", form{convection: c})
}

// cancelled is the size of a sum, relative to that of its terms, below which it is only rounding error.
const cancelled = 0x1p-45

func (b *Basis) matrix(op string, f form) *Matrix {
	for _, c := range []ppoly.Poly{f.reaction, f.convection, f.diffusion} {
		b.checkKnown(op, "the coefficient", c)
	}
	m, _ := b.assemble(op, f, cancelled)
	return m.withoutZeros()
}

// overlaps returns a matrix of zeros, with a place for each pair of functions whose supports overlap.
func (b *Basis) overlaps(op string) *Matrix {
	n := b.Len()
	los, his := make([]float64, n), make([]float64, n)
	for j := range n {
		if los[j], his[j] = b.support(j); los[j] == his[j] {
			los[j] = math.Inf(1) // an empty support overlaps no other
		}
	}
	order := sortedBy(n, func(j int) float64 { return los[j] })
	ends, pairs := make([]int, n), 0
	for k, i := range order {
		ends[k] = k + sort.Search(n-k, func(d int) bool { return los[order[k+d]] >= his[i] })
		pairs += ends[k] - k
	}
	fault.Check(op, limit.Values(pairs, 3))
	return newPattern(n, n, func(add func(i, j int)) {
		for k, i := range order {
			for _, j := range order[k:ends[k]] {
				if add(i, j); i != j {
					add(j, i)
				}
			}
		}
	})
}

// assemble returns the matrix of f(φ_j, φ_i), with zero where that is at most negligible times the size of its terms,
// and the vector of f(1, φ_i).
func (b *Basis) assemble(op string, f form, negligible float64) (m *Matrix, ofOne []float64) {
	m, ofOne = b.overlaps(op), make([]float64, b.Len())
	width, symmetric := b.Degree()+1, f.convection.Len() == 0
	terms := f.terms(op, b.Degree())
	// Neighbouring rows use the same element matrices, so long chunks make good use of the cache.
	parallel.For(b.Len(), max(256, parallel.Grain(width*width*width*width)), func(from, to int) {
		w := pairIntegrator{basis: b, elements: elements{form: f, terms: terms, width: width, lo: b.mesh.Lo, hi: b.mesh.Hi}}
		for i := from; i < to; i++ {
			columns, values := m.row(i)
			for e, j := range columns {
				if symmetric && int(j) < i {
					continue
				}
				if sum, size := w.pair(i, int(j)); !(math.Abs(sum) <= negligible*size && finite.Is(size)) {
					values[e] = sum
				}
			}
			for cell, end := b.pack.Span(i); cell < end; cell++ {
				lo, hi, row := b.pack.Cell(cell)
				element := w.elements.on(lo, hi)
				for k, c := range row {
					ofOne[i] += c * element[k*width]
				}
			}
		}
	})
	if symmetric {
		next := append([]int(nil), m.starts...)
		m.DoNonZero(func(i, j int, v float64) {
			if j > i {
				m.values[next[j]] = v
				next[j]++
			}
		})
	}
	checkOverflow(op, "the matrix", m.values)
	return m, ofOne
}

// pairIntegrator is one goroutine's scratch space for integrating pairs of functions.
type pairIntegrator struct {
	basis       *Basis
	elements    elements
	test, trial legendre.Window
}

// pair returns f(φ_j, φ_i) for functions that overlap, and the sum of its terms' absolute values.
func (w *pairIntegrator) pair(i, j int) (sum, size float64) {
	pack := &w.basis.pack
	a, endA := pack.Span(i)
	b, endB := pack.Span(j)
	start := max(pack.Cells.Row(a)[0], pack.Cells.Row(b)[0])
	for a, b = pack.Find(a, endA, start), pack.Find(b, endB, start); a < endA && b < endB; {
		loA, hiA, test := pack.Cell(a)
		loB, hiB, trial := pack.Cell(b)
		lo, hi := max(loA, loB), min(hiA, hiB)
		test, trial = w.test.Onto(lo, hi, test, loA, hiA), w.trial.Onto(lo, hi, trial, loB, hiB)
		element := w.elements.on(lo, hi)
		for k, v := range test {
			row, rowSum, rowSize := element[k*len(trial):][:len(trial)], 0.0, 0.0
			for l, u := range trial {
				rowSum, rowSize = rowSum+row[l]*u, rowSize+math.Abs(row[l]*u)
			}
			sum, size = sum+v*rowSum, size+math.Abs(v)*rowSize
		}
		if hiA == hi {
			a++
		}
		if hiB == hi {
			b++
		}
	}
	return sum, size
}
