package mesh

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Buckets narrows the search for a cell. A point in bucket b = ⌊(x−Lo)·Density⌋ lies in one of the cells from
// First[b] to First[b+1], both included.
type Buckets struct {
	First   []int32
	Density float64
}

// Buckets returns the list's bucket table, which it builds on first use.
func (l *List) Buckets() *Buckets {
	l.once.Do(l.fillBuckets)
	return &l.buckets
}

func (l *List) fillBuckets() {
	breaks := l.Breaks()
	n, lo := len(breaks)-1, breaks[0]
	b := &l.buckets
	b.First = make([]int32, 2*n+1)
	b.Density = min(float64(2*n)/(breaks[n]-lo), math.MaxFloat64)
	after := func(i int) int { return clampIndex((breaks[i]-lo)*b.Density, 2*n-1) + 1 }
	// Each chunk of cells fills the entries from the one after its left end's bucket up to the next chunk's.
	parallel.For(n, chunk, func(from, to int) {
		start, end := after(from), len(b.First)
		if to < n {
			end = after(to)
		}
		own, cell := b.First[start:end], int32(from)
		for i := from + 1; i < to; i++ {
			if k := after(i) - start; k < len(own) {
				own[k]++
			}
		}
		for k, count := range own {
			cell += count
			own[k] = cell
		}
	})
}

// clampIndex returns ⌊u⌋ held between 0 and last, and 0 for NaN.
func clampIndex(u float64, last int) int {
	if u >= float64(last) {
		return last
	}
	if u > 0 {
		return int(u)
	}
	return 0
}

// Locate returns the cell that holds x, and x's place in it from 0 to 1. Outside the mesh it returns the nearer end
// cell, with t beyond that range. The mesh must have a cell.
func (m *Mesh) Locate(x float64) (cell int, t float64) {
	switch {
	case m.Kind == Dyadic:
		u := x * Pow2(m.Level)
		cell = clampIndex(math.Floor(u)-float64(m.First), m.N-1)
		return cell, u - float64(m.First+cell)
	case m.Kind != UnevenList:
		cell = clampIndex((x-m.Lo)*(1/m.Step), m.N-1)
		if cell > 0 && x < m.Break(cell) {
			cell--
		} else if cell < m.N-1 && x >= m.Break(cell+1) {
			cell++
		}
	default:
		cell = m.List.Buckets().search(m.List.Breaks(), x)
	}
	left := m.Break(cell)
	return cell, (x - left) / (m.Break(cell+1) - left)
}

// SearchAll sets cells[i] to the cell that holds xs[i], or to the nearer end cell.
func (l *List) SearchAll(cells []int, xs []float64) {
	buckets := l.Buckets()
	breaks, first, density := l.Breaks(), buckets.First, buckets.Density
	lo, hi := breaks[0], breaks[len(breaks)-1]
	for i, x := range xs[:len(cells)] {
		// Most buckets hold one breakpoint or none, and for those there is no branch to mispredict.
		if x >= lo && x < hi {
			cell, past := int(first[min(int((x-lo)*density), len(first)-2)]), 0
			if x >= breaks[cell+1] {
				past = 1
			}
			if cells[i] = cell + past; x < breaks[cell+past+1] {
				continue
			}
		}
		cells[i] = buckets.search(breaks, x)
	}
}

func (b *Buckets) search(breaks []float64, x float64) int {
	bucket := clampIndex((x-breaks[0])*b.Density, len(b.First)-2)
	first := int(b.First[bucket])
	for cells := int(b.First[bucket+1]) - first + 1; cells > 1; cells -= cells / 2 {
		past := 0 // a mask, since a branch would be missed half the time
		if x >= breaks[first+cells/2] {
			past = 1
		}
		first += -past & (cells / 2)
	}
	return first
}
