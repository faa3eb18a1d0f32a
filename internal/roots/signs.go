package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/legendre"
)

// Part is an interval inside one cell on which a function keeps its sign. It ends where the next one starts.
type Part struct {
	Start    float64
	Cell     int
	Negative bool
}

// Parts cuts the cells where f changes sign. No part is empty, or made by noise.
func (f *Function) Parts() []Part {
	s := f.survey()
	return slices.Concat(gather(f, func(w *worker, from, to int) []Part {
		parts := make([]Part, 0, to-from)
		s.each(w, from, to, func(i int, left sign, zeros []zero) {
			if left == 0 {
				left = zeros[0].after
			}
			if left == 0 {
				left = signOf(f.row(w.other, i)[0], 0)
			}
			parts = append(parts, Part{f.Mesh.Break(i), i, left < 0})
			for _, z := range zeros {
				x, last := f.x(i, z.t), &parts[len(parts)-1]
				switch {
				case z.before*z.after >= 0 || x >= f.Mesh.Break(i+1):
				case x > last.Start:
					parts = append(parts, Part{x, i, z.after < 0})
				case last.Start > f.Mesh.Break(i):
					parts = parts[:len(parts)-1] // two changes of sign at one float64 cancel
				default:
					last.Negative = z.after < 0
				}
			}
		})
		return parts
	})...)
}

// AbsIntegrals returns ∫|f| over each cell. It cuts in the cell's own variable, so position costs no accuracy.
func (f *Function) AbsIntegrals() []float64 {
	integrals := make([]float64, f.Mesh.N)
	gather(f, func(w *worker, from, to int) (none struct{}) {
		part := make([]float64, f.Width)
		for i := from; i < to; i++ {
			row := f.row(w.buffer, i)
			mean := math.Abs(row[0])
			if 2*mean < sumAbs(row) {
				mean = w.meanAbs(row, w.ownZeros(f.row(w.other, i)), part)
			}
			integrals[i] = mean * f.Mesh.Width(i) / f.unit()
		}
		return none
	})
	return integrals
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
