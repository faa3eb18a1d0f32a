package cpu

import (
	"math"
	"math/cmplx"
	"runtime"
	"unsafe"

	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// convolveFFT transforms each channel: the sequence of one Legendre coefficient over all cells. The table then acts on
// each frequency separately, where a shift by one cell is a phase factor. The 2n real values of a channel are read as n
// complex ones.
func convolveFFT(dst, a, b engine.Rows, step float64) error {
	n, cores := engine.TransformLength(dst.Len), runtime.GOMAXPROCS(0)
	perWorker := max(parallel.Chunks(dst.Width, cores), parallel.Grain(16*n)) // channels; each worker needs a spare one
	buffers := dst.Width + parallel.Chunks(dst.Width, perWorker)
	share := parallel.Chunks(dst.Members(), cores) // how many members reuse one set of buffers
	if err := limit.Values(2*n, parallel.Chunks(dst.Members(), share)*buffers+1); err != nil {
		return err
	}
	roots := rootsOfUnity(n)
	parallel.For(dst.Members(), share, func(from, to int) {
		all := make([][]complex128, buffers)
		for i := range all {
			all[i] = unsafe.Slice((*complex128)(unsafe.Pointer(&Unzeroed(2 * n)[0])), n)
		}
		channels, spares := all[:dst.Width], all[dst.Width:]
		transformAll := func() {
			parallel.For(len(channels), perWorker, func(from, to int) {
				for k := from; k < to; k++ {
					channels[k], spares[from/perWorker] = transform(channels[k], spares[from/perWorker], roots)
				}
			})
		}
		for j := from; j < to; j++ {
			convolveChannels(dst.Member(j), a.Member(j), b.Member(j), step, channels, transformAll)
		}
	})
	return nil
}

// convolveChannels convolves one member. transformAll replaces each channel with its FFT.
func convolveChannels(dst, a, b engine.Rows, step float64, channels [][]complex128, transformAll func()) {
	n := len(channels[0])
	grain := parallel.Grain(4 * dst.Width)
	parallel.For(2*n, grain, func(from, to int) {
		toChannels(channels[:a.Width], a, from, to)
		toChannels(channels[a.Width:], b, from, to)
	})
	transformAll()
	mixSpectra(channels, a.Width, legendre.Convolution(a.Width, b.Width))
	transformAll()
	parallel.For(dst.Len, grain, func(from, to int) {
		for k, channel := range channels {
			for i, v := range cellsOf(channel)[from:to] {
				dst.Host[(from+i)*dst.Width+k] = legendre.Sign(from+i) * v * (1 / float64(n)) * step // negating the odd cells takes the complex conjugate
			}
		}
	})
}

func cellsOf(channel []complex128) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(&channel[0])), 2*len(channel))
}

func toChannels(channels [][]complex128, src engine.Rows, from, to int) {
	for k, channel := range channels {
		cells, end := cellsOf(channel), max(from, min(to, src.Len))
		for i := from; i < end; i++ {
			cells[i] = src.Host[i*src.Width+k]
		}
		clear(cells[end:to])
	}
}

// mixSpectra replaces the transforms of a's and b's channels with the conjugates of the result's, which are as many.
// A forward transform then inverts them.
func mixSpectra(channels [][]complex128, widthA int, table *legendre.Table) {
	n, width := len(channels[0]), len(channels)
	parallel.For(n/2+1, parallel.Grain(4*table.Size), func(from, to int) {
		scratch := make([]complex128, 4*width+2*widthA*(width-widthA))
		low, high, outLow, outHigh := scratch[:width], scratch[width:2*width], scratch[2*width:3*width], scratch[3*width:4*width]
		for f := from; f < to; f++ {
			// Frequencies f and n−f give the spectra of the even and the odd cells, and from those the frequencies f and
			// f+n of the real sequence.
			mirror, delay := (n-f)%n, cmplx.Rect(1, -math.Pi*float64(f)/float64(n))
			for k, channel := range channels {
				z, opposite := channel[f], cmplx.Conj(channel[mirror])
				even, odd := scale(0.5, z+opposite), delay*scale(0.5, timesMinusI(z-opposite))
				low[k], high[k] = even+odd, even-odd
			}
			mixFrequency(outLow, low[:widthA], low[widthA:], delay, table, scratch[4*width:])
			mixFrequency(outHigh, high[:widthA], high[widthA:], -delay, table, scratch[4*width:])
			for k, channel := range channels {
				even, odd := scale(0.5, outLow[k]+outHigh[k]), timesMinusI(cmplx.Conj(delay)*scale(0.5, outLow[k]-outHigh[k]))
				channel[f], channel[mirror] = cmplx.Conj(even-odd), even+odd
			}
		}
	})
}

// mixFrequency applies the table at one frequency. A pair of cells also contributes to the next cell, with a sign set by
// the parity of the term's indices, so each product is formed with both 1 + delay and 1 − delay.
func mixFrequency(out, a, b []complex128, delay complex128, table *legendre.Table, products []complex128) {
	pairs := len(a) * len(b)
	for m, x := range a {
		forms := [2]complex128{x * (1 + delay), x * (1 - delay)}
		for n, y := range b {
			products[m*len(b)+n], products[pairs+m*len(b)+n] = forms[(m+n)&1]*y, forms[(m+n+1)&1]*y
		}
	}
	for k, terms := range table.Terms {
		var re, im float64
		forParity := products[k&1*pairs:]
		for _, t := range terms {
			product := forParity[int(t.A)*len(b)+int(t.B)]
			re, im = re+t.Weight*real(product), im+t.Weight*imag(product)
		}
		out[k] = complex(re, im)
	}
}
