package scatter_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

func TestAlongIsExactOnPolynomials(t *testing.T) {
	for dim, side := range map[int]int{1: 50, 2: 15, 3: 8} {
		points, from, to := grid(dim, side, 0.3), []float64{0.9, 0.1, 0}[:dim], []float64{0.05, 0.8, 1}[:dim]
		for _, degree := range []int{0, 1, 3} {
			field := polynomial(dim, degree, scatter.NewMonomial(1, make([]int, dim)...))
			f := ppoly.Must(cloudOf(points).Along(sample(points, field), from, to, scatter.Order(degree+1)))
			length, fractions := floats.Distance(from, to, 2), grid(1, 101, 0)
			want := sample(fractions, func(s ...float64) float64 {
				return field(floats.AddScaledTo(make([]float64, dim), from, s[0], floats.SubTo(make([]float64, dim), to, from))...)
			})
			wantClose(t, fmt.Sprintf("%d-D, degree %d", dim, degree), f.Batch(moved(fractions, length, 0)[0]), want, 1e-12)
		}
	}
}

func TestAlongFollowsTheDensityOfPoints(t *testing.T) {
	x := sample(grid(1, 400, 0.3), func(p ...float64) float64 { return math.Pow(10, -6*p[0]) })
	f := ppoly.Must(cloudOf([][]float64{x}).Along(sample([][]float64{x}, func(p ...float64) float64 { return math.Log(p[0]) }),
		[]float64{1e-6}, []float64{1}, scatter.Order(6))).Shift(1e-6)
	wantClose(t, "log x", f.Batch([]float64{2e-6, 1e-3, 0.5}), []float64{math.Log(2e-6), math.Log(1e-3), math.Log(0.5)}, 1e-8)
	wantClose(t, "its integral", []float64{f.Integral()}, []float64{-1 - 1e-6*(math.Log(1e-6)-1)}, 1e-7)
	if f.Len() > 2*len(x) {
		t.Errorf("%d cells for %d points", f.Len(), len(x))
	}
}
