package display_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func noisySine(n int) (x, y []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		at := 6 * random.Float64()
		x, y = append(x, at), append(y, math.Sin(at)+0.2*random.NormFloat64())
	}
	return x, y
}

func savedSVG(tb testing.TB, fig *display.Figure) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "figure.svg")
	if err := fig.Save(path); err != nil {
		tb.Fatal(err)
	}
	return string(ppoly.Must(os.ReadFile(path)))
}

func TestManySamplesStaySmallAndKeepAnOutlier(t *testing.T) {
	x, y := noisySine(2_000_000)
	before := display.Plot().Samples("", x, y).XRange(0, 6).YRange(-3, 3)
	x[7], y[7] = 4.7, 2.9
	plain, marked := savedSVG(t, before), savedSVG(t, display.Plot().Samples("", x, y).XRange(0, 6).YRange(-3, 3))
	if len(plain) > 300<<10 {
		t.Errorf("the SVG has %d bytes", len(plain))
	}
	if extra := strings.Count(marked, "Z") - strings.Count(plain, "Z"); extra != 1 {
		t.Errorf("an outlier adds %d marks, want 1", extra)
	}
}

func TestFewSamplesAreDotsInView(t *testing.T) {
	for want, fig := range map[int]*display.Figure{
		0: display.Plot().Samples("", nil, nil),
		1: display.Plot().Samples("", []float64{5}, []float64{7}),
		2: display.Plot().Samples("", []float64{3, 1, 2}, []float64{9, 1, 4}).XRange(0, 2),
		3: display.Plot(ppoly.BSpline(2)).Samples("", []float64{-40, 1, 50}, []float64{90, 1, -40}),
		4: display.Plot().Samples("with one in the legend", []float64{-1e308, 0, 1e308}, []float64{1e308, 0, -1e308}),
	} {
		if got := strings.Count(savedSVG(t, fig), "#A5A5A5"); got != want {
			t.Errorf("%v: %d grey dots, want %d", fig, got, want)
		}
	}
}

func TestBadSamplesAreNamed(t *testing.T) {
	for want, y := range map[string][]float64{
		"2 values of x and 1 of y": {1}, "sample 1 is (2, NaN)": {1, math.NaN()}, "sample 0 is (1, +Inf)": {math.Inf(1), 1},
	} {
		err := ppoly.Try(func() { display.Plot().Samples("", []float64{1, 2}, y) })
		if !errors.Is(err, ppoly.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkSamples(b *testing.B) {
	x, y := noisySine(10_000_000)
	size := 0
	for b.Loop() {
		size = len(savedSVG(b, display.Plot().Samples("", x, y)))
	}
	b.ReportMetric(float64(size), "SVG-bytes")
}
