//go:build !purego

package cpu

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// precisely sums a row at s by Bonnet's recurrence, in 200 bits, and returns how far a value is from that.
func precisely(row []float64, s, value float64) float64 {
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }
	product := func(a *big.Float, b float64) *big.Float { return number(0).Mul(a, number(b)) }
	sum, here, before := number(-value), number(1), number(0)
	for i, c := range row {
		k := float64(i)
		sum.Add(sum, product(here, c))
		next := product(product(here, s), 2*k+1)
		here, before = next.Quo(next.Sub(next, product(before, k)), number(k+1)), here
	}
	gap, _ := sum.Float64()
	return math.Abs(gap)
}

// decaying returns rows whose coefficients fall to the given share of the first.
func decaying(random *rand.Rand, cells, width int, last, size float64) engine.Rows {
	src := randomRows(random, cells, width)
	for i := range src.Host {
		src.Host[i] *= size * math.Pow(last, float64(i%width)/float64(width-1)) * math.Pow(1e-9, float64(i/width))
	}
	return src
}

func TestLongBatchesAreAsAccurateAsSinglePoints(t *testing.T) {
	random, xs, got := rand.New(rand.NewPCG(12, 0)), make([]float64, 1<<19+3), make([]float64, 1<<19+3)
	for kind, m := range meshesToCut(t, random, 3) {
		for i := range xs {
			xs[i] = m.Lo + (m.Hi-m.Lo)*(1.1*random.Float64()-0.05)
		}
		const checked = 1500
		for _, x := range m.Breaks() {
			spoil(random, xs[:checked], 40, x, math.Nextafter(x, math.Inf(1)), math.Nextafter(x, math.Inf(-1)))
		}
		spoil(random, xs[:checked], 40, awkward...)
		for k, width := range []int{13, 24, 41} {
			src := decaying(random, m.N, width, []float64{1e-8, 1e-13, 1e-16}[k], []float64{1, 1e-200, 1e250}[(k+kind)%3])
			outside := []engine.Outside{engine.Zero, engine.Clamp, engine.Periodic, engine.Unknown, engine.Cumulative}[(k+kind)%5]
			if tabulateParts(src, len(xs), outside) == nil {
				t.Fatalf("width %d has no table", width)
			}
			copy(got, xs)
			if err := (Engine{}).Evaluate(rowsOf(got, 1), rowsOf(got, 1), src, m, outside); err != nil {
				t.Fatal(err)
			}
			var worst, worstAlone float64
			for i, x := range xs[:checked] {
				cell, at, want, inside := Place(&m, x, outside)
				if !inside {
					if got[i] != want && !(math.IsNaN(want) && math.IsNaN(got[i])) {
						t.Fatalf("mesh %d, rule %d: got %v at %v, want %v", kind, outside, got[i], x, want)
					}
					continue
				}
				row := src.Row(cell)
				rounding := 0x1p-52 * legendre.SumAbs(row)
				worst = max(worst, precisely(row, 2*at-1, got[i])/rounding)
				worstAlone = max(worstAlone, precisely(row, 2*at-1, legendre.Eval(row, at))/rounding)
			}
			if !(worst <= worstAlone+0.75) {
				t.Errorf("mesh %d, width %d: the error is %.2g roundings, and %.2g at single points", kind, width, worst, worstAlone)
			}
		}
	}
}

func TestLongBatchesDoNotDependOnTheOrderOfPoints(t *testing.T) {
	random, xs := rand.New(rand.NewPCG(15, 0)), make([]float64, 1<<18)
	for kind, m := range meshesToCut(t, random, 2) {
		for i := range xs {
			xs[i] = m.Lo + (m.Hi-m.Lo)*(1.1*float64(i)/float64(len(xs))-0.05)
		}
		spoil(random, xs, 5000, append(m.Breaks(), awkward...)...)
		src, inOrder, mixed := decaying(random, m.N, 20, 1e-12, 1), slices.Clone(xs), make([]float64, len(xs))
		place := func(i int) int { return int(uint32(i) * 100_003 % uint32(len(xs))) }
		for i, x := range xs {
			mixed[place(i)] = x
		}
		agree(t, fmt.Sprint("mesh ", kind), len(xs), 1e-15, func(dst []float64) error {
			return Engine{}.Evaluate(rowsOf(dst, 1), rowsOf(xs, 1), src, m, engine.Unknown)
		})
		for _, values := range [][]float64{inOrder, mixed} {
			if err := (Engine{}).Evaluate(rowsOf(values, 1), rowsOf(values, 1), src, m, engine.Zero); err != nil {
				t.Fatal(err)
			}
		}
		for i, got := range inOrder {
			if want := mixed[place(i)]; got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("mesh %d: at %v, sorted points give %v and others %v", kind, xs[i], got, want)
			}
		}
	}
}

func TestNoTableWhereItWouldNotPayOrNotHold(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 0))
	smooth := decaying(random, 4, 24, 1e-13, 1)
	if tabulateParts(smooth, 1<<15, engine.Zero) != nil || tabulateParts(smooth, 1<<24, engine.Extrapolate) != nil {
		t.Error("a short batch, or one that extrapolates, has a table")
	}
	for name, src := range map[string]engine.Rows{
		"rough": randomRows(random, 4, 100), "many": rowsOf(slices.Repeat(smooth.Host, 100), 24),
		"huge": decaying(random, 4, 24, 1e-13, 1e300), "tiny": decaying(random, 4, 24, 1e-13, 1e-280),
	} {
		if tabulateParts(src, 1<<24, engine.Zero) != nil {
			t.Errorf("%s cells have a table", name)
		}
	}
}

func TestConstantCellsStayExactInLongBatches(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 0))
	m, src, xs := meshesToCut(t, random, 3)[3], decaying(random, 3, 20, 1e-12, 1), make([]float64, 1<<19)
	clear(src.Row(0))
	clear(src.Row(1)[1:])
	for i := range xs {
		xs[i] = m.Lo + 0.999*(m.Break(2)-m.Lo)*random.Float64()
	}
	got := make([]float64, len(xs))
	if err := (Engine{}).Evaluate(rowsOf(got, 1), rowsOf(xs, 1), src, m, engine.Zero); err != nil || tabulateParts(src, len(xs), engine.Zero) == nil {
		t.Fatal("there was no table:", err)
	}
	for i, x := range xs {
		if want := src.Row(m.Find(x))[0]; got[i] != want {
			t.Fatalf("got %v at %v, want %v", got[i], x, want)
		}
	}
}
