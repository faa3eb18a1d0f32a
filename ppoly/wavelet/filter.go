package wavelet

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	// tapTolerance admits filters copied from a table of ten digits.
	tapTolerance = 1e-9
	maxTaps      = 128
	maxFirst     = 1 << 20
)

// A Filter is the sequence h with h[First+i] = Taps[i], and zero elsewhere. A low-pass filter sums to √2, as in
// PyWavelets.
type Filter struct {
	First int
	Taps  []float64
}

var identity = Filter{Taps: []float64{1}}

// Refine returns Σ_k h[k]·f.Op(1, k), the right side of the two-scale relation. It is one step of the cascade
// algorithm, and doubles the number of cells. It panics if a tap is not finite.
func (h Filter) Refine(f ppoly.Poly) ppoly.Poly {
	return h.bank().refine([]ppoly.Poly{f.ZeroOutside()})[0]
}

// balanced checks a user's low-pass filter, and returns a copy whose even and odd taps each sum to 1/√2, to rounding.
func (h Filter) balanced() (Filter, error) {
	if len(h.Taps) > maxTaps || h.First < -maxFirst || h.First > maxFirst {
		return Filter{}, fault.Cause(fault.TooLarge, "%d taps from index %d; the limits are %d taps and ±%d",
			len(h.Taps), h.First, maxTaps, maxFirst)
	}
	var sums [2]float64
	for i, tap := range h.Taps {
		if !finite.Is(tap) {
			return Filter{}, fault.Cause(fault.Invalid, "tap %d is %v", i, tap)
		}
		sums[(h.First+i)&1] += tap
	}
	if sum := sums[0] + sums[1]; !(math.Abs(sum-math.Sqrt2) <= tapTolerance) {
		return Filter{}, fault.Cause(fault.NoConvergence,
			"the taps sum to %.10g, not √2, so each step of the cascade multiplies the integral by %.10g", sum, sum/math.Sqrt2)
	}
	if math.Abs(sums[0]-sums[1]) > tapTolerance {
		return Filter{}, fault.Cause(fault.NoConvergence,
			"the even taps sum to %.10g and the odd ones to %.10g; the cascade converges only if the two are equal", sums[0], sums[1])
	}
	h.Taps = slices.Clone(h.Taps)
	for i := range h.Taps {
		h.Taps[i] *= math.Sqrt2 / 2 / sums[(h.First+i)&1]
	}
	return h.trimmed(0), nil
}

func (h Filter) last() int { return h.First + len(h.Taps) - 1 }

func (h Filter) at(k int) float64 {
	if k < h.First || k > h.last() {
		return 0
	}
	return h.Taps[k-h.First]
}

// trimmed drops the taps at both ends that are no larger than a fraction of the largest.
func (h Filter) trimmed(fraction float64) Filter {
	floor := fraction * largest(h.Taps)
	for len(h.Taps) > 0 && math.Abs(h.Taps[0]) <= floor {
		h = Filter{h.First + 1, h.Taps[1:]}
	}
	for len(h.Taps) > 0 && math.Abs(h.Taps[len(h.Taps)-1]) <= floor {
		h.Taps = h.Taps[:len(h.Taps)-1]
	}
	return h
}

func largest(values []float64) (size float64) {
	for _, v := range values {
		size = max(size, math.Abs(v))
	}
	return size
}

// times returns the convolution.
func (h Filter) times(g Filter) Filter {
	taps := make([]float64, len(h.Taps)+len(g.Taps)-1)
	for i, a := range h.Taps {
		addScaled(taps[i:], a, g.Taps)
	}
	return Filter{h.First + g.First, taps}
}

// reversed returns h[−k].
func (h Filter) reversed() Filter {
	taps := slices.Clone(h.Taps)
	slices.Reverse(taps)
	return Filter{-h.last(), taps}
}

// mirror returns (−1)^k·h[1−k].
func (h Filter) mirror() Filter {
	g := h.reversed()
	g.First++
	for i := (g.First + 1) & 1; i < len(g.Taps); i += 2 {
		g.Taps[i] = -g.Taps[i]
	}
	return g
}

// evens returns h[2k].
func (h Filter) evens() Filter {
	g := Filter{First: (h.First + 1) >> 1}
	for i := h.First & 1; i < len(h.Taps); i += 2 {
		g.Taps = append(g.Taps, h.Taps[i])
	}
	return g
}

// spread returns the filter whose even taps are h and whose odd ones are zero.
func (h Filter) spread() Filter {
	taps := make([]float64, 2*len(h.Taps)-1)
	for i, tap := range h.Taps {
		taps[2*i] = tap
	}
	return Filter{2 * h.First, taps}
}

func addScaled(dst []float64, a float64, x []float64) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] += a * v
	}
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
