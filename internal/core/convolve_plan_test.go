package core

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func TestOnlyWideRangesLeaveTheFFT(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 1))
	decay := func(u float64) float64 { return math.Exp(-100 * u) }
	for _, c := range []struct {
		name  string
		cells int
		at    func(u float64) float64
		fft   bool
	}{
		{"noise", 20_000, func(float64) float64 { return rng.NormFloat64() }, true},
		{"a wave", 20_000, func(u float64) float64 { return math.Sin(100 * u) }, true},
		{"a window", 20_000, func(u float64) float64 { return math.Pow(math.Sin(math.Pi*u), 2) }, true},
		{"zero", 1000, func(float64) float64 { return 0 }, true},
		{"a gap", 1000, func(u float64) float64 { return max(0, math.Abs(u-0.5)-0.4) }, false},
		{"a decay", 40_000, decay, false},
		{"a decay beyond the budget", 1 << 16, decay, true},
	} {
		values := make([]float64, c.cells)
		for i := range values {
			values[i] = c.at((float64(i) + 0.5) / float64(c.cells))
		}
		m, err := mesh.NewDyadic(0, 0, c.cells)
		if err != nil {
			t.Fatal(err)
		}
		f := Computed("test", m, values, 1)
		if _, fft := suitsFFT("test", f, f, m, m); fft != c.fft {
			t.Errorf("%s: the FFT is used: %v", c.name, fft)
		}
	}
}

func TestEveryMemberHasItsEndsSummedDirectly(t *testing.T) {
	const cells, count = 1000, 3
	values := make([]float64, count*cells)
	for i := range values {
		values[i] = float64(1+i/cells) * math.Pow(math.Sin(math.Pi*(float64(i%cells)+0.5)/cells), 2)
	}
	m, err := mesh.NewDyadic(0, 0, cells)
	if err != nil {
		t.Fatal(err)
	}
	f, q := Computed("test", m, values, 1), Computed("test", m, values[:cells], 1)
	got, _ := f.ConvolveEven("test", &q, true)
	direct, _ := f.ConvolveEven("test", &q, false)
	want := direct.Host("test")
	for i, c := range got.Host("test") {
		if mean := want[i-i%2]; !(math.Abs(c-want[i]) <= 1e-8*mean) {
			t.Fatalf("coefficient %d is %v, want %v", i, c, want[i])
		}
	}
}
