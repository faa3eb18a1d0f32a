package gpu_test

import (
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestPolyIsRightBeyond32BitIndices(t *testing.T) {
	needMemory(t, 70)
	check := func(name string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) <= 1e-14) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
	const points = 1<<31 + 1<<20 + 1
	n3 := ppoly.BSpline(3)
	xs := gpu.Linspace(0, 2.5, points)
	values := n3.BatchArray(xs)
	for _, i := range []int{1 << 30, 1<<31 - 1, 1 << 31, points - 2, points - 1} {
		check("a value", values.At(i), n3.At(2.5*float64(i)/(points-1)))
	}

	f := n3.Upscale(28) // 3·2^28 cells hold 1.125·2^31 coefficients
	check("Integral", f.Integral(), 1)
	check("Dot", f.Dot(f), 11.0/20)
	sum := f.Add(f)
	check("the sum's last cells", sum.Batch([]float64{2.9})[0], 2*n3.At(2.9))
	check("the sum's integral", sum.Integral(), 2)
	check("Antiderivative", f.Antiderivative().At(2.9), n3.IntegralBetween(0, 2.9))
}
