package scatter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

func shuffled(points [][]float64) [][]float64 {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(points[0]), func(i, j int) {
		for _, axis := range points {
			axis[i], axis[j] = axis[j], axis[i]
		}
	})
	return points
}

// BenchmarkMillion times the Laplacian of order 2 on a million jittered points in random order.
func BenchmarkMillion(b *testing.B) {
	for _, c := range []struct{ dim, side int }{{1, 1e6}, {2, 1000}, {3, 100}} {
		b.Run(fmt.Sprint(c.dim, "D"), func(b *testing.B) {
			points := shuffled(moved(grid(c.dim, c.side, 0.3), float64(c.side)/100, 0))
			cloud, terms := cloudOf(points), scatter.Laplacian(c.dim)
			b.Run("NewCloud", func(b *testing.B) {
				for b.Loop() {
					cloudOf(points)
				}
			})
			for _, mode := range []device.Mode{device.CPU, device.CUDA} {
				b.Run(string(mode), func(b *testing.B) {
					defer use(b, mode)()
					operator, values := ppoly.Must(cloud.Derivative(terms)), gpu.NewArray(sample(points, wave()))
					relative := gap(operator.ApplyArray(values).Slice(), sample(points, wave(terms...)))
					b.Run("Derivative", func(b *testing.B) {
						for b.Loop() {
							ppoly.Must(cloud.Derivative(terms))
						}
					})
					b.Run("ApplyArray", func(b *testing.B) {
						for b.Loop() {
							operator.ApplyArray(values)
							gpu.Wait()
						}
						b.ReportMetric(relative, "error")
					})
				})
			}
		})
	}
}

// BenchmarkClustered times the search, with the smallest solve, where density spans twelve decades of length.
func BenchmarkClustered(b *testing.B) {
	defer use(b, device.CPU)()
	for _, n := range []int{1e4, 1e5, 1e6} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			r, x, y := rand.New(rand.NewPCG(1, 2)), make([]float64, n), make([]float64, n)
			for i := range x {
				size := math.Pow(10, -12*r.Float64())
				x[i], y[i] = size*r.NormFloat64(), size*r.NormFloat64()
			}
			for b.Loop() {
				ppoly.Must(cloudOf([][]float64{x, y}).Derivative(scatter.Partial(0, 0), scatter.Order(1), scatter.Neighbours(20)))
			}
		})
	}
}
