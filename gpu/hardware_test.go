package gpu_test

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func needGPU(t *testing.T) gpu.Device {
	t.Helper()
	device := ppoly.Must(gpu.Current())
	if !device.GPU {
		t.Skip("no GPU: ", device.Reason)
	}
	return device
}

// large returns N4 in 2^23 cubic cells, which fill 256 MiB.
func large() ppoly.Poly { return ppoly.BSpline(4).Upscale(21) }

func TestEveryOperationRunsAKernelAndStaysOnTheDevice(t *testing.T) {
	needGPU(t)
	f := ppoly.BSpline(4).Upscale(18)
	for mesh, f := range map[string]ppoly.Poly{"dyadic": f, "uniform": f.Stretch(0.3), "uneven": f.Restrict(0.1, 4)} {
		operations := map[string]func() ppoly.Poly{
			"Add": func() ppoly.Poly { return f.Add(ppoly.BSpline(2)) }, "Sub": func() ppoly.Poly { return f.Sub(f) },
			"Mul": func() ppoly.Poly { return f.Mul(f) }, "MulScalar": func() ppoly.Poly { return f.MulScalar(2) },
			"Pow": func() ppoly.Poly { return f.Pow(2) }, "Pow(0)": func() ppoly.Poly { return f.Pow(0) },
			"Upscale": func() ppoly.Poly { return f.Upscale(1) }, "Segment": func() ppoly.Poly { return f.Segment(ppoly.Piece{B: 1}) },
			"Op": func() ppoly.Poly { return f.Op(1, 1) }, "D": f.D, "Antiderivative": f.Antiderivative,
		}
		if mesh != "uneven" {
			operations["Convolution"] = func() ppoly.Poly { return f.Convolution(f) }
		}
		if f.Dyadic() {
			operations["Cr"], operations["Coarsen"] = f.Cr, f.Coarsen
		}
		for name, operation := range operations {
			before := gpu.Usage().Launches
			if result := operation(); !result.OnGPU() || gpu.Usage().Launches == before {
				t.Errorf("%s on a %s mesh did not run on the GPU", name, mesh)
			}
		}
		before := gpu.Usage().Launches
		f.Integral()
		f.Norm()
		if !f.BatchArray(gpu.Linspace(0, 1, 9)).OnGPU() || gpu.Usage().Launches < before+4 {
			t.Errorf("reducing and evaluating on a %s mesh launched %d kernels, want 4 or more", mesh, gpu.Usage().Launches-before)
		}
	}
}

func TestALongChainKeepsMemoryBounded(t *testing.T) {
	device := needGPU(t)
	f := large()
	g, most := f, int64(0)
	for i := range 5000 {
		g = g.Add(f).MulScalar(0.5)
		if i >= 500 { // by then, what earlier tests reserved has gone back
			most = max(most, gpu.Usage().Reserved)
		}
	}
	t.Logf("10,000 operations on 256 MiB operands reserved at most %d MiB", most>>20)
	if limit := device.Memory/8 + 8*256<<20; most > limit {
		t.Errorf("reserved %d bytes, more than %d", most, limit)
	}
	if got := g.Integral(); math.Abs(got-1) > 1e-14 {
		t.Errorf("the integral is %v", got)
	}
}

func TestGoroutinesShareALargePoly(t *testing.T) {
	needGPU(t)
	f := large()
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			for range 20 {
				c := float64(i + 1)
				if got := f.MulScalar(c).Mul(f).Integral() + f.At(2); math.Abs(got-c*151/315-2.0/3) > 1e-13 {
					t.Errorf("goroutine %d got %v", i, got)
				}
			}
		})
	}
	group.Wait()
}

func TestWorkGoesOnAfterMemoryRunsOut(t *testing.T) {
	needGPU(t)
	f := large()
	var held []ppoly.Poly
	err := ppoly.Try(func() {
		for {
			held = append(held, f.Upscale(2))
		}
	})
	t.Log(err)
	if !errors.Is(err, ppoly.ErrOutOfMemory) || len(held) == 0 {
		t.Fatalf("after %d results, got %v", len(held), err)
	}
	survivor := held[len(held)-1]
	runtime.KeepAlive(held)
	if got := survivor.Mul(survivor).Integral(); math.Abs(got-151.0/315) > 1e-14 {
		t.Errorf("afterwards, got %v", got)
	}
}
