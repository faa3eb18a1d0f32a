//go:build cuda

package cuda

import (
	"fmt"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// BenchmarkIntegrate times integrals and inner products of 2^26 coefficients, at each width.
func BenchmarkIntegrate(b *testing.B) {
	const values = 1 << 26
	e, data := wholeNumbers(b, 2*values)
	for _, width := range []int{1, 2, 3, 4, 8, 13, 25, 32, 100} {
		cells := values / width
		m, err := mesh.NewDyadic(0, 0, cells)
		succeed(b, err)
		x := engine.Operand{Rows: data.Shaped(1, 2*cells, width), Weight: 1}
		for i, y := range []engine.Operand{{}, {Rows: x.Rows, Offset: cells, Weight: 1}} {
			b.Run(fmt.Sprint([]string{"Integral", "Dot"}[i], "/width=", width), func(b *testing.B) {
				timeOnDevice(b, e, func() error { return e.Integrate(make([]float64, 1), x, y, m, 0, cells) })
			})
		}
	}
}
