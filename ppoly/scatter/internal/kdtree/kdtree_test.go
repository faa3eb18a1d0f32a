package kdtree

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shapes := map[string]func() Point{
		"line":      func() Point { return Point{r.Float64()} },
		"cube":      func() Point { return Point{r.Float64(), r.Float64(), r.Float64()} },
		"ties":      func() Point { return Point{float64(r.IntN(5)), float64(r.IntN(5))} },
		"one place": func() Point { return Point{1, 2, 3} },
		"clustered": func() Point {
			size := math.Ldexp(1, -r.IntN(60))
			return Point{size * r.NormFloat64(), size * r.NormFloat64(), size * r.NormFloat64()}
		},
	}
	for name, draw := range shapes {
		for _, n := range []int{1, 2, 16, 17, 33, 1000} {
			r = rand.New(rand.NewPCG(uint64(n), 2))
			points := make([]Point, n+200)
			for i := range points {
				points[i] = draw()
			}
			at, k := func(i int) Point { return points[i] }, min(n, 40)
			results := make([][]Neighbour, len(points))
			New(n, at).Each(len(points), k, at, func(i int, found []Neighbour) { results[i] = slices.Clone(found) })
			for i, found := range results {
				squares := make([]float64, n)
				for j := range squares {
					for axis, x := range points[i] {
						squares[j] += (x - points[j][axis]) * (x - points[j][axis])
					}
				}
				sorted, seen := slices.Sorted(slices.Values(squares)), map[int32]bool{}
				for j, want := range sorted[:k] {
					got := found[j]
					if seen[got.Index] || squares[got.Index] != want || math.Abs(got.Squared-want) > 1e-15*want {
						t.Fatalf("%s, %d points: neighbour %d of target %d is %v, want one at %v", name, n, j, i, got, want)
					}
					seen[got.Index] = true
				}
			}
		}
	}
}
