package ppoly_test

import (
	"fmt"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestFFTConvolutionFillsEveryLengthOfTransform(t *testing.T) {
	rng := seeded(17)
	short := randomOn(rng, ppoly.Piece{B: 129}, 1)
	for n := engine.TransformLength(2 * short.Len()); n <= 1<<13; n = engine.TransformLength(2*n + 1) {
		long := randomOn(rng, ppoly.Piece{B: 2*n - short.Len()}, 2)
		direct := long.ConvolutionDirect(short)
		near(t, fmt.Sprint("the distance at length ", n), long.Convolution(short).Sub(direct).Norm(), 0, 1e-14*direct.Norm())
	}
}
