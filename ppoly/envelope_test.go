package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestAbsLeavesNoSlivers(t *testing.T) {
	third := analysisCell(0, 1, -1.0/3, 1).Abs()
	near(t, "∫|x − ⅓|", third.Integral(), 5.0/18, 2e-16)
	for name, c := range map[string]struct {
		f     ppoly.Poly
		cells int
	}{
		"x − ⅓":          {analysisCell(0, 1, -1.0/3, 1), 2},
		"root on a knot": {analysisCell(0, 0.6, -0.3, 0.6).Upscale(1), 2},
		"double root":    {analysisProduct(0.3, 0.3), 1},
		"triple root":    {analysisProduct(0.3, 0.3, 0.3), 2},
		"close roots":    {analysisProduct(0.3, 0.3+1e-6), 3},
		"near an end":    {analysisProduct(1e-9), 2},
		"N9":             {ppoly.BSpline(9).Upscale(4), 9 << 4},
		"spline":         {analysisSpline(), 7},
	} {
		for _, f := range []ppoly.Poly{c.f, c.f.MulScalar(1e-290), c.f.MulScalar(-1e300), c.f.T(1000)} {
			if once, twice := f.Abs().Len(), f.Abs().Abs().Len(); once != c.cells || twice != c.cells {
				t.Errorf("%s: %d cells, and %d after Abs again; want %d", name, once, twice, c.cells)
			}
		}
	}
	for _, shift := range []int{0, 1 << 20, 1 << 40} {
		f := analysisNoise(5000).T(shift)
		g := f.Abs()
		analysisSame(t, fmt.Sprint("Abs again at ", shift), g.Abs().Breaks(), g.Breaks(), 0)
		if jumps := g.Jumps(); len(jumps) != 2 && shift < 1<<40 {
			t.Errorf("at %d, |f| has %d jumps", shift, len(jumps))
		}
	}
}

func TestEnvelopesObeyTheirLaws(t *testing.T) {
	rng := seeded(21)
	for _, degree := range []int{0, 1, 3, 9} {
		others := everyKind(rng, 5, 2)
		for name, f := range everyKind(rng, 8, degree) {
			abs := f.Abs()
			agree(t, name+": Abs", abs, func(x float64) float64 { return math.Abs(f.At(x)) }, 1e-13)
			agree(t, name+": |f|² = f²", abs.Pow(2), f.Pow(2).At, 1e-13)
			near(t, name+": NormL1", f.NormL1(), abs.Integral(), 1e-14)
			near(t, name+": cells after Abs again", float64(abs.Abs().Len()), float64(abs.Len()), 0)
			for other, g := range others {
				g, label := g.Shift(1.25), name+" and "+other
				top, bottom := f.Maximum(g), f.Minimum(g)
				agree(t, label+": Maximum", top, func(x float64) float64 { return max(f.At(x), g.At(x)) }, 1e-12)
				agree(t, label+": Minimum", bottom, func(x float64) float64 { return min(f.At(x), g.At(x)) }, 1e-12)
				agree(t, label+": max + min = f + g", top.Add(bottom), f.Add(g).At, 1e-12)
			}
		}
	}
}

func TestEnvelopesSpanBothSupports(t *testing.T) {
	f, g := ppoly.Box(0, 1).MulScalar(-2), ppoly.Box(3, 4)
	points := []float64{0, 2, 4}
	analysisSame(t, "Maximum", f.Maximum(g).Batch(points), []float64{0, 0, 1}, 0)
	analysisSame(t, "Minimum", f.Minimum(g).Batch(points), []float64{-2, 0, 0}, 0)
	analysisSame(t, "breaks", f.Minimum(g).Breaks(), f.Add(g).Breaks(), 0)
	near(t, "the positive part", analysisProduct(0.25).Maximum(ppoly.Poly{}).Integral(), 9.0/32, 1e-16)
	huge := g.MulScalar(1.5e308)
	near(t, "a difference that overflows", huge.Maximum(huge.MulScalar(-1)).At(3), 1.5e308, 0)
}

func TestEnvelopesOfEqualFunctionsAddNoCell(t *testing.T) {
	f := analysisNoise(300)
	g := f.MulScalar(0.1).MulScalar(10)
	if top := f.Maximum(g); top.Len() != f.Len() || !top.Dyadic() {
		t.Errorf("%d cells from %d", top.Len(), f.Len())
	}
	top := f.Maximum(f.T(1))
	analysisSame(t, "Maximum again", top.Maximum(f).Breaks(), top.Breaks(), 0)
}
