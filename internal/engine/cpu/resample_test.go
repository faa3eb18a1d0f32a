package cpu

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

func TestClosedFormOfACubicMatchesTheRecurrence(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	for range 2000 {
		width := math.Pow(2, -30*random.Float64()*random.Float64())
		start, k := (1-width)*random.Float64(), random.IntN(4)
		var unit, want, got [4]float64
		unit[k] = 1
		legendre.Restrict(want[:], unit[:], start, width, make([]float64, 4))
		for _, size := range []float64{1, 0x1p1023} {
			unit[k] = size
			restrictCubic(&got, &unit, start, width)
			for n := range got {
				if !(math.Abs(got[n]/size-want[n]) <= 8e-15*math.Pow(width, float64(n))) {
					t.Fatalf("%g·P_%d on %g + %g·t is %v, want that many times %v", size, k, start, width, got, want)
				}
			}
		}
	}
}
