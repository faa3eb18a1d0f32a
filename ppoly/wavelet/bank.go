package wavelet

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// A bank is a filter for several functions: function i is Σ_n Σ_l rows[i][n·len(rows)+l]·φ_l.Op(1, first+n).
type bank struct {
	first int
	rows  [][]float64
}

func (h Filter) bank() bank { return bank{h.First, [][]float64{h.Taps}} }

func (b bank) scalar() Filter { return Filter{b.first, b.rows[0]} }

func (b bank) mustScalar(op string) Filter {
	if len(b.rows) > 1 {
		panic(fault.New(op, fault.Invalid, "the taps are %[1]d × %[1]d matrices; take inner products of the family's Functions", len(b.rows)))
	}
	return Filter{b.first, slices.Clone(b.rows[0])}
}

func (b bank) last() int { return b.first + len(b.rows[0])/len(b.rows) - 1 }

func (b bank) refine(phis []ppoly.Poly) []ppoly.Poly {
	var small []ppoly.Poly
	for n := range len(b.rows[0]) / len(b.rows) {
		for _, phi := range phis {
			small = append(small, phi.Op(1, b.first+n))
		}
	}
	functions := make([]ppoly.Poly, len(b.rows))
	for i, row := range b.rows {
		functions[i] = ppoly.Combine(row, small)
	}
	return functions
}

// children returns the positions, one level finer, that the two-scale relation uses for the given ones.
func (b bank) children(s span) span { return span{2*s.from + b.first, 2*(s.to-1) + b.last() + 1} }

// analyse returns the coefficients one level coarser, for a bank of the dual side.
func (b bank) analyse(fine sequence) sequence {
	size := len(b.rows)
	var runs []run
	for _, in := range fine {
		out := newRun(span{(in.from - b.last() + 1) >> 1, (in.to-1-b.first)>>1 + 1}, size)
		parallel.For(out.len(), parallel.Grain(size*len(b.rows[0])), func(from, to int) {
			for k := from; k < to; k++ {
				start := (2*(out.from+k) + b.first - in.from) * size
				for i, row := range b.rows {
					out.values[k*size+i] = dotAt(row, in.values, start)
				}
			}
		})
		runs = append(runs, out)
	}
	return sum(runs, size)
}

// synthesise returns the same function in the scaling functions one level finer. The runs may overlap.
func (b bank) synthesise(coarse sequence) []run {
	size := len(b.rows)
	var runs []run
	for _, in := range coarse {
		out := newRun(b.children(in.span), size)
		for n, c := range in.values {
			addScaled(out.values[2*(n/size)*size:], c, b.rows[n%size])
		}
		runs = append(runs, out)
	}
	return runs
}

// dotAt returns Σ taps[i]·values[start+i], with values zero beyond its ends.
func dotAt(taps, values []float64, start int) float64 {
	from, to := max(0, -start), min(len(taps), len(values)-start)
	if from >= to {
		return 0
	}
	return dot(taps[from:to], values[start+from:])
}
