package scatter_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

func TestDegenerateNeighbourhoodsNameTheFirstPoint(t *testing.T) {
	line := func(t float64) (x, y float64) { return 5 + t, 5 + 0.3*t }
	for name, curve := range map[string]func(t float64) (x, y float64){
		"line":       line,
		"level line": func(t float64) (x, y float64) { return 5 + t, 5 },
		"far line":   func(t float64) (x, y float64) { x, y = line(t); return x + 1e10, y + 1e10 },
		"circle":     func(t float64) (x, y float64) { return 5 + math.Cos(6*t), 5 + math.Sin(6*t) },
	} {
		t.Run(name, func(t *testing.T) {
			xy := grid(2, 30, 0.3)
			for _, s := range grid(1, 700, 0.3)[0] {
				x, y := curve(s)
				xy[0], xy[1] = append(xy[0], x), append(xy[1], y)
			}
			cloud := cloudOf(xy)
			wantError(t, failure(cloud.Derivative(scatter.Partial(1, 0))), ppoly.ErrInvalid, "point 900 at (")
			targets := [][]float64{{0.5, xy[0][999], xy[0][950]}, {0.5, xy[1][999], xy[1][950]}}
			wantError(t, failure(cloud.Interpolation(targets, scatter.Order(3))), ppoly.ErrInvalid, "target 1 at (")
		})
	}
	xy := grid(2, 9, 0.3)
	plane := cloudOf(append(xy, sample(xy, func(p ...float64) float64 { return p[0] - 0.7*p[1] })))
	wantError(t, failure(plane.Derivative(scatter.Laplacian(3))), ppoly.ErrInvalid, "point 0 at (")
	twins := cloudOf([][]float64{{0, 1e-13, 1, 1 + 1e-13}})
	wantError(t, failure(twins.Derivative(scatter.Partial(1))), ppoly.ErrInvalid, "point 0 at (0) has a degenerate")
}

func TestBadInput(t *testing.T) {
	xy := grid(2, 6, 0.3)
	cloud, values, dx, nan := cloudOf(xy), xy[0], scatter.Partial(1, 0), math.NaN()
	operator, a, b := ppoly.Must(cloud.Derivative(dx)), []float64{0, 0}, []float64{1, 1}
	for text, err := range map[string]error{
		"axes (one slice of coordinates each) is 0": failure(scatter.NewCloud()),
		"points is 0":                                  failure(scatter.NewCloud(nil)),
		"x has 36 coordinates, but y has 2":            failure(scatter.NewCloud(values, a)),
		"y of point 1 is NaN":                          failure(scatter.NewCloud([]float64{0, 1, nan}, []float64{0, nan, 1})),
		"x of point 0 is +Inf":                         failure(scatter.NewCloud([]float64{math.Inf(1)})),
		"point 1 at (2.5) coincides with point 3":      failure(scatter.NewCloud([]float64{9, 2.5, 1, 2.5, 1})),
		"point 0 at (0) coincides":                     failure(scatter.NewCloud(make([]float64, 300000))),
		"point 0 at (0, 0) has too few neighbours: 4":  failure(cloudOf(grid(2, 2, 0)).Derivative(dx)),
		"too few neighbours: 5 in a cloud of 36":       failure(cloud.Derivative(dx, scatter.Neighbours(5))),
		"neighbours is 0":                              failure(cloud.Derivative(dx, scatter.Neighbours(0))),
		"order is 0":                                   failure(cloud.Derivative(dx, scatter.Order(0))),
		"terms is 0":                                   failure(cloud.Derivative(nil)),
		"2 axes for x, a monomial in 1":                failure(cloud.Derivative(scatter.Partial(1))),
		"make it with NewCloud":                        failure(scatter.Cloud{}.Derivative(dx)),
		"target has 1 coordinates":                     failure(cloud.Interpolation(xy[:1])),
		"x of target 1 is NaN":                         failure(cloud.Interpolation([][]float64{{0, nan}, b})),
		"2 values for a cloud of 36":                   ppoly.Try(func() { operator.Apply(a) }),
		"0 values for a cloud of 36":                   ppoly.Try(func() { operator.ApplyArray(gpu.Array{}) }),
		"row 36":                                       ppoly.Try(func() { operator.Row(36) }),
		"place has 1 coordinates":                      ppoly.Try(func() { cloud.Nearest(1, 0.5) }),
		"has length 0":                                 failure(cloud.Along(values, a, a)),
		"ends have 2 and 1":                            failure(cloud.Along(values, a, b[:1])),
		"y of end 1 is NaN":                            failure(cloud.Along(values, a, []float64{1, nan})),
		"Along: invalid argument: value 35 is NaN":     failure(cloud.Along(append(slices.Clone(values[1:]), nan), a, b)),
		"Along: invalid argument: sample 0 at (0, 0) ": failure(cloudOf([][]float64{values, values}).Along(values, a, b)),
	} {
		wantError(t, err, ppoly.ErrInvalid, text)
	}
	for text, err := range map[string]error{
		"is 4; the limit is 3":          failure(scatter.NewCloud(a, a, a, a)),
		"degree 9; the limit in 2-D is": failure(cloud.Derivative(dx, scatter.Order(9))),
		"order is 9223372036854775807":  failure(cloud.Derivative(dx, scatter.Order(math.MaxInt))),
		"limit is 1024":                 failure(cloud.Derivative(dx, scatter.Neighbours(1025))),
		"weights of point 0":            failure(cloudOf(moved(xy, 1e-200, 0)).Derivative(scatter.Laplacian(2))),
		"too far away":                  failure(cloud.Interpolation([][]float64{{1e300}, {0}})),
		"is 37; the limit is 36":        ppoly.Try(func() { cloud.Nearest(37, 0, 0) }),
	} {
		wantError(t, err, ppoly.ErrTooLarge, text)
	}
}

func TestWeightsThatUnderflowAreRefused(t *testing.T) {
	xy := grid(2, 6, 0.3)
	for _, scale := range []float64{1e160, 1e170, 1e300} {
		cloud := cloudOf(moved(xy, scale, 0))
		for _, terms := range [][]scatter.Monomial{scatter.Laplacian(2), {scatter.NewMonomial(1e300, 2, 0)}} {
			wantError(t, failure(cloud.Derivative(terms)), ppoly.ErrTooLarge, "underflow float64; use a larger unit")
		}
		// Beside a term that is in range, what underflows is below rounding.
		slope := ppoly.Must(cloud.Derivative(append(scatter.Laplacian(2), scatter.Partial(1, 0)...)))
		wantClose(t, "slope", slope.Apply(moved(xy, scale, 0)[0]), slices.Repeat([]float64{1}, 36), 1e-12)
		nothing := ppoly.Must(cloud.Derivative([]scatter.Monomial{scatter.NewMonomial(0, 2, 0)}))
		if got := nothing.Apply(xy[0]); !slices.Equal(got, make([]float64, 36)) {
			t.Errorf("the zero operator gives %v", got)
		}
	}
	far := moved(xy, 1e150, 0)
	laplacian := ppoly.Must(cloudOf(far).Derivative(scatter.Laplacian(2)))
	squares := sample(far, func(p ...float64) float64 { return p[0] * p[0] })
	wantClose(t, "Laplacian", laplacian.Apply(squares), slices.Repeat([]float64{2}, 36), 1e-12)
}

func TestAnOutlierIsNotBlamedOnTwins(t *testing.T) {
	wantError(t, failure(scatter.NewCloud([]float64{1, 2, 3, 1e300})), ppoly.ErrTooLarge,
		"points 0 and 1 are too close to tell apart in a cloud with coordinates as large as 1e+300")
	wantError(t, failure(scatter.NewCloud([]float64{0, math.Copysign(0, -1), 1e300})), ppoly.ErrInvalid, "coincides with point 1")
}

func TestAlongNamesAnOverflow(t *testing.T) {
	x := []float64{0, 1, 2}
	wantError(t, failure(cloudOf([][]float64{x}).Along([]float64{-1e308, 1e308, -1e308}, x[:1], x[2:])), ppoly.ErrTooLarge, "field overflows")
}

func TestZeroOptionIsSkipped(t *testing.T) {
	cloud := ppoly.Must(scatter.NewCloud([]float64{0, 1, 2, 3, 4, 5, 6, 7}))
	want := ppoly.Must(cloud.Derivative(scatter.Partial(1))).String()
	if got, err := cloud.Derivative(scatter.Partial(1), scatter.Option{}); err != nil || got.String() != want {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}
