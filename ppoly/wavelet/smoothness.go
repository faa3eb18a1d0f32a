package wavelet

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	// maxSmoothness bounds the factors (1 + z) that are divided out, since each costs digits.
	maxSmoothness = 6
	// minSmoothness tells a positive exponent from a rounded zero.
	minSmoothness = 1e-6
)

// smoothness returns the Sobolev exponent of a balanced filter, or an error if the cascade diverges in L2, which is
// when the exponent is not positive. With h = ((1+z)/2)^p·q, it is p − log₄ ρ, where ρ is the spectral radius of q's
// transition operator.
func (h Filter) smoothness() (float64, error) {
	p := h.zerosAtPi()
	for range p {
		h = h.deflated()
	}
	s := float64(p) - log2Radius(h.transition())/2
	if !(s > minSmoothness) {
		s = math.Round(s*1e3)/1e3 + 0 // prints no −0
		return s, fault.Cause(fault.NoConvergence,
			"the cascade does not converge in L2: the filter's Sobolev exponent is %.3g, and must be positive", s)
	}
	return s, nil
}

// zerosAtPi counts the factors (1 + z), of which a balanced filter has at least one.
func (h Filter) zerosAtPi() int {
	middle, limit := float64(len(h.Taps)-1)/2, min(maxSmoothness, len(h.Taps)-1)
	for p := 1; p < limit; p++ {
		var moment, size float64
		for i, tap := range h.Taps {
			term := tap * math.Pow(float64(i)-middle, float64(p))
			moment += legendre.Sign(i) * term
			size += math.Abs(term)
		}
		if math.Abs(moment) > 10*tapTolerance*size {
			return p
		}
	}
	return limit
}

// deflated divides by (1 + z)/2, from both ends so that rounding errors accumulate over half as many taps.
func (h Filter) deflated() Filter {
	n := len(h.Taps) - 1
	q := make([]float64, n)
	var left, right float64
	for i := range (n + 1) / 2 {
		left, right = 2*h.Taps[i]-left, 2*h.Taps[n-i]-right
		q[i], q[n-1-i] = left, right
	}
	return Filter{h.First, q}
}

// transition returns the matrix of one step of the cascade on a symmetric autocorrelation a[0], a[±1], …
func (h Filter) transition() [][]float64 {
	square := h.times(h.reversed())
	matrix := make([][]float64, len(h.Taps))
	for i := range matrix {
		matrix[i] = make([]float64, len(h.Taps))
		matrix[i][0] = square.at(2 * i)
		for j := 1; j < len(matrix); j++ {
			matrix[i][j] = square.at(2*i-j) + square.at(2*i+j)
		}
	}
	return matrix
}

// log2Radius returns log₂ of the spectral radius, as the limit of ‖a^n‖^(1/n) under repeated squaring. It destroys a.
func log2Radius(a [][]float64) (log float64) {
	for weight := 1.0; weight > 1e-12; weight /= 2 {
		size := largest(mapped(a, largest))
		log += weight * math.Log2(size)
		for _, row := range a {
			for j := range row {
				row[j] /= size
			}
		}
		a = mapped(a, func(row []float64) []float64 {
			product := make([]float64, len(row))
			for j, v := range row {
				addScaled(product, v, a[j])
			}
			return product
		})
	}
	return log
}
