package ppoly_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/interp"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestExtensionsMatchSciPy(t *testing.T) {
	// PPoly([[1, -2], [0, 1], [3, 0.5]], [1, 1.5, 3.5]), with extrapolate set to True and to "periodic".
	f := ppoly.Must(ppoly.FromBreaks([]float64{1, 1.5, 3.5}, [][]float64{{3, 0, 0.25}, {0.5, 2, -8}}))
	xs, nan := []float64{-4.25, 1, 2, 3.5, 4.5, math.Inf(1), math.NaN()}, math.NaN()
	for name, c := range map[string]struct {
		f    interp.Predictor
		want []float64
	}{
		"plain":        {f, []float64{0, 3, 0.5, -5.5, 0, 0, nan}},
		"extrapolated": {f.Extrapolated(), []float64{30.5625, 3, 0.5, -5.5, -14.5, nan, nan}},
		"clamped":      {f.Clamped(), []float64{3, 3, 0.5, -5.5, -5.5, -5.5, nan}},
		"periodic":     {f.Periodic(), []float64{-3.875, 3, 0.5, 3, 0.5, nan, nan}},
	} {
		for i, x := range xs {
			if got := c.f.Predict(x); !sameValue(got, c.want[i]) {
				near(t, name, got, c.want[i], 1e-13)
			}
		}
	}
}

func TestExtensionsAgreeInEveryWayOfEvaluating(t *testing.T) {
	kinds := everyKind(seeded(20), 97, 2)
	kinds["empty"] = ppoly.Poly{}
	for name, f := range kinds {
		xs := hardPoints(f)
		for _, e := range []ppoly.Extension{f.Extrapolated(), f.Clamped(), f.Periodic()} {
			into := make([]float64, len(xs))
			e.BatchInto(into, xs)
			for _, values := range [][]float64{e.Batch(xs), into, e.BatchArray(gpu.NewArray(xs)).Slice()} {
				for i, x := range xs {
					if want := e.At(x); !sameValue(values[i], want) {
						t.Fatalf("%s: got %v at %v, and At gave %v", name, values[i], x, want)
					}
				}
			}
		}
	}
}
