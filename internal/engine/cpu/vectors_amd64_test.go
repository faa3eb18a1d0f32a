//go:build !purego

package cpu

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// guard is how many values beyond a result must stay as they were.
const guard = 8

// agree runs fill with the assembly and without it, on a result of n values. The two may differ by the given share of
// the largest finite value.
func agree(t *testing.T, name string, n int, tolerance float64, fill func(dst []float64) error) {
	t.Helper()
	if !hasVectors {
		t.Skip("this processor has no AVX2 with FMA, so only the portable loops run")
	}
	defer func() { hasVectors = true }()
	var results [2][]float64
	for i := range results {
		hasVectors, results[i] = i == 0, make([]float64, n+guard)
		for k := range results[i] {
			results[i][k] = 1e-3 * float64(k%7+1)
		}
		if err := fill(results[i][:n:n]); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	size := 0.0
	for _, v := range results[1][:n] {
		if v-v == 0 {
			size = max(size, math.Abs(v))
		}
	}
	for k, want := range results[1] {
		got := results[0][k]
		if math.Float64bits(got) != math.Float64bits(want) && !(got != got && want != want) &&
			(tolerance == 0 || k >= n || !(math.Abs(got-want) <= tolerance*size)) {
			t.Fatalf("%s: value %d of %d is %v, and %v in plain Go", name, k, n, got, want)
		}
	}
}

func randomRows(random *rand.Rand, rows, width int) engine.Rows {
	values := make([]float64, rows*width)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return engine.Rows{Host: values, Len: rows, Width: width}
}

func rowsOf(values []float64, width int) engine.Rows {
	return engine.Rows{Host: values, Len: len(values) / width, Width: width}
}

// spoil replaces a fraction of the values with edge cases.
func spoil(random *rand.Rand, values []float64, oneIn int, with ...float64) {
	for i := range values {
		if random.IntN(oneIn) == 0 {
			values[i] = with[random.IntN(len(with))]
		}
	}
}

var awkward = []float64{0, math.Copysign(0, -1), 1, 5e-324, math.Inf(1), math.Inf(-1), math.NaN()}

func TestEvaluateAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, cells := range []int{1, 37, 1 << 16} {
		for kind, at := range []func(i float64) float64{
			func(i float64) float64 { return i/4 - 2 },
			func(i float64) float64 { return 0.3 + 0.1*i },
			func(i float64) float64 { return (3 + i) / 10 },
			func(i float64) float64 { return i + 0.9*random.Float64() },
		} {
			breaks := make([]float64, cells+1)
			for i := range breaks {
				breaks[i] = at(float64(i))
			}
			m, err := mesh.FromBreaks(breaks)
			if err != nil {
				t.Fatal(err)
			}
			for width := 1; width <= 8; width++ {
				src, xs := randomRows(random, cells, width), make([]float64, random.IntN(700))
				for i := range xs {
					xs[i] = m.Lo - 0.01 + (m.Hi-m.Lo+0.02)*random.Float64()
				}
				spoil(random, xs, 5, breaks...)
				spoil(random, xs, 50, math.Nextafter(m.Lo, math.Inf(-1)), math.Nextafter(m.Hi, math.Inf(1)), math.Inf(1), math.Inf(-1), math.NaN())
				for outside := engine.Zero; outside <= engine.Cumulative; outside++ {
					agree(t, fmt.Sprint(cells, kind, width, outside), len(xs), 1e-14, func(dst []float64) error {
						copy(dst, xs)
						return Engine{}.Evaluate(rowsOf(dst, 1), rowsOf(dst, 1), src, m, outside)
					})
				}
			}
		}
	}
}

// Sorted points stay in one cell for long, and a graded mesh crowds its buckets.
func TestEvaluateAgreesToTheBitOnRunsAndCrowds(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 0))
	for _, cells := range []int{1, 2, 3, 4, 6, 8, 9, 16, 17, 20, 300} {
		for kind, at := range []func(i float64) float64{
			func(i float64) float64 { return 8*i - 16 },
			func(i float64) float64 { return 0.3 + 0.1*i },
			func(i float64) float64 { return math.Pow(i, 1.5) },
			func(i float64) float64 { return -math.Pow(0.7, i) },
		} {
			breaks := make([]float64, cells+1)
			for i := range breaks {
				breaks[i] = at(float64(i))
			}
			m, err := mesh.FromBreaks(breaks)
			if err != nil {
				t.Fatal(err)
			}
			for _, width := range []int{1, 2, 3, 4, 5, 6, 23, 24} {
				src, xs := randomRows(random, cells, width), make([]float64, 1000+random.IntN(1000))
				for i := range xs {
					cell := random.IntN(cells)
					xs[i] = m.Break(cell) + m.Width(cell)*(1.02*random.Float64()-0.01)
				}
				spoil(random, xs, 50, append(breaks, 5e-324, -5e-324)...)
				slices.Sort(xs[random.IntN(500):])
				spoil(random, xs, 500, awkward...)
				for _, outside := range []engine.Outside{engine.Zero, engine.Periodic, engine.Unknown} {
					agree(t, fmt.Sprint(cells, kind, width, outside), len(xs), 0, func(dst []float64) error {
						copy(dst, xs)
						return Engine{}.Evaluate(rowsOf(dst, 1), rowsOf(dst, 1), src, m, outside)
					})
				}
			}
		}
	}
}

func TestTablesAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 200 {
		cells, width := 1+random.IntN(70), 1+random.IntN(9)
		a := engine.Operand{Rows: randomRows(random, cells, width), Weight: 1}
		b := engine.Operand{Rows: randomRows(random, cells, 1+random.IntN(9)), Weight: 1}
		agree(t, "product", cells*(width+b.Width-1), 1e-14, func(dst []float64) error {
			return Engine{}.Apply(rowsOf(dst, width+b.Width-1), a, b, engine.Stencil{Table: legendre.Product(width, b.Width), Cells: 1})
		})
		a.Offset, a.Weight = random.IntN(7)-3, 3
		for _, s := range []engine.Stencil{
			{Table: legendre.Derivative(width), Cells: 1}, {Table: legendre.Merge(width), Cells: 2},
			{Table: legendre.Reflect(width), Cells: 1, Reverse: true}, {Table: legendre.Merge(width), Cells: 2, Reverse: true},
		} {
			agree(t, s.Table.Name, cells*len(s.Table.Terms), 1e-14, func(dst []float64) error {
				return Engine{}.Apply(rowsOf(dst, len(s.Table.Terms)), a, engine.Operand{}, s)
			})
		}
	}
}

// meshesToCut returns meshes of each kind, some so far from the origin that their widths differ by much.
func meshesToCut(t *testing.T, random *rand.Rand, cells int) []mesh.Mesh {
	must := func(m mesh.Mesh, err error) mesh.Mesh {
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	n, uneven := float64(cells), make([]float64, cells+1)
	for i := range uneven {
		uneven[i] = float64(i) + 0.9*random.Float64()
	}
	far := must(mesh.Even(1e6, 1e6+0.1*(n+9), cells+9))
	return []mesh.Mesh{
		must(mesh.NewDyadic(2, -7, cells-7)), must(mesh.Even(-0.7, 0.1*n, cells)), far.Slice(9, cells+9), must(mesh.FromBreaks(uneven)),
		must(mesh.NewUniform(cells, 3, 0, 0.1, 0.3+1e-9, 0.1*(n+3)-1e-9)), // its ends are off the formula
	}
}

func TestBreakpointsAndWidthsAgreeToTheBit(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	for cells := 1; cells <= run; cells++ {
		for kind, m := range meshesToCut(t, random, cells) {
			from, values := random.IntN(cells)*random.IntN(2), 1+random.IntN(9)
			breaks := new(breakRoom).of(&m, from, cells)
			if want := m.Breaks()[from:]; !slices.Equal(breaks, want) {
				t.Fatalf("mesh %d has breakpoints %v, want %v", kind, breaks, want)
			}
			agree(t, fmt.Sprint(cells, kind, values), (cells-from)*values, 0, func(dst []float64) error {
				divideByWidths(dst, values, breaks)
				return nil
			})
		}
	}
}

func TestResamplingAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 0))
	for _, width := range []int{1, 2, 3, 4, 5, 8, 13, legendre.MaxWidth} {
		cells := 5 + 600/width
		for kind, source := range meshesToCut(t, random, cells) {
			src := randomRows(random, cells, width)
			split, err := source.Split(1 + random.IntN(2))
			wider, err2 := mesh.Even(source.Lo-1, source.Hi+1, 1+random.IntN(3*cells))
			merged, err3 := mesh.Common(&source, &wider, mesh.Span, mesh.Leeway{})
			if err := errors.Join(err, err2, err3); err != nil {
				t.Fatal(err)
			}
			for _, target := range []mesh.Mesh{split, merged} {
				first := random.IntN(5)
				agree(t, fmt.Sprint(width, kind, target.N), (target.N-first)*width, 1e-13, func(dst []float64) error {
					return Engine{}.Resample(rowsOf(dst, width), target, first, src, source)
				})
			}
		}
	}
}

func TestMonotoneInterpolationAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 0))
	for _, cells := range []int{1, 2, 4, 5, 6, 63, interpolatedRun + 1, 2*interpolatedRun + 7} {
		for _, m := range meshesToCut(t, random, cells) {
			y := randomRows(random, cells+1, 1)
			spoil(random, y.Host, 2, 0, 1)
			agree(t, fmt.Sprint(cells), 4*cells, 1e-14, func(dst []float64) error {
				_, err := Engine{}.Interpolate(rowsOf(dst, 4), y, engine.Interpolation{Rule: engine.Pchip, X: m.Breaks()})
				return err
			})
		}
	}
}

func TestDirectConvolutionAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for widthA := 1; widthA <= 9; widthA++ {
		for widthB := 1; widthB <= 9; widthB++ {
			for _, most := range []int{3, 40, 600} {
				a, b := randomRows(random, 1+random.IntN(most), widthA), randomRows(random, 1+random.IntN(most), widthB)
				agree(t, fmt.Sprint(a.Len, "×", widthA, " by ", b.Len, "×", widthB), (a.Len+b.Len)*(widthA+widthB), 1e-14, func(dst []float64) error {
					return Engine{}.Convolve(rowsOf(dst, widthA+widthB), a, b, 0.5, false)
				})
			}
		}
	}
}

func TestElementwiseLoopsAgreeToTheBit(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for n := range 70 {
		a, b := randomRows(random, n, 1).Host, randomRows(random, n, 1).Host
		spoil(random, a, 3, awkward...)
		spoil(random, b, 3, awkward...)
		for op := fold.Neg; op <= fold.Div; op++ {
			agree(t, fmt.Sprint("operation ", op), n, 0, func(dst []float64) error {
				operate(op, dst, a, b)
				return nil
			})
		}
		agree(t, "compensated sums", 2*n, 0, func(dst []float64) error {
			copy(dst, b)
			columnSums{dst[:n], dst[n:]}.add(0, a)
			return nil
		})
		rows, factors := randomRows(random, rowsDown, n+3).Host, (*[rowsDown]float64)(randomRows(random, rowsDown, 1).Host)
		spoil(random, rows, 20, awkward...)
		agree(t, "compensated multiples", 2*n, 0, func(dst []float64) error {
			copy(dst, b)
			columnSums{dst[:n], dst[n:]}.addRows(rows, n+3, n, factors)
			return nil
		})
		agree(t, "weighted sum", n, 0, func(dst []float64) error {
			return Engine{}.Sum(rowsOf(dst, 1), []engine.Operand{{Rows: rowsOf(a, 1), Weight: -0.5}, {Rows: rowsOf(b, 1), Weight: 4}})
		})
		agree(t, "scaled modulus", n, 0, func(dst []float64) error {
			scaledAbs[float64](-0.3, false)(dst, a)
			return nil
		})
	}
}

func TestReductionsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	for n := 1; n < 200; n++ {
		a, b := randomRows(random, n, 1).Host, randomRows(random, n, 1).Host
		agree(t, "sums", 3, 1e-15, func(dst []float64) error {
			dst[0], dst[1], dst[2] = plainSum(a), real(innerProduct(a, b, false, 0.5)), float64(n)
			return nil
		})
		rows := randomRows(random, rowsAcross, n+3).Host
		agree(t, "products of rows", rowsAcross+1, 1e-15, func(dst []float64) error {
			dotRows((*[rowsAcross]float64)(dst), rows, n+3, b)
			dst[rowsAcross] = float64(n)
			return nil
		})
		spoil(random, a, 60, append(awkward, 9, 9, 9)...)
		agree(t, "largest", 2, 0, func(dst []float64) error {
			dst[0], dst[1] = moduli(a, false, true), moduli(b, false, true)
			return nil
		})
		agree(t, "maximum", 2, 0, func(dst []float64) error {
			best := make([]running, 1)
			best[0].Sum = math.Inf(-1)
			alongRows(fold.ArgMax, best, a, n, 0)
			dst[0], dst[1] = best[0].Sum, float64(best[0].at)
			return nil
		})
	}
}

func TestSweepsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for order := 3; order <= engine.MaxOrder; order++ {
		system := &engine.System{
			Order: order, In: randomRows(random, order, 1).Host, Out: randomRows(random, order, 1).Host, Powers: make([]float64, order*order),
		}
		for at := range system.Powers {
			if i, k := at/order, at%order; i == order-1 || k >= i-1 && k <= i+1 {
				system.Powers[at] = (2*random.Float64() - 1) / float64(order)
			}
		}
		for _, n := range []int{0, 1, 50} {
			for side := range 2 {
				x, start := randomRows(random, n, 1).Host, randomRows(random, order, 1).Host
				agree(t, fmt.Sprint(order, n, side), n+order, 1e-14, func(dst []float64) error {
					var s filterState
					copy(s[:], start)
					s.sweep(system, dst, x, side)
					copy(dst[n:], s[:])
					return nil
				})
			}
		}
	}
}
