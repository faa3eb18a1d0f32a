package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Convolve implements engine.Engine.
func (Engine) Convolve(dst, a, b engine.Rows, step float64, fft bool) error {
	if fft {
		return convolveFFT(dst, a, b, step, legendre.Convolution(a.Width, b.Width))
	}
	const cells = 32 // whose pair sums are held at once
	table, pairs := legendre.ConvolutionOfSums(a.Width, b.Width), a.Width*b.Width
	// Each chunk computes one extra set of pair sums, so it should not be too short.
	grain := max(cells, dst.Len/256, parallel.Grain(table.Size+pairs*min(a.Len, b.Len)))
	parallel.For(dst.Len, grain, func(from, to int) {
		a, b := a, b // copies whose addresses do not send the arguments to the heap
		sums := Unzeroed((min(cells, to-from) + 1) * pairs)
		pairSums(sums, &a, &b, from-1)
		for ; from < to; from += cells {
			count := min(cells, to-from)
			for r := range count {
				pairSums(sums[(r+1)*pairs:], &a, &b, from+r)
			}
			applyTable(dst.Host[from*dst.Width:], count, table, strided{sums, 2 * pairs, pairs}, strided{}, step)
			copy(sums, sums[count*pairs:])
		}
	})
	return nil
}

// pairSums sets sums[m·b.Width+n] to Σ a_i[m]·b_j[n] over the cells with i+j = r. It adds in runs, to slow the growth
// of rounding error.
func pairSums(sums []float64, a, b *engine.Rows, r int) {
	clear(sums[:a.Width*b.Width])
	end := min(a.Len, r+1)
	for start := max(0, r-b.Len+1); start < end; start += 4 * run {
		xs, firstY := a.Host[start*a.Width:min(start+4*run, end)*a.Width], (r-start)*b.Width
		for m := range a.Width {
			out, n := sums[m*b.Width:][:b.Width], 0
			for ; n+4 <= len(out); n += 4 { // four sums stay in registers
				var s0, s1, s2, s3 float64
				for i, j := m, firstY+n; i < len(xs); i, j = i+a.Width, j-b.Width {
					x, y := xs[i], b.Host[j:j+4:j+4]
					s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				}
				out[n], out[n+1], out[n+2], out[n+3] = out[n]+s0, out[n+1]+s1, out[n+2]+s2, out[n+3]+s3
			}
			for ; n < len(out); n++ {
				sum := 0.0
				for i, j := m, firstY+n; i < len(xs); i, j = i+a.Width, j-b.Width {
					sum += xs[i] * b.Host[j]
				}
				out[n] += sum
			}
		}
	}
}
