package program

import (
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

func TestEveryShapeOfTableFillsTheCard(t *testing.T) {
	const values = 1 << 24
	for rows := 1; rows <= values; rows *= 2 {
		for _, columns := range []bool{false, true} {
			f := engine.Fold{Rows: rows, Cols: values / rows, Columns: columns}
			if l := TuningFor(&f).Fit(&f); l.Groups*l.Parts < 512 {
				t.Errorf("%+v gets only %d blocks", f, l.Groups*l.Parts)
			}
		}
	}
}

func TestOnlyTheShapeOfAnExpressionNamesItsProgram(t *testing.T) {
	type node = fold.Node[string]
	key := func(op fold.Op, matrix string, a, b float64) string {
		product := &node{Op: fold.Mul, A: &node{Op: fold.Matrix, Data: matrix}, B: &node{Value: a}}
		plan, _, err := fold.Compile(fold.Reduction[string]{Of: &node{Op: op, A: product, B: &node{Value: b}}})
		if err != nil {
			t.Fatal(err)
		}
		return Fold(plan, false, 2, 4).Key()
	}
	if key(fold.Add, "a", 1, 2) != key(fold.Add, "b", 0, 0) {
		t.Error("new values need a new program")
	}
	if key(fold.Add, "a", 1, 2) == key(fold.Sub, "a", 1, 2) {
		t.Error("a sum and a difference share a program")
	}
}
