package wavelet_test

import (
	"fmt"
	"math"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

func ExampleCDF() {
	w := wavelet.CDF(2, 4)
	fmt.Printf("%.4f\n", w.Psi().Dot(w.Dual().Psi()))
	// Output: 1.0000
}

func ExampleCascade() {
	limit := ppoly.Must(wavelet.Cascade(wavelet.Daubechies(2).Lowpass()))
	fmt.Printf("%d cells, φ(1) = %.9f, error %.2g\n", limit.Phi.Len(), limit.Phi.At(1), limit.Error)
	_, err := wavelet.Cascade(wavelet.CDF(3, 1).Dual().Lowpass())
	fmt.Println(err)
	// Output:
	// 768 cells, φ(1) = 1.366025404, error 0.0018
	// ppoly: wavelet.Cascade: no convergence: the cascade does not converge in L2: the filter's Sobolev exponent is -0.559, and must be positive
}

func ExampleNew() {
	low := wavelet.Filter{First: -1, Taps: []float64{math.Sqrt2 / 4, math.Sqrt2 / 2, math.Sqrt2 / 4}}
	w := ppoly.Must(wavelet.New(low, wavelet.CDF(2, 2).Dual().Lowpass()))
	fmt.Printf("%.3f\n", w.Phi().Batch([]float64{-0.5, 0, 0.25}))
	// Output: [0.500 1.000 0.750]
}

func ExampleFamily_Decompose() {
	d := wavelet.Haar().Decompose(ppoly.Box(0, 1).Add(ppoly.Box(0, 0.25)))
	for term := range d.Terms() {
		if math.Abs(term.Coefficient) > 1e-12 {
			fmt.Printf("%v %d %d %.4f\n", term.Scaling, term.Level, term.Position, term.Coefficient)
		}
	}
	// Output:
	// true 0 0 1.2500
	// false 0 0 0.2500
	// false 1 0 0.3536
}

func ExampleFamily_Compress() {
	f := ppoly.Must(ppoly.Approximate(math.Sqrt, 0, 1))
	d := ppoly.Must(wavelet.Alpert(4).Compress(f, 1e-6))
	fmt.Println(d.Len() < 100, f.Sub(d.Reconstruct()).Norm() <= 1e-6)
	// Output: true true
}
