package ppoly_test

import (
	"fmt"
	"testing"
)

// BenchmarkMeshKinds shows what cells whose widths must be computed, or looked up, cost beside dyadic ones.
func BenchmarkMeshKinds(b *testing.B) {
	const cells = 1 << 20
	for _, kind := range []struct {
		name string
		at   func(i float64) float64
	}{
		{"dyadic", func(i float64) float64 { return i }},
		{"uniform", func(i float64) float64 { return i * 0.1 }},
		{"tenths", func(i float64) float64 { return i / 10 }}, // listed, as no formula rounds this way
		{"uneven", func(i float64) float64 { return i * (1 + i/cells) }},
	} {
		for _, degree := range []int{1, 3, 7} {
			b.Run(fmt.Sprint(kind.name, "/", degree), func(b *testing.B) {
				f := randomBetween(seeded(1), breaksBy(cells, kind.at), degree)
				coarse := randomBetween(seeded(2), breaksBy(cells/2, func(i float64) float64 { return kind.at(2 * i) }), degree)
				for _, c := range []struct {
					name string
					run  func()
				}{
					{"D", func() { f.D() }}, {"Antiderivative", func() { f.Antiderivative() }}, {"Upscale", func() { f.Upscale(1) }},
					{"AddCoarser", func() { f.Add(coarse) }}, {"Integral", func() { f.Integral() }}, {"Dot", func() { f.Dot(f) }},
				} {
					b.Run(c.name, func(b *testing.B) {
						for b.Loop() {
							c.run()
						}
					})
				}
			})
		}
	}
}
