package galerkin_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

// BenchmarkSolve counts everything from the knots to the Poly.
func BenchmarkSolve(b *testing.B) {
	p, exact, ends := manufactured()
	p.Left, p.Right = ends[0][0], ends[1][2]
	for _, cells := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(cells), func(b *testing.B) {
			var u ppoly.Poly
			for b.Loop() {
				u = ppoly.Must(p.Solve(splines(0.5, 2, cells, 3)))
			}
			b.ReportMetric(u.Sub(exact).Norm()*1e12, "error×1e12")
		})
	}
}

func BenchmarkTenEigenpairs(b *testing.B) {
	for b.Loop() {
		eigenvalues(galerkin.Problem{}, splines(0, 1, 100_000, 3), 10)
	}
}

func BenchmarkStiffness(b *testing.B) {
	c := ppoly.BSpline(3).Shift(-0.7)
	for _, levels := range []int{12, 15} {
		for _, basis := range []*galerkin.Basis{splines(0, 1, 1<<levels, 3), ppoly.Must(galerkin.Wavelets(0, 1, 3, levels, galerkin.Free))} {
			b.Run(basis.String(), func(b *testing.B) {
				var m *galerkin.Matrix
				for b.Loop() {
					m = basis.Stiffness(c)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*m.NNZ()), "ns/non-zero")
			})
		}
	}
}

func BenchmarkPacked(b *testing.B) {
	basis, xs := splines(0, 1, 100_000, 3), gpu.Linspace(0, 1, 100)
	weights := slices.Repeat([]float64{1}, basis.Len())
	f := basis.Combine(weights)
	for name, op := range map[string]func(){
		"BatchArray": func() { basis.BatchArray(xs) }, "Dot": func() { basis.Dot(f) }, "Combine": func() { basis.Combine(weights) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				op()
				gpu.Wait()
			}
		})
	}
}
