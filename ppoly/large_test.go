package ppoly_test

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// These sizes cross the boundaries between the CPU's chunks and the GPU's blocks, and fill none exactly.
const manyCells = 150_001

func TestManyCellsObeyPointwiseDefinitions(t *testing.T) {
	others := everyKind(seeded(11), manyCells/3, 2)
	for name, f := range everyKind(seeded(10), manyCells, 3) {
		t.Run(name, func(t *testing.T) {
			rng, xs := seeded(12), make([]float64, 20_001)
			for i := range xs {
				xs[i] = 3.2*rng.Float64() - 1.1
			}
			for _, g := range []ppoly.Poly{f.D(), others["dyadic"], others["uneven"]} {
				agreeAt(t, "Sub", xs, f.Sub(g), func(x float64) float64 { return f.At(x) - g.At(x) }, 1e-13)
				product := f.Mul(g)
				agreeAt(t, "Mul", xs, product, func(x float64) float64 { return f.At(x) * g.At(x) }, 1e-13)
				near(t, "Dot", f.Dot(g), product.Integral(), 1e-15*f.Norm()*g.Norm())
			}
			agreeAt(t, "Upscale", xs, f.Upscale(2), f.At, 1e-13)
			agreeAt(t, "Stretch", xs, f.Stretch(-1), func(x float64) float64 { return f.At(-x) }, 1e-13)

			parts := make([]float64, f.Len())
			for i, row := range f.Legendre() {
				parts[i] = row[0] * (f.Break(i+1) - f.Break(i))
			}
			near(t, "Integral", f.Integral(), floats.SumCompensated(parts), 1e-16)
			antiderivative := f.Antiderivative()
			for _, i := range []int{0, 1, 1023, 1024, 1025, 65_536, manyCells - 1, manyCells} {
				near(t, "Antiderivative", antiderivative.At(f.Break(i)), floats.SumCompensated(parts[:i]), 1e-16)
			}
			agreeAt(t, "D of Antiderivative", xs, antiderivative.D(), f.At, 1e-13)
		})
	}
}

func TestHalvingUndoesUpscale(t *testing.T) {
	f := randomOn(seeded(13), ppoly.Piece{A: -2, B: manyCells + 1}, 3)
	for name, g := range map[string]ppoly.Poly{"Coarsen": f.Upscale(1).Coarsen(), "Cr": f.Upscale(1).Cr()} {
		near(t, name, g.Sub(f).Norm(), 0, 1e-14*f.Norm())
	}
}

func TestLongSumsDoNotDrift(t *testing.T) {
	f := ppoly.BSpline(1).MulScalar(0.1).Upscale(22)
	near(t, "Integral", f.Integral(), 0.1, 2e-16)
	near(t, "Norm", f.Norm(), 0.1, 2e-16)
	agree(t, "Antiderivative", f.Antiderivative(), func(x float64) float64 { return 0.1 * x }, 2e-15)
}

func TestFFTAgreesWithTheDirectSum(t *testing.T) {
	for _, c := range [][4]int{{129, 129, 0, 0}, {256, 256, 3, 3}, {257, 256, 2, 0}, {700, 1500, 1, 4}, {40_000, 130, 3, 3}, {130, 140, 31, 32}} {
		rng := seeded(14)
		f, g := randomOn(rng, ppoly.Piece{D: 3, B: c[0]}, c[2]), randomOn(rng, ppoly.Piece{D: 3, A: -5, B: c[1] - 5}, c[3])
		direct := f.ConvolutionDirect(g)
		near(t, "their distance", f.Convolution(g).Sub(direct).Norm(), 0, 1e-14*direct.Norm())
	}
}

func TestLongConvolutionsOfSplinesAreSplines(t *testing.T) {
	n3, n6 := ppoly.BSpline(3), ppoly.BSpline(6)
	agree(t, "FFT", n3.Upscale(14).Convolution(n3), n6.At, 1e-13)
	// Restricting leaves one odd cell, and so an uneven mesh.
	uneven := n3.Upscale(5).Restrict(0, 1.3).Add(n3.Restrict(1.3, 3))
	agree(t, "cell by cell", uneven.Convolution(uneven.Upscale(1).Shift(0.01)), n6.Shift(0.01).At, 1e-13)
}

func TestGoroutinesShareAPolyAndGetTheSameBits(t *testing.T) {
	kinds := everyKind(seeded(15), 40_000, 3)
	f, g, xs := kinds["uneven"].MulScalar(2), kinds["dyadic"], probes(kinds["uneven"])
	compute := func() [4]float64 {
		return [4]float64{f.Mul(g).Integral(), f.Antiderivative().At(1), floats.Sum(f.Batch(xs)), g.Add(g.D()).Norm()}
	}
	var results [16][4]float64
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = compute() })
	}
	group.Wait()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := compute()
	for _, got := range results {
		if got != want || math.IsNaN(got[0]) {
			t.Fatalf("got %v, and %v on one thread", got, want)
		}
	}
}

func TestFFTConvolutionTakesAFewTimesItsResult(t *testing.T) {
	// Just past three times a power of two, the FFT's padding is at its worst.
	f := randomOn(seeded(16), ppoly.Piece{B: 3<<13 + 1}, 3)
	g := f.Convolution(f) // which builds the tables
	taken := bytesTaken(nil, func() { f.Convolution(f) })
	if share := taken / float64(bytesOf(g)); share > 4 {
		t.Errorf("it allocated %.2f times its result", share)
	}
}

// The sizes make several stretches on a GPU too, the last of them short, with rows of odd and of even width.
func TestWorkInStretchesCoversEveryCell(t *testing.T) {
	same := func(name string, got, want ppoly.Poly) {
		near(t, name+"'s error", got.Sub(want).Norm(), 0, 1e-14*want.Norm())
	}
	for degree, power := range map[int]int{2: 14, 3: 11} {
		f := randomOn(seeded(17), ppoly.Piece{B: manyCells}, degree)
		half := f.Pow(power / 2)
		same(fmt.Sprint("Pow of degree ", degree), f.Pow(power), half.Mul(f.Pow(power-power/2)))
		fine := f.Upscale(4)
		same(fmt.Sprint("AddScalar of degree ", degree), fine.AddScalar(-3), fine.Add(ppoly.Box(0, manyCells).MulScalar(-3)))
	}
}

func TestEnvelopesOfManyCellsSumToTheOperands(t *testing.T) {
	others := everyKind(seeded(18), 3001, 2)
	for name, f := range everyKind(seeded(19), 5003, 3) {
		others["slope"] = f.D()
		others["split"] = randomOn(seeded(20), ppoly.Piece{D: others["dyadic"].Support().D - 2, A: -37, B: 501}, 5)
		for other, g := range others {
			top, label := f.Maximum(g), name+" and "+other
			agree(t, label, top, func(x float64) float64 { return max(f.At(x), g.At(x)) }, 1e-10)
			sum := f.Add(g)
			near(t, label+": max + min − (f + g)", top.Add(f.Minimum(g)).Sub(sum).Norm(), 0, 1e-11*sum.Norm())
		}
	}
}

func TestFilesOfManyCellsRestoreEveryBit(t *testing.T) {
	f := everyKind(seeded(20), 20_001, 2)["uneven"]
	for _, name := range []string{"f.ppoly", "f.json"} {
		path := filepath.Join(t.TempDir(), name)
		if err := f.Save(path); err != nil {
			t.Fatal(err)
		}
		if g := ppoly.Must(ppoly.Load(path)); !slices.Equal(g.Breaks(), f.Breaks()) || !reflect.DeepEqual(g.Legendre(), f.Legendre()) {
			t.Errorf("%s came back changed", name)
		}
	}
}

// A GPU adds up tiles of cells in tiers of 128. Whole numbers make every order of the sum exact, and runs of zeros sum to none.
func TestAntiderivativeAcrossEveryTierOfTiles(t *testing.T) {
	for _, c := range []struct{ members, cells int }{{1, 511}, {1, 513}, {1, 1<<16 + 1}, {1, 1<<23 + 1500}, {3, 1<<16 + 700}, {300, 1025}} {
		x, y := gpu.Linspace(0, float64(c.cells), c.cells+1).Slice(), make([]float64, c.members*(c.cells+1))
		for i := range y {
			y[i] = float64(i * i % 1021 * (i >> 11 % 2))
		}
		lines := ppoly.Must(spline.LinearStack(x, gpu.NewMatrix(c.members, len(x), y)))
		for name, s := range map[string]ppoly.Stack{"linear": lines, "padded to a cubic": lines.Add(ppoly.Must(spline.PchipStack(x, gpu.NewMatrix(1, len(x), make([]float64, len(x))))))} {
			for j, row := range slices.Collect(slices.Chunk(y, len(x))) {
				if j > 2 && j < c.members-1 {
					continue
				}
				got, sum := s.Antiderivative().Func(j).Batch(x), 0.0
				for i := 1; i < len(x); i++ {
					if sum += (row[i-1] + row[i]) / 2; !(math.Abs(got[i]-sum) <= 1e-14*(sum+1e3)) {
						t.Fatalf("%+v, %s, member %d: got %v at %d, want %v", c, name, j, got[i], i, sum)
					}
				}
			}
		}
	}
}
