package scatter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

// survey returns a grid on the unit cube with these counts of points along the axes. Along the axes with the fewest,
// each point is moved within a band of jitter spacings. So {200, 10} gives ten lines, and {30, 30, 7} seven planes.
func survey(jitter float64, counts ...int) [][]float64 {
	r, coordinates, total := rand.New(rand.NewPCG(5, 6)), make([][]float64, len(counts)), 1
	for _, n := range counts {
		total *= n
	}
	for i := range total {
		for axis, n := range counts {
			place := float64(i % n)
			if n == slices.Min(counts) {
				place += jitter * (r.Float64() - 0.5)
			}
			coordinates[axis], i = append(coordinates[axis], place/float64(n-1)), i/n
		}
	}
	return coordinates
}

// uniform returns random points of the unit cube.
func uniform(seed uint64, dim, n int) [][]float64 {
	r, coordinates := rand.New(rand.NewPCG(seed, 8)), make([][]float64, dim)
	for i := range dim * n {
		coordinates[i%dim] = append(coordinates[i%dim], r.Float64())
	}
	return coordinates
}

// turned rotates points about the z axis, so that no line follows an axis.
func turned(coordinates [][]float64) [][]float64 {
	return append([][]float64{
		sample(coordinates, func(p ...float64) float64 { return 0.8*p[0] - 0.6*p[1] }),
		sample(coordinates, func(p ...float64) float64 { return 0.6*p[0] + 0.8*p[1] }),
	}, coordinates[2:]...)
}

func TestInterpolationBetweenSurveyLines(t *testing.T) {
	points, target := survey(3e-6, 200, 10), [][]float64{{0.5}, {0.48}}
	field := func(p ...float64) float64 { return math.Sin(3*p[0]) + math.Sin(3*p[1]) }
	operator := ppoly.Must(cloudOf(points).Interpolation(target))
	values := sample(points, field)
	wantClose(t, "the field", operator.Apply(values), sample(target, field), 0.01)
	indices, weights := operator.Row(0)
	sum := 0.0
	for j, index := range indices {
		sum += weights[j] * values[index]
	}
	wantClose(t, "the row", []float64{sum}, operator.Apply(values), 1e-14)
}

// The errors are held to a small multiple of those on a regular grid with the spacing of the lines.
func TestSurveysAtEveryJitter(t *testing.T) {
	for _, c := range []struct {
		counts  []int
		jitters []float64
	}{
		{[]int{80, 10}, []float64{0, 1e-9, 1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1}},
		{[]int{30, 6, 6}, []float64{0, 1e-5, 0.01, 0.1, 1}},
		{[]int{20, 6, 20}, []float64{0, 1e-5, 0.01, 0.1, 1}},
	} {
		dim := len(c.counts)
		targets, across := turned(uniform(1, dim, 100)), scatter.Partial([]int{0, 1, 0}[:dim]...)
		ends := turned([][]float64{{0.1, 0.9}, {0.05, 0.97}, {0.8, 0.3}}[:dim])
		from, to := make([]float64, dim), make([]float64, dim)
		for axis := range dim {
			from[axis], to[axis] = ends[axis][0], ends[axis][1]
		}
		fractions := grid(1, 200, 0)
		profile := sample(fractions, func(s ...float64) float64 {
			return wave()(floats.AddScaledTo(make([]float64, dim), from, s[0], floats.SubTo(make([]float64, dim), to, from))...)
		})
		errorsOn := func(points [][]float64) map[string]float64 {
			cloud, values := cloudOf(points), sample(points, wave())
			derivative := func(terms []scatter.Monomial, opts ...scatter.Option) float64 {
				return gap(ppoly.Must(cloud.Derivative(terms, opts...)).Apply(values), sample(points, wave(terms...)))
			}
			interpolation := func(opts ...scatter.Option) float64 {
				return gap(ppoly.Must(cloud.Interpolation(targets, opts...)).Apply(values), sample(targets, wave()))
			}
			along := ppoly.Must(cloud.Along(values, from, to)).Batch(moved(fractions, floats.Distance(from, to, 2)*(1-1e-12), 0)[0])
			errors := map[string]float64{
				"values": interpolation(), "values of order 3": interpolation(scatter.Order(3)), "values from 40": interpolation(scatter.Neighbours(40)),
				"profile": gap(along, profile), "slope": derivative(across),
			}
			if dim == 2 {
				errors["Laplacian"] = derivative(scatter.Laplacian(dim))
			}
			return errors
		}
		regular := errorsOn(turned(grid(dim, slices.Min(c.counts), 0)))
		for _, jitter := range c.jitters {
			for name, got := range errorsOn(turned(survey(jitter, c.counts...))) {
				if !(got <= 5*regular[name]) {
					t.Errorf("%v, jitter %g: the %s is off by %.2g, and on a regular grid by %.2g", c.counts, jitter, name, got, regular[name])
				}
			}
		}
	}
}

func TestASingleLineIsRefusedOrRight(t *testing.T) {
	targets := [][]float64{{0.5}, {0.3}}
	for jitter := 1e-9; jitter < 1; jitter *= 3 {
		points := uniform(2, 2, 300)
		floats.Scale(jitter, points[1])
		if operator, err := cloudOf(points).Interpolation(targets); err != nil {
			wantError(t, err, ppoly.ErrInvalid, "target 0 at (0.5, 0.3) has a degenerate")
		} else if got, want := operator.Apply(sample(points, wave()))[0], wave()(0.5, 0.3); math.Abs(got-want) > 0.3 {
			t.Errorf("jitter %g: %v for %v", jitter, got, want)
		}
	}
}

func TestClumpsDoNotMagnifyNoise(t *testing.T) {
	for _, size := range []float64{1e-10, 1e-5, 1e-3} {
		centres, points := grid(2, 12, 0.3), moved(uniform(3, 2, 144*15), size, 0)
		for axis := range points {
			floats.Add(points[axis], slices.Repeat(centres[axis], 15))
		}
		values, targets := sample(points, wave()), moved(uniform(4, 2, 200), 0.9, 0.05)
		floats.AddScaled(values, 1e-3, uniform(5, 1, len(values))[0])
		operator := ppoly.Must(cloudOf(points).Interpolation(targets, scatter.Order(3)))
		wantClose(t, fmt.Sprint("clumps of size ", size), operator.Apply(values), sample(targets, wave()), 0.01)
	}
}

func TestAPointBesideADenseClump(t *testing.T) {
	points, clump := grid(2, 15, 0.3), moved(uniform(6, 2, 500), 1e-5, 0.53)
	points = [][]float64{append(points[0], clump[0]...), append(points[1], clump[1]...)}
	slope := scatter.Partial(1, 0)
	wantClose(t, "slope", ppoly.Must(cloudOf(points).Derivative(slope)).Apply(sample(points, wave())), sample(points, wave(slope...)), 0.03)
}

func TestFarTargetsAreStillExtrapolated(t *testing.T) {
	for dim := 1; dim <= 3; dim++ {
		points, targets := uniform(9, dim, 1000), moved(uniform(10, dim, 30), 200, -100)
		f := polynomial(dim, 2, scatter.NewMonomial(1, make([]int, dim)...))
		operator := ppoly.Must(cloudOf(points).Interpolation(targets, scatter.Order(3)))
		wantClose(t, fmt.Sprint(dim, "-D"), operator.Apply(sample(points, f)), sample(targets, f), 1e-7)
	}
}

func TestOrdinaryCloudsKeepTheirNearestPoints(t *testing.T) {
	for dim, side := range map[int]int{1: 500, 2: 25, 3: 8} {
		random := uniform(7, dim, len(grid(dim, side, 0)[0]))
		for i, points := range [][][]float64{grid(dim, side, 0.35), random} {
			cloud, targets := cloudOf(points), moved(uniform(8, dim, 500), 1.1, -0.05)
			for order := 2; order <= 3; order++ {
				for operator, places := range map[scatter.Operator][][]float64{
					ppoly.Must(cloud.Interpolation(targets, scatter.Order(order))):               targets,
					ppoly.Must(cloud.Derivative(scatter.Laplacian(dim), scatter.Order(order-1))): points,
				} {
					row := -1
					widened := floats.Sum(sample(places, func(p ...float64) float64 {
						row++
						if got, _ := operator.Row(row); slices.Equal(got, cloud.Nearest(len(got), p...)) {
							return 0
						}
						return 1
					}))
					if allowed := 10 * float64(i); widened > allowed {
						t.Errorf("%d-D, %v: %v rows were widened, want at most %v", dim, operator, widened, allowed)
					}
				}
			}
		}
	}
}
