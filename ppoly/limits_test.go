package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestLimits(t *testing.T) {
	f := analysisSteps([]float64{1, 1}, []float64{5, 2})
	for x, want := range map[float64][]float64{-1: {0, 0}, 0: {0, 1}, 0.5: {1.5, 1.5}, 1: {2, 5}, 2: {7, 0}, math.Inf(1): {0, 0}} {
		left, right := f.Limits(x)
		analysisSame(t, fmt.Sprint("at ", x), []float64{left, right}, want, 0)
	}
	if left, right := f.Limits(math.NaN()); !math.IsNaN(left) || !math.IsNaN(right) || !math.IsNaN(f.DerivativeAt(5, math.NaN())) {
		t.Error("NaN does not give NaN")
	}
}

func TestDerivativeAt(t *testing.T) {
	for n, want := range []float64{1.8439180956343422, 1.6904553303294723, -3.993989420190792, -3.8686999499356456, 0} {
		near(t, fmt.Sprint("SciPy's derivative ", n), analysisSpline().DerivativeAt(n, 1.7), want, 1e-14)
	}
	for name, f := range everyKind(seeded(4), 4, 9) {
		truth := oracle(f)
		for n := range 11 {
			for _, x := range append(probes(f), f.Breaks()...) {
				near(t, fmt.Sprint(name, ": derivative ", n), f.DerivativeAt(n, x), truth.At(x), 1e-11*math.Abs(truth.At(x)))
			}
			truth = truth.D()
		}
	}
	tiny := analysisCell(0, 1e-200, 0, 0, 1e-300)
	near(t, "on a narrow cell", tiny.DerivativeAt(2, 0), 2e100, 1e86)
}

func TestJumps(t *testing.T) {
	f := analysisSteps([]float64{1, 1, 0}, []float64{-3, 3, 0}, []float64{0, 1, 0}, []float64{1 + 0x1p-40, 0, 0}, []float64{0.1, 0.2, -0.3})
	jumps := f.Jumps()
	var flat []float64
	var crossings []bool
	for _, j := range jumps {
		flat, crossings = append(flat, j.X, j.Left, j.Right), append(crossings, j.ChangesSign())
	}
	analysisSame(t, "jumps", flat, []float64{0, 0, 1, 1, 2, -3, 3, 1, 1 + 0x1p-40, 4, 1 + 0x1p-40, 0.1}, 1e-16)
	if !slices.Equal(crossings, []bool{false, true, false, false}) {
		t.Errorf("changes of sign: %v", crossings)
	}
	for _, g := range []ppoly.Poly{f.MulScalar(1e-300), f.MulScalar(1e300), f.T(1 << 40)} {
		if got := g.Jumps(); len(got) != len(jumps) || !got[1].ChangesSign() {
			t.Errorf("scaled or moved, the jumps are %v", got)
		}
	}
}

func TestJumpsIgnoreRounding(t *testing.T) {
	rng, n4 := seeded(6), ppoly.BSpline(4)
	continuous := map[string]ppoly.Poly{
		"N100":         ppoly.BSpline(100),
		"fine N8":      ppoly.BSpline(8).Upscale(9),
		"N4″":          n4.Upscale(10).D().D(),
		"mixed meshes": n4.Stretch(0.1).Shift(1000.3).Add(n4.Stretch(0.3).Shift(1000.1)),
		"product":      n4.Mul(n4.Shift(0.3)),
	}
	for name, f := range everyKind(rng, 12, 3) {
		continuous[name] = f.Convolution(ppoly.Box(0, 0.37))
	}
	for name, f := range continuous {
		if jumps := f.Jumps(); len(jumps) > 0 {
			t.Errorf("%s: %d jumps, the first %v", name, len(jumps), jumps[0])
		}
	}
}
