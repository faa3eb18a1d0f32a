package ppoly_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestBadInputIsRefusedBeforeAnythingLargeIsAllocated(t *testing.T) {
	type piece = ppoly.Piece
	type rows = [][]float64
	f, nan, inf := ppoly.BSpline(4), math.NaN(), math.Inf(1)
	huge := f.MulScalar(1e200)
	invalid, tooLarge := ppoly.ErrInvalid, ppoly.ErrTooLarge
	for _, c := range []struct {
		kind  error
		words []string
		call  func()
	}{
		{invalid, []string{"New", "ragged", "row 1"}, func() { ppoly.Must(ppoly.New(piece{B: 2}, rows{{1, 2}, {3}})) }},
		{invalid, []string{"row 0 is empty"}, func() { ppoly.Must(ppoly.New(piece{B: 1}, rows{{}})) }},
		{invalid, []string{"coefficient 1 of row 0 is NaN"}, func() { ppoly.Must(ppoly.New(piece{B: 1}, rows{{1, nan}})) }},
		{invalid, []string{"FromLegendre", "-Inf"}, func() { ppoly.Must(ppoly.FromLegendre(piece{B: 1}, rows{{-inf}})) }},
		{invalid, []string{"B = 1", "A = 2"}, func() { ppoly.Must(ppoly.New(piece{A: 2, B: 1}, nil)) }},
		{invalid, []string{"1 rows", "1099511627776 cells"}, func() { ppoly.Must(ppoly.New(piece{B: 1 << 40}, rows{{1}})) }},
		{tooLarge, []string{"degree 256"}, func() { ppoly.Must(ppoly.New(piece{B: 1}, rows{make([]float64, 257)})) }},
		{tooLarge, []string{"overflow"}, func() { ppoly.Must(ppoly.New(piece{B: 1}, rows{{1.7e308, 1.7e308}})) }},
		{invalid, []string{"FromBreaks", "number 2 is 1 after 1"}, func() { ppoly.Must(ppoly.FromBreaks([]float64{0, 1, 1}, rows{{1}, {1}})) }},
		{invalid, []string{"breakpoint 1 is NaN"}, func() { ppoly.Must(ppoly.FromBreaks([]float64{0, nan}, rows{{1}})) }},
		{invalid, []string{"at least 2"}, func() { ppoly.Must(ppoly.FromBreaks([]float64{0}, nil)) }},
		{invalid, []string{"Box"}, func() { ppoly.Box(1, 0) }},
		{tooLarge, []string{"Box", "overflows"}, func() { ppoly.Box(-1e308, 1e308) }},
		{invalid, []string{"Zero", "degree -1"}, func() { ppoly.Zero(piece{B: 1}, -1) }},
		{tooLarge, []string{"Zero", "TiB"}, func() { ppoly.Zero(piece{B: 1 << 40}, 3) }},
		{tooLarge, []string{"2^53"}, func() { ppoly.Zero(piece{A: math.MinInt, B: math.MaxInt}, 0) }},
		{tooLarge, []string{"level 5000"}, func() { ppoly.Zero(piece{D: 5000, B: 1}, 0) }},
		{invalid, []string{"BSpline", "order 0"}, func() { ppoly.BSpline(0) }},
		{tooLarge, []string{"BSpline"}, func() { ppoly.BSpline(math.MaxInt) }},
		{invalid, []string{"Pow", "-1"}, func() { f.Pow(-1) }},
		{tooLarge, []string{"Pow", "86"}, func() { f.Pow(86) }},
		{tooLarge, []string{"Pow"}, func() { f.Pow(math.MaxInt) }},
		{tooLarge, []string{"Mul", "degree 258"}, func() { ppoly.Zero(piece{B: 1}, 255).Mul(f) }},
		{tooLarge, []string{"Convolution", "degree 259"}, func() { ppoly.Zero(piece{B: 1}, 255).Convolution(f) }},
		{tooLarge, []string{"Antiderivative"}, func() { ppoly.Zero(piece{B: 1}, 255).Antiderivative() }},
		{invalid, []string{"Upscale", "-1"}, func() { f.Upscale(-1) }},
		{tooLarge, []string{"Upscale", "2^60"}, func() { f.Upscale(60) }},
		{tooLarge, []string{"Upscale", "TiB"}, func() { f.Upscale(40) }},
		{tooLarge, []string{"Upscale"}, func() { f.Upscale(math.MaxInt) }},
		{tooLarge, []string{"Upscale"}, func() { f.Restrict(0.3, 4).Upscale(40) }},
		{tooLarge, []string{"Upscale", "2^53"}, func() { f.T(1 << 50).Upscale(4) }},
		{tooLarge, []string{"T", "2^53"}, func() { f.T(math.MaxInt) }},
		{tooLarge, []string{"T", "2^53"}, func() { f.S(40).T(1 << 40) }},
		{tooLarge, []string{"Op"}, func() { f.Op(0, math.MinInt) }},
		{tooLarge, []string{"S"}, func() { f.S(math.MinInt) }},
		{tooLarge, []string{"Shift", "apart"}, func() { f.Shift(1e300) }},
		{invalid, []string{"Shift", "NaN"}, func() { f.Shift(nan) }},
		{invalid, []string{"Stretch", "0"}, func() { f.Stretch(0) }},
		{tooLarge, []string{"Stretch"}, func() { f.Stretch(1e308) }},
		{invalid, []string{"Segment", "B = 0"}, func() { f.Segment(piece{A: 1}) }},
		{tooLarge, []string{"Segment"}, func() { f.Segment(piece{B: 1 << 45}) }},
		{invalid, []string{"Restrict"}, func() { f.Restrict(2, 1) }},
		{invalid, []string{"IntegralOver"}, func() { f.IntegralOver(piece{A: 1}) }},
		{invalid, []string{"IntegralBetween", "NaN"}, func() { f.IntegralBetween(0, nan) }},
		{invalid, []string{"MulScalar", "+Inf"}, func() { f.MulScalar(inf) }},
		{tooLarge, []string{"MulScalar", "overflow"}, func() { huge.MulScalar(1e200) }},
		{tooLarge, []string{"Mul", "overflow"}, func() { huge.Mul(huge) }},
		{tooLarge, []string{"Pow", "overflow"}, func() { huge.Pow(5) }},
		{tooLarge, []string{"AddScalar", "overflow"}, func() { ppoly.Box(0, 1).MulScalar(1e308).AddScalar(1e308) }},
		{tooLarge, []string{"Convolution", "overflow"}, func() { huge.Convolution(huge) }},
		{tooLarge, []string{"Dot", "overflow"}, func() { huge.Dot(huge) }},
		{tooLarge, []string{"D", "overflow"}, func() { huge.Stretch(1e-200).D() }},
		{invalid, []string{"Cr", "not dyadic", "Project"}, func() { f.Shift(0.3).Cr() }},
		{invalid, []string{"Coarsen", "not dyadic"}, func() { f.Shift(0.3).Coarsen() }},
		{invalid, []string{"BatchInto", "2 points"}, func() { f.BatchInto(nil, []float64{1, 2}) }},
		{invalid, []string{"Coeffs", "cell 4"}, func() { f.Coeffs(4) }},
		{invalid, []string{"Break", "-1"}, func() { f.Break(-1) }},
		{invalid, []string{"LegendreInto"}, func() { f.LegendreInto(make([]float64, 8), 3) }},
		{tooLarge, []string{"Linspace"}, func() { gpu.Linspace(0, 1, 1<<50) }},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		isFault(t, ppoly.Try(c.call), c.kind, c.words...)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 16<<20 {
			t.Errorf("%v: allocated %d bytes first", c.words, spent)
		}
	}
}

func TestTryCatchesOnlyOurPanics(t *testing.T) {
	if err := ppoly.Try(func() {}); err != nil {
		t.Errorf("no panic gave %v", err)
	}
	isFault(t, ppoly.Try(func() { ppoly.Must(os.Open("no such file")) }), fs.ErrNotExist, "no such file")
	foreign := errors.New("foreign")
	defer func() {
		if got := recover(); got != any(foreign) {
			t.Errorf("recovered %v", got)
		}
	}()
	t.Errorf("Try returned %v", ppoly.Try(func() { panic(foreign) }))
}

func TestPowersThatOverflowAreRefusedAndStillPrint(t *testing.T) {
	row := make([]float64, 256)
	row[255] = 1e150
	f := ppoly.Must(ppoly.FromLegendre(ppoly.Piece{B: 1}, [][]float64{row}))
	isFault(t, ppoly.Try(func() { f.Coeffs(0) }), ppoly.ErrTooLarge, "Coeffs", "cell 0", "overflow")
	// P_n(2t − 1) starts with (−1)^n·(1 − n(n+1)·t).
	for scale, want := range map[float64]string{1: ": -1e+150 + 6.528e+154 t - ", 1e155: ": -1e+305 + … (the powers overflow float64)"} {
		if text := f.MulScalar(scale).String(); !strings.Contains(text, want) {
			t.Errorf("got %q, want %q in it", text, want)
		}
	}
}
