package ppoly_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/exact"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	lowDegreeTolerance  = 1e-13
	highDegreeTolerance = 1e-12
)

// nearAndFar runs a test at the origin and 2^40 away from it.
func nearAndFar(t *testing.T, name string, test func(t *testing.T, at int)) {
	for _, at := range []int{0, 1 << 40} {
		t.Run(fmt.Sprintf("%s at %d", name, at), func(t *testing.T) {
			t.Parallel()
			test(t, at)
		})
	}
}

func TestUnaryOperationsMatchTheOracle(t *testing.T) {
	for degree := range 13 {
		nearAndFar(t, fmt.Sprint("degree ", degree), func(t *testing.T, at int) {
			rng, x := seeded(uint64(degree)), float64(at)
			piece, rows := ppoly.Piece{D: 1, A: 2*at - 3, B: 2*at + 2}, randomRows(rng, 5, degree)
			f := ppoly.Must(ppoly.FromLegendre(piece, rows))
			want := exact.New(f.Breaks(), rows, exact.Legendre)
			check := func(name string, got ppoly.Poly, want exact.Function) {
				t.Helper()
				agree(t, name, got, want.At, lowDegreeTolerance)
			}
			agreeAt(t, "at the breakpoints", f.Breaks(), f, want.At, lowDegreeTolerance)
			check("New", ppoly.Must(ppoly.New(piece, rows)), exact.New(f.Breaks(), rows, exact.Powers))
			check("MulScalar", f.MulScalar(-0.3), want.Scale(-0.3))
			for _, n := range []int{1, 3, 5} {
				check(fmt.Sprint("Upscale ", n), f.Upscale(n), want)
			}
			check("finer Segment", f.Segment(ppoly.Piece{D: 3, A: 8*at - 5, B: 8*at + 13}), want.Restrict(x-5.0/8, x+13.0/8))
			check("coarser Segment", f.Segment(ppoly.Piece{A: at - 3, B: at}), want.Restrict(x-3, x))
			check("T", f.T(-7), want.Move(1, -7))
			check("S(3)", f.S(3), want.Move(0.125, 0).Scale(math.Sqrt(8)))
			check("S(-1)", f.S(-1), want.Move(2, 0).Scale(math.Sqrt(0.5)))
			check("Op", f.Op(2, 3), want.Move(0.25, 0.75).Scale(2))
			check("Shift", f.Shift(0.375), want.Move(1, 0.375))
			check("Stretch", f.Stretch(-3), want.Move(-3, 0))
			check("D", f.D(), want.D())
			check("Antiderivative", f.Antiderivative(), want.Antiderivative())
			check("Coarsen", f.Coarsen(), want.Project(f.Coarsen().Breaks(), degree))
			check("Cr", f.Cr(), want.Crudify(f.Cr().Breaks(), degree))

			norm := math.Sqrt(want.Mul(want).Integral())
			near(t, "Norm", f.Norm(), norm, lowDegreeTolerance*norm)
			near(t, "Integral", f.Integral(), want.Integral(), lowDegreeTolerance*norm)
			near(t, "IntegralOver", f.IntegralOver(ppoly.Piece{D: 3, A: 8*at - 9, B: 8*at + 3}), want.Restrict(x-9.0/8, x+3.0/8).Integral(), lowDegreeTolerance*norm)
			near(t, "IntegralBetween", f.IntegralBetween(x+0.1, x+0.3), want.Restrict(x+0.1, x+0.3).Integral(), lowDegreeTolerance*norm)
		})
	}
}

func checkBinaryOperations(t *testing.T, f, g ppoly.Poly, tolerance float64) {
	t.Helper()
	a, b := oracle(f), oracle(g)
	agree(t, "Add", f.Add(g), a.Add(b).At, tolerance)
	agree(t, "Sub", g.Sub(f), b.Add(a.Scale(-1)).At, tolerance)
	product := a.Mul(b)
	agree(t, "Mul", f.Mul(g), product.At, tolerance)
	near(t, "Dot", f.Dot(g), product.Integral(), tolerance*f.Norm()*g.Norm())
	agree(t, "Convolution", f.Convolution(g), a.Convolution(b).At, tolerance)
}

func TestBinaryOperationsMatchTheOracle(t *testing.T) {
	for _, c := range []struct{ degreeF, degreeG, levels int }{{0, 0, 0}, {1, 0, 2}, {3, 3, 0}, {2, 5, 1}, {7, 4, 4}, {12, 12, 0}, {12, 9, 2}, {0, 12, 1}} {
		nearAndFar(t, fmt.Sprint(c), func(t *testing.T, at int) {
			rng := seeded(uint64(c.degreeF + 16*c.degreeG))
			f := randomOn(rng, ppoly.Piece{A: at - 2, B: at + 1}, c.degreeF)
			g := randomOn(rng, ppoly.Piece{D: c.levels, A: at<<c.levels - 1, B: at<<c.levels + 4}, c.degreeG)
			checkBinaryOperations(t, f, g, lowDegreeTolerance)
		})
	}
}

func TestDegree64MatchesTheOracle(t *testing.T) {
	for _, degrees := range [][2]int{{32, 32}, {63, 1}, {20, 44}} {
		nearAndFar(t, fmt.Sprint(degrees), func(t *testing.T, at int) {
			rng := seeded(64)
			f := randomOn(rng, ppoly.Piece{A: at, B: at + 2}, degrees[0])
			g := randomOn(rng, ppoly.Piece{D: 1, A: 2*at + 1, B: 2*at + 3}, degrees[1])
			checkBinaryOperations(t, f, g, highDegreeTolerance)
		})
	}
	for _, degree := range []int{1, 4, 16} {
		nearAndFar(t, fmt.Sprint("power of degree ", degree), func(t *testing.T, at int) {
			f := randomOn(seeded(65), ppoly.Piece{A: at, B: at + 1}, degree)
			want := oracle(f)
			for n := degree; n < 64; n *= 2 {
				want = want.Mul(want)
			}
			power := f.Pow(64 / degree)
			agreeAt(t, "Pow", append(probes(power), power.Breaks()...), power, want.At, highDegreeTolerance)
		})
	}
}

func TestEveryMeshMatchesTheOracle(t *testing.T) {
	others := everyKind(seeded(2), 4, 2)
	for name, f := range everyKind(seeded(1), 7, 3) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := oracle(f)
			check := func(name string, got ppoly.Poly, want exact.Function) {
				t.Helper()
				agree(t, name, got, want.At, lowDegreeTolerance)
			}
			agreeAt(t, "at the breakpoints", f.Breaks(), f, want.At, lowDegreeTolerance)
			check("Upscale", f.Upscale(2), want)
			check("Segment", f.Segment(ppoly.Piece{D: 2, A: -1, B: 12}), want.Restrict(-0.25, 3))
			check("Restrict", f.Restrict(-0.123, 0.777), want.Restrict(-0.123, 0.777))
			check("Op", f.Op(2, -1), want.Move(0.25, -0.25).Scale(2))
			check("Shift", f.Shift(0.3), want.Move(1, 0.3))
			check("Stretch", f.Stretch(-0.7), want.Move(-0.7, 0))
			check("Pow", f.Pow(3), want.Mul(want).Mul(want))
			check("D", f.D(), want.D())
			check("Antiderivative", f.Antiderivative(), want.Antiderivative())
			near(t, "IntegralBetween", f.IntegralBetween(-0.3, 1.1), want.Restrict(-0.3, 1.1).Integral(), lowDegreeTolerance)
			checkBinaryOperations(t, f, f.Pow(2).Shift(f.Break(2)-f.Break(0)), lowDegreeTolerance)
			for other, g := range others {
				t.Run("with "+other, func(t *testing.T) { checkBinaryOperations(t, f, g, lowDegreeTolerance) })
			}
		})
	}
}

func TestConvolutionOfVeryUnequalWidthsMatchesTheOracle(t *testing.T) {
	rng := seeded(3)
	for _, wide := range []ppoly.Poly{randomOn(rng, ppoly.Piece{A: -1, B: 2}, 5), randomBetween(rng, []float64{0.3, 1.1, 2.9}, 5)} {
		for _, narrow := range []ppoly.Poly{randomOn(rng, ppoly.Piece{D: 30, A: 5, B: 8}, 4), randomBetween(rng, []float64{0.1, 0.1 + 1e-9, 0.1 + 3.3e-9}, 3)} {
			got := wide.Convolution(narrow)
			if most := (wide.Len() + 1) * (narrow.Len() + 1); got.Len() >= most {
				t.Errorf("%d cells, want fewer than %d", got.Len(), most)
			}
			agree(t, "Convolution", got, oracle(wide).Convolution(oracle(narrow)).At, lowDegreeTolerance)
		}
	}
}

func TestFFTConvolutionMatchesTheOracle(t *testing.T) {
	nearAndFar(t, "cubic", func(t *testing.T, at int) {
		rng := seeded(4)
		f, g := randomOn(rng, ppoly.Piece{A: at, B: at + 131}, 3), randomOn(rng, ppoly.Piece{A: -7, B: 123}, 1)
		agree(t, "Convolution", f.Convolution(g), oracle(f).Convolution(oracle(g)).At, lowDegreeTolerance)
	})
}
