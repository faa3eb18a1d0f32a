package recursion

import (
	"math"
	"math/cmplx"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// BSpline returns the inverse of convolution with the centred B-spline at the integers.
func BSpline(degree int) (*Filter, error) {
	// In u = z + 1/z, the B-spline's samples are a polynomial with these roots.
	var roots []float64
	switch degree {
	case 2: // 1 6 1
		roots = []float64{-6}
	case 3: // 1 4 1
		roots = []float64{-4}
	case 4: // 1 76 230 76 1
		roots = []float64{-38 - math.Sqrt(1216), 228 / (-38 - math.Sqrt(1216))}
	case 5: // 1 26 66 26 1
		roots = []float64{-13 - math.Sqrt(105), 64 / (-13 - math.Sqrt(105))}
	default:
		return nil, fault.Cause(fault.Invalid, "degree %d; the B-spline prefilter has degrees 2 to 5", degree)
	}
	w, gain := []float64{1}, 1.0
	for _, u := range roots {
		pole := 2 / (u - math.Sqrt(u*u-4))
		w, gain = append(w, 0), gain*(1-pole)
		for k := len(w) - 1; k > 0; k-- {
			w[k] -= pole * w[k-1]
		}
	}
	w[0] = gain
	return Symmetric(w)
}

// maxSigma keeps the rounding of the poles, which grows with the width, near 1e-8.
const maxSigma = 1e8

// dericheModes is Deriche's fit of exp(−t²/2), for t ≥ 0, by the sum of exp(−decay·t)·(cos·cos(frequency·t) +
// sin·sin(frequency·t)).
var dericheModes = [...]struct{ decay, frequency, cos, sin float64 }{{1.783, 0.6318, 1.680, 3.735}, {1.723, 1.997, -0.6803, -0.2598}}

// Gaussian returns an approximate Gaussian of unit sum. Each mode is a damped rotation, which is well conditioned at any
// width.
func Gaussian(sigma float64) (*Filter, error) {
	if !(sigma >= 0) {
		return nil, fault.Cause(fault.Invalid, "sigma is %v; it must be 0 or more", sigma)
	}
	if sigma > maxSigma {
		return nil, fault.Cause(fault.TooLarge, "sigma is %v; the limit is %v", sigma, maxSigma)
	}
	sigma = max(sigma, 1e-3) // the poles have underflowed to 0 by then
	const order = 2 * len(dericheModes)
	a, in, out := zeros(order, order), make([]float64, order), make([]float64, order)
	for i, mode := range dericheModes {
		pole, k := cmplx.Rect(math.Exp(-mode.decay/sigma), mode.frequency/sigma), 2*i
		a.at(k, k).Hi, a.at(k, k+1).Hi = real(pole), -imag(pole)
		a.at(k+1, k).Hi, a.at(k+1, k+1).Hi = imag(pole), real(pole)
		in[k], out[k], out[k+1] = 1, mode.cos, mode.sin
	}
	f := newFilter(a, in, out)
	halfSum := matrixOf(1, out...).times(a.geometricSum()).times(matrixOf(order, in...)).rounded()[0]
	peak := out[0] + out[2]
	return f.bothWays(matrixOf(1, 1/(2*halfSum-peak)).times(matrixOf(1, out...))), nil
}
