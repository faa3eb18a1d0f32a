package cpu

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/piecewisepoly/piecewise/internal/engine"
)

func TestTransformsOfEveryLengthMatchGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := engine.TransformLength(1); n < 6000; n = engine.TransformLength(2*n + 1) {
		x := make([]complex128, n)
		for i := range x {
			x[i] = complex(rng.NormFloat64(), rng.NormFloat64())
		}
		want := fourier.NewCmplxFFT(n).Coefficients(nil, x)
		got, _ := transform(x, make([]complex128, n), rootsOfUnity(n))
		if gap := cmplxs.Distance(got, want, 2) / cmplxs.Norm(want, 2); !(gap < 2e-15) {
			t.Errorf("length %d differs by %.2g", n, gap)
		}
	}
}
