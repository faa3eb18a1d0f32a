package ppoly_test

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// checkProperty runs a property from a fixed seed, unless -rapid.seed gives another.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil {
			t.Fatal("rapid's flags have changed")
		}
	}
	rapid.Check(t, property)
}

func drawDyadic(t *rapid.T) ppoly.Poly {
	a := rapid.IntRange(-5, 3).Draw(t, "A")
	piece := ppoly.Piece{D: rapid.IntRange(-1, 2).Draw(t, "D"), A: a, B: a + rapid.IntRange(0, 7).Draw(t, "cells")}
	return randomOn(seeded(rapid.Uint64().Draw(t, "seed")), piece, rapid.IntRange(0, 3).Draw(t, "degree"))
}

// drawPoly draws from every kind of mesh. Multiples of a tenth make breakpoints that differ only by rounding common.
func drawPoly(t *rapid.T) ppoly.Poly {
	f := drawDyadic(t)
	tenths := func(name string) float64 { return float64(rapid.IntRange(1, 12).Draw(t, name)) / 10 }
	switch rapid.IntRange(0, 3).Draw(t, "kind") {
	case 1:
		return f.Stretch(tenths("stretch")).Shift(tenths("shift"))
	case 2:
		return f.Stretch(tenths("stretch")).Add(ppoly.Box(-tenths("lo"), tenths("hi")))
	case 3:
		return f.Restrict(-tenths("lo"), 2*tenths("hi"))
	}
	return f
}

func equal(t *rapid.T, law string, left, right ppoly.Poly) {
	t.Helper()
	near(t, law, left.Sub(right).Norm(), 0, 1e-12*(1+left.Norm()))
}

func TestRingLaws(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		f, g, h := drawPoly(t), drawPoly(t), drawPoly(t)
		equal(t, "f+g = g+f", f.Add(g), g.Add(f))
		equal(t, "(f+g)+h = f+(g+h)", f.Add(g).Add(h), f.Add(g.Add(h)))
		equal(t, "(f+g)−g = f", f.Add(g).Sub(g), f)
		equal(t, "fg = gf", f.Mul(g), g.Mul(f))
		equal(t, "f(g+h) = fg+fh", f.Mul(g.Add(h)), f.Mul(g).Add(f.Mul(h)))
		equal(t, "f³ = fff", f.Pow(3), f.Mul(f).Mul(f))
		equal(t, "f⁰f = f", f.Pow(0).Mul(f), f)
		near(t, "⟨f,g⟩ = ∫fg", f.Dot(g), f.Mul(g).Integral(), 1e-12)
		near(t, "∫(f+g) = ∫f+∫g", f.Add(g).Integral(), f.Integral()+g.Integral(), 1e-12)
	})
}

func TestConvolutionLaws(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		f, g, h := drawPoly(t), drawPoly(t), drawPoly(t)
		equal(t, "f∗g = g∗f", f.Convolution(g), g.Convolution(f))
		equal(t, "(f∗g)∗h = f∗(g∗h)", f.Convolution(g).Convolution(h), f.Convolution(g.Convolution(h)))
		equal(t, "f∗(g+h) = f∗g+f∗h", f.Convolution(g.Add(h)), f.Convolution(g).Add(f.Convolution(h)))
		equal(t, "(f∗N1)′ = f − Tf", f.Convolution(ppoly.BSpline(1)).D(), f.Sub(f.T(1)))
		near(t, "∫f∗g = ∫f∫g", f.Convolution(g).Integral(), f.Integral()*g.Integral(), 1e-12)
		near(t, "(f∗g)(0) = ⟨f,g(−x)⟩", f.Convolution(g).At(0), f.Dot(g.Stretch(-1)), 1e-12)
	})
}

func TestCalculusLaws(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		f, g := drawPoly(t), drawPoly(t)
		lo, hi := f.Bounds()
		x := rapid.Float64Range(lo, hi).Draw(t, "x")
		equal(t, "(∫f)′ = f", f.Antiderivative().D(), f)
		equal(t, "(fg)′ = f′g+fg′", f.Mul(g).D(), f.D().Mul(g).Add(f.Mul(g.D())))
		near(t, "F(x) = ∫f", f.Antiderivative().At(x), f.IntegralBetween(math.Inf(-1), x), 1e-12)
		near(t, "∫ of a restriction", f.Restrict(x, math.Inf(1)).Integral(), f.IntegralBetween(x, hi), 1e-12)
	})
}

func TestOperatorLaws(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		f, g := drawPoly(t), drawPoly(t)
		d, k := rapid.IntRange(-4, 4).Draw(t, "d"), rapid.IntRange(-9, 9).Draw(t, "k")
		equal(t, "Op = S∘T", f.Op(d, k), f.T(k).S(d))
		dyadic := drawDyadic(t) // elsewhere a jump moves by rounding, which the L2 norm magnifies
		equal(t, "Op has an inverse", dyadic.Op(d, k).S(-d).T(-k), dyadic)
		equal(t, "Upscale changes nothing", f.Upscale(max(d, 0)), f)
		equal(t, "reflecting twice", f.Stretch(-0.3).Stretch(-1/0.3), f)
		equal(t, "Segment is a product", f.Segment(ppoly.Piece{D: d, A: k, B: k + 3}), f.Mul(ppoly.Zero(ppoly.Piece{D: d, A: k, B: k + 3}, 0).Pow(0)))
		near(t, "Op is unitary", f.Op(d, k).Dot(g.Op(d, k)), f.Dot(g), 1e-12)
	})
}

func TestProjectionLaws(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		f := drawDyadic(t)
		coarse, crude := f.Coarsen(), f.Cr()
		near(t, "the residual is orthogonal", f.Sub(coarse).Dot(randomOn(seeded(1), coarse.Support(), f.Degree())), 0, 1e-12)
		equal(t, "Cr is a projection", crude.Upscale(1).Cr(), crude)
		d := f.Description()
		equal(t, "New takes a Description back", ppoly.Must(ppoly.New(d.Piece, d.Coeffs)), f)
	})
}

func TestCrKeepsSmoothness(t *testing.T) {
	for order := 2; order <= 6; order++ {
		f := ppoly.BSpline(order).Op(1, 1).Cr()
		for derivative := range min(order-1, 2) {
			for _, x := range f.Breaks() {
				near(t, "a jump", f.At(x+1e-12)-f.At(x-1e-12), 0, 1e-10)
			}
			if derivative == 0 {
				f = f.D()
			}
		}
	}
}
