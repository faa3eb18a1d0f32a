package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func sameValue(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func TestOddPoints(t *testing.T) {
	xs := slices.Repeat([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -0x1p-60, 0.5, 1}, 5)
	for _, c := range []struct {
		f      ppoly.Poly
		inside float64
	}{{ppoly.BSpline(1), 1}, {ppoly.Poly{}, 0}} {
		want := slices.Repeat([]float64{math.NaN(), 0, 0, 0, 0, c.inside, c.inside}, 5)
		if got := c.f.Batch(xs); !slices.EqualFunc(got, want, sameValue) {
			t.Errorf("Batch gave %v, want %v", got, want)
		}
		for i, x := range xs {
			if got := c.f.At(x); !sameValue(got, want[i]) {
				t.Errorf("At(%v) = %v, want %v", x, got, want[i])
			}
		}
	}
}

// hardPoints returns every breakpoint with its two neighbours, special values, and random points in and around f.
func hardPoints(f ppoly.Poly) []float64 {
	rng, xs := seeded(5), []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e300, 0, math.Copysign(0, -1)}
	lo, hi := f.Bounds()
	for _, x := range f.Breaks() {
		xs = append(xs, x, math.Nextafter(x, math.Inf(1)), math.Nextafter(x, math.Inf(-1)), lo+(hi-lo)*(3*rng.Float64()-1))
	}
	rng.Shuffle(len(xs), func(i, j int) { xs[i], xs[j] = xs[j], xs[i] })
	return xs
}

// At is scalar Go, so this checks the vector loops or the kernel against it, bit for bit.
func TestEveryWayOfEvaluatingAgrees(t *testing.T) {
	for _, degree := range []int{0, 1, 2, 3, 4, 7, 40} {
		for name, f := range everyKind(seeded(6), 301, degree) {
			t.Run(fmt.Sprint(name, " of degree ", degree), func(t *testing.T) {
				xs := hardPoints(f)
				guarded := slices.Concat([]float64{7}, xs, []float64{7})
				inPlace := guarded[1 : len(xs)+1]
				f.BatchInto(inPlace, inPlace)
				if guarded[0] != 7 || guarded[len(xs)+1] != 7 {
					t.Error("BatchInto wrote outside dst")
				}
				for way, values := range map[string][]float64{"Batch": f.Batch(xs), "BatchInto": inPlace, "BatchArray": f.BatchArray(gpu.NewArray(xs)).Slice()} {
					for i, x := range xs {
						if want := f.At(x); !sameValue(values[i], want) {
							t.Fatalf("%s gave %v at %v, and At %v", way, values[i], x, want)
						}
					}
				}
			})
		}
	}
}

func TestEachBreakpointOpensItsCell(t *testing.T) {
	for name, f := range everyKind(seeded(7), 1000, 0) {
		for i, row := range f.Legendre() {
			if last := math.Nextafter(f.Break(i+1), math.Inf(-1)); f.At(f.Break(i)) != row[0] || f.At(last) != row[0] && f.Break(i+1) != 0 {
				t.Fatalf("%s: cell %d does not reach from %v to %v", name, i, f.Break(i), last)
			}
		}
	}
}

func TestNoPoints(t *testing.T) {
	if f := ppoly.BSpline(3); len(f.Batch(nil)) != 0 || f.BatchArray(gpu.Array{}).Len() != 0 {
		t.Error("values came from no points")
	}
}

func TestAtAllocatesNothing(t *testing.T) {
	for name, f := range everyKind(seeded(8), 50, 3) {
		if allocations := testing.AllocsPerRun(100, func() { f.At(0.4) }); allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

// So many points take a GPU's shared-memory kernel and its staged transfers.
func TestMillionsOfPoints(t *testing.T) {
	xs := gpu.Linspace(-1.5, 2.5, 1<<22+1<<21+5).Slice()
	for _, degree := range []int{2, 3, 10, 15, 16, 23, 40} {
		for name, f := range everyKind(seeded(9), min(1000, 12000/degree), degree) {
			values := f.Batch(xs)
			for i := len(xs) - 1; i >= 0; i -= 97 {
				if want := f.At(xs[i]); values[i] != want {
					t.Fatalf("%s of degree %d: got %v at %v, want %v", name, degree, values[i], xs[i], want)
				}
			}
		}
	}
}

// On a long uneven list, a GPU guesses each point's cell and walks on from there.
func TestMillionsOfPointsOnLongUnevenMeshes(t *testing.T) {
	rng, sum := seeded(10), 0.0
	for name, at := range map[string]func(i float64) float64{
		"jittered":  func(i float64) float64 { return i + 0.95*rng.Float64() },
		"random":    func(float64) float64 { sum += rng.ExpFloat64(); return sum },
		"graded":    func(i float64) float64 { return math.Exp(i / 4000) },
		"clustered": func(i float64) float64 { return math.Floor(i/50) + math.Mod(i, 50)*1e-6 },
	} {
		for _, cells := range []int{1 << 15, 300_001} {
			f := randomBetween(rng, breaksBy(cells, at), 1)
			xs := hardPoints(f)
			values := f.BatchArray(gpu.NewArray(slices.Repeat(xs, 1+1<<22/len(xs)))).Slice()
			for i, x := range xs {
				if got, want := values[len(values)-len(xs)+i], f.At(x); !sameValue(got, want) {
					t.Fatalf("%s, %d cells: got %v at %v, want %v", name, cells, got, x, want)
				}
			}
		}
	}
}
