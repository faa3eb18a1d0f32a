package kdtree

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomTree(r *rand.Rand, n int) (*Tree, []Point) {
	points := make([]Point, n)
	for i := range points {
		points[i] = Point{r.Float64(), r.Float64()}
	}
	return New(n, func(i int) Point { return points[i] }), points
}

func TestSpacedPointsAreApartAndLeaveNoGaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tree, points := randomTree(r, 3000)
	found := make([]Neighbour, 12)
	for _, spacing := range []float64{0, 0.01, 0.05, 0.15} {
		target := Point{r.Float64(), r.Float64()}
		if !tree.Spaced(found, target, spacing) {
			t.Fatalf("too few at spacing %v", spacing)
		}
		for i, p := range points {
			within := func(distance float64) bool {
				return slices.ContainsFunc(found, func(n Neighbour) bool {
					return int(n.Index) != i && squaredDistance(&p, &points[n.Index]) < distance*distance
				})
			}
			taken := slices.ContainsFunc(found, func(n Neighbour) bool { return int(n.Index) == i })
			distance := math.Sqrt(squaredDistance(&p, &target))
			if taken && within(spacing) || !taken && !within(2*spacing) && distance+spacing < math.Sqrt(found[11].Squared) ||
				distance < math.Sqrt(found[0].Squared) {
				t.Errorf("spacing %v: point %d is wrongly taken or left", spacing, i)
			}
		}
	}
	if tree.Spaced(found, Point{}, 0.6) {
		t.Error("found 12 points 0.6 apart in the unit square")
	}
}

func TestAnyBeyondAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	tree, points := randomTree(r, 200)
	for _, from := range points {
		target := Point{1.4*r.Float64() - 0.2, 1.4*r.Float64() - 0.2}
		want := slices.ContainsFunc(points, func(p Point) bool {
			return math.Cos(math.Atan2(p[1]-target[1], p[0]-target[0])-math.Atan2(target[1]-from[1], target[0]-from[0])) > 0.5
		})
		if tree.AnyBeyond(target, from) != want {
			t.Errorf("beyond %v from %v: want %v", target, from, want)
		}
	}
}
