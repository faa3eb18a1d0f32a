package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

var nan, inf = math.NaN(), math.Inf(1)

// integers returns whole numbers of a small range: their sums are exact in any order, and ties abound.
func integers(seed uint64, n, limit int) []float64 {
	source, values := rand.New(rand.NewPCG(seed, 1)), make([]float64, n)
	for i := range values {
		values[i] = float64(source.IntN(2*limit+1) - limit)
	}
	return values
}

// identical tells −0 from 0, and takes all NaNs as one.
func identical(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func everyKind(e gpu.Expr) []gpu.Reduction {
	return []gpu.Reduction{e.Sum(), e.Max(), e.Min(), e.ArgMax(), e.ArgMin()}
}

// byDefinition returns what everyKind asks for.
func byDefinition(line []float64) []float64 {
	sum := 0.0
	for _, x := range line {
		sum += x
	}
	first := func(extreme float64) float64 {
		return float64(slices.IndexFunc(line, func(x float64) bool { return x == extreme || math.IsNaN(x) }))
	}
	most, least := slices.Max(line), slices.Min(line)
	return []float64{sum, most, least, first(most), first(least)}
}

// checkBothWays compares every kind of reduction of e, along rows and down columns, with that of the given elements.
func checkBothWays(t *testing.T, e gpu.Expr, rows, cols int, element func(i, j int) float64) {
	t.Helper()
	check := func(what string, results []gpu.Array, lines, length int, at func(line, k int) float64) {
		got, terms := make([][]float64, len(results)), make([]float64, length)
		for r := range results {
			if got[r] = results[r].Slice(); len(got[r]) != lines {
				t.Fatalf("%d×%d: %d results for %d %ss", rows, cols, len(got[r]), lines, what)
			}
		}
		for line := range lines {
			for k := range terms {
				terms[k] = at(line, k)
			}
			for r, want := range byDefinition(terms) {
				if !identical(got[r][line], want) {
					t.Fatalf("%d×%d, %s %d, reduction %d: got %v, want %v", rows, cols, what, line, r, got[r][line], want)
				}
			}
		}
	}
	check("row", gpu.ReduceRows(everyKind(e)...), rows, cols, element)
	check("column", gpu.ReduceColumns(everyKind(e)...), cols, rows, func(j, i int) float64 { return element(i, j) })
}

// shapes has sizes on both sides of a warp, a block and a tile, odd and even, and lines long enough to be cut in parts.
func shapes() [][2]int {
	list := [][2]int{{1, 200_001}, {1, 200_002}, {200_001, 1}, {70_001, 2}, {50_000, 3}, {3, 70_002}, {301, 2050}, {2049, 130}}
	if testing.Short() {
		list = [][2]int{{1, 20_002}, {9001, 3}, {3, 9001}}
	}
	for _, rows := range []int{1, 2, 5, 33, 129} {
		for _, cols := range []int{1, 2, 3, 31, 64, 258, 1024, 1025} {
			list = append(list, [2]int{rows, cols})
		}
	}
	return list
}

func TestFusedReductionsOnEveryShape(t *testing.T) {
	for _, shape := range shapes() {
		rows, cols := shape[0], shape[1]
		a, u, v := integers(1, rows*cols, 300), integers(2, rows, 3), integers(3, cols, 9)
		e := gpu.Elements(gpu.NewMatrix(rows, cols, a)).Mul(gpu.Row(gpu.NewArray(v))).Abs().
			Sub(gpu.Column(gpu.NewArray(u))).Div(gpu.Scalar(4))
		checkBothWays(t, e, rows, cols, func(i, j int) float64 { return (math.Abs(a[i*cols+j]*v[j]) - u[i]) / 4 })
	}
}

func TestTiesAndSpecialValues(t *testing.T) {
	minusZero, source := math.Copysign(0, -1), rand.New(rand.NewPCG(4, 1))
	// Each list is a background, and what is scattered on it.
	for _, values := range [][]float64{{1, nan}, {nan, 1}, {-inf, -inf}, {inf, inf}, {2, inf, -inf}, {0, minusZero}, {minusZero, 0}, {-inf, 1, nan}} {
		for _, shape := range [][2]int{{7, 6}, {2, 70_002}, {70_001, 3}} {
			rows, cols := shape[0], shape[1]
			a := slices.Repeat(values[:1], rows*cols)
			for range 7 {
				a[source.IntN(len(a))] = values[1+source.IntN(len(values)-1)]
			}
			checkBothWays(t, gpu.Elements(gpu.NewMatrix(rows, cols, a)), rows, cols, func(i, j int) float64 { return a[i*cols+j] })
		}
	}
}

func TestEveryOperationRoundsByItself(t *testing.T) {
	u, v := gpu.Linspace(0.1, 7, 40), gpu.Linspace(0.3, 5, 2000)
	us, vs := u.Slice(), v.Slice()
	e := gpu.Column(u).Mul(gpu.Row(v)).Add(gpu.Scalar(0.1)).Sqrt().Div(gpu.Row(v))
	for j, got := range gpu.ReduceColumns(e.Max())[0].Slice() {
		if want := math.Sqrt(float64(us[39]*vs[j])+0.1) / vs[j]; got != want {
			t.Fatalf("column %d: got %v, want %v", j, got, want)
		}
	}
}

func TestReductionsOfDifferentExpressionsShareAPass(t *testing.T) {
	a, b := gpu.Elements(gpu.NewMatrix(2, 2, []float64{1, 2, 3, 4})), gpu.Elements(gpu.NewMatrix(2, 2, []float64{8, 5, 6, 7}))
	doubled := a
	for range 60 { // 2^60 leaves, unless what is shared is computed once
		doubled = doubled.Add(doubled)
	}
	before := gpu.Usage().Launches
	got := gpu.ReduceRows(a.Mul(b).Sum(), b.ArgMin(), gpu.Scalar(1).Sum(), doubled.Div(gpu.Scalar(0x1p60)).Max(), gpu.Reduction{})
	if want := "[[18 46] [1 0] [2 2] [2 4] [0 0]]"; fmt.Sprint(got) != want || gpu.Usage().Launches > before+1 {
		t.Errorf("got %v in %d launches, want %s", got, gpu.Usage().Launches-before, want)
	}
}

func TestMatrixVectorProducts(t *testing.T) {
	const rows, cols = 37, 1500
	a, u, v := integers(5, rows*cols, 99), integers(6, rows, 99), integers(7, cols, 99)
	av, ua := make([]float64, rows), make([]float64, cols)
	for k, x := range a {
		av[k/cols] += x * v[k%cols]
		ua[k%cols] += x * u[k/cols]
	}
	m := gpu.NewMatrix(rows, cols, a)
	if !slices.Equal(m.MulVec(gpu.NewArray(v)).Slice(), av) || !slices.Equal(m.MulVecTrans(gpu.NewArray(u)).Slice(), ua) {
		t.Error("a product differs from the plain loop's")
	}
}

func TestLongSumsAreAccurateAndRepeat(t *testing.T) {
	const n = 1 << 21
	tenths := gpu.NewArray(slices.Repeat([]float64{0.1}, n))
	sums := func() [2]float64 {
		return [2]float64{
			gpu.ReduceRows(gpu.Elements(tenths.Reshape(1, n)).Sum())[0].At(0),
			gpu.ReduceColumns(gpu.Elements(tenths.Reshape(n, 1)).Sum())[0].At(0),
		}
	}
	got := sums()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again := sums(); again != got || max(math.Abs(got[0]/n-0.1), math.Abs(got[1]/n-0.1)) > 1e-15 {
		t.Errorf("got %v, and on one thread %v; want %v", got, again, 0.1*n)
	}
}

func TestEmptyTables(t *testing.T) {
	noColumns := gpu.NewMatrix(3, 0, nil)
	got := fmt.Sprint(noColumns.MulVec(gpu.Array{}), gpu.ReduceColumns(gpu.Elements(noColumns).Max()), gpu.ReduceRows(), noColumns)
	if want := "[0 0 0] [[]] [] [] (3×0)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMatrixShowsItsCorners(t *testing.T) {
	m := gpu.Linspace(0, 19, 20).Reshape(2, 10)
	if want := "[[0 1 2 … 7 8 9]\n [10 11 12 … 17 18 19]] (2×10)"; m.String() != want || m.Array().Len() != 20 {
		t.Errorf("got %v", m)
	}
}

// refusal is a call that must fail, with the kind of its error and some of its words.
type refusal struct {
	kind  error
	words string
	call  func()
}

func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		if err := ppoly.Try(r.call); !errors.Is(err, r.kind) || !strings.Contains(err.Error(), r.words) {
			t.Errorf("got %v, want %v: %s", err, r.kind, r.words)
		}
	}
}

func TestBadTablesAreRefused(t *testing.T) {
	six := gpu.Linspace(0, 1, 6)
	m := six.Reshape(2, 3)
	a, deep := gpu.Elements(m), gpu.Elements(m)
	for range 100_000 {
		deep = deep.Abs()
	}
	checkRefusals(t, []refusal{
		{ppoly.ErrInvalid, "6 values do not make a 2×2 matrix", func() { six.Reshape(2, 2) }},
		{ppoly.ErrInvalid, "-2×-3", func() { six.Reshape(-2, -3) }},
		{ppoly.ErrInvalid, "0 values", func() { gpu.NewMatrix(1<<32, 1<<32, nil) }},
		{ppoly.ErrInvalid, "index (0, 3)", func() { m.At(0, 3) }},
		{ppoly.ErrInvalid, "a 2×3 matrix and a row of 6 values differ in their number of columns", func() { m.MulVec(six) }},
		{ppoly.ErrInvalid, "a column of 0 values differ in their number of rows", func() { m.MulVecTrans(gpu.Array{}) }},
		{ppoly.ErrInvalid, "a 3×2 matrix", func() { gpu.ReduceRows(a.Sum(), gpu.Elements(six.Reshape(3, 2)).Sum()) }},
		{ppoly.ErrInvalid, "nothing sets the number of rows", func() { gpu.ReduceRows(gpu.Row(six).Sum()) }},
		{ppoly.ErrInvalid, "3×0 table has no largest", func() { gpu.ReduceRows(gpu.Elements(gpu.NewMatrix(3, 0, nil)).ArgMin()) }},
		{ppoly.ErrTooLarge, "17 reductions", func() { gpu.ReduceRows(slices.Repeat([]gpu.Reduction{a.Sum()}, 17)...) }},
		{ppoly.ErrTooLarge, "more than 256", func() { gpu.ReduceRows(deep.Sum()) }},
		{ppoly.ErrTooLarge, "values need", func() { gpu.NewMatrix(1<<50, 0, nil).MulVec(gpu.Array{}) }},
	})
}
