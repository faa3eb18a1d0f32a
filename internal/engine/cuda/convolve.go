//go:build cuda

package cuda

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
)

// Convolve implements engine.Engine.
func (e *Engine) Convolve(dst, a, b engine.Rows, step float64, fft bool) error {
	table := legendre.Convolution(a.Width, b.Width)
	return e.do(func(c *call) {
		if fft {
			c.convolveFFT(dst, a, b, step, c.table(table))
		} else {
			c.convolveDirect(dst, a, b, step, c.table(table))
		}
	})
}

// pairSumValues is the size of the direct sum's scratch space, which stays in cache.
const pairSumValues = 1 << 21

func (c *call) convolveDirect(dst, a, b engine.Rows, step float64, table deviceTable) {
	pairs := a.Width * b.Width
	cells := min(dst.Len, pairSumValues/pairs)
	sums := c.alloc(8 * (cells + 1) * pairs)
	for first := 0; first < dst.Len; first += cells {
		count := min(cells, dst.Len-first)
		c.launch(program.Convolve, "pair_sums", blocksFor((count+1)*pairs, 1),
			sums, first, count, a.Block, a.Len, a.Width, b.Block, b.Len, b.Width)
		c.launch(program.Convolve, "mix_sums", blocksFor(count*dst.Width, 1),
			dst.Block, first, count, sums, a.Width, b.Width, step, table.starts, table.terms)
	}
	c.release(sums)
}

// convolveFFT uses an FFT of our own: cuFFT would add a large download to the set-up for this one call.
func (c *call) convolveFFT(dst, a, b engine.Rows, step float64, table deviceTable) {
	n := engine.TransformLength(dst.Len)
	current, spare := c.alloc(16*n*dst.Width), c.alloc(16*n*dst.Width)
	c.launch(program.Spectrum, "to_channels", blocksFor(n, 1), current, 0, n, a.Block, a.Len, a.Width)
	c.launch(program.Spectrum, "to_channels", blocksFor(n, 1), current, a.Width, n, b.Block, b.Len, b.Width)
	current, spare = c.transform(current, spare, dst.Width, n)
	c.launch(program.Spectrum, "mix_spectra", blocksFor(n, 1), spare, current, n, a.Width, dst.Width, table.starts, table.terms)
	current, spare = c.transform(spare, current, dst.Width, n)
	c.launch(program.Spectrum, "from_channels", blocksFor(dst.Len*dst.Width, 1), dst.Block, dst.Len, dst.Width, current, n, step)
	c.release(current)
	c.release(spare)
}

// transform runs a forward FFT on each channel, and returns the block that holds the result and the other one.
func (c *call) transform(current, spare *pool.Block, channels, n int) (result, other *pool.Block) {
	for done := 1; done < n; {
		rest := n / done
		radix := min(rest&-rest, program.MaxRadix)
		if radix == 1 {
			radix = rest // the odd factor comes last
		}
		c.launch(program.FFT(radix, done == 1), "fft_pass", blocksFor(channels*n/radix, 1), spare, current, channels, n, done)
		current, spare, done = spare, current, done*radix
	}
	return current, spare
}
