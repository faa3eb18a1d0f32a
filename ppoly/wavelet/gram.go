package wavelet

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/fault"
)

// negligible is the relative size at which an exponential tail is cut.
const negligible = 1e-17

// gram returns ∫ φ(x)·φ(x − k) dx for a low-pass filter whose cascade converges. It runs the cascade on those
// integrals themselves, from the box, so no cells are involved.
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
	// lower[i][band−d] is the factor's entry in row i and column i−d.
	lower := make([][]float64, n)
	x := make([]float64, n)
	x[reach] = 1
	for i := range lower {
		row := make([]float64, band+1)
		lower[i] = row
		for d := min(i, band); d > 0; d-- {
			above := lower[i-d]
			row[band-d] = (h.at(d) - dot(row[:band-d], above[d:])) / above[band]
			x[i] -= row[band-d] * x[i-d]
		}
		pivot := h.at(0) - dot(row[:band], row)
		if !(pivot > 0) {
			return Filter{}, unstable
		}
		row[band] = math.Sqrt(pivot)
		x[i] /= row[band]
	}
	for i := n - 1; i >= 0; i-- {
		x[i] /= lower[i][band]
		for d := min(i, band); d > 0; d-- {
			x[i-d] -= lower[i][band-d] * x[i]
		}
	}
	inverse := Filter{-reach, x}.trimmed(negligible)
	if inverse.last() == reach {
		return Filter{}, unstable
	}
	return inverse, nil
}
