package roots

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Part is an interval inside one cell on which a function keeps its sign.
type Part struct {
	Start, End float64
	Cell       int
	Negative   bool
}

// Parts is a function's cells, cut where it changes sign. No part is empty, or made by noise.
type Parts struct {
	Len    int
	f      *Function
	blocks []blockParts
}

type blockParts struct {
	first    int       // the number of its first part
	cuts     []float64 // inside cells
	negative []bool    // for each part
}

// Parts cuts the cells where f changes sign.
func (f *Function) Parts() Parts {
	s := f.survey()
	p := Parts{f: f, blocks: gather(f, func(w *worker, b block) blockParts {
		v := s.window(w, b)
		v.each(v.cutCell)
		return blockParts{cuts: slices.Clone(w.found), negative: slices.Clone(w.negative)}
	})}
	for i := range p.blocks {
		p.blocks[i].first = p.Len
		p.Len += len(p.blocks[i].negative)
	}
	return p
}

// cutCell appends the parts of cell i to the worker's results.
func (v *window) cutCell(i int, left sign, zeros []zero) {
	w := v.w
	if left == 0 {
		left = zeros[0].after
	}
	if left == 0 {
		left = signOf(v.row(&w.terms, w.other, i)[0], 0)
	}
	w.negative = append(w.negative, left < 0)
	earlier := len(w.found)
	for _, z := range zeros {
		x, start, isCut := v.x(i, z.t), v.Mesh.Break(i), len(w.found) > earlier
		if isCut {
			start = w.found[len(w.found)-1]
		}
		switch {
		case z.before*z.after >= 0 || x >= v.Mesh.Break(i+1):
		case x > start:
			w.found, w.negative = append(w.found, x), append(w.negative, z.after < 0)
		case isCut: // two changes of sign at one float64 cancel
			w.found, w.negative = w.found[:len(w.found)-1], w.negative[:len(w.negative)-1]
		default:
			w.negative[len(w.negative)-1] = z.after < 0
		}
	}
}

// Each calls visit on every part with its number, on every core. It passes the rows of the terms on the part's whole
// cell, of which minus is nil if the function has none, and scratch of a row's length.
func (p *Parts) Each(visit func(number int, part Part, row, minus, scratch []float64)) {
	width := p.f.Width
	parallel.For(len(p.blocks), 1, func(index, _ int) {
		p.f.with(index, func(w *worker, b block) {
			found := p.blocks[index]
			p.f.fetch(&w.terms, b.from, b.to)
			part := Part{End: p.f.Mesh.Break(b.from), Cell: b.from}
			for k, negative := range found.negative {
				part.Start, part.End, part.Negative = part.End, p.f.Mesh.Break(part.Cell+1), negative
				inside := len(found.cuts) > 0 && found.cuts[0] < part.End
				if inside {
					part.End, found.cuts = found.cuts[0], found.cuts[1:]
				}
				at, minus := (part.Cell-b.from)*width, w.terms.minus
				if minus != nil {
					minus = minus[at:][:width]
				}
				if visit(found.first+k, part, w.terms.rows[at:][:width], minus, w.buffer); !inside {
					part.Cell++
				}
			}
		})
	})
}

// AbsIntegral returns ∫|f|. It cuts in each cell's own variable, so position costs no accuracy.
func (f *Function) AbsIntegral() float64 {
	return floats.SumCompensated(gather(f, func(w *worker, b block) float64 {
		part := make([]float64, f.Width)
		f.fetch(&w.terms, b.from, b.to)
		for i := b.from; i < b.to; i++ {
			row := f.row(&w.terms, w.buffer, i)
			mean := math.Abs(row[0])
			if 2*mean < sumAbs(row) {
				mean = w.meanAbs(row, w.ownZeros(f.row(&w.terms, w.other, i)), part)
			}
			w.found = append(w.found, mean*f.Mesh.Width(i)/f.unit())
		}
		return floats.SumCompensated(w.found)
	}))
}

func (w *worker) meanAbs(row []float64, zeros []zero, part []float64) (mean float64) {
	start := 0.0
	for i := range len(zeros) + 1 {
		end := 1.0
		if i < len(zeros) {
			end = zeros[i].t
		}
		legendre.Restrict(part, row, start, end-start, w.other)
		mean, start = mean+math.Abs(part[0])*(end-start), end
	}
	return mean
}

// ownZeros returns the zeros of a row that is judged by itself. It scales the row.
func (f *finder) ownZeros(row []float64) []zero {
	size, noise := rounding(row, 1)
	f.load(row, size, noise)
	return f.scan(signOf(f.value(0, 0), f.noise), signOf(f.value(0, 1), f.noise))
}
