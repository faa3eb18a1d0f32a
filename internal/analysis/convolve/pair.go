package convolve

import (
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// pair holds the tables and scratch space for convolving one cell with another.
type pair struct {
	tables                  [2]*legendre.Table // for a wide first operand, and for a wide second
	rule                    *legendre.Rule
	out, part, narrow, work []float64
}

func newPair(widthA, widthB int) *pair {
	width := widthA + widthB
	return &pair{
		tables: [2]*legendre.Table{legendre.Convolution(widthA, widthB), legendre.Convolution(widthB, widthA)},
		rule:   legendre.Gauss((width + 1) / 2),
		out:    make([]float64, width), part: make([]float64, width), narrow: make([]float64, width), work: make([]float64, width),
	}
}

// convolve adds the convolution of two cells to sums.
func (p *pair) convolve(wide, narrow cell, sums *tree) {
	table := p.tables[0]
	if wide.hi-wide.lo < narrow.hi-narrow.lo {
		wide, narrow, table = narrow, wide, p.tables[1]
	}
	w, v := wide.hi-wide.lo, narrow.hi-narrow.lo
	ratio, part := v/w, p.part[:len(wide.row)]
	corners := [4]rounding.Pair{rounding.ExactSum(wide.lo, narrow.lo), rounding.ExactSum(wide.lo, narrow.hi), rounding.ExactSum(wide.hi, narrow.lo), rounding.ExactSum(wide.hi, narrow.hi)}
	var at [4]int
	for i, corner := range corners {
		at[i] = sums.index(corner.Hi)
	}
	if at[1] > at[2] { // the widths are equal but for rounding
		at[1] = at[2]
	}

	// Rise: the cells overlap partly, on a part of the wide cell no longer than the narrow one.
	if at[0] < at[1] {
		legendre.Restrict(part, wide.row, 0, ratio, p.work)
		table.ApplyPair(p.out, part, narrow.row)
		sums.add(piece{corners[0], v, v, p.out}, at[0], at[1])
	}
	// Plateau: the narrow cell lies inside the wide one, and the result is a weighted sum of shifted copies of the
	// latter.
	if at[1] < at[2] {
		out := p.out[:len(part)]
		clear(out)
		for n, u := range p.rule.Nodes {
			legendre.Restrict(part, wide.row, ratio*(1-u), 1-ratio, p.work)
			weight := p.rule.Weights[n] * legendre.Eval(narrow.row, u)
			for k, c := range part {
				out[k] += weight * c
			}
		}
		sums.add(piece{corners[1], w - v, v, out}, at[1], at[2])
	}
	// Fall: the rise of the two reflected cells, reflected back.
	if at[2] < at[3] {
		legendre.Restrict(part, wide.row, 1-ratio, ratio, p.work)
		table.ApplyPair(p.out, reflect(part, part), reflect(p.narrow, narrow.row))
		sums.add(piece{corners[2], v, v, reflect(p.out, p.out)}, at[2], at[3])
	}
}

func reflect(dst, row []float64) []float64 {
	for k, c := range row {
		dst[k] = legendre.Sign(k) * c
	}
	return dst[:len(row)]
}
