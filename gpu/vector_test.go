package gpu_test

import (
	"math"
	"math/cmplx"
	"reflect"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// as converts z to T, dropping the imaginary part for a real T.
func as[T gpu.Number](z complex128) (x T) {
	if v := reflect.ValueOf(&x).Elem(); v.CanComplex() {
		v.SetComplex(z)
	} else {
		v.SetFloat(real(z))
	}
	return x
}

func asComplex[T gpu.Number](x T) complex128 {
	v := reflect.ValueOf(x)
	if v.CanComplex() {
		return v.Complex()
	}
	return complex(v.Float(), 0)
}

func near(got, want, tolerance float64) bool {
	return identical(got, want) || !math.IsInf(want, 0) && math.Abs(got-want) <= tolerance*math.Abs(want)
}

func TestVectorOperations(t *testing.T) {
	t.Run("float32", testVectorOperations[float32])
	t.Run("float64", testVectorOperations[float64])
	t.Run("complex64", testVectorOperations[complex64])
	t.Run("complex128", testVectorOperations[complex128])
}

func testVectorOperations[T gpu.Number](t *testing.T) {
	for _, n := range []int{0, 1, 2, 3, 5, 511, 1025, 70_003} {
		// Multiples of 3+4i have whole moduli, so that every answer is known exactly.
		unit, alpha, beta := as[T](3+4i), as[T](2-1i), as[T](-3+2i)
		xs, ys, moduli := make([]T, n+1)[1:], make([]T, n), make([]T, n) // xs is off the alignment of a word
		var dot complex128
		var sum, squares, largest float64
		for i, k := range integers(8, n, 20) {
			size := math.Abs(k) * cmplx.Abs(asComplex(unit))
			xs[i], ys[i], moduli[i] = as[T](complex(k, 0))*unit, as[T](complex(float64(i%7), k)), as[T](complex(size, 0))
			dot += cmplx.Conj(asComplex(xs[i])) * asComplex(ys[i])
			sum, squares, largest = sum+size, squares+size*size, max(largest, size)
		}
		x, y := gpu.NewVector(xs), gpu.NewVector(ys)
		check := func(what string, v gpu.Vector[T], want func(i int) T) {
			got := v.Slice()
			for i := range n {
				if got[i] != want(i) || i >= n-5 && v.At(i) != want(i) || len(got) != n {
					t.Fatalf("%s of %d values: value %d is %v, want %v", what, n, i, got[i], want(i))
				}
			}
		}
		if got := x.Dot(y); got != as[T](dot) {
			t.Errorf("Dot of %d values: got %v, want %v", n, got, dot)
		}
		for p, want := range map[float64]float64{1: sum, 2: math.Sqrt(squares), inf: largest} {
			if got := x.Norm(p); !near(got, want, 1e-15) {
				t.Errorf("Norm(%v) of %d values: got %v, want %v", p, n, got, want)
			}
		}
		check("a round trip", gpu.VectorOf[T](x.Array()), func(i int) T { return xs[i] })
		check("ZeroVector", gpu.ZeroVector[T](n), func(int) T { return 0 })
		y.Axpby(alpha, x, beta)
		check("Axpby", y, func(i int) T { return alpha*xs[i] + beta*ys[i] })
		y = gpu.NewVector(slices.Repeat([]T{as[T](cmplx.NaN())}, n))
		y.Axpby(alpha, x, 0)
		y.Axpby(2, y, 3)
		check("Axpby over NaN, then in place", y, func(i int) T { return 5 * alpha * xs[i] })
		y.Abs(alpha, x)
		check("Abs", y, func(i int) T { return alpha * moduli[i] })
		check("the operand of Abs", x, func(i int) T { return xs[i] })
		x.Abs(1, x)
		check("Abs in place", x, func(i int) T { return moduli[i] })
	}
}

func absOf[T gpu.Number](alpha, x T) complex128 {
	v := gpu.NewVector([]T{x})
	v.Abs(alpha, v)
	return asComplex(v.At(0))
}

func TestModulusSpansTheRange(t *testing.T) {
	for i, c := range []struct {
		got  complex128
		want float64
	}{
		{absOf[complex128](1, 3e300+4e300i), 5e300},
		{absOf[complex128](1, 3e-300-4e-300i), 5e-300},
		{absOf[complex128](0.5, 1.2e308+1.6e308i), 1e308},
		{absOf[complex128](0x1p1000, 0x1p-1074+0x1p-1074i), math.Sqrt2 * 0x1p-74},
		{absOf[complex128](1, 1.2e308+1.6e308i), inf},
		{absOf(1, complex(nan, -inf)), inf},
		{absOf(1, complex(nan, 1)), nan},
		{absOf[complex64](0.5, 0x3p126+0x3.8p126i), float64(float32(math.Sqrt(21.25) * 0x1p125))},
		{absOf[complex64](1, 0x3p-149+0x4p-149i), 0x5p-149},
		{absOf(1, complex64(complex(nan, inf))), inf},
		{absOf[float32](1, -0x1p-149), 0x1p-149},
		{absOf(1, math.Copysign(0, -1)), 0},
	} {
		if !near(real(c.got), c.want, 5e-16) || imag(c.got) != 0 {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestNormsSpanTheRange(t *testing.T) {
	for exponent := -1074; exponent <= 1018; exponent++ {
		unit := math.Ldexp(1, exponent)
		onLine := gpu.NewVector([]float64{3 * unit, 0, -4 * unit, 12 * unit}).Norm(2)
		inPlane := gpu.NewVector([]complex128{complex(3*unit, 4*unit), complex(0, 12*unit)}).Norm(2)
		if onLine != 13*unit || inPlane != 13*unit {
			t.Fatalf("got %v and %v, want %v", onLine, inPlane, 13*unit)
		}
	}
	if got := gpu.NewVector([]float32{0x3p126, 0x3p126, 0x3p126, 0x3p126}).Norm(2); got != 0x6p126 {
		t.Errorf("the norm of large float32 values is %v", got)
	}
	for _, p := range []float64{1, 2, inf} {
		for _, special := range []float64{nan, -inf, 0} {
			values := make([]float64, 70_000)
			values[300] = special
			if got := gpu.NewVector(values).Norm(p); !identical(got, math.Abs(special)) {
				t.Errorf("Norm(%v) with %v is %v", p, special, got)
			}
		}
	}
}

func TestAVectorAndAnArrayShareNothing(t *testing.T) {
	a := gpu.NewArray([]float64{-1, 2})
	v := gpu.VectorOf[float64](a)
	before, first := v.Array(), v.At(0)
	v.Abs(3, v)
	if a.At(0) != -1 || before.At(0) != -1 || first != -1 || v.String() != "[3 6]" {
		t.Errorf("got %v, %v, %v and %v", a, before, first, v)
	}
}

func TestBadVectorsAreRefused(t *testing.T) {
	two, three := gpu.ZeroVector[float32](2), gpu.ZeroVector[float32](3)
	checkRefusals(t, []refusal{
		{ppoly.ErrInvalid, "2 and 3 values", func() { two.Abs(1, three) }},
		{ppoly.ErrInvalid, "3 and 2 values", func() { three.Axpby(1, two, 1) }},
		{ppoly.ErrInvalid, "0 and 2 values", func() { gpu.Vector[float32]{}.Dot(two) }},
		{ppoly.ErrInvalid, "p is 3", func() { two.Norm(3) }},
		{ppoly.ErrInvalid, "index 3", func() { three.At(3) }},
		{ppoly.ErrInvalid, "-1 values", func() { gpu.ZeroVector[float64](-1) }},
		{ppoly.ErrInvalid, "3 values do not make pairs", func() { gpu.VectorOf[complex64](three.Array()) }},
		{ppoly.ErrTooLarge, "values need", func() { gpu.ZeroVector[float64](1 << 50) }},
		{ppoly.ErrTooLarge, "no memory", func() { gpu.ZeroVector[complex128](math.MaxInt) }},
	})
}
