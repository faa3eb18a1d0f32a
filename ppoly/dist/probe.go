package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	// probeCells is the least number of cells on which a user's function of X is fitted.
	probeCells = 256
	// maxProbeCells leaves room for some thousands of kinks and poles, each of which takes a cell for each halving.
	maxProbeCells = 1 << 17
	// resolution is the largest share of the probability, and of the range, between two samples of such a function.
	resolution = 0x1p-20
)

// A probe chooses where to sample a user's function of a variable.
type probe struct {
	f      *density
	lo, hi float64 // the range, which a deep fit passes
	window legendre.Window

	poles    []float64 // some of the places where the function has one
	searches int       // for those
}

func probeOf(f *density) probe { return probe{f: f, lo: f.first(), hi: f.last()} }

// seeds returns the density's breakpoints, with the cells that hold much of its mass or its length divided further.
func (pr *probe) seeds() []float64 {
	f := pr.f
	seeds := []float64{f.first()}
	for i := range f.Len() {
		parts := math.Ceil(probeCells * max(f.mass(i), f.length(i)/(f.last()-f.first())))
		for k := 1.0; k < parts; k++ {
			if x := f.start(i) + k/parts*f.length(i); x > seeds[len(seeds)-1] && x < f.start(i+1) {
				seeds = append(seeds, x)
			}
		}
		seeds = append(seeds, f.start(i+1))
	}
	return seeds
}

// seedsWithin returns the seeds without the tails of the given probability.
func (pr *probe) seedsWithin(tail float64) []float64 {
	seeds, lo, hi := pr.seeds(), pr.f.invertSides(tail, 1), pr.f.invertSides(1, tail)
	for i, x := range seeds {
		seeds[i] = clamp(x, lo, hi)
	}
	return slices.Compact(seeds)
}

// densityOn returns the row of the density on [a, b], which lies in one cell. It is valid until the next call.
func (pr *probe) densityOn(a, b float64) []float64 {
	i := pr.f.find(rounding.Pair{Hi: a})
	row := pr.window.Onto(a, b, pr.f.Row(i), pr.f.start(i), pr.f.start(i+1))
	return trimmed(row, epsilon*legendre.SumAbs(row))
}

// samples returns how many even steps across [a, b] keep to the resolution.
func (pr *probe) samples(a, b float64) int {
	share := max(legendre.SumAbs(pr.densityOn(a, b))*(b-a), (min(b, pr.hi)-max(a, pr.lo))/(pr.hi-pr.lo))
	return int(min(math.Ceil(share/resolution), float64(rank(b)-rank(a))))
}

// refutes samples g times a weight at the resolution, and reports whether a piece misses that by far more than its
// error and what is allowed. The piece is then not resolved, and its Worst is the place.
func (pr *probe) refutes(p *adapt.Piece, allowed float64, g func(float64) float64, weight []float64) bool {
	// The offset keeps the samples off round numbers, where a function may have a value of its own.
	const offset = 0.381966011250105
	n := pr.samples(p.Lo, p.Hi)
	if n < 4 { // the fit's own samples are as close
		return false
	}
	allowed = max(allowed, p.Error)
	row, step := trimmed(p.Row, allowed), 1/float64(n)
	for k := 0; k < n; k += 4 {
		var ts, fitted, weights [4]float64
		for m := range ts {
			ts[m] = (float64(min(k+m, n-1)) + offset) * step
		}
		fitted[0], fitted[1], fitted[2], fitted[3] = evalFour(row, ts[:], 0, 1)
		weights[0], weights[1], weights[2], weights[3] = evalFour(weight, ts[:], 0, 1)
		for m, t := range ts {
			x := p.Lo + t*p.Width()
			if miss := math.Abs(g(x)*weights[m] - fitted[m]); !(miss <= witnessMargin*allowed) && p.Lo < x && x < p.Hi {
				if p.Resolved, p.Worst = false, (adapt.Point{X: x, Residual: 1}); inRange(miss) {
					p.Error = miss
				}
				return true
			}
		}
	}
	return false
}

// refutedAt returns the place at which refutes found a piece wrong. A cut there shows the feature to both halves.
func refutedAt(p *adapt.Piece) (x float64, ok bool) { return p.Worst.X, p.Worst.Residual != 0 }

// notePole keeps the place of a pole of g, if a piece that has not its shape holds one. A few stand for all.
func (pr *probe) notePole(g func(float64) float64, p *adapt.Piece) {
	const fewPoles, maxSearches = 16, 1 << 14
	if pr.searches++; len(pr.poles) == fewPoles || pr.searches > maxSearches {
		return
	}
	size := func(x float64) float64 { return min(math.Abs(g(x)), math.MaxFloat64) }
	middle := p.Lo + p.Width()/2
	top := summit(size, p.Lo, sighting{middle, size(middle)}, p.Hi)
	away := max(p.Width()/1024, 1e6*epsilon*math.Abs(middle))
	for _, x := range [2]float64{top.x - away, top.x + away} {
		if pr.f.first() < x && x < pr.f.last() && 4*size(x) >= top.y {
			return
		}
	}
	pr.poles = append(pr.poles, top.x)
}

// trimmed returns a row without the last coefficients, as far as they add up to no more than is allowed.
func trimmed(row []float64, allowed float64) []float64 {
	for len(row) > 1 {
		if allowed -= math.Abs(row[len(row)-1]); allowed < 0 {
			break
		}
		row = row[:len(row)-1]
	}
	return row
}
