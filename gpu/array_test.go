package gpu_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestArrayHoldsACopyOnTheDevice(t *testing.T) {
	values := []float64{1, 2, 3}
	a := gpu.NewArray(values)
	values[0], a.Slice()[1] = 9, 9
	if !slices.Equal(a.Slice(), []float64{1, 2, 3}) || a.Len() != 3 || a.At(2) != 3 || a.OnGPU() != ppoly.Must(gpu.Current()).GPU {
		t.Errorf("got %v, on the GPU: %v", a, a.OnGPU())
	}
}

func TestLinspace(t *testing.T) {
	for want, a := range map[string]gpu.Array{
		"[]":                                  gpu.Linspace(0, 1, 0),
		"[2]":                                 gpu.Linspace(2, 3, 1),
		"[1 0.5 0]":                           gpu.Linspace(1, 0, 3),
		"[0 0.1 0.2 0.30000000000000004 0.4]": gpu.Linspace(0, 0.4, 5),
		"[0 1 2 … 99998 99999 100000] (100001 values)": gpu.Linspace(0, 100_000, 100_001),
	} {
		if a.String() != want {
			t.Errorf("got %v, want %s", a, want)
		}
	}
}

func TestMisuse(t *testing.T) {
	for name, call := range map[string]func(){
		"negative count": func() { gpu.Linspace(0, 1, -1) },
		"infinite end":   func() { gpu.Linspace(0, math.Inf(1), 2) },
		"index":          func() { gpu.Array{}.At(0) },
	} {
		if err := ppoly.Try(call); !errors.Is(err, ppoly.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
