package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Convolve implements engine.Engine.
func (Engine) Convolve(dst, a, b engine.Rows, step float64, fft bool) error {
	if fft {
		return convolveFFT(dst, a, b, step)
	}
	const cells = 32 // whose pair sums are held at once
	table, pairs := legendre.ConvolutionOfSums(a.Width, b.Width), a.Width*b.Width
	// Each chunk computes one extra set of pair sums, so it should not be too short.
	grain := max(cells, dst.Len/256, parallel.Grain(table.Size+pairs*min(a.Len, b.Len)))
	parallel.ForEach(dst.Members(), dst.Len, grain, func(member, from, to int) {
		dst, a, b := dst.Member(member), a.Member(member), b.Member(member)
		scratch := borrow((min(cells, to-from)+2)*pairs + 2*pairSlack)
		defer scratches.Put(scratch)
		spare, sums := (*scratch)[:pairs+pairSlack], (*scratch)[pairs+pairSlack:]
		pairSums(sums, spare, &a, &b, from-1)
		for ; from < to; from += cells {
			count := min(cells, to-from)
			for r := range count {
				pairSums(sums[(r+1)*pairs:], spare, &a, &b, from+r)
			}
			applyTable(dst.Host[from*dst.Width:], count, table, strided{sums, 0, 2 * pairs, pairs}, strided{}, step)
			copy(sums[:pairs], sums[count*pairs:])
		}
	})
	return nil
}

// pairSlack is how many values beyond a set of pair sums may be overwritten.
const pairSlack = 3

// pairSums sets sums[m·b.Width+n] to Σ a_i[m]·b_j[n] over the cells with i+j = r. It sums in blocks, to slow the growth
// of rounding error; spare holds each block after the first.
func pairSums(sums, spare []float64, a, b *engine.Rows, r int) {
	first, end := max(0, r-b.Len+1), min(a.Len, r+1)
	if first >= end {
		clear(sums[:a.Width*b.Width])
	}
	for start, out := first, sums; start < end; start, out = start+4*run, spare {
		count := min(4*run, end-start)
		pairRun(out, a.Host[start*a.Width:], b.Host[(r-start-count+1)*b.Width:], count, a.Width, b.Width)
		if start > first {
			addScaled(sums[:a.Width*b.Width], spare, 1)
		}
	}
}

// pairRun sets the pair sums of count rows of a with as many of b, which it takes in reverse.
func pairRun(sums, a, b []float64, count, widthA, widthB int) {
	a, b = a[:count*widthA], b[:count*widthB]
	if pairRunVectors(sums, a, b, count, widthA, widthB) {
		return
	}
	for m := range widthA {
		out, n := sums[m*widthB:][:widthB], 0
		for ; n+4 <= len(out); n += 4 { // four sums stay in registers
			var s0, s1, s2, s3 float64
			for i, j := m, len(b)-widthB+n; i < len(a); i, j = i+widthA, j-widthB {
				x, y := a[i], b[j:j+4:j+4]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			out[n], out[n+1], out[n+2], out[n+3] = s0, s1, s2, s3
		}
		for ; n < len(out); n++ {
			sum := 0.0
			for i, j := m, len(b)-widthB+n; i < len(a); i, j = i+widthA, j-widthB {
				sum += a[i] * b[j]
			}
			out[n] = sum
		}
	}
}
