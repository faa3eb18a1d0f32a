package ppoly_test

import (
	"fmt"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// BenchmarkOperations shows the fixed cost of an operation on ten cubic cells, and its cost for each of many.
func BenchmarkOperations(b *testing.B) {
	for _, cells := range []int{10, 1 << 16, 1 << 20} {
		f, g := randomOn(seeded(1), ppoly.Piece{B: cells}, 3), randomOn(seeded(2), ppoly.Piece{B: cells}, 3)
		for _, c := range []struct {
			name string
			run  func()
		}{
			{"At", func() { f.At(0.3) }}, {"Add", func() { f.Add(g) }}, {"MulScalar", func() { f.MulScalar(3) }},
			{"Mul", func() { f.Mul(g) }}, {"D", func() { f.D() }}, {"Upscale", func() { f.Upscale(1) }}, {"Cr", func() { f.Cr() }},
			{"Integral", func() { f.Integral() }}, {"Dot", func() { f.Dot(g) }}, {"Antiderivative", func() { f.Antiderivative() }},
			{"Convolution", func() { f.Convolution(g) }},
		} {
			b.Run(fmt.Sprint(c.name, "/", cells), func(b *testing.B) {
				for b.Loop() {
					c.run()
				}
			})
		}
	}
}
