//go:build !purego

package cpu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/engine"
)

func TestWideLoopsAgreeToTheBit(t *testing.T) {
	if !hasWide {
		t.Skip("this processor has no AVX-512, or it is turned off, so only the AVX2 loops run")
	}
	defer func() { hasWide = true }()
	random := rand.New(rand.NewPCG(16, 0))
	for _, size := range []struct{ cells, width, points int }{
		{1, 4, 999}, {2, 2, 1000}, {7, 3, 2000}, {16, 4, 5000}, {300, 4, 2000}, {5, 23, 3000}, {6, 24, 3000}, {2, 14, 1 << 17},
	} {
		for kind, m := range meshesToCut(t, random, size.cells) {
			src, xs := randomRows(random, m.N, size.width), make([]float64, size.points)
			if size.points > 1<<16 {
				if src = decaying(random, m.N, size.width, 1e-10, 1); tabulateParts(src, len(xs), engine.Zero) == nil {
					t.Fatal("a long batch has no table")
				}
			}
			for i := range xs {
				xs[i] = m.Lo + (m.Hi-m.Lo)*(1.02*float64(i)/float64(len(xs))-0.01)
			}
			mixed := xs[:len(xs)/2]
			for i := range mixed {
				mixed[i] = xs[i+random.IntN(len(xs)-i)]
			}
			spoil(random, xs, len(xs)/10, append(m.Breaks(), awkward...)...)
			for outside := engine.Zero; outside <= engine.Cumulative; outside++ {
				if size.points > 1<<16 && outside != engine.Zero {
					continue
				}
				var results [2][]float64
				for k := range results {
					hasWide, results[k] = k == 0, slices.Concat(xs, make([]float64, guard))
					inPlace := rowsOf(results[k][:len(xs)], 1)
					if err := (Engine{}).Evaluate(inPlace, inPlace, src, m, outside); err != nil {
						t.Fatal(err)
					}
				}
				for i, want := range results[1] {
					if got := results[0][i]; got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
						t.Fatalf("%v, mesh %d, rule %d: value %d is %v, and %v with AVX2", size, kind, outside, i, got, want)
					}
				}
			}
		}
	}
}
