package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestComposeAndDivOnEveryKindOfMesh(t *testing.T) {
	for name, f := range everyKind(seeded(1), 12, 3) {
		truth := oracle(f)
		g := ppoly.Must(f.Compose(math.Exp, ppoly.Breakpoints(0.123)))
		agree(t, "exp of "+name, g, func(x float64) float64 { return math.Exp(truth.At(x)) }, 1e-14)
		for _, x := range append(f.Breaks(), 0.123) {
			if !slices.Contains(g.Breaks(), x) {
				t.Errorf("%s: breakpoint %v is lost", name, x)
			}
		}
		folded := ppoly.Must(f.Compose(math.Abs))
		agreeAt(t, "abs of "+name, spreadOver(f), folded, func(x float64) float64 { return math.Abs(f.At(x)) }, 2e-14)
		if folded.Len() > 4*f.Len() || folded.Degree() != 3 {
			t.Errorf("abs of %s: %d cells of degree %d", name, folded.Len(), folded.Degree())
		}
		for other, q := range everyKind(seeded(2), 7, 2) {
			q = q.Mul(q).Add(ppoly.Box(-3, 4).MulScalar(0.1))
			divisor := oracle(q)
			quotient := ppoly.Must(f.Div(q))
			agree(t, name+" over "+other, quotient, func(x float64) float64 { return truth.At(x) / divisor.At(x) }, 1e-13)
			if lo, hi := quotient.Bounds(); lo != f.Break(0) || hi != f.Break(f.Len()) {
				t.Errorf("%s over %s lies on [%v, %v]", name, other, lo, hi)
			}
		}
	}
}

func TestComposeIsTheSameFarFromTheOrigin(t *testing.T) {
	f := ppoly.BSpline(4)
	here, there := ppoly.Must(f.Compose(math.Exp)), ppoly.Must(f.T(1<<40).Compose(math.Exp))
	agree(t, "moved back", there.T(-1<<40), here.At, 2e-15)
	if there.Support() != f.T(1<<40).Support() {
		t.Errorf("the mesh is %v", there.Support())
	}
}

func TestComposeAtTheEdgeOfADomain(t *testing.T) {
	x := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{0, 1}}))
	near(t, "∫√x", ppoly.Must(x.Compose(math.Sqrt)).Integral(), 2.0/3, 1e-15)
	sine := fitted(t, math.Sin, 0, 3*math.Pi)
	near(t, "∫√(sin²)", ppoly.Must(sine.Mul(sine).Compose(math.Sqrt)).Integral(), 6, 1e-12)
	near(t, "∫asin(sin)", ppoly.Must(sine.Compose(math.Asin)).Integral(), math.Pi*math.Pi/4, 1e-12)
	root := ppoly.Must(ppoly.BSpline(4).Compose(math.Sqrt))
	near(t, "‖√N4‖", root.Norm(), 1, 1e-14)

	_, err := x.Sub(ppoly.Box(0, 1).MulScalar(1e-3)).Compose(math.Sqrt)
	failsNear(t, err, ppoly.ErrInvalid, 0, 1e-3)
	_, err = ppoly.BSpline(4).Compose(math.Log)
	failsNear(t, err, ppoly.ErrInvalid, 0, 0)
	_, err = x.MulScalar(2).Compose(math.Tan)
	failsNear(t, err, ppoly.ErrNoConvergence, math.Pi/4, 1e-14)
	_, err = x.Compose(nil)
	isFault(t, err, ppoly.ErrInvalid, "Compose", "nil")
}

func TestDivSaysWhereTheDivisorIsZero(t *testing.T) {
	one := ppoly.Box(0, 1)
	line := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{-0.3, 1}}))
	for _, c := range []struct {
		q         ppoly.Poly
		x, within float64
	}{
		{line, 0.3, 1e-14}, {line.Pow(2), 0.3, 1e-6}, {line.Upscale(14).MulScalar(1e-200), 0.3, 1e-14},
		{ppoly.BSpline(2), 0, 0}, {ppoly.Box(0, 0.75), 0.75, 0}, {ppoly.Poly{}, 0, 0},
	} {
		_, err := one.Div(c.q)
		isFault(t, err, ppoly.ErrInvalid, "Div", "divisor is zero")
		failsNear(t, err, ppoly.ErrInvalid, c.x, c.within)
	}
	// Neither a change of sign at a jump nor a near miss is a zero.
	near(t, "∫1/±2", ppoly.Must(one.Div(ppoly.Box(0, 0.25).MulScalar(4).Sub(one.MulScalar(2)))).Integral(), -0.25, 1e-16)
	peak := ppoly.Must(one.Div(line.Pow(2).Add(one.MulScalar(1e-6))))
	near(t, "∫1/(u²+ε²)", peak.Integral(), 1e3*(math.Atan(700)+math.Atan(300)), 1e-6)
}

func TestComposeAndDivKeepAFineMesh(t *testing.T) {
	coarse := ppoly.BSpline(4)
	f := coarse.Upscale(13)
	g, h := ppoly.Must(f.Compose(math.Cos)), ppoly.Must(f.Div(f.Add(ppoly.Box(0, 4))))
	agreeAt(t, "cos", spreadOver(f), g, func(x float64) float64 { return math.Cos(coarse.At(x)) }, 4e-15)
	agreeAt(t, "quotient", spreadOver(f), h, func(x float64) float64 { return coarse.At(x) / (1 + coarse.At(x)) }, 4e-15)
	if g.Support() != f.Support() || h.Support() != f.Support() || g.Degree() > 4 || h.Degree() > 4 {
		t.Errorf("degree %d on %v, and degree %d on %v", g.Degree(), g.Support(), h.Degree(), h.Support())
	}
	if n := ppoly.Must(ppoly.Poly{}.Compose(math.Exp)).Len() + ppoly.Must(ppoly.Poly{}.Div(f)).Len(); n != 0 {
		t.Errorf("no cells became %d", n)
	}
}

func BenchmarkComposeMillion(b *testing.B) {
	f := ppoly.BSpline(4).Upscale(18)
	for b.Loop() {
		ppoly.Must(f.Compose(math.Exp))
	}
}

func BenchmarkDivMillion(b *testing.B) {
	f := ppoly.BSpline(4).Upscale(18)
	q := f.Add(ppoly.Box(0, 4))
	for b.Loop() {
		ppoly.Must(f.Div(q))
	}
}

func ExamplePoly_Compose() {
	f := ppoly.Must(ppoly.BSpline(2).Compose(math.Exp))
	fmt.Printf("%.13f %.13f\n", f.Integral(), 2*(math.E-1))
	// Output: 3.4365636569181 3.4365636569181
}

func ExamplePoly_Div() {
	one := ppoly.Box(0, 1)
	x := one.Antiderivative()
	fmt.Printf("%.13f\n", ppoly.Must(one.Div(one.Add(x))).Integral())
	_, err := one.Div(x)
	fmt.Println(err)
	// Output:
	// 0.6931471805599
	// ppoly: Div: invalid argument: the divisor is zero at x = 0
}
