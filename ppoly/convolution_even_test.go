package ppoly_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

const unixTime = 1.7e9

func indexed(start, step float64, cells int) []float64 {
	return breaksBy(cells, func(i float64) float64 { return start + float64(i*step) })
}

func runningSum(start, step float64, cells int) []float64 {
	x := []float64{start}
	for i := range cells {
		x = append(x, x[i]+step)
	}
	return x
}

func ripple(n int) []float64 {
	return breaksBy(n-1, func(i float64) float64 { return 3 + math.Cos(i/7) })
}

func rippleOn(x []float64) ppoly.Poly { return ppoly.Must(spline.Cubic(x, ripple(len(x)))) }

func reloaded(t *testing.T, f ppoly.Poly, name string) ppoly.Poly {
	path := filepath.Join(t.TempDir(), name)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	return ppoly.Must(ppoly.Load(path))
}

// checkByDots convolves f and q, wants at most so many cells, and compares a few values with inner products. Those take
// the true breakpoints. The tolerance is relative to the product of the norms.
func checkByDots(t *testing.T, name string, f, q ppoly.Poly, maxCells int, tolerance float64) {
	t.Helper()
	var got ppoly.Poly
	if err := ppoly.Try(func() { got = f.Convolution(q) }); err != nil || got.Len() > maxCells {
		t.Errorf("%s: %d cells, want at most %d; error %v", name, got.Len(), maxCells, err)
		return
	}
	// At the origin the inner products round nothing more.
	a, b := f.Break(0), q.Break(0)
	f, q, got = f.Shift(-a), q.Shift(-b).Stretch(-1), got.Shift(-(a + b))
	for _, share := range []float64{0.003, 0.31, 0.5, 0.83} {
		x := share * got.Break(got.Len())
		near(t, fmt.Sprint(name, " at ", share), got.At(x), f.Dot(q.Shift(x)), tolerance*f.Norm()*q.Norm())
	}
}

func TestAMinuteOfTimeStampsHasAnAutocorrelation(t *testing.T) {
	const cells = 60_000
	for name, f := range map[string]ppoly.Poly{
		"Uniform":     ppoly.Must(spline.Uniform(unixTime, 1e-3, ripple(cells+1), 3, filter.Mirror)),
		"Cubic":       rippleOn(indexed(unixTime, 1e-3, cells)),
		"running sum": rippleOn(runningSum(0, 0.1, cells)),
	} {
		checkByDots(t, name, f, f.Stretch(-1), 2*cells, 1e-7)
		near(t, name+": the mass", f.Convolution(f).Integral()/(f.Integral()*f.Integral()), 1, 1e-7)
	}
}

func TestSamplesStayEvenThroughOtherOperations(t *testing.T) {
	const cells = 1000
	for _, c := range []struct {
		name            string
		x               []float64
		step, tolerance float64
	}{
		{"stamps", indexed(unixTime, 1e-3, cells), 1e-3, 1e-4},
		{"audio stamps", indexed(unixTime, 1.0/16000, cells), 1.0 / 16000, 2e-3},
		{"running sum", runningSum(0, 0.1, cells), 0.1, 1e-10},
		{"later running sum", runningSum(970, 0.1, cells), 0.1, 1e-9},
	} {
		f, lo, h := rippleOn(c.x).ZeroOutside(), c.x[0], c.step
		lattice := ppoly.Must(spline.Uniform(lo, h, ripple(cells+1), 3, filter.Mirror))
		moved := f.Shift(-lo)
		for name, g := range map[string]struct {
			ppoly.Poly
			lattices int // that the result's breakpoints may lie on
		}{
			"Shift":                {f.Shift(12.345), 1},
			"Shift to the origin":  {moved, 1},
			"two shifts":           {moved.Shift(0.1).Stretch(-1), 1},
			"t − t[0]":             {rippleOn(moved.Breaks()), 1},
			"Stretch":              {f.Stretch(-1), 1},
			"Restrict to samples":  {f.Restrict(lo+100*h, lo+900*h), 3},
			"Restrict":             {f.Restrict(lo+100.37*h, lo+900.71*h), 16},
			"Upscale":              {f.Upscale(1), 2},
			"Shift and Upscale":    {moved.Upscale(1), 2},
			"D":                    {f.D(), 1},
			"sum":                  {f.Add(f.D().MulScalar(h)), 1},
			"sum with an echo":     {f.Add(f.Shift(300 * h)), 1},
			"echo at the origin":   {moved.Add(moved.Shift(300 * h)), 1},
			"sum with a lattice":   {f.Add(lattice), 1},
			"sum across a gap":     {f.Add(f.Shift(1500 * h)), 6},
			"binary file":          {reloaded(t, f, "f.ppoly"), 1},
			"JSON after the Shift": {reloaded(t, moved, "f.json"), 1},
			"convolution":          {f.Convolution(rippleOn(indexed(0, h, 20))), 1},
		} {
			for _, q := range []ppoly.Poly{g.Stretch(-1), rippleOn(indexed(-50*h, h, 150)), rippleOn(indexed(0, 3*h, 40))} {
				checkByDots(t, fmt.Sprint(c.name, ", ", name, ", with ", q.Len()), g.Poly, q, g.lattices*(g.Len()+3*q.Len()), c.tolerance)
			}
		}
	}
}

func TestEvenToRoundingErrsOnlyByThatRounding(t *testing.T) {
	rng := seeded(51)
	for trial := range 40 {
		step := math.Pow(10, 12*rng.Float64()-6)
		start := step * math.Pow(10, 13*rng.Float64()) * float64(1-2*rng.IntN(2))
		cells, taps, multiple := 16+rng.IntN(25), 4+rng.IntN(16), 1+rng.IntN(3)
		x, roundings := indexed(start, step, cells), 8.0
		if trial%2 == 1 {
			x, roundings = runningSum(start, step, cells), float64(cells)
		}
		f := randomBetween(rng, x, rng.IntN(3))
		q := randomBetween(rng, indexed(-step, float64(multiple)*step, taps), rng.IntN(2))
		got, name := f.Convolution(q), fmt.Sprintf("trial %d, %d steps of %g from %g", trial, cells, step, start)
		if !slices.Equal(f.Breaks(), x) || got.Len() > cells+multiple*taps {
			t.Errorf("%s: the breakpoints changed, or the result has %d cells", name, got.Len())
		}
		// Random rows change by their whole size across a cell.
		agree(t, name, got, oracle(f).Convolution(oracle(q)).At, 1e-13+roundings*0x1p-52*math.Abs(start)/step)
	}
}

func TestUnevenSamplesAreNotTakenAsEven(t *testing.T) {
	const cells = 24
	rng := seeded(52)
	jittered := func(start, step, share float64) []float64 {
		return breaksBy(cells, func(i float64) float64 { return start + step*(i+share*rng.Float64()) })
	}
	spike := randomRows(rng, cells+1, 0)
	spike[11][0] = 1e14
	even := randomBetween(rng, indexed(0, 0.1, cells), 0)
	for name, f := range map[string]ppoly.Poly{
		"1% of jitter":         randomBetween(rng, jittered(0, 0.1, 0.01), 1),
		"1e-10 of jitter":      randomBetween(rng, jittered(0, 0.1, 1e-10), 1),
		"jittered time stamps": randomBetween(rng, jittered(unixTime, 1e-3, 0.01), 1).Shift(-unixTime),
		"a slow chirp":         randomBetween(rng, breaksBy(cells, func(i float64) float64 { return 0.1 * i * (1 + 1e-12*i) }), 1),
		"whole numbers":        randomBetween(rng, breaksBy(cells, func(i float64) float64 { return math.Round(1000.3 * i) }), 1),
		"a small shift":        even.Add(even.Shift(1e-11)),
		"a spike on a sliver":  ppoly.Must(ppoly.FromBreaksLegendre(slices.Insert(indexed(0, 0.125, cells), 12, 1.375+0x1p-50), spike)),
	} {
		q := randomBetween(rng, indexed(0, (f.Break(f.Len())-f.Break(0))/cells, 16), 0)
		got, want := f.Convolution(q), oracle(f).Convolution(oracle(q))
		xs := breaksBy(30, func(i float64) float64 { return (i + 0.4) / 31 * got.Break(got.Len()) })
		agreeAt(t, name, xs, got, want.At, 1e-13)
	}
}

func TestAnotherStepIsNotTakenAsTheSame(t *testing.T) {
	f := rippleOn(indexed(unixTime, 1e-3, 400))
	if got := f.Convolution(rippleOn(indexed(0, 1.0001e-3, 200))); got.Len() <= 600 {
		t.Errorf("%d cells: steps that part by 80 roundings were taken as one", got.Len())
	}
}

func TestRestrictingARunningSumAtItsSamplesKeepsItEven(t *testing.T) {
	f, kernel := rippleOn(runningSum(0, 0.1, 6000)), rippleOn(indexed(0, 0.1, 100))
	for _, lo := range []float64{0.3, 1, 2, 5, 10, 20, 50, 100} {
		checkByDots(t, fmt.Sprint("from ", lo), f.Restrict(lo, 500), kernel, 6000, 1e-10)
	}
}

func TestLongMeshesWithNoCommonStepAreRefusedByThatName(t *testing.T) {
	f := ppoly.Zero(ppoly.Piece{B: 1 << 20}, 0)
	isFault(t, ppoly.Try(func() { f.Convolution(f.Stretch(math.Sqrt2)) }), ppoly.ErrTooLarge, "Convolution", "no common cell width")
}

func TestARunningSumThatNeverBendsMeetsAKernelOfItsStep(t *testing.T) {
	kernel := rippleOn(indexed(0, 0.01, 300))
	checkByDots(t, "moved to the origin", rippleOn(runningSum(5000, 0.01, 2000)).Shift(-5000), kernel, 2300, 1e-9)
	checkByDots(t, "in Unix time", rippleOn(runningSum(unixTime, 0.01, 2000)), kernel, 2300, 1e-4)
}
