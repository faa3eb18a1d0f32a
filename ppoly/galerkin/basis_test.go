package galerkin_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

// families returns bases of every kind inside [0, 3], each with its functions.
func families(r *rand.Rand) map[string]struct {
	basis *galerkin.Basis
	fs    []ppoly.Poly
} {
	mixed := []ppoly.Poly{{}, ppoly.Zero(ppoly.Piece{B: 2}, 1), ppoly.BSpline(3).S(1).Segment(ppoly.Piece{B: 3}), randomPoly(r, 90, 2, 0, 3)}
	for i := range 12 {
		mixed = append(mixed, randomPoly(r, 1+i, i%5, 0.2*float64(i), 3))
	}
	var shifted []ppoly.Poly // breakpoints that agree only to rounding
	for i := range 20 {
		shifted = append(shifted, ppoly.BSpline(3).Stretch(0.1).Shift(0.1*float64(i)))
	}
	all := map[string]struct {
		basis *galerkin.Basis
		fs    []ppoly.Poly
	}{}
	add := func(name string, b *galerkin.Basis, fs []ppoly.Poly) {
		family := all[name]
		family.basis, family.fs = b, fs
		all[name] = family
	}
	for name, fs := range map[string][]ppoly.Poly{"mixed": mixed, "shifted": shifted} {
		add(name, ppoly.Must(galerkin.NewBasis(fs)), fs)
	}
	for name, b := range map[string]*galerkin.Basis{
		"splines":  ppoly.Must(galerkin.BSplines([]float64{0, 0.1, 0.7, 0.7, 1, 1, 1, 1, 2.2, 3}, 3, galerkin.ZeroLeft)),
		"wavelets": ppoly.Must(galerkin.Wavelets(0, 3, 2, 4, galerkin.ZeroBoth)),
	} {
		add(name, b, functions(b))
	}
	return all
}

func TestPackedOperationsMatchOneFunctionAtATime(t *testing.T) {
	for name, family := range families(rand.New(rand.NewPCG(1, 1))) {
		t.Run(name, func(t *testing.T) {
			r, b, fs := rand.New(rand.NewPCG(1, 2)), family.basis, family.fs
			xs := append(randomValues(r, 150, -0.2, 3.2), math.Inf(1), math.Inf(-1))
			sparse, dense := b.Batch(xs), b.BatchArray(gpu.NewArray(xs))
			for j, f := range fs {
				for i, x := range xs {
					near(t, "Batch", sparse.At(i, j), f.At(x), 1e-12)
					near(t, "BatchArray", dense.At(i, j), f.At(x), 1e-12)
				}
			}
			for _, g := range []ppoly.Poly{{}, ppoly.Box(5, 6), ppoly.BSpline(4).Upscale(6), ppoly.BSpline(2).Stretch(0.7), randomPoly(r, 7, 9, -1, 4), randomPoly(r, 300, 1, 1, 2)} {
				for j, dot := range b.Dot(g) {
					near(t, "Dot", dot, fs[j].Dot(g), 1e-13)
				}
			}
			weights := randomValues(r, len(fs), -1, 1)
			sum := b.Combine(weights)
			for _, x := range xs {
				want := 0.0
				for j, f := range fs {
					want += weights[j] * f.At(x)
				}
				near(t, "Combine", sum.At(x), want, 1e-11)
			}
		})
	}
}

func TestBatchAtBreakpointsAndNaN(t *testing.T) {
	got := splines(0, 2, 2, 0).Batch([]float64{2, 1, math.NaN(), 0})
	if text := fmt.Sprint(mat.DenseCopyOf(got).RawMatrix().Data); text != "[0 1 0 1 NaN NaN 1 0]" {
		t.Errorf("got %s", text)
	}
}

func TestEachOperationIsOneLaunch(t *testing.T) {
	b, xs := splines(0, 1, 5000, 3), gpu.Linspace(0, 1, 10)
	weights := slices.Repeat([]float64{1}, b.Len())
	f := b.Combine(weights)
	if !f.OnGPU() {
		t.Skip("needs PPOLY_DEVICE=cuda")
	}
	for name, op := range map[string]func(){
		"Batch": func() { b.Batch([]float64{0.1, 0.7}) }, "BatchArray": func() { b.BatchArray(xs) },
		"Dot": func() { b.Dot(f) }, "Combine": func() { b.Combine(weights) },
	} {
		before := gpu.Usage().Launches
		op()
		if n := gpu.Usage().Launches - before; n != 1 {
			t.Errorf("%s took %d launches", name, n)
		}
	}
}

func TestBSplines(t *testing.T) {
	near(t, "a cardinal B-spline", splines(0, 10, 10, 3).Func(5).Sub(ppoly.BSpline(4).T(2)).NormMax(), 0, 1e-15)
	knots := []float64{0, 0, 0, 0.3, 0.3, 1.1, 2, 2}
	for degree := 1; degree <= 5; degree++ {
		b := ppoly.Must(galerkin.BSplines(knots, degree, galerkin.Free))
		near(t, "the sum", b.Combine(slices.Repeat([]float64{1}, b.Len())).AddScalar(-1).NormMax(), 0, 1e-14)
		for ends, want := range map[galerkin.Ends][2]int{
			galerkin.Free: {degree + 4, 2}, galerkin.ZeroLeft: {degree + 3, 1}, galerkin.ZeroBoth: {degree + 2, 0},
		} {
			b = ppoly.Must(galerkin.BSplines(knots, degree, ends))
			near(t, "functions", float64(b.Len()), float64(want[0]), 0)
			near(t, "end values", mat.Sum(b.Batch([]float64{0, 2})), float64(want[1]), 1e-14)
		}
	}
}

func TestMatricesMatchProductsOfPolys(t *testing.T) {
	for name, family := range families(rand.New(rand.NewPCG(2, 1))) {
		c := randomPoly(rand.New(rand.NewPCG(2, 2)), 25, 4, 0.1, 3.5)
		mass, stiffness, convection := family.basis.Mass(c), family.basis.Stiffness(c), family.basis.Convection(c)
		for i, v := range family.fs {
			for j, u := range family.fs {
				near(t, name+" mass", mass.At(i, j), u.Mul(v).Dot(c), 1e-12)
				near(t, name+" stiffness", stiffness.At(i, j), u.D().Mul(v.D()).Dot(c), 1e-12*(1+u.D().Norm()*v.D().Norm()))
				near(t, name+" convection", convection.At(i, j), u.D().Mul(v).Dot(c), 1e-12*(1+u.D().Norm()))
			}
		}
		if !mat.Equal(stiffness, stiffness.T()) {
			t.Errorf("%s: the stiffness matrix is not symmetric", name)
		}
		x := mat.NewVecDense(len(family.fs), randomValues(rand.New(rand.NewPCG(2, 3)), len(family.fs), -1, 1))
		for trans, m := range map[bool]mat.Matrix{false: convection, true: convection.T()} {
			var got, want mat.VecDense
			convection.MulVecTo(&got, trans, x)
			if want.MulVec(m, x); !mat.EqualApprox(&got, &want, 1e-12) {
				t.Errorf("%s: MulVecTo differs from gonum's product", name)
			}
		}
	}
}

func TestCubicStencils(t *testing.T) {
	b, one := splines(0, 20, 20, 3), ppoly.Box(0, 20)
	mass, stiffness, convection := b.Mass(one), b.Stiffness(one), b.Convection(one)
	for d := range 4 {
		near(t, "mass", mass.At(10, 10+d), []float64{2416, 1191, 120, 1}[d]/5040, 1e-15)
		near(t, "stiffness", stiffness.At(10, 10+d), []float64{80, -15, -24, -1}[d]/120, 1e-15)
		near(t, "convection", convection.At(10, 10+d), []float64{0, 245, 56, 1}[d]/720, 1e-15)
	}
	near(t, "non-zeros", float64(mass.NNZ()), 7*23-12, 0)
}

func TestWaveletsSpanTheSplinesAndLevelsAreOrthogonal(t *testing.T) {
	for degree := range 8 {
		for ends := range galerkin.ZeroBoth + 1 {
			if degree == 0 && ends != galerkin.Free {
				continue
			}
			w := ppoly.Must(galerkin.Wavelets(-1, 2, degree, 5, ends))
			b := ppoly.Must(galerkin.BSplines(galerkin.Grid(-1, 2, 32), degree, ends))
			what, one := fmt.Sprint("degree ", degree, ", ends ", ends), ppoly.Box(-1, 2)
			near(t, what+": functions", float64(w.Len()), float64(b.Len()), 0)
			level := func(j int) float64 { return math.Floor(math.Log2(float64(max(j-w.Len()+32, 0)))) }
			mass := w.Mass(one)
			mass.DoNonZero(func(i, j int, v float64) {
				if i == j {
					near(t, what+": norm", v, 1, 1e-13)
				} else if level(i) != level(j) {
					near(t, what+": across levels", v, 0, 1e-12)
				}
			})
			f := fit(func(x float64) float64 { return math.Cos(9 * x) }, -1, 2)
			project := func(b *galerkin.Basis) ppoly.Poly {
				var c mat.VecDense
				if err := c.SolveVec(b.Mass(one), mat.NewVecDense(b.Len(), b.Dot(f))); err != nil {
					t.Fatal(what, err)
				}
				return b.Combine(c.RawVector().Data)
			}
			near(t, what+": projection", project(w).Sub(project(b)).Norm(), 0, 1e-9)
		}
	}
}

func TestInnerWaveletsAreChuiAndWangs(t *testing.T) {
	for degree, weights := range map[int][]float64{1: {1, -6, 10, -6, 1}, 2: {1, -29, 147, -303, 303, -147, 29, -1}} {
		var terms []ppoly.Poly
		for k := range weights {
			terms = append(terms, ppoly.BSpline(degree+1).Op(1, k))
		}
		want, b := ppoly.Combine(weights, terms).T(8-degree), ppoly.Must(galerkin.Wavelets(0, 16, degree, 5, galerkin.Free))
		near(t, "the wavelet", b.Func(b.Len()-8).Sub(want.MulScalar(1/want.Norm())).Norm(), 0, 1e-13)
	}
}

func TestWaveletConditionNumbersStayBounded(t *testing.T) {
	one := ppoly.Box(0, 1)
	for degree := 1; degree <= 3; degree++ {
		var mass, stiffness, plain []float64
		for levels := 5; levels <= 8; levels++ {
			w := ppoly.Must(galerkin.Wavelets(0, 1, degree, levels, galerkin.ZeroBoth))
			b := ppoly.Must(galerkin.BSplines(galerkin.Grid(0, 1, 1<<levels), degree, galerkin.ZeroBoth))
			mass, stiffness = append(mass, mat.Cond(w.Mass(one), 2)), append(stiffness, mat.Cond(w.Stiffness(one).Scaled(), 2))
			plain = append(plain, mat.Cond(b.Stiffness(one).Scaled(), 2))
		}
		t.Logf("degree %d: mass %.4g, stiffness %.4g, B-spline stiffness %.4g", degree, mass, stiffness, plain)
		for _, c := range [][]float64{mass, stiffness} {
			if c[3] > 25 || c[3] > 1.06*c[2] {
				t.Errorf("degree %d: condition numbers %.4g do not level off", degree, c)
			}
		}
		near(t, "growth for B-splines", plain[3]/plain[2], 4, 0.1)
	}
}

func TestBadBases(t *testing.T) {
	b := splines(0, 1, 2, 1)
	for text, err := range map[string]error{
		"none of the 1":       failure(galerkin.NewBasis([]ppoly.Poly{{}})),
		"two different":       failure(galerkin.BSplines([]float64{1, 1}, 1, galerkin.Free)),
		"must not decrease":   failure(galerkin.BSplines([]float64{0, 2, 1}, 1, galerkin.Free)),
		"is NaN":              failure(galerkin.BSplines([]float64{0, math.NaN()}, 1, galerkin.Free)),
		"more than 2 times":   failure(galerkin.BSplines([]float64{0, 1, 1, 1, 2}, 1, galerkin.Free)),
		"ends is 7":           failure(galerkin.BSplines([]float64{0, 1}, 1, 7)),
		"on one cell":         failure(galerkin.BSplines([]float64{0, 1}, 1, galerkin.ZeroBoth)),
		"take no boundary":    failure(galerkin.Wavelets(0, 1, 0, 3, galerkin.ZeroLeft)),
		"must increase":       failure(galerkin.Wavelets(1, 0, 1, 3, galerkin.Free)),
		"0 cells":             ppoly.Try(func() { galerkin.Grid(0, 1, 0) }),
		"1 weights for 3":     ppoly.Try(func() { b.Combine([]float64{1}) }),
		"weight 1 is +Inf":    ppoly.Try(func() { b.Combine([]float64{1, math.Inf(1), 1}) }),
		"function 3 of 3":     ppoly.Try(func() { b.Func(3) }),
		"the function is nil": ppoly.Try(func() { b.Mass(constant(1, 0, 1)).DoNonZero(nil) }),
		"a vector is nil":     ppoly.Try(func() { b.Mass(constant(1, 0, 1)).MulVecTo(nil, false, nil) }),
		"which is not posit":  ppoly.Try(func() { b.Mass(ppoly.Poly{}).Scaled() }),
	} {
		wantError(t, err, ppoly.ErrInvalid, text)
	}
	wantError(t, failure(galerkin.Wavelets(0, 1, 3, 60, galerkin.Free)), ppoly.ErrTooLarge, "60 levels")
	wantError(t, ppoly.Try(func() { splines(0, 1, 100, 1).Stiffness(constant(1e308, 0, 1)) }), ppoly.ErrTooLarge, "overflows")
}
