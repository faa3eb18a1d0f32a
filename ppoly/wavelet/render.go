package wavelet

import (
	"cmp"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func (d Decomposition) synthesised(c, detail sequence) sequence {
	s := d.family.primal
	return sum(append(s.low.synthesise(c), s.high.synthesise(detail)...), d.shape.size())
}

// render sums scaling functions of one level and wavelets from that level on. It splits a cell only while a wavelet
// overlaps it, so the work grows with the number of terms and not with the cells of the finest level.
func (d Decomposition) render(c sequence, level int, details []sequence) ppoly.Poly {
	sh := d.shape
	if sh == nil {
		return ppoly.Poly{}
	}
	split := make([][]span, len(details)+1)
	for j := len(details) - 1; j >= 0; j-- {
		cells := mapped(details[j], func(r run) span { return sh.cellsUnder(d.family.primal.high.children(r.span)).halved() })
		split[j] = union(append(cells, mapped(split[j+1], span.halved)...), 0)
	}
	var leaves []leaf
	region := union(append(mapped(c.spans(), sh.cellsUnder), split[0]...), 0)
	for j := range split {
		for _, cells := range without(region, split[j]) {
			leaves = append(leaves, sh.leaf(c, level+j, cells))
		}
		if j < len(details) {
			region = mapped(split[j], span.doubled)
			c = d.synthesised(c, details[j]).within(union(mapped(region, sh.positionsOver), 0)...)
		}
	}
	return joined(leaves)
}

// joined puts disjoint leaves on one mesh, with a cell of zero in each gap.
func joined(leaves []leaf) ppoly.Poly {
	switch len(leaves) {
	case 0:
		return ppoly.Poly{}
	case 1:
		return leaves[0].poly()
	}
	slices.SortFunc(leaves, func(a, b leaf) int { return cmp.Compare(a.lo(), b.lo()) })
	zero := make([]float64, len(leaves[0].rows[0]))
	breaks := []float64{leaves[0].lo()}
	var rows [][]float64
	for _, l := range leaves {
		if l.lo() > breaks[len(breaks)-1] {
			breaks, rows = append(breaks, l.lo()), append(rows, zero)
		}
		for i := l.piece.A + 1; i <= l.piece.B; i++ {
			breaks = append(breaks, math.Ldexp(float64(i), -l.piece.D))
		}
		rows = append(rows, l.rows...)
	}
	return ppoly.Must(ppoly.FromBreaksLegendre(breaks, rows))
}
