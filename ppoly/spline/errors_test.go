package spline_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

type list = []float64

// fails returns a check that a constructor gives this kind of error, with this text.
func fails(t *testing.T, kind error, want string) func(ppoly.Poly, error) {
	return func(f ppoly.Poly, err error) {
		t.Helper()
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "ppoly: spline.") || f.Len() > 0 {
			t.Errorf("got %v, want %v with %q", err, kind, want)
		}
	}
}

func TestBadSamplesAreNamedInTheCallersOrder(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, build := range constructors {
		for want, data := range map[string][2]list{
			"x[1] is NaN":                       {{3, nan, 1}, {1, 2, 3}},
			"x[0] is +Inf":                      {{inf, 2, 1}, {1, 2, 3}},
			"y[2] is NaN":                       {{3, 2, 1}, {1, 2, nan}},
			"x has 3 values and y has 2":        {{1, 2, 3}, {1, 2}},
			"a spline needs at least 2 samples": {{1}, {1}},
			"a spline needs at least 2":         {},
		} {
			fails(t, ppoly.ErrInvalid, name+": invalid argument: "+want)(build(data[0], data[1]))
		}
		fails(t, ppoly.ErrTooLarge, "overflows")(build(list{1e308, -1e308}, list{0, 1}))
	}
	fails(t, ppoly.ErrTooLarge, "overflow")(spline.Cubic(list{0, 1e-10, 1, 2}, list{0, 1e300, 0, 0}))
}

func TestBadArguments(t *testing.T) {
	x, y, nan := list{3, 1, 2, 0}, list{1, 2, 3, 4}, math.NaN()
	invalid := func(want string) func(ppoly.Poly, error) { return fails(t, ppoly.ErrInvalid, want) }

	invalid("slopes has 0")(spline.Hermite(x, y, nil))
	invalid("slopes[3] is NaN")(spline.Hermite(x, y, list{0, 0, 0, nan}))
	invalid("y[3] is 4 and y[0] is 1")(spline.Cubic(x, y, spline.Periodic()))
	invalid("slopes are 1 and NaN")(spline.Cubic(x, y, spline.Clamped(1, nan)))

	invalid("Natural and Periodic both decide the ends")(spline.Cubic(x, y, spline.Natural(), spline.Periodic()))
	invalid("Natural applies only to spline.Cubic")(spline.Pchip(x, y, spline.Natural()))
	invalid("Weights applies only to spline.Fit and spline.Smooth")(spline.Cubic(x, y, spline.Weights(y)))
	invalid("Degree applies only")(spline.Smooth(x, y, spline.Degree(3)))
	invalid("Lambda applies only")(spline.Fit(x, y, nil, spline.Lambda(1)))

	invalid("λ is -1")(spline.Smooth(x, y, spline.Lambda(-1)))
	invalid("weights has 0")(spline.Smooth(x, y, spline.Weights(nil)))
	invalid("weights[0] is 0")(spline.Smooth(x, y, spline.Weights(list{0, 1, 1, 1})))
	invalid("weights[1] is -1")(spline.Fit(x, y, nil, spline.Weights(list{1, -1, 1, 1})))

	invalid("degree -1")(spline.Fit(x, y, nil, spline.Degree(-1)))
	invalid("knots[1] is 1 after 2")(spline.Fit(x, y, list{2, 1}))
	invalid("knots[0] to knots[2] are all 1")(spline.Fit(x, y, list{1, 1, 1}, spline.Degree(1)))
	invalid("no sample of positive weight lies between 1.2 and 1.8")(spline.Fit(x, y, list{1.2, 1.5, 1.8}, spline.Degree(1)))
	invalid("no sample of positive weight lies between 0 and 3")(spline.Fit(x, y, nil, spline.Weights(make(list, 4))))
	invalid("between 0 and 3 it needs at least 3 samples of positive weight at distinct x and has 2")(spline.Fit(list{0.5, 1, 3}, y[:3], list{0}, spline.Degree(3)))
	invalid("too close together")(spline.Fit(list{0.5, 0.5 + 1e-15, 0.5 + 2e-15}, y[:3], list{0, 1}))

	invalid("take 2 coefficients, got 4")(spline.BSpline(list{0, 1, 2, 3}, y, 1))
	invalid("coeffs[1] is NaN")(spline.BSpline(list{0, 1, 2, 3}, list{0, nan}, 1))
	fails(t, ppoly.ErrTooLarge, "degree 256")(spline.BSpline(x, y, 256))

	invalid("y[2] is NaN")(spline.UniformArray(0, 1, gpu.NewArray(list{1, 2, nan}), 3, filter.Mirror))
	invalid("at least 2 samples, got 0")(spline.UniformArray(0, 1, gpu.Array{}, 3, filter.Mirror))
	invalid("degree 6")(spline.Uniform(0, 1, y, 6, filter.Mirror))
	invalid("step is -1")(spline.Uniform(0, -1, y, 3, filter.Mirror))
	invalid("Boundary(9)")(spline.Uniform(0, 1, y, 3, 9))
	fails(t, ppoly.ErrTooLarge, "3 steps of 1 from 1e+20")(spline.Uniform(1e20, 1, y, 3, filter.Zero))
}
