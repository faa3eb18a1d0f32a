package filter_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
)

func TestPrefilterInterpolates(t *testing.T) {
	for degree := 2; degree <= 5; degree++ {
		spline := ppoly.BSpline(degree + 1)
		for _, n := range []int{1, 2, 3, 10000} {
			for _, b := range []filter.Boundary{filter.Periodic, filter.Mirror, filter.Reflect} {
				x, got := noise(n), make([]float64, n)
				c := padded(filter.BSpline(degree).ApplyArray(gpu.NewArray(x), b).Slice(), b, 2)
				for k := range 5 {
					floats.AddScaled(got, spline.At(float64(degree+1)/2+float64(k-2)), c[k:k+n])
				}
				agree(t, fmt.Sprint("degree ", degree, ", ", b, ", length ", n), got, x, 1e-14)
			}
		}
	}
}

func TestGaussianResponse(t *testing.T) {
	for _, sigma := range []float64{0.1, 0.3, 0.5, 1, 2.5, 40, 20000} {
		half := int(25*sigma) + 1
		impulse, want := make([]float64, 2*half+1), make([]float64, 2*half+1)
		impulse[half] = 1
		for j := range want {
			want[j] = math.Exp(-0.5 * math.Pow(float64(j-half)/sigma, 2))
		}
		floats.Scale(1/floats.Sum(want), want)
		got, what := filter.Gaussian(sigma).Apply(impulse, filter.Zero), fmt.Sprint("sigma ", sigma)
		agree(t, what, got, want, 1e-3)
		agree(t, what+", symmetry", got, reversed(got), 1e-11)
		agree(t, what+", sum", []float64{floats.SumCompensated(got)}, []float64{1}, 1e-11)
	}
	agree(t, "sigma 0", filter.Gaussian(0).Apply(noise(9), filter.Mirror), noise(9), 1e-15)
}

func TestWideGaussiansKeepTheirBoundaries(t *testing.T) {
	for _, b := range boundaries[1:] {
		const pad = 100000
		x, f := noise(9000), filter.Gaussian(4000)
		agree(t, b.String(), f.Apply(x, b), f.Apply(padded(x, b, pad), filter.Zero)[pad:][:len(x)], 1e-11)
		for _, n := range []int{1, 5, 9000} {
			flat := slices.Repeat([]float64{7}, n)
			agree(t, fmt.Sprint(b, ", constant of length ", n), filter.Gaussian(1e8).Apply(flat, b), flat, 1e-7)
		}
	}
}

// A signal this long takes every level of the carry.
func TestFiltersThatAreNotStable(t *testing.T) {
	x := make([]float64, 1<<20+77)
	for j := range x {
		x[j] = float64(j*j%7 - 3)
	}
	agree(t, "running sum", filter.Causal(1, -1).Apply(x, filter.Zero), floats.CumSum(make([]float64, len(x)), x), 0)
	for _, c := range []struct {
		w         []float64
		n         int
		tolerance float64
	}{
		{[]float64{1, -2, 1}, len(x), 0}, {[]float64{1, 1}, len(x), 0}, {[]float64{1, -1, -1}, 60, 0},
		{[]float64{1, -3, 3, -1}, 50000, 1e-13}, {[]float64{1, -2 * math.Cos(0.1), 1}, len(x), 1e-9}, {[]float64{1, -1.01}, 20000, 1e-12},
	} {
		for _, kind := range kinds[:2] {
			f := kind.build(c.w...)
			agree(t, f.String(), f.Apply(x[:c.n], filter.Zero), kind.direct(c.w, x[:c.n]), c.tolerance)
		}
	}
	late := make([]float64, 100000)
	late[len(late)-1000] = 1
	agree(t, "growth after a long silence", filter.Causal(1, -2).Apply(late, filter.Zero), recurrence([]float64{1, -2}, late, nil), 0)
}

func TestNaNSpoilsOnlyWhatFollowsInItsRow(t *testing.T) {
	const n, at = 20000, 5000
	x := noise(2 * n)
	x[at] = math.NaN()
	for j, y := range filter.Causal(1, -0.25).Rows(gpu.NewMatrix(2, n, x), filter.Zero).Array().Slice() {
		if math.IsNaN(y) != (j >= at && j < n) {
			t.Fatalf("value %d is %v", j, y)
		}
	}
}

func TestSummedArea(t *testing.T) {
	for _, shape := range shapes {
		rows, cols := shape[0], shape[1]
		x, want, above := make([]float64, rows*cols), []float64(nil), make([]float64, cols)
		for i := range x {
			x[i] = float64(i*i%251 + 1)
		}
		for row := range slices.Chunk(x, cols) {
			floats.Add(above, floats.CumSum(make([]float64, cols), row))
			want = append(want, above...)
		}
		agree(t, fmt.Sprint(shape), filter.SummedArea(gpu.NewMatrix(rows, cols, x)).Array().Slice(), want, 0)
	}
}

func TestEmptyInput(t *testing.T) {
	f := filter.Gaussian(2)
	for _, b := range boundaries {
		rows, cols := f.Columns(gpu.NewMatrix(0, 3, nil), b).Dims()
		if len(f.Apply(nil, b)) != 0 || f.ApplyArray(gpu.Array{}, b).Len() != 0 || rows != 0 || cols != 3 {
			t.Errorf("%v: an empty input changed its shape", b)
		}
	}
}

func TestMisuseNamesItsCause(t *testing.T) {
	x, m := noise(6), gpu.NewMatrix(2, 3, noise(6))
	for _, c := range []struct {
		kind error
		text string
		call func()
	}{
		{ppoly.ErrInvalid, "filter.Causal: invalid argument: weight 1 is NaN", func() { filter.Causal(1, math.NaN()) }},
		{ppoly.ErrInvalid, "weight 0 is +Inf", func() { filter.Anticausal(math.Inf(1), 0.5) }},
		{ppoly.ErrInvalid, "at least w1", func() { filter.Causal(1) }},
		{ppoly.ErrTooLarge, "the limit is order 8", func() { filter.Causal(noise(10)...) }},
		{ppoly.ErrTooLarge, "overflow", func() { filter.Causal(1, 1e300, 1e300, 1e300, 1e300) }},
		{ppoly.ErrInvalid, "unit circle", func() { filter.Symmetric(1, -1) }},
		{ppoly.ErrInvalid, "unit circle", func() { filter.Causal(1, -1).Apply(x, filter.Clamp) }},
		{ppoly.ErrInvalid, "unit circle", func() { filter.Causal(1, -1.9, 0.9).Apply(x, filter.Periodic) }},
		{ppoly.ErrInvalid, "unit circle", func() { filter.Causal(1, -0.3, 1).Rows(m, filter.Reflect) }},
		{ppoly.ErrInvalid, "unit circle", func() { filter.Anticausal(1, 3).Columns(m, filter.Mirror) }},
		{ppoly.ErrInvalid, "sigma is NaN", func() { filter.Gaussian(math.NaN()) }},
		{ppoly.ErrInvalid, "sigma is -1", func() { filter.Gaussian(-1) }},
		{ppoly.ErrTooLarge, "sigma is +Inf", func() { filter.Gaussian(math.Inf(1)) }},
		{ppoly.ErrInvalid, "degree 6", func() { filter.BSpline(6).ApplyArray(m.Array(), filter.Mirror) }},
		{ppoly.ErrInvalid, "Boundary(5)", func() { filter.BSpline(3).Apply(x, 5) }},
		{ppoly.ErrInvalid, "zero Filter", func() { filter.Filter{}.Apply(x, filter.Zero) }},
		{ppoly.ErrInvalid, "BSpline 3 runs both ways", func() { filter.BSpline(3).ApplyFrom(x, x[:1]) }},
		{ppoly.ErrInvalid, "order 1 needs 1", func() { filter.Causal(1, -1).ApplyFrom(x, nil) }},
		{ppoly.ErrInvalid, "for 1 signals, and there are 2", func() { filter.Causal(1, -1).RowsFrom(m, gpu.NewMatrix(1, 1, x[:1])) }},
	} {
		if err := ppoly.Try(c.call); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got %v, want %v with %q", err, c.kind, c.text)
		}
	}
}

func TestPlacementFollowsTheDataAndItsSize(t *testing.T) {
	found := ppoly.Must(device.Chosen())
	if found.GPU == nil {
		t.Skip("no GPU: ", found.Reason)
	}
	defer device.Override(device.Choice{Mode: device.Auto, GPU: found.GPU})()
	for n, wantGPU := range map[int]bool{100: false, 1 << 22: true} {
		var onHost gpu.Array
		device.Hold(&onHost, device.FromHost(noise(n), 1))
		placed, resident := filter.BSpline(3).ApplyArray(onHost, filter.Mirror), filter.BSpline(3).ApplyArray(gpu.NewArray(noise(n)), filter.Mirror)
		if placed.OnGPU() != wantGPU || !resident.OnGPU() {
			t.Errorf("%d samples: on the GPU from the host %v, and from the GPU %v", n, placed.OnGPU(), resident.OnGPU())
		}
		agree(t, "against the CPU", resident.Slice(), filter.BSpline(3).Apply(noise(n), filter.Mirror), 1e-14)
	}
}
