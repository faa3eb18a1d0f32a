package wavelet

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// negligible is the relative size at which an exponential tail is cut.
const negligible = 1e-17

// gram returns ∫ φ(x)·φ(x − k) dx for a low-pass filter whose cascade converges. It iterates the two-scale relation on
// the integrals themselves, starting from those of the box function, so it needs no mesh.
func (h Filter) gram() Filter {
	const maxSteps = 20_000
	square, gram := h.times(h.reversed()), identity
	for range maxSteps {
		next := square.times(gram).evens()
		change := 0.0
		for i, tap := range next.Taps {
			change = max(change, math.Abs(tap-gram.at(next.First+i)))
		}
		if gram = next; change <= 2e-15*gram.at(0) {
			break
		}
	}
	return gram
}

// inverse returns the inverse under convolution of a symmetric, positive definite filter, with its tails cut.
// It is the middle column of the inverse of a long banded matrix, by Cholesky's method.
func (h Filter) inverse() (Filter, error) {
	const reach = 1024
	h = h.trimmed(negligible)
	band, n := h.last(), 2*reach+1
	unstable := fault.Cause(fault.NoConvergence, "the translates of the scaling function are too nearly dependent")
	row := make([]float64, band+1) // from the diagonal outwards
	for d := range row {
		row[d] = h.at(d)
	}
	factor, ok := lapack64.Pbtrf(blas64.SymmetricBand{Uplo: blas.Upper, N: n, K: band, Stride: len(row), Data: slices.Repeat(row, n)})
	if !ok {
		return Filter{}, unstable
	}
	x := make([]float64, n)
	x[reach] = 1
	lapack64.Pbtrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: x})
	inverse := Filter{-reach, x}.trimmed(negligible)
	if inverse.last() == reach {
		return Filter{}, unstable
	}
	return inverse, nil
}
