package cpu

import (
	"math"
	"math/cmplx"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// rootsOfUnity returns exp(−2πik/n) for each k below n, a multiple of 4.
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
	run := 1 // how many neighbouring values share their twiddle factors
	for ; n/run%4 == 0; run *= 4 {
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
	if half := n / 2; n/run%2 == 0 {
		for start := 0; start < half; start += run {
			w, y := roots[start], spare[2*start:][:2*run]
			for q := range run {
				a, b := x[start+q], x[start+q+half]
				y[q], y[q+run] = a+b, w*(a-b)
			}
		}
		x, spare, run = spare, x, 2*run
	}
	if run < n {
		lastPass(x, run, roots)
	}
	return x, spare
}

// lastPass is the final pass, of radix len(x)/run, which is 3 or 5. It works in place.
func lastPass(x []complex128, run int, roots []complex128) {
	w1 := roots[run]
	if len(x) == 3*run {
		for q := range run {
			a, sum, gap := x[q], x[q+run]+x[q+2*run], timesMinusI(x[q+2*run]-x[q+run])
			even, odd := a+scale(real(w1), sum), scale(imag(w1), gap)
			x[q], x[q+run], x[q+2*run] = a+sum, even+odd, even-odd
		}
		return
	}
	w2 := roots[2*run]
	for q := range run {
		a, b, c, d, e := x[q], x[q+run], x[q+2*run], x[q+3*run], x[q+4*run]
		sum1, gap1, sum2, gap2 := b+e, timesMinusI(e-b), c+d, timesMinusI(d-c)
		even1, odd1 := a+scale(real(w1), sum1)+scale(real(w2), sum2), scale(imag(w1), gap1)+scale(imag(w2), gap2)
		even2, odd2 := a+scale(real(w2), sum1)+scale(real(w1), sum2), scale(imag(w2), gap1)-scale(imag(w1), gap2)
		x[q], x[q+run], x[q+2*run], x[q+3*run], x[q+4*run] = a+sum1+sum2, even1+odd1, even2+odd2, even2-odd2, even1-odd1
	}
}

func scale(s float64, z complex128) complex128 { return complex(s*real(z), s*imag(z)) }
