package scatter_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

var highestDegree = [...]int{1: 8, 2: 8, 3: 6}

// grid returns side^dim points on the unit cube, each moved along each axis by up to jitter spacings.
func grid(dim, side int, jitter float64) [][]float64 {
	r := rand.New(rand.NewPCG(uint64(dim), uint64(side)))
	coordinates := make([][]float64, dim)
	for i := range int(math.Pow(float64(side), float64(dim))) {
		for axis := range dim {
			coordinates[axis] = append(coordinates[axis], (float64(i%side)+jitter*(2*r.Float64()-1))/float64(side-1))
			i /= side
		}
	}
	return coordinates
}

func cloudOf(coordinates [][]float64) scatter.Cloud {
	return ppoly.Must(scatter.NewCloud(coordinates...))
}

func sample(coordinates [][]float64, f func(point ...float64) float64) []float64 {
	values, point := make([]float64, len(coordinates[0])), make([]float64, len(coordinates))
	for i := range values {
		for axis := range point {
			point[axis] = coordinates[axis][i]
		}
		values[i] = f(point...)
	}
	return values
}

func moved(coordinates [][]float64, scale, offset float64) (result [][]float64) {
	for axis := range coordinates {
		result = append(result, sample(coordinates, func(p ...float64) float64 { return scale*p[axis] + offset }))
	}
	return result
}

var frequencies = [...]float64{2, 1.5, -1}

// wave returns the given derivatives of sin(0.3 + 2x + 1.5y − z), or with none the wave itself.
func wave(terms ...scatter.Monomial) func(point ...float64) float64 {
	return func(point ...float64) (sum float64) {
		phase := 0.3
		for axis, x := range point {
			phase += frequencies[axis] * x
		}
		if terms == nil {
			return math.Sin(phase)
		}
		for _, t := range terms {
			sum += t.At(frequencies[:len(point)]...) * math.Sin(phase+float64(t.Order())*math.Pi/2)
		}
		return sum
	}
}

// gap returns the largest difference, relative to the largest wanted value. It is NaN if there is a NaN.
func gap(got, want []float64) float64 {
	var difference, size float64
	for i, w := range want {
		difference, size = max(difference, math.Abs(got[i]-w)), max(size, math.Abs(w))
	}
	return difference / size
}

func wantClose(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if g := gap(got, want); len(got) != len(want) || !(g <= tolerance) {
		t.Errorf("%s: %d values for %d, off by %.2g; want at most %.2g", name, len(got), len(want), g, tolerance)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v; want %v with %q", err, kind, text)
	}
}

func failure[T any](_ T, err error) error { return err }

// use sends all work to the CPU or to the GPU until restore is called.
func use(tb testing.TB, mode device.Mode) (restore func()) {
	tb.Helper()
	choice := device.Choice{Mode: mode}
	if mode == device.CUDA {
		found := ppoly.Must(device.Chosen())
		if choice.GPU = found.GPU; found.GPU == nil {
			tb.Skip("no GPU: ", found.Reason)
		}
	}
	return device.Override(choice)
}
