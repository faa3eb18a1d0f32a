package scatter_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

func TestMonomialDerivatives(t *testing.T) {
	m := scatter.NewMonomial
	for _, c := range []struct{ got, want scatter.Monomial }{
		{m(1, 13).D(13), m(6227020800, 0)},
		{m(1, 21).D(21), m(51090942171709440000, 0)},
		{m(1, 170).D(170), m(7.257415615307998967396728e306, 0)},
		{m(0x1p-100, 171).D(171), m(171*7.257415615307998967396728e306*0x1p-100, 0)},
		{m(-2.5, 3, 0, 4).D(2, 0, 1), m(-60, 1, 0, 3)},
		{m(3, 2, 1).D(0, 0), m(3, 2, 1)},
		{m(3, 4000, 1).D(4000, 2), m(0, 0, 0)},
		{m(3, 2).D(math.MaxInt), m(0, 0)},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestMonomialValuesAndText(t *testing.T) {
	m := scatter.NewMonomial(-3, 5, 0, 2)
	if m.At(-2, 0, 0.5) != 24 || m.Order() != 7 || m.Scalar() != -3 || !slices.Equal(m.Exponents(), []int{5, 0, 2}) {
		t.Errorf("%v has the value %v, order %d and exponents %v", m, m.At(-2, 0, 0.5), m.Order(), m.Exponents())
	}
	if got := fmt.Sprint(m, scatter.NewMonomial(1, 0, 1, 0, 2), scatter.Monomial{}); got != "-3·x^5·z^2 x1·x3^2 0" {
		t.Error(got)
	}
}

func TestBasisHoldsEveryMonomialOnce(t *testing.T) {
	for _, c := range []struct{ variables, degree, count int }{{1, 0, 1}, {1, 9, 10}, {2, 8, 45}, {3, 6, 84}, {5, 4, 126}} {
		basis, seen := scatter.Basis(c.variables, c.degree), map[scatter.Monomial]bool{}
		for i, m := range basis {
			if seen[m] = true; m.Order() > c.degree || i > 0 && m.Order() < basis[i-1].Order() {
				t.Errorf("%v: %v is out of place", c, m)
			}
		}
		if len(basis) != c.count || len(seen) != c.count {
			t.Errorf("%v: %d monomials, %d of them distinct", c, len(basis), len(seen))
		}
	}
}

func powers(basis []scatter.Monomial, point []float64) (row []float64) {
	for _, m := range basis {
		value := m.Scalar()
		for axis, e := range m.Exponents() {
			value *= math.Pow(point[axis], float64(e))
		}
		row = append(row, value)
	}
	return row
}

func TestVandermonde(t *testing.T) {
	for _, dim := range []int{1, 2, 3, 5} {
		basis := append(scatter.Basis(dim, 4), scatter.NewMonomial(-0.5, slices.Repeat([]int{13}, dim)...))
		points := grid(1, 301*dim, 0.4)[0]
		points[0], points[len(points)-1] = 0, -1.1
		var want []float64
		for point := range slices.Chunk(points, dim) {
			want = append(want, powers(basis, point)...)
		}
		got := scatter.Vandermonde(basis, gpu.NewMatrix(301, dim, points))
		if rows, cols := got.Dims(); rows != 301 || cols != len(basis) {
			t.Errorf("a %d×%d matrix", rows, cols)
		}
		wantClose(t, fmt.Sprint(dim, " variables"), got.Array().Slice(), want, 1e-14)
	}
	if rows, cols := scatter.Vandermonde(scatter.Basis(2, 1), gpu.NewMatrix(0, 2, nil)).Dims(); rows != 0 || cols != 3 {
		t.Errorf("no points gave a %d×%d matrix", rows, cols)
	}
}

func TestVandermondeOfEveryNeighbourhood(t *testing.T) {
	xy, basis := moved(grid(2, 12, 0.3), 40, 7), scatter.Basis(2, 3)
	cloud := cloudOf(xy)
	var want []float64
	for i, x := range xy[0] {
		for _, j := range cloud.Nearest(7, x, xy[1][i]) {
			want = append(want, powers(basis, []float64{xy[0][j] - x, xy[1][j] - xy[1][i]})...)
		}
	}
	wantClose(t, "the batch", cloud.Vandermonde(basis, 7).Array().Slice(), want, 1e-14)
}

func TestMonomialMisuse(t *testing.T) {
	m := scatter.NewMonomial(1, 171, 2)
	for text, f := range map[string]func(){
		"scalar is NaN":          func() { scatter.NewMonomial(math.NaN(), 1) },
		"exponent is -1":         func() { scatter.NewMonomial(1, -1) },
		"variables is 0":         func() { scatter.NewMonomial(1) },
		"1 orders":               func() { m.D(1) },
		"order is -1":            func() { m.D(0, -1) },
		"3 coordinates":          func() { m.At(1, 2, 3) },
		"degree is -1":           func() { scatter.Basis(2, -1) },
		"monomials is 0":         func() { scatter.Vandermonde(nil, gpu.NewMatrix(1, 1, []float64{1})) },
		"1 coordinates for x^17": func() { scatter.Vandermonde([]scatter.Monomial{m}, gpu.NewMatrix(1, 1, []float64{1})) },
	} {
		wantError(t, ppoly.Try(f), ppoly.ErrInvalid, text)
	}
	for text, f := range map[string]func(){
		"overflows":       func() { m.D(171, 0) },
		"limit is 4096":   func() { scatter.NewMonomial(1, 1<<16) },
		"up to degree 99": func() { scatter.Basis(16, 99) },
	} {
		wantError(t, ppoly.Try(f), ppoly.ErrTooLarge, text)
	}
}

func TestAtLeavesTheRangeOnlyIfItsValueDoes(t *testing.T) {
	for _, c := range []struct {
		m     scatter.Monomial
		point []float64
		want  float64
	}{
		{scatter.NewMonomial(3, 2, 2), []float64{0x1p600, 0x1p-600}, 3},
		{scatter.NewMonomial(1, 3, 3), []float64{-0x1p-600, 0x3p600}, -27},
		{scatter.NewMonomial(1, 4096, 4095), []float64{2, 0.5}, 2},
		{scatter.NewMonomial(0x1p-900, 2), []float64{0x1p600}, 0x1p300},
		{scatter.NewMonomial(0x1p900, 2), []float64{0x1p-600}, 0x1p-300},
		{scatter.NewMonomial(0, 2), []float64{1e200}, 0},
		{scatter.NewMonomial(1, 1, 2), []float64{0, 1e200}, 0},
		{scatter.NewMonomial(1, 4095), []float64{-1e300}, math.Inf(-1)},
		{scatter.NewMonomial(1, 4096), []float64{1e-300}, 0},
		{scatter.NewMonomial(-2, 3, 0), []float64{math.Inf(1), math.NaN()}, math.Inf(-1)},
	} {
		if got := c.m.At(c.point...); got != c.want {
			t.Errorf("%v at %v is %v; want %v", c.m, c.point, got, c.want)
		}
	}
}

func TestVandermondeOfPowersBeyondFloat64(t *testing.T) {
	basis := []scatter.Monomial{scatter.NewMonomial(3, 200, 200), scatter.NewMonomial(1, 0, 1)}
	got := scatter.Vandermonde(basis, gpu.NewMatrix(2, 2, []float64{0x1p-8, 0x1p8, 1, 1}))
	wantClose(t, "the entries", []float64{got.At(0, 0), got.At(0, 1), got.At(1, 0), got.At(1, 1)}, []float64{3, 256, 3, 1}, 0)
}
