package gpu_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// huge is a count that no int32 holds.
const huge = 1<<31 + 1001

func needMemory(t *testing.T, gibibytes int64) {
	t.Helper()
	if device := needGPU(t); device.Memory < gibibytes<<30 {
		t.Skipf("the test needs a GPU with %d GiB", gibibytes)
	}
}

// countdown returns 1−n, …, −1, 0, whose last values even a float32 holds exactly.
func countdown(n int) gpu.Array { return gpu.Linspace(float64(1-n), 0, n) }

func TestVectorsBeyond2To31(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testHugeVector[float32](t, 1, 1e-7, 30) })
	t.Run("float64", func(t *testing.T) { testHugeVector[float64](t, 1, 1e-13, 40) })
	t.Run("complex64", func(t *testing.T) { testHugeVector[complex64](t, 2, 2e-7, 60) })
	t.Run("complex128", func(t *testing.T) { testHugeVector[complex128](t, 2, 1e-13, 72) })
}

func testHugeVector[T gpu.Number](t *testing.T, parts int, tolerance float64, gibibytes int64) {
	needMemory(t, gibibytes)
	x := gpu.VectorOf[T](countdown(parts * huge))
	m := float64(parts*huge - 1)
	squares := m * (m + 1) * (2*m + 1) / 6
	if norm, dot := x.Norm(2), real(asComplex(x.Dot(x))); !near(norm*norm, squares, tolerance) || !near(dot, squares, tolerance) {
		t.Errorf("the squares add up to %v and %v, want %v", norm*norm, dot, squares)
	}
	y := gpu.ZeroVector[T](huge)
	y.Abs(-2, x)
	x.Abs(1, x)
	for _, i := range []int{0, 1<<31 - 1, 1 << 31, huge - 2, huge - 1} {
		last := float64(parts * (huge - 1 - i)) // the size of the number's last part
		want := last * last
		if parts == 2 {
			want += (last + 1) * (last + 1)
		}
		if got := real(asComplex(x.At(i))); got < 0 || !near(got*got, want, 4*tolerance) || y.At(i) != -2*x.At(i) {
			t.Errorf("value %d is %v in place and %v times −2, want √%v", i, got, y.At(i), want)
		}
	}
	if y.Axpby(4, x, 2); y.Norm(inf) != 0 {
		t.Errorf("4|x| − 4|x| reaches %v", y.Norm(inf))
	}
}

func TestNormsSeeValuesBeyond2To31(t *testing.T) {
	needMemory(t, 30)
	x := gpu.VectorOf[float32](gpu.Linspace(0, huge-1, huge))
	if largest, sum := x.Norm(inf), x.Norm(1); largest != float64(float32(huge-1)) || !near(sum, huge*(huge-1)/2, 1e-8) {
		t.Errorf("the largest value is %v, and the sum %v", largest, sum)
	}
}

func TestReductionsBeyond2To31(t *testing.T) {
	needMemory(t, 20)
	for _, n := range []int{huge, huge + 1} {
		a := countdown(n)
		row, column := gpu.Elements(a.Reshape(1, n)), gpu.Elements(a.Reshape(n, 1))
		for _, got := range [][]gpu.Array{gpu.ReduceRows(everyKind(row)...), gpu.ReduceColumns(everyKind(column)...)} {
			last := float64(n - 1)
			for r, want := range []float64{-last * (last + 1) / 2, 0, -last, last, 0} {
				if !near(got[r].At(0), want, 1e-13) {
					t.Errorf("reduction %d of %d values: got %v, want %v", r, n, got[r], want)
				}
			}
		}
	}
}

// Large functions on a dyadic mesh are reduced by generated kernels.
func TestLargePolyReductions(t *testing.T) {
	f, line := ppoly.BSpline(4).Upscale(19), ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{0, 1}})).Upscale(19)
	// Each cell is 2^512 times the second Legendre polynomial, whose squares add up past float64 before they are divided by 3.
	steep := ppoly.Must(ppoly.New(ppoly.Piece{D: 19, B: 1 << 19}, slices.Repeat([][]float64{{-0x1p512, 0x1p513}}, 1<<19)))
	for name, c := range map[string][2]float64{
		"Integral":        {f.Integral(), 1},
		"IntegralBetween": {f.IntegralBetween(0.5, 2.5), 51.0 / 64},
		"Dot":             {f.Dot(f.T(1)), 397.0 / 1680},
		"Norm":            {line.Norm(), math.Sqrt(1.0 / 3)},
		"Dot near +Inf":   {steep.Dot(steep), 0x1p1024 / 3},
	} {
		if !near(c[0], c[1], 4e-15) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}
