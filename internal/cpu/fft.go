package cpu

import (
	"math"
	"math/cmplx"

	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// rootsOfUnity returns exp(−2πik/n) for each k below n, a power of two from 4 on.
func rootsOfUnity(n int) []complex128 {
	roots := make([]complex128, n)
	parallel.For(n/4, parallel.Grain(32), func(from, to int) {
		for k := from; k < to; k++ {
			w := cmplx.Rect(1, -2*math.Pi*float64(k)/float64(n))
			roots[k], roots[k+n/4], roots[k+n/2], roots[k+3*n/4] = w, timesMinusI(w), -w, -timesMinusI(w)
		}
	})
	return roots
}

func timesMinusI(z complex128) complex128 { return complex(imag(z), -real(z)) }

// transform returns the discrete Fourier transform of x, by Stockham's algorithm. It uses x and spare in turns, and
// also returns the one that does not hold the result. gonum's FFT takes several times as long.
func transform(x, spare, roots []complex128) (result, other []complex128) {
	n, quarter := len(x), len(x)/4
	run := 1 // of neighbouring values that share their roots
	for ; 4*run <= n; run *= 4 {
		x0, x1, x2, x3 := x[:quarter], x[quarter:][:quarter], x[2*quarter:][:quarter], x[3*quarter:][:quarter]
		for start := 0; start < quarter; start += run {
			w1, w2, w3, y := roots[start], roots[2*start], roots[3*start], spare[4*start:][:4*run]
			for q := range run {
				i := start + q
				evenSum, evenGap := x0[i]+x2[i], x0[i]-x2[i]
				oddSum, oddGap := x1[i]+x3[i], timesMinusI(x1[i]-x3[i])
				y[q], y[q+run], y[q+2*run], y[q+3*run] = evenSum+oddSum, w1*(evenGap+oddGap), w2*(evenSum-oddSum), w3*(evenGap-oddGap)
			}
		}
		x, spare = spare, x
	}
	if run < n {
		for q := range run {
			x[q], x[q+run] = x[q]+x[q+run], x[q]-x[q+run]
		}
	}
	return x, spare
}
