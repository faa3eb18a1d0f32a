package cpu

import (
	"fmt"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// BenchmarkArrays times sums and products of 2^26 values, which come from memory, and of 2^19, which stay in cache.
func BenchmarkArrays(b *testing.B) {
	values := Unzeroed(1 << 26)
	for i := range values {
		values[i] = float64(i * i % 1009)
	}
	for _, shape := range [][2]int{{8192, 8192}, {1 << 19, 100}, {1 << 23, 8}, {2, 1 << 24}, {512, 1000}} {
		rows, cols := shape[0], shape[1]
		a := operand(fold.Matrix, values)
		times := func(op fold.Op) *node { return &node{Op: fold.Mul, A: a, B: operand(op, values[1<<25:])} }
		half := engine.Vector{Rows: engine.Rows{Host: values}, N: rows * cols / 2}
		other := engine.Vector{Rows: engine.Rows{Host: values[half.N:]}, N: half.N}
		for _, c := range []struct {
			name string
			run  func()
		}{
			{"RowSums", func() { foldOf(b, fold.Sum, a, rows, cols, false) }},
			{"ColumnSums", func() { foldOf(b, fold.Sum, a, rows, cols, true) }},
			{"Product", func() { foldOf(b, fold.Sum, times(fold.RowVector), rows, cols, false) }},
			{"Transposed", func() { foldOf(b, fold.Sum, times(fold.ColumnVector), rows, cols, true) }},
			{"Maximum", func() { foldOf(b, fold.Max, &node{Op: fold.Abs, A: times(fold.RowVector)}, rows, cols, false) }},
			{"Dot", func() { _, _ = Engine{}.Measure(engine.Inner, half, other, 1) }},
		} {
			b.Run(fmt.Sprint(rows, "x", cols, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.run()
				}
			})
		}
	}
}
