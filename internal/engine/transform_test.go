package engine

import (
	"math/bits"
	"testing"
)

func TestTransformLengthsFactorAndPadLittle(t *testing.T) {
	for cells := 1; cells < 1<<40; cells += 1 + cells/50 {
		n := TransformLength(cells)
		if odd := n >> bits.TrailingZeros(uint(n)); odd > 5 || n%4 != 0 || 2*n < cells || cells > 24 && 3*2*n >= 4*cells {
			t.Fatalf("%d cells get %d complex values", cells, n)
		}
	}
}
