//go:build cuda

package compile

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
)

func init() {
	for i, lines := range []engine.Lines{{Count: 1, Len: 1 << 20}, {Count: 100, Len: 100, Columns: true}, {Count: 100, Len: 100}} {
		r := engine.Recurrence{System: &engine.System{Order: []int{2, 1, engine.MaxOrder}[i], TwoSided: i == 1}, Reversed: i == 2}
		otherPrograms = append(otherPrograms, program.Recur(r, lines).Program, program.Carry(r.Order, lines.Count).Program)
	}
}
