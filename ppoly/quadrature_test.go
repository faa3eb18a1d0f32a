package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// The degrees decide which Gauss rule an operation asks for, so these tests sweep them.

// onePlusPower is 1 + x^n on [0, 1].
func onePlusPower(n int) ppoly.Poly {
	return ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{0, 1}})).Pow(n).AddScalar(1)
}

func TestConvolutionByPairsKeepsTheIntegralAtEveryDegree(t *testing.T) {
	for n := 1; n <= 40; n++ {
		got := onePlusPower(n).Convolution(onePlusPower(n + 1).Stretch(math.Sqrt2)).Integral()
		near(t, fmt.Sprint("∫f∗q at degree ", n), got, (1+1/float64(n+1))*(1+1/float64(n+2))*math.Sqrt2, 1e-13)
	}
}

func TestApproximateWorksAtEveryDegree(t *testing.T) {
	for degree := 5; degree <= 60; degree++ {
		f := ppoly.Must(ppoly.Approximate(math.Exp, 0, 4, ppoly.Degree(degree)))
		agree(t, fmt.Sprint("exp at degree ", degree), f, math.Exp, 2e-14)
	}
}
