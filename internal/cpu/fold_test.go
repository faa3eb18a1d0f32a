package cpu

import (
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/fold"
)

func TestColumnSumsKeepSmallTerms(t *testing.T) {
	const rows = 100
	for _, cols := range []int{1, 3, 100, tileSize, mostLines + 5} {
		matrix := make([]float64, rows*cols)
		fill(matrix, 1)
		fill(matrix[:cols], 1e20)
		fill(matrix[(rows-1)*cols:], -1e20)
		sums := engine.Rows{Host: make([]float64, cols), Len: cols, Width: 1}
		if err := (Engine{}).Fold([]engine.Rows{sums}, engine.Fold{
			Plan:   fold.Plan{Steps: []fold.Step{{Op: fold.Matrix}}, Results: []fold.Result{{Kind: fold.Sum}}},
			Inputs: []engine.FoldInput{{Data: engine.Rows{Host: matrix}}}, Rows: rows, Cols: cols, Columns: true,
		}); err != nil {
			t.Fatal(err)
		}
		for j, sum := range sums.Host {
			if sum != rows-2 {
				t.Fatalf("column %d of %d sums to %v, want %d", j, cols, sum, rows-2)
			}
		}
	}
}
