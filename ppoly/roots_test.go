package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// analysisCell returns one cell on [lo, hi], from powers of t.
func analysisCell(lo, hi float64, powers ...float64) ppoly.Poly {
	return ppoly.Must(ppoly.FromBreaks([]float64{lo, hi}, [][]float64{powers}))
}

// analysisSteps returns cells of width 1 from 0 on.
func analysisSteps(rows ...[]float64) ppoly.Poly {
	return ppoly.Must(ppoly.New(ppoly.Piece{B: len(rows)}, rows))
}

// analysisProduct returns Π (x − root) on [0, 1].
func analysisProduct(roots ...float64) ppoly.Poly {
	f := ppoly.Box(0, 1)
	for _, root := range roots {
		f = f.Mul(analysisCell(0, 1, -root, 1))
	}
	return f
}

// analysisExpanded is analysisProduct given in powers, whose terms cancel.
func analysisExpanded(roots ...float64) ppoly.Poly {
	powers := []float64{1}
	for _, root := range roots {
		powers = append([]float64{0}, powers...)
		for k := range len(powers) - 1 {
			powers[k] -= root * powers[k+1]
		}
	}
	return analysisCell(0, 1, powers...)
}

// analysisSpline returns SciPy's CubicSpline([0, .7, 1.1, 2.3, 3], [.5, -1, .25, 2, -.75]).
func analysisSpline() ppoly.Poly {
	return ppoly.Must(ppoly.FromBreaks([]float64{0, 0.7, 1.1, 2.3, 3}, [][]float64{
		{0.5, -5.867965153648792, 5.654294218367447, -1.286329064718654},
		{-1.0, 0.9037920508172226, 0.5862227017833423, -0.2400147526005648},
		{0.25, 4.068579589746636, -1.204394004165171, -1.1141855855814653},
		{2.0, -0.9816130189413929, -1.547226300587285, -0.221160680471322},
	}))
}

// analysisHermite returns the C1 cubic with the given values and slopes at the integers from 0 on.
func analysisHermite(values, slopes []float64) ppoly.Poly {
	rows := make([][]float64, len(values)-1)
	for i := range rows {
		rise := values[i+1] - values[i]
		rows[i] = []float64{values[i], slopes[i], 3*rise - 2*slopes[i] - slopes[i+1], slopes[i] + slopes[i+1] - 2*rise}
	}
	return analysisSteps(rows...)
}

// analysisNoise returns the cubic spline through normal samples.
func analysisNoise(cells int) ppoly.Poly {
	rng := seeded(11)
	values, slopes := make([]float64, cells+1), make([]float64, cells+1)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	for range 32 {
		for i := 1; i < cells; i++ {
			slopes[i] = (3*(values[i+1]-values[i-1]) - slopes[i-1] - slopes[i+1]) / 4
		}
	}
	return analysisHermite(values, slopes)
}

func analysisSame(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: %d values %v, want %d: %v", name, len(got), got[:min(len(got), 12)], len(want), want[:min(len(want), 12)])
		return
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Errorf("%s: value %d is %v, want %v within %g", name, i, got[i], want[i], tolerance)
			return
		}
	}
}

func TestRootsOfSmallCases(t *testing.T) {
	for name, c := range map[string]struct {
		f    ppoly.Poly
		want []float64
	}{
		"on a knot":               {analysisSteps([]float64{-1, 1}, []float64{0, 1}), []float64{1}},
		"double":                  {analysisCell(0, 1, 0.25, -1, 1), []float64{0.5}},
		"double, on a knot":       {analysisCell(0, 1, 0.25, -1, 1).Upscale(1), []float64{0.5}},
		"at both bounds":          {analysisCell(0.1, 0.7, 0, 1, -1), []float64{0.1, 0.7}},
		"a near miss":             {analysisCell(0, 1, 0.25+1e-13, -1, 1), nil},
		"a jump over zero":        {analysisSteps([]float64{-1}, []float64{1}), nil},
		"only limits before them": {analysisSteps([]float64{-1, 1}, []float64{-1, 1}), []float64{2}},
		"values after jumps":      {analysisSteps([]float64{0, 1}, []float64{0, 1}), []float64{0, 1}},
		"padded degree":           {analysisCell(0, 1, -1, 4, 0, 0, 0, 0, 0), []float64{0.25}},
		"no cells":                {ppoly.Poly{}, nil},
		"zero":                    {ppoly.Zero(ppoly.Piece{B: 3}, 5), nil},
	} {
		analysisSame(t, name, c.f.Roots(), c.want, 0)
	}
}

func TestRootsAgreeWithSciPy(t *testing.T) {
	f := analysisSpline()
	analysisSame(t, "roots", f.Roots(), []float64{0.06541027495989941, 1.0271458157970985, 2.879762077503739}, 2e-15)
	analysisSame(t, "f = 1", f.Solve(1), []float64{1.3376995418329698, 2.674033240123957}, 2e-15)
}

func TestRootsOfHighMultiplicity(t *testing.T) {
	for _, root := range []float64{0, 0.01, 0.3, 0.5, 0.77, 1} {
		for m := 2; m <= 40; m++ {
			name, roots := fmt.Sprintf("(x − %v)^%d", root, m), slices.Repeat([]float64{root}, m)
			f := analysisProduct(roots...)
			analysisSame(t, name, f.Roots(), roots[:1], 1e-12)
			if m > 10 {
				continue
			}
			analysisSame(t, name+" in powers", analysisExpanded(roots...).Roots(), roots[:1], 1e-12)
			for _, levels := range []int{1, 2, 3, 6, 10} {
				analysisSame(t, fmt.Sprint(name, " on level ", levels), f.Upscale(levels).Roots(), roots[:1], math.Pow(1e-14, 1/float64(m)))
			}
		}
	}
	mixed := []float64{0.1, 0.1, 0.4, 0.4, 0.4, 0.6, 0.9, 0.9, 0.9, 0.9}
	analysisSame(t, "mixed", analysisProduct(mixed...).Roots(), []float64{0.1, 0.4, 0.6, 0.9}, 1e-12)
	analysisSame(t, "mixed, in powers", analysisExpanded(mixed...).Roots(), []float64{0.1, 0.4, 0.6, 0.9}, 1e-9)
}

func TestRootsThatAreCloseStayApart(t *testing.T) {
	for _, roots := range [][]float64{{0.3, 0.3 + 2e-7}, {0.5 - 1e-7, 0.5 + 1e-7}, {0.3, 0.3001, 0.3002}, {0.1, 0.4, 0.4 + 1e-5, 0.7, 0.9}} {
		f := analysisProduct(roots...)
		analysisSame(t, fmt.Sprint(roots), f.Roots(), roots, 1e-8)
		analysisSame(t, fmt.Sprint(roots, " on a finer mesh"), f.Upscale(4).Roots(), roots, 1e-8)
	}
}

func TestRootsOfLegendrePolynomials(t *testing.T) {
	legendre := func(n int) ppoly.Poly {
		return ppoly.Must(ppoly.FromBreaksLegendre([]float64{-1, 1}, [][]float64{append(make([]float64, n), 1)}))
	}
	for _, n := range []int{4, 5, 16, 17, 127, 200, 255} {
		if got := len(legendre(n).Roots()); got != n {
			t.Fatalf("P_%d has %d roots", n, got)
		}
	}
	r := legendre(200).Roots()
	analysisSame(t, "scipy.special.roots_legendre(200)", []float64{r[0], r[1], r[57], r[100], r[199]},
		[]float64{-0.99992807128507, -0.9996210312809364, -0.6177837683105758, 0.007834291142306401, 0.99992807128507}, 5e-16)
	analysisSame(t, "double roots of P_127²", legendre(127).Pow(2).Roots(), legendre(127).Roots(), 1e-14)
}

func TestRootsOfBSplinesAreTheirEnds(t *testing.T) {
	for _, order := range []int{2, 3, 4, 5, 6, 8, 11, 16, 20, 30, 45, 60, 100, 150} {
		f, n := ppoly.BSpline(order), float64(order)
		analysisSame(t, fmt.Sprint("N", order), f.Roots(), []float64{0, n}, 0)
		if order > 2 {
			analysisSame(t, fmt.Sprint("N", order, "′"), f.D().Roots(), []float64{0, n / 2, n}, 1e-12)
		}
		for _, levels := range []int{1, 2, 3, 5, 8} {
			if order <= 30 {
				analysisSame(t, fmt.Sprint("N", order, " on level ", levels), f.Upscale(levels).Roots(), []float64{0, n}, 0)
			}
		}
	}
	// Each of these cells is cut from one whose values span more digits than float64 has.
	analysisSame(t, "N40 on level 4", ppoly.BSpline(40).Upscale(4).Roots(), []float64{0, 40}, 0)
	// The first cells of N256 underflow.
	if f := ppoly.BSpline(256); len(f.Roots()) != 0 || len(f.Plateaus(0)) != 2 {
		t.Errorf("N256 has roots %v and zero stretches %v", f.Roots(), f.Plateaus(0))
	}
}

func TestRootsAreThoseOfTheExactFunction(t *testing.T) {
	rng := seeded(5)
	for _, degree := range []int{1, 2, 3, 4, 7, 20} {
		for name, f := range everyKind(rng, 8, degree) {
			roots, truth := f.Roots(), oracle(f)
			for _, x := range roots {
				if truth.At(x-1e-13)*truth.At(x+1e-13) > 0 {
					t.Errorf("%s, degree %d: no change of sign at %v", name, degree, x)
				}
			}
			for i := range f.Len() {
				xs := breaksBy(500, func(k float64) float64 { return f.Break(i) + (k+0.01)/500.02*(f.Break(i+1)-f.Break(i)) })
				ys := f.Batch(xs)
				for k := 1; k < len(xs); k++ {
					from, _ := slices.BinarySearch(roots, xs[k-1])
					to, _ := slices.BinarySearch(roots, xs[k])
					if (ys[k-1]*ys[k] < 0) != ((to-from)%2 == 1) {
						t.Errorf("%s, degree %d: %d roots between values %v and %v", name, degree, to-from, ys[k-1], ys[k])
					}
				}
			}
		}
	}
}

func TestRootsIgnoreAmplitudeAndPosition(t *testing.T) {
	for name, f := range map[string]ppoly.Poly{
		"noise":     analysisNoise(200),
		"multiple":  analysisProduct(0.2, 0.2, 0.7, 0.7, 0.7).Upscale(2),
		"degree 60": randomOn(seeded(2), ppoly.Piece{B: 2}, 60),
	} {
		want := f.Roots()
		for _, c := range []float64{1e-300, -1e-150, 1e150, 1e300, 1e307} {
			analysisSame(t, fmt.Sprint(name, " times ", c), f.MulScalar(c).Roots(), want, 1e-12)
		}
		for i := range want {
			want[i] += 1 << 40
		}
		analysisSame(t, name+" far away", f.T(1<<40).Roots(), slices.Compact(want), 0x1p-12)
	}
}

func TestRootsWhereAmplitudeVaries(t *testing.T) {
	var lines, bubbles [][]float64
	var middles, halves []float64
	for i := range 30 {
		a := math.Pow(10, float64(290-20*i))
		lines, bubbles = append(lines, []float64{-a / 2, a}), append(bubbles, []float64{0, a, -3 * a, 2 * a})
		middles, halves = append(middles, float64(i)+0.5), append(halves, float64(i), float64(i)+0.5)
	}
	analysisSame(t, "with jumps", analysisSteps(lines...).Roots(), middles, 0)
	analysisSame(t, "continuous", analysisSteps(bubbles...).Roots(), append(halves, 30), 1e-13)

	var values, slopes, multiples []float64
	for x := 0.0; x <= 600; x++ {
		values, slopes = append(values, math.Exp(-x)*math.Sin(x)), append(slopes, math.Exp(-x)*(math.Cos(x)-math.Sin(x)))
		if x*math.Pi < 600 {
			multiples = append(multiples, x*math.Pi)
		}
	}
	analysisSame(t, "exp(−x)·sin(x)", analysisHermite(values, slopes).Roots(), multiples, 0.02)
}

func TestPlateaus(t *testing.T) {
	flat := func(f ppoly.Poly, c float64) (ends []float64) {
		for _, p := range f.Plateaus(c) {
			ends = append(ends, p[:]...)
		}
		return ends
	}
	hat, f := ppoly.BSpline(2), analysisSpline()
	apart := hat.Add(hat.T(5))
	analysisSame(t, "between two hats", flat(apart, 0), []float64{2, 5}, 0)
	analysisSame(t, "roots beside it", apart.Roots(), []float64{0, 7}, 0)
	analysisSame(t, "f − f", flat(f.Sub(f), 0), []float64{0, 3}, 0)
	analysisSame(t, "no cells", flat(ppoly.Poly{}, 0), nil, 0)

	unity := ppoly.BSpline(6).Convolution(ppoly.Box(0, 20))
	analysisSame(t, "a smoothed box at 1", flat(unity, 1), []float64{6, 20}, 0)
	analysisSame(t, "isolated solutions there", unity.Solve(1), nil, 0)

	for _, cells := range []int{3, 4, 10, 40} {
		g := randomOn(seeded(3), ppoly.Piece{B: cells}, 2).MulScalar(0.7)
		noisy := hat.Add(g).Add(g.MulScalar(0.3)).Sub(g.MulScalar(1.3))
		analysisSame(t, "noise beside a hat", flat(noisy, 0), []float64{2, float64(cells)}, 0)
		analysisSame(t, "roots beside noise", noisy.Roots(), []float64{0}, 0)
	}
}

func TestRootsIgnoreTheNoiseOfAnFFT(t *testing.T) {
	bump := ppoly.BSpline(12).Upscale(11) // too many cells for the direct sum
	f := bump.Convolution(bump)
	for _, x := range f.Roots() {
		if x != 0 && x != 24 {
			t.Errorf("a root at %v", x)
		}
	}
	xs, _ := f.LocalMaxima()
	analysisSame(t, "maxima", xs, []float64{12}, 1e-9)
	if jumps := f.Jumps(); len(jumps) > 0 {
		t.Errorf("%d jumps, the first %v", len(jumps), jumps[0])
	}
}

func TestRootsOnEveryKnotOfALargeMesh(t *testing.T) {
	const cells = 20000
	values, slopes := make([]float64, cells+1), make([]float64, cells+1)
	for i := range slopes {
		slopes[i] = float64(1-2*(i%2)) * 0.3
	}
	f := analysisHermite(values, slopes).Stretch(0.1).Shift(-7.3)
	analysisSame(t, "roots", f.Roots(), f.Breaks(), 0)
}

func TestAnalysisRefusesBadArguments(t *testing.T) {
	f := ppoly.BSpline(3)
	isFault(t, ppoly.Try(func() { f.Solve(math.NaN()) }), ppoly.ErrInvalid, "Solve", "NaN")
	isFault(t, ppoly.Try(func() { f.Plateaus(math.Inf(1)) }), ppoly.ErrInvalid, "Plateaus", "Inf")
	isFault(t, ppoly.Try(func() { f.DerivativeAt(-1, 0) }), ppoly.ErrInvalid, "DerivativeAt", "-1")
	isFault(t, ppoly.Try(func() { f.Moment(-1, 0) }), ppoly.ErrInvalid, "Moment", "-1")
	isFault(t, ppoly.Try(func() { f.Moment(256, 0) }), ppoly.ErrTooLarge, "Moment", "256")
	isFault(t, ppoly.Try(func() { f.Moment(1, math.NaN()) }), ppoly.ErrInvalid, "Moment", "centre")
	isFault(t, ppoly.Try(func() { f.Moment(2, 1e200) }), ppoly.ErrTooLarge, "Moment", "overflows")
}

func BenchmarkAnalysis(b *testing.B) {
	f := analysisNoise(1 << 20)
	g := f.T(1)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Roots", func() { f.Roots() }},
		{"Max", func() { f.Max() }},
		{"LocalMaxima", func() { f.LocalMaxima() }},
		{"Abs", func() { f.Abs() }},
		{"Maximum", func() { f.Maximum(g) }},
		{"NormL1", func() { f.NormL1() }},
		{"Moment", func() { f.Moment(2, 0) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}

func TestRootsWhereAFunctionTouchesALevel(t *testing.T) {
	rng := seeded(17)
	for range 300 {
		root, levels := 0.02+0.96*rng.Float64(), rng.IntN(9)
		f := analysisExpanded(root, root, -1-rng.Float64()).Stretch(0.7).Upscale(levels)
		analysisSame(t, fmt.Sprint("a double root on level ", levels), f.Roots(), []float64{0.7 * root}, 1e-12)

		g := randomBetween(rng, []float64{0, 0.3, 1}, 1+rng.IntN(6)).Convolution(ppoly.BSpline(2)).Upscale(levels)
		if x, y := g.Max(); y > 1e-3 {
			analysisSame(t, fmt.Sprint("the maximum on level ", levels), g.Solve(y), []float64{x}, 1e-9)
		}
	}
}

func TestRootsFarOutInAPreciseTail(t *testing.T) {
	f := analysisCell(0, 1, 0, 1).Upscale(14).Pow(8)
	analysisSame(t, "x⁸ = 1e-24", f.Solve(1e-24), []float64{1e-3}, 1e-17)
}
