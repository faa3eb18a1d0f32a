package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestProjectMatchesTheOracle(t *testing.T) {
	for name, f := range everyKind(seeded(1), 9, 3) {
		for _, degree := range []int{0, 2, 5} {
			for _, p := range []ppoly.Piece{{D: -2, A: -1, B: 1}, {D: 1, A: -5, B: 6}, {D: 5, A: 3, B: 14}} {
				g := f.Project(p, degree)
				agree(t, fmt.Sprint(name, p, degree), g, oracle(f).Project(g.Breaks(), degree).At, 2e-14)
				if g.Support() != p || g.Degree() != degree {
					t.Errorf("degree %d on %v, want %d on %v", g.Degree(), g.Support(), degree, p)
				}
			}
			breaks := []float64{-4, -3, f.Break(0), f.Break(2), 0.9, 0.9 + 1e-9, 7}
			g := ppoly.Must(f.ProjectBreaks(breaks, degree))
			agree(t, fmt.Sprint(name, " on breaks ", degree), g, oracle(f).Project(breaks, degree).At, 2e-14)
		}
	}
}

func TestProjectLeavesAnOrthogonalRest(t *testing.T) {
	rng := seeded(2)
	for _, c := range []struct{ cells, from, onto, to int }{{50_000, 2, 1, 6}, {40_000, 1, 30_001, 2}, {5, 3, 40_000, 1}, {7, 90, 3, 255}} {
		f := everyKind(rng, c.cells, c.from)["uneven"]
		breaks := breaksBy(c.onto, func(i float64) float64 { return 3*i/float64(c.onto) - 0.9 })
		g, test := ppoly.Must(f.ProjectBreaks(breaks, c.to)), randomBetween(rng, breaks, c.to)
		near(t, fmt.Sprint("⟨g, test⟩ for ", c), g.Dot(test), f.Dot(test), 1e-14*f.Norm()*test.Norm())
	}
}

func TestProjectAGoFunction(t *testing.T) {
	kinked := func(x float64) float64 { return math.Abs(x-0.3) + oneIf(x >= 0.6) }
	same := ppoly.Must(ppoly.FromBreaks([]float64{0, 0.3, 0.6, 1}, [][]float64{{0.3, -0.3}, {0, 0.3}, {1.3, 0.4}}))
	g := ppoly.Must(ppoly.Project(kinked, ppoly.Piece{D: 2, B: 4}, 3))
	agree(t, "kinks inside cells", g, oracle(same).Project(g.Breaks(), 3).At, 4e-15)

	breaks := []float64{0, 0.1, 1.7, 4}
	means := ppoly.Must(ppoly.ProjectBreaks(math.Sqrt, breaks, 0))
	agree(t, "means of sqrt", means, func(x float64) float64 {
		i, _ := slices.BinarySearch(breaks, x)
		return (math.Pow(breaks[i], 1.5) - math.Pow(breaks[i-1], 1.5)) / 1.5 / (breaks[i] - breaks[i-1])
	}, 2e-15)
}

func TestProjectEdgeCases(t *testing.T) {
	f, unit := ppoly.BSpline(2), ppoly.Piece{B: 1}
	if g := (ppoly.Poly{}).Project(unit, 2); g.Len() != 1 || g.Norm() != 0 {
		t.Errorf("the zero function became %v", g)
	}
	if n := f.Project(ppoly.Piece{}, 2).Len() + ppoly.Must(ppoly.Project(math.Sin, ppoly.Piece{}, 2)).Len(); n != 0 {
		t.Errorf("no cells became %d", n)
	}
	isFault(t, ppoly.Try(func() { f.Project(unit, -1) }), ppoly.ErrInvalid, "Project", "degree")
	isFault(t, ppoly.Try(func() { f.Project(ppoly.Piece{B: 1 << 50}, 1) }), ppoly.ErrTooLarge, "Project")
	_, err := f.ProjectBreaks([]float64{1, 0}, 1)
	isFault(t, err, ppoly.ErrInvalid, "ProjectBreaks", "increase")
	_, err = ppoly.Project(math.Sin, ppoly.Piece{B: 1 << 50}, 1)
	isFault(t, err, ppoly.ErrTooLarge, "Project")
	_, err = ppoly.ProjectBreaks(math.Log, []float64{0, 1}, 1)
	isFault(t, err, ppoly.ErrInvalid, "ProjectBreaks", "x = 0")
}

func BenchmarkProjectMillion(b *testing.B) {
	f := ppoly.BSpline(4).Upscale(18).Stretch(0.9)
	for b.Loop() {
		f.Project(ppoly.Piece{D: 18, B: 1 << 20}, 3)
	}
}

func ExamplePoly_Project() {
	f := ppoly.Box(0.1, 0.75).Project(ppoly.Piece{D: 1, B: 2}, 0)
	fmt.Printf("%v %.2f %.2f\n", f.Dyadic(), f.At(0.25), f.At(0.75))
	// Output: true 0.80 0.50
}

func ExampleProject() {
	f := ppoly.Must(ppoly.Project(func(x float64) float64 { return x * x }, ppoly.Piece{B: 1}, 1))
	fmt.Printf("%.6f\n", f.Coeffs(0))
	// Output: [-0.166667 1.000000]
}
