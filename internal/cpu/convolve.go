package cpu

import (
	"math"
	"math/cmplx"
	"runtime"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/limit"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Convolve implements engine.Engine.
func (Engine) Convolve(dst, a, b engine.Rows, step float64, fft bool) error {
	table := legendre.Convolution(a.Width, b.Width)
	if fft {
		return convolveFFT(dst, a, b, step, table)
	}
	pairs := a.Width * b.Width
	// Each chunk computes one extra set of pair sums, so it should not be too short.
	grain := max(16, parallel.Grain(table.Size+pairs*min(a.Len, b.Len)))
	parallel.For(dst.Len, grain, func(from, to int) {
		scratch := make([]float64, 3*pairs)
		previous, current, part := scratch[:pairs], scratch[pairs:2*pairs], scratch[2*pairs:]
		pairSums(previous, part, a, b, from-1)
		for r := from; r < to; r++ {
			pairSums(current, part, a, b, r)
			out := dst.Row(r)
			for k, terms := range table.Terms {
				sum := 0.0
				for _, t := range terms {
					pair := int(t.A)*b.Width + int(t.B)
					sum += t.Weight * (current[pair] + legendre.Sign(k+int(t.A+t.B))*previous[pair])
				}
				out[k] = step * sum
			}
			previous, current = current, previous
		}
	})
	return nil
}

// pairSums sets sums[m·b.Width+n] to Σ a_i[m]·b_j[n] over the cells with i+j = r. It adds in runs, through part,
// to slow the growth of rounding error.
func pairSums(sums, part []float64, a, b engine.Rows, r int) {
	clear(sums)
	end := min(a.Len, r+1)
	for start := max(0, r-b.Len+1); start < end; start += 4 * run {
		clear(part)
		for i := start; i < min(start+4*run, end); i++ {
			y := b.Row(r - i)
			for m, x := range a.Row(i) {
				addScaled(part[m*len(y):(m+1)*len(y)], y, x)
			}
		}
		addScaled(sums, part, 1)
	}
}

// convolveFFT transforms each coefficient along the cells. The table then acts on one frequency at a time, where
// moving on by a cell is a factor.
func convolveFFT(dst, a, b engine.Rows, step float64, table *legendre.Table) error {
	n := smoothSize(dst.Len)
	if err := limit.Values(n, 2*dst.Width); err != nil {
		return err
	}
	spectra := make([][]complex128, dst.Width)
	// A worker needs four channels' worth of memory, so there are at most half as many workers as channels.
	perWorker := max(2, parallel.Chunks(dst.Width, runtime.GOMAXPROCS(0)), parallel.Grain(32*n))
	plans := make([]*fourier.FFT, parallel.Chunks(dst.Width, perWorker))
	signals := make([][]float64, len(plans))
	parallel.For(dst.Width, perWorker, func(from, to int) {
		plan, signal := fourier.NewFFT(n), make([]float64, n)
		plans[from/perWorker], signals[from/perWorker] = plan, signal
		for channel := from; channel < to; channel++ {
			src, k := a, channel
			if channel >= a.Width {
				src, k = b, channel-a.Width
			}
			for i := range src.Len {
				signal[i] = src.Host[i*src.Width+k]
			}
			clear(signal[src.Len:])
			spectra[channel] = plan.Coefficients(nil, signal)
		}
	})
	mixSpectra(spectra, a.Width, n, table)
	parallel.For(dst.Width, perWorker, func(from, to int) {
		for k := from; k < to; k++ {
			signal := plans[from/perWorker].Sequence(signals[from/perWorker], spectra[k])
			for i, v := range signal[:dst.Len] {
				dst.Host[i*dst.Width+k] = v / float64(n) * step
			}
		}
	})
	return nil
}

// mixSpectra replaces the spectra of a's and b's coefficients with those of the result's, which are as many.
func mixSpectra(spectra [][]complex128, widthA, n int, table *legendre.Table) {
	parallel.For(len(spectra[0]), parallel.Grain(4*table.Size), func(from, to int) {
		in := make([]complex128, len(spectra))
		a, b := in[:widthA], in[widthA:]
		for f := from; f < to; f++ {
			for channel, spectrum := range spectra {
				in[channel] = spectrum[f]
			}
			delay := cmplx.Rect(1, -2*math.Pi*float64(f)/float64(n))
			for k, terms := range table.Terms {
				var byParity [2]complex128
				for _, t := range terms {
					product := a[t.A] * b[t.B]
					byParity[(k+int(t.A+t.B))&1] += complex(t.Weight*real(product), t.Weight*imag(product))
				}
				spectra[k][f] = byParity[0]*(1+delay) + byParity[1]*(1-delay)
			}
		}
	})
}

// smoothSize returns the smallest even number from n on that has no prime factor above 5.
func smoothSize(n int) int {
	best := math.MaxInt
	for fives := 2; fives < 10*n; fives *= 5 {
		for size := fives; size < 6*n; size *= 3 {
			candidate := size
			for candidate < n {
				candidate *= 2
			}
			best = min(best, candidate)
		}
	}
	return best
}
