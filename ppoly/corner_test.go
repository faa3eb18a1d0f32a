package ppoly_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// These tests put the kinks of Abs, Maximum and Minimum where float64 is coarse, so that they fall well between two values.

func TestAbsIsRightAtEveryFloatOfAFarMesh(t *testing.T) {
	for _, start := range []float64{0, 1e3, 1.7e9, -1.7e9} {
		for _, count := range []int{3, 3000} {
			x, y := make([]float64, count), make([]float64, count)
			for i := range x {
				x[i], y[i] = start+0.001*float64(i+i/2), math.Sin(2.5*float64(i)-1)
			}
			f := ppoly.Must(spline.Pchip(x, y))
			size := f.Abs()
			for _, cut := range size.Breaks()[1:size.Len()] {
				for _, at := range []float64{math.Nextafter(cut, math.Inf(-1)), cut} {
					if got, want := size.At(at), math.Abs(f.At(at)); !(math.Abs(got-want) < 1e-13) {
						t.Fatalf("from %v, %d samples: got %v at %v, want %v", start, count, got, at, want)
					}
				}
			}
			if count == 3 {
				if got, want := size.Sqrt().Pow(2).Integral(), f.NormL1(); !(math.Abs(got/want-1) < 1e-6) {
					t.Errorf("from %v: the square of the root has the integral %v, want %v", start, got, want)
				}
			}
		}
	}
}

// zigzag returns a function that changes sign near the middle of each cell, and the same one moved to the origin.
func zigzag(rng *rand.Rand, fit func(x, y []float64) (ppoly.Poly, error), start, spacing float64, count int) (far, near ppoly.Poly) {
	x, y := breaksBy(count-1, func(i float64) float64 { return start + spacing*i }), make([]float64, count)
	for i := range y {
		y[i] = (1 + rng.Float64()) * float64(1-i%2*2)
	}
	return ppoly.Must(fit(x, y)), ppoly.Must(fit(breaksBy(count-1, func(i float64) float64 { return x[int(i)] - start }), y))
}

var zigzagFits = map[string]func(x, y []float64) (ppoly.Poly, error){
	"lines":  func(x, y []float64) (ppoly.Poly, error) { return spline.Linear(x, y) },
	"cubics": func(x, y []float64) (ppoly.Poly, error) { return spline.Pchip(x, y) },
}

func TestExtremaAtKinksBetweenFloats(t *testing.T) {
	rng := seeded(31)
	for kind, fit := range zigzagFits {
		for _, start := range []float64{0, 1e3, 1.7e9, -1.7e9} {
			for _, spacing := range []float64{1e-5, 1e-3, 1, 3600} {
				for _, count := range []int{2, 9, 3000} {
					f, _ := zigzag(rng, fit, start, spacing, count)
					lo, hi := f.Bounds()
					level, plain := ppoly.Box(lo, hi).MulScalar(0.3), ppoly.Must(ppoly.FromBreaksLegendre(f.Breaks(), f.Legendre()))
					for name, c := range map[string]struct {
						g     ppoly.Poly
						least float64
					}{
						"Abs": {f.Abs(), 0}, "of plain rows": {plain.Abs(), 0}, "twice": {f.Abs().Abs(), 0}, "raised": {f.Abs().AddScalar(0.5), 0.5},
						"moved": {f.Abs().Shift(-start), 0}, "mirrored": {f.Abs().Stretch(-1), 0},
						"clipped below": {f.Maximum(level), 0.3}, "clipped above": {plain.Minimum(level).MulScalar(-1), -0.3},
					} {
						name = fmt.Sprint(kind, " ", name, []any{start, spacing, count})
						for _, scale := range []float64{1, 1e-280, 1e300} {
							_, least := c.g.MulScalar(scale).Min()
							_, most := c.g.MulScalar(-scale).Max()
							analysisSame(t, name, []float64{least / scale, -most / scale}, []float64{c.least, c.least}, 3e-14)
						}
						_, ys := c.g.LocalMinima()
						analysisSame(t, name+": local minima", ys, slices.Repeat([]float64{c.least}, max(len(ys), 1)), 3e-14)
					}
					_, least := ppoly.NewStack(f.Abs(), f.Maximum(level).Restrict(lo, hi)).Min()
					analysisSame(t, fmt.Sprint(kind, " in a stack", []any{start, spacing, count}), least, []float64{0, 0.3}, 3e-14)
				}
			}
		}
	}
}

func TestKinksBetweenFloatsAreAsAtTheOrigin(t *testing.T) {
	rng := seeded(32)
	for kind, fit := range zigzagFits {
		for _, spacing := range []float64{3e-5, 1e-3, 1} {
			f, f0 := zigzag(rng, fit, 1.7e9, spacing, 40)
			q, q0 := zigzag(rng, fit, 1.7e9, spacing, 40)
			g, g0, name := f.Maximum(q.MulScalar(-0.7)), f0.Maximum(q0.MulScalar(-0.7)), fmt.Sprint(kind, spacing)
			_, got := g.LocalMinima()
			_, want := g0.LocalMinima()
			analysisSame(t, name+": local minima", got, want, 1e-13)
			_, least := g.Min()
			near(t, name+": Min", least, slices.Min(want), 1e-13)
			analysisSame(t, name+": roots of Abs", f.Abs().Roots(), f.Roots(), 3e-7)
			for _, x := range g.Breaks()[1:g.Len()] {
				left, right := g.Limits(x)
				analysisSame(t, name+": limits", []float64{left, right}, slices.Repeat([]float64{g0.At(x - 1.7e9)}, 2), 1e-13)
			}
		}
	}
}

func TestEnvelopesAreRightAtEveryFloatOfNarrowCells(t *testing.T) {
	const start = 1.7e9
	rng, step := seeded(33), math.Nextafter(start, 2*start)-start
	for _, steps := range []int{1, 2, 5, 30} {
		for _, degree := range []int{1, 2, 3, 7} {
			for _, cells := range []int{1, 4, 2500} {
				breaks := []float64{start}
				for i := range cells {
					breaks = append(breaks, breaks[i]+step*float64(steps+rng.IntN(steps)))
				}
				f := ppoly.Must(ppoly.FromBreaksLegendre(breaks, randomRows(rng, cells, degree)))
				q := ppoly.Must(ppoly.FromBreaksLegendre(breaks, randomRows(rng, cells, 1)))
				abs, top, bottom := f.Abs(), f.Maximum(q), f.Minimum(q)
				for x := start; x <= breaks[cells]; x += step {
					a, b := f.At(x), q.At(x)
					if got := []float64{abs.At(x), top.At(x), bottom.At(x)}; !slices.EqualFunc(got, []float64{math.Abs(a), max(a, b), min(a, b)},
						func(got, want float64) bool { return math.Abs(got-want) < 1e-13 }) {
						t.Fatalf("%d cells of %d steps, degree %d: at %v the envelopes of %v and %v are %v", cells, steps, degree, x, a, b, got)
					}
				}
			}
		}
	}
}

func TestARootBesideABreakpointLeavesNothingNegative(t *testing.T) {
	x := []float64{1.7e9, 1.7e9 + 0.001, 1.7e9 + 0.002}
	for _, small := range []float64{1e-12, 1e-8, 1e-5, 2e-4, 3e-4, 6e-4, 1e-3} {
		for _, y := range [][]float64{{-1, small}, {small, -1}, {-1, small, 3}, {-1, small, 0.1}, {-1, small, -2}, {1, -small, 2}} {
			f := ppoly.Must(spline.Linear(x[:len(y)], y))
			size := f.Abs()
			for i, want := range y {
				near(t, fmt.Sprint(y, ": a sample"), size.At(x[i]), math.Abs(want), 1e-15)
			}
			if _, least := size.Min(); least < 0 || least > small+1e-15 {
				t.Errorf("%v: the least size is %v", y, least)
			}
		}
	}
}

// The smaller of these jumps are below the change over one float64 step, and look just like the gap at a cut.
func TestAJumpKeepsItsLimitsFarFromTheOrigin(t *testing.T) {
	for _, start := range []float64{1e3, 1.7e9} {
		for _, width := range []float64{1e-4, 1e-3, 0.1} {
			for _, jump := range []float64{-1, -0.01, -1e-3, -1e-6, -1e-10, 1e-10, 1e-6, 1e-3, 0.01, 1} {
				f := ppoly.Must(ppoly.FromBreaks([]float64{start, start + width, start + 2*width}, [][]float64{{0, 1}, {1 + jump, -0.5}}))
				for name, g := range map[string]ppoly.Poly{"as given": f, "with nothing to cut": f.AddScalar(1).Abs().AddScalar(-1), "stored": throughFile(t, f, "f.ppoly")} {
					left, right := g.Limits(start + width)
					_, most := g.Max()
					analysisSame(t, fmt.Sprint(name, []float64{start, width, jump}), []float64{left, right, most}, []float64{1, 1 + jump, max(1, 1+jump)}, 1e-15)
				}
			}
		}
	}
}

func throughFile(t *testing.T, f ppoly.Poly, name string) ppoly.Poly {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	return ppoly.Must(ppoly.Load(path))
}

func TestKinksBetweenFloatsSurviveOperationsAndFiles(t *testing.T) {
	fit, _ := zigzag(seeded(35), zigzagFits["cubics"], 1.7e9, 1e-3, 6)
	lo, hi := fit.Bounds()
	one := ppoly.Box(lo, hi)
	for kind, f := range map[string]ppoly.Poly{"a fit": fit, "plain rows": ppoly.Must(ppoly.FromBreaksLegendre(fit.Breaks(), fit.Legendre()))} {
		size := f.Abs()
		stack := ppoly.NewStack(size, size)
		for name, g := range map[string]ppoly.Poly{
			"sum": size.Add(ppoly.Box(lo-1, hi+1)).AddScalar(-1), "product": one.Mul(size), "combination": ppoly.Combine([]float64{1, 2}, []ppoly.Poly{size, size}),
			"power": size.AddScalar(1).Pow(3).AddScalar(-1), "restricted": size.Restrict(lo+1e-4, hi-1e-4), "moved": size.Shift(64).T(-32), "scaled": size.S(2),
			"zero outside": size.ZeroOutside(), "trimmed": firstOf(size.Trim(0)), "clipped": size.Minimum(one), "member": stack.Func(1), "mean": stack.Mean(),
			"composed": size.Exp().AddScalar(-1), "divided": ppoly.Must(size.Div(one)), "refitted": size.Refit(),
			"binary": throughFile(t, size, "f.ppoly"), "JSON": throughFile(t, size, "f.json"), "archive": throughFile(t, size, "f.npz"),
		} {
			_, least := g.Min()
			near(t, kind+", "+name, least, 0, 1e-12)
		}
	}
}

func firstOf(f ppoly.Poly, _ float64) ppoly.Poly { return f }

// The kinks of two functions often lie within a few floats of each other, or of a sample.
func TestChainsOfEnvelopesOnNoiseAreAsAtTheOrigin(t *testing.T) {
	const start, count = 1.7e9, 4000
	rng := seeded(34)
	for kind, fit := range zigzagFits {
		for _, spacing := range []float64{1e-4, 1e-3, 1} {
			x := breaksBy(count-1, func(i float64) float64 { return start + spacing*i })
			x0, y := breaksBy(count-1, func(i float64) float64 { return x[int(i)] - start }), randomRows(rng, 2, count-1)
			chains := func(x []float64) map[string]ppoly.Poly {
				f, g := ppoly.Must(fit(x, y[0])).Abs(), ppoly.Must(fit(x, y[1])).Abs()
				return map[string]ppoly.Poly{
					"upper": f.Maximum(g), "lower": f.Minimum(g), "distance": f.Sub(g).Abs(), "moved": f.Shift(-x[0]),
					"stacked": ppoly.NewStack(f, g).Func(1), "squared": f.Pow(2),
				}
			}
			far := chains(x)
			for name, want := range chains(x0) {
				got, at := far[name], x
				if name == "moved" {
					at = x0
				}
				name = fmt.Sprint(kind, " ", name, " ", spacing)
				analysisSame(t, name+": samples", got.Batch(at), want.Batch(x0), 1e-12)
				if plateaus := got.Plateaus(0); len(plateaus) > 0 {
					t.Errorf("%s: plateaus at %v", name, plateaus)
				}
				// Features a few floats apart may merge, which takes about one in a hundred at the finest spacing.
				near(t, name+": roots", float64(len(got.Roots())), float64(len(want.Roots())), count/50)
				near(t, name+": solutions", float64(len(got.Solve(0.33))), float64(len(want.Solve(0.33))), count/50)
				near(t, name+": peaks", float64(len(got.Peaks())), float64(len(want.Peaks())), count/50)
			}
		}
	}
}

func TestClippingWhatCrossesItsLimitsWithinOneFloat(t *testing.T) {
	for _, height := range []float64{1e3, 1e7, 1e9, 1e11} {
		f := ppoly.Must(spline.Linear([]float64{1.7e9, 1.7e9 + 1, 1.7e9 + 2}, []float64{-height, 2 * height, -3 * height}))
		level := func(c float64) ppoly.Poly { return f.MulScalar(0).AddScalar(c) }
		for lo, g := range map[float64]ppoly.Poly{0: f.Abs().Minimum(level(0.7)), -0.5: f.Maximum(level(-0.5)).Minimum(level(0.7))} {
			_, least := g.Min()
			if _, most := g.Max(); least < lo-1e-14*height || most > 0.7+1e-14*height || len(g.Plateaus(0)) > 0 {
				t.Errorf("height %v, clipped to [%v, 0.7]: from %v to %v, and zero on %v", height, lo, least, most, g.Plateaus(0))
			}
		}
	}
}

func TestKinksAFewFloatsApartStayApart(t *testing.T) {
	x := []float64{1.7e9, 1.7e9 + 0.001}
	f := ppoly.Must(spline.Linear(x, []float64{1, -1.0001})).Abs()
	for end := 2.003; end < 2.03; end += 0.001 {
		g := ppoly.Must(spline.Linear(x, []float64{2, -end})).Abs()
		_, least := f.Add(g).Min()
		near(t, fmt.Sprint("the least sum, to ", end), least, 1-2.0001*2/(2+end), 1e-14) // f at the root of g
		_, least = f.Minimum(g).Min()
		near(t, fmt.Sprint("the least minimum, to ", end), least, 0, 1e-14)
	}
}
