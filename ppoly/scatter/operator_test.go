package scatter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

// polynomial returns the given derivatives of a polynomial that has every term up to a degree.
func polynomial(dim, degree int, derivatives ...scatter.Monomial) func(point ...float64) float64 {
	var terms []scatter.Monomial
	for i, m := range scatter.Basis(dim, degree) {
		for _, d := range derivatives {
			terms = append(terms, scatter.NewMonomial(d.Scalar()*math.Cos(float64(i*i)), m.Exponents()...).D(d.Exponents()...))
		}
	}
	return func(point ...float64) (sum float64) {
		for _, m := range terms {
			sum += m.At(point...)
		}
		return sum
	}
}

func TestExactOnPolynomials(t *testing.T) {
	for dim, side := range map[int]int{1: 41, 2: 17, 3: 9} {
		identity := scatter.NewMonomial(1, make([]int, dim)...)
		points, targets := grid(dim, side, 0.35), grid(dim, 6, 0.2)
		cloud := cloudOf(points)
		for _, degree := range []int{0, 1, 2, 3, highestDegree[dim]} {
			t.Run(fmt.Sprintf("%dD degree %d", dim, degree), func(t *testing.T) {
				values := sample(points, polynomial(dim, degree, identity))
				interpolation := ppoly.Must(cloud.Interpolation(targets, scatter.Order(degree+1)))
				wantClose(t, "values", interpolation.Apply(values), sample(targets, polynomial(dim, degree, identity)), 1e-11)

				var terms []scatter.Monomial // every derivative at once, each with its own factor
				for i, m := range scatter.Basis(dim, min(degree, 3)) {
					terms = append(terms, scatter.NewMonomial(float64(i)-2.5, m.Exponents()...))
				}
				derivative := ppoly.Must(cloud.Derivative(terms, scatter.Order(degree+1-min(degree, 3))))
				wantClose(t, "derivatives", derivative.Apply(values), sample(points, polynomial(dim, degree, terms...)), 1e-9)
			})
		}
	}
}

func TestDesignedOrderOfConvergence(t *testing.T) {
	for dim, sides := range map[int][2]int{1: {33, 129}, 2: {21, 81}, 3: {10, 20}} {
		first := make([]int, dim)
		first[dim-1] = 1
		for name, terms := range map[string][]scatter.Monomial{"values": nil, "slope": scatter.Partial(first...), "Laplacian": scatter.Laplacian(dim)} {
			for _, order := range []int{2, 3, 4}[:min(3, 5-dim)] {
				var errors [2]float64
				for i, side := range sides {
					points := grid(dim, side, 0.3)
					cloud, targets := cloudOf(points), points
					var operator scatter.Operator
					if terms == nil {
						targets = moved(grid(dim, side+3, 0.5), 0.9, 0.05)
						operator = ppoly.Must(cloud.Interpolation(targets, scatter.Order(order)))
					} else {
						operator = ppoly.Must(cloud.Derivative(terms, scatter.Order(order)))
					}
					got := operator.Apply(sample(points, wave()))
					errors[i] = floats.Distance(got, sample(targets, wave(terms...)), 2) / math.Sqrt(float64(len(got)))
				}
				observed := math.Log(errors[0]/errors[1]) / math.Log(float64(sides[1]-1)/float64(sides[0]-1))
				t.Logf("%d-D %s, order %d: errors %.1e, observed order %.2f", dim, name, order, errors, observed)
				if !(observed > float64(order)-0.3) {
					t.Errorf("%d-D %s: order %.2f, want %d", dim, name, observed, order)
				}
			}
		}
	}
}

func TestClassicalStencils(t *testing.T) {
	cloud := cloudOf([][]float64{{0, 1, 2, 3, 4, 5, 6, 7, 8}})
	for i, want := range map[int][]float64{
		4: {0, 0, -1.0 / 12, 4.0 / 3, -2.5, 4.0 / 3, -1.0 / 12, 0, 0},
		0: {35.0 / 12, -26.0 / 3, 9.5, -14.0 / 3, 11.0 / 12, 0, 0, 0, 0},
	} {
		points, weights := ppoly.Must(cloud.Derivative(scatter.Partial(2), scatter.Order(3), scatter.Neighbours(5))).Row(i)
		got := make([]float64, cloud.Len())
		for j, point := range points {
			got[point] = weights[j]
		}
		wantClose(t, fmt.Sprint("row ", i), got, want, 1e-13)
	}
}

func TestRegularGridsNeedNoOptions(t *testing.T) {
	for dim, side := range map[int]int{1: 25, 2: 19, 3: 9} {
		points, halves := grid(dim, side, 0), grid(dim, 2*side-1, 0)
		identity := scatter.NewMonomial(1, make([]int, dim)...)
		for degree := range [...]int{1: 8, 2: 8, 3: 3}[dim] + 1 {
			f := polynomial(dim, degree, identity)
			operator := ppoly.Must(cloudOf(points).Interpolation(halves, scatter.Order(degree+1)))
			wantClose(t, fmt.Sprintf("%d-D, degree %d", dim, degree), operator.Apply(sample(points, f)), sample(halves, f), 1e-11)
			if degree >= 2 {
				laplacian := ppoly.Must(cloudOf(points).Derivative(scatter.Laplacian(dim), scatter.Order(degree-1)))
				want := sample(points, polynomial(dim, degree, scatter.Laplacian(dim)...))
				wantClose(t, fmt.Sprintf("%d-D, degree %d, Laplacian", dim, degree), laplacian.Apply(sample(points, f)), want, 1e-9)
			}
		}
	}
}

func TestScaleAndOffsetChangeNothing(t *testing.T) {
	for _, jitter := range []float64{0, 0.3} { // on a regular grid, rounding decides between equally near points
		points, targets := grid(2, 14, jitter), grid(2, 27, 0)
		values := sample(points, wave())
		results := func(scale, offset float64) []float64 {
			cloud := cloudOf(moved(points, scale, offset))
			slopes := ppoly.Must(cloud.Derivative(scatter.Partial(0, 1))).Apply(values)
			floats.Scale(scale, slopes)
			return append(slopes, ppoly.Must(cloud.Interpolation(moved(targets, scale, offset))).Apply(values)...)
		}
		for _, c := range [][3]float64{{1e-250, 0, 1e-12}, {3e250, 0, 1e-12}, {-0.7, 0.1, 1e-12}, {1, 1e6, 1e-7}, {100, 1.7e9, 1e-6}} {
			wantClose(t, fmt.Sprint("jitter ", jitter, ", scale and offset ", c[:2]), results(c[0], c[1]), results(1, 0), c[2])
		}
	}
}

func TestInterpolationPassesThroughTheData(t *testing.T) {
	points, noise := grid(2, 10, 0.3), grid(1, 100, 50)[0]
	cloud := cloudOf(points)
	if got := ppoly.Must(cloud.Interpolation(points)).Apply(noise); !slices.Equal(got, noise) {
		t.Errorf("off by %g at the points themselves", gap(got, noise))
	}
	wantClose(t, "beside the points", ppoly.Must(cloud.Interpolation(moved(points, 1, 1e-11))).Apply(noise), noise, 1e-8)
}

func TestClusteredCloud(t *testing.T) {
	r, points := rand.New(rand.NewPCG(3, 4)), make([][]float64, 2)
	for range 20000 { // the density spans twelve decades of length
		radius, angle := math.Pow(10, -12*r.Float64()), 2*math.Pi*r.Float64()
		points[0], points[1] = append(points[0], radius*math.Cos(angle)), append(points[1], radius*math.Sin(angle))
	}
	got := ppoly.Must(cloudOf(points).Derivative(scatter.Laplacian(2))).Apply(sample(points, func(p ...float64) float64 { return p[0] * (p[0] + p[1]) }))
	wantClose(t, "Laplacian", got, slices.Repeat([]float64{2}, len(got)), 1e-9)
}

func TestApplyArray(t *testing.T) {
	points := grid(2, 13, 0.3)
	cloud, values := cloudOf(points), sample(points, wave())
	operator := ppoly.Must(cloud.Derivative(scatter.Laplacian(2)))
	array := gpu.NewArray(values)
	got := operator.ApplyArray(array)
	if wantClose(t, "the array", got.Slice(), operator.Apply(values), 1e-13); got.OnGPU() != array.OnGPU() {
		t.Error("the result left the device")
	}
	if none := ppoly.Must(cloud.Interpolation([][]float64{nil, nil})); none.ApplyArray(array).Len()+len(none.Apply(values))+none.Len() != 0 {
		t.Error("no targets gave results")
	}
}

func TestDevicesAgree(t *testing.T) {
	for _, c := range []struct{ dim, side, order int }{{1, 999, 2}, {2, 450, 4}, {3, 22, 2}, {3, 9, 5}} {
		points := grid(c.dim, c.side, 0.3)
		cloud, noise := cloudOf(points), grid(1, len(points[0]), 1e6)[0]
		on := func(mode device.Mode) []float64 {
			defer use(t, mode)()
			operator := ppoly.Must(cloud.Derivative(scatter.Laplacian(c.dim), scatter.Order(c.order)))
			if operator.OnGPU() != (mode == device.CUDA) {
				t.Errorf("the weights are not on the %s device", mode)
			}
			return operator.Apply(noise)
		}
		wantClose(t, fmt.Sprint(c), on(device.CUDA), on(device.CPU), 1e-10)
	}
}

func TestStringsGiveTheShape(t *testing.T) {
	cloud := cloudOf(grid(2, 6, 0.3))
	for want, got := range map[string]string{
		"36 points in 2-D": cloud.String(),
		"1 point in 3-D":   cloudOf([][]float64{{1}, {2}, {3}}).String(),
		"0 points in 0-D":  scatter.Cloud{}.String(),

		"operator from 36 values to 36, over 20 neighbours each": ppoly.Must(cloud.Derivative(scatter.Laplacian(2))).String(),
		"operator from 36 values to 1, over 9 neighbours each":   ppoly.Must(cloud.Interpolation([][]float64{{0.5}, {0.5}})).String(),
		"operator from 0 values to 0, over 0 neighbours each":    scatter.Operator{}.String(),
	} {
		if got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}
