package cpu

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

type node = fold.Node[*engine.Rows]

func operand(op fold.Op, values []float64) *node {
	return &node{Op: op, Data: &engine.Rows{Host: values}}
}

// foldOf returns one reduction of each line of an expression.
func foldOf(t testing.TB, kind fold.Kind, of *node, rows, cols int, columns bool) []float64 {
	plan, inputs, err := fold.Compile(fold.Reduction[*engine.Rows]{Kind: kind, Of: of})
	if err != nil {
		t.Fatal(err)
	}
	f := engine.Fold{Plan: plan, Rows: rows, Cols: cols, Columns: columns}
	for _, input := range inputs {
		f.Inputs = append(f.Inputs, engine.FoldInput{Data: *input.Data})
	}
	lines, _ := f.Lines()
	results := make([]float64, lines)
	if err := (Engine{}).Fold([]engine.Rows{{Host: results}}, f); err != nil {
		t.Fatal(err)
	}
	return results
}

// An expression that is negated twice has the same terms, and is not fused.
func TestFusedProductsMatchTheGeneralExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 0))
	normal := func(op fold.Op, n int) *node {
		values := make([]float64, n)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		return operand(op, values)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, shape := range [][2]int{{1, 40}, {2, narrowest}, {7, 33}, {3001, 101}, {530, 1027}, {11, mostLines + 50}, {5, 70_003}} {
		rows, cols := shape[0], shape[1]
		a, u, v := normal(fold.Matrix, rows*cols), normal(fold.ColumnVector, rows), normal(fold.RowVector, cols)
		for k, e := range []*node{a, {Op: fold.Mul, A: a, B: v}, {Op: fold.Mul, A: u, B: a}, {Op: fold.Mul, A: a, B: a}, {Op: fold.Mul, A: u, B: v}} {
			for _, columns := range []bool{false, true} {
				runtime.GOMAXPROCS(3)
				got := foldOf(t, fold.Sum, e, rows, cols, columns)
				runtime.GOMAXPROCS(1)
				if !slices.Equal(got, foldOf(t, fold.Sum, e, rows, cols, columns)) {
					t.Fatalf("%v, expression %d: one thread gives other sums", shape, k)
				}
				for i, want := range foldOf(t, fold.Sum, &node{Op: fold.Neg, A: &node{Op: fold.Neg, A: e}}, rows, cols, columns) {
					// Only columns are summed in another order, and that keeps what rounding drops.
					if got[i] != want && !(columns && math.Abs(got[i]-want) <= 0x1p-52*math.Abs(want)) {
						t.Fatalf("%v, expression %d, columns %v: sum %d is %v, want %v", shape, k, columns, i, got[i], want)
					}
				}
			}
		}
	}
}

func TestLongInnerProductsDoNotDrift(t *testing.T) {
	for _, n := range []int{1000, vectorGrain - 1, 3*vectorGrain + 21} {
		got := real(measure(engine.Inner, slices.Repeat([]float64{0.1}, n), slices.Repeat([]float64{1}, n), false, 1))
		if want := 0.1 * float64(n); !(math.Abs(got-want) <= 3e-15*want) {
			t.Errorf("%d tenths make %v", n, got)
		}
	}
}

func TestColumnSumsKeepSmallTerms(t *testing.T) {
	const rows = 100
	for _, cols := range []int{1, 3, 100, tileSize, mostLines + 5} {
		matrix := make([]float64, rows*cols)
		fill(matrix, 1)
		fill(matrix[:cols], 1e20)
		fill(matrix[(rows-1)*cols:], -1e20)
		for j, sum := range foldOf(t, fold.Sum, operand(fold.Matrix, matrix), rows, cols, true) {
			if sum != rows-2 {
				t.Fatalf("column %d of %d sums to %v, want %d", j, cols, sum, rows-2)
			}
		}
	}
}
