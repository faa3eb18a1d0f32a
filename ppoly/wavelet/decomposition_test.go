package wavelet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

func exactFamilies() []wavelet.Family {
	return []wavelet.Family{wavelet.Haar(), wavelet.CDF(1, 3), wavelet.CDF(2, 2), wavelet.CDF(3, 1), wavelet.CDF(4, 6),
		wavelet.ChuiWang(2), wavelet.ChuiWang(4), wavelet.Alpert(3)}
}

func TestMembersComeBack(t *testing.T) {
	for _, w := range exactFamilies() {
		for _, at := range [][2]int{{5, -11}, {-2, 3}, {3, 1 << 40}} {
			f := randomMember(w, at[0], at[1], 27)
			d := w.Decompose(f)
			g := d.Reconstruct()
			same(t, fmt.Sprint(w, at), g, f, 1e-13)
			if g.Support() != f.Support() {
				t.Errorf("%v: the mesh %v came back as %v", w, f.Support(), g.Support())
			}
			coarse, fine := d.Levels()
			parts := d.Approximation(coarse)
			for j := coarse; j < fine; j++ {
				parts = parts.Add(d.Detail(j))
				near(t, fmt.Sprint(w, ": the error of a sum of levels"), parts.Sub(d.Approximation(j+1)).Norm(), 0, 1e-12*f.Norm())
			}
		}
	}
}

func TestTermsAreInnerProductsWithDuals(t *testing.T) {
	for _, w := range []wavelet.Family{wavelet.ChuiWang(2), wavelet.Alpert(3), wavelet.CDF(1, 3), wavelet.Daubechies(6)} {
		f, tolerance := randomMember(w, 2, -3, 8), 1e-13
		switch w.String() {
		case "CDF(1, 3)":
			tolerance = 5e-4 // the cascade's error in the dual
		case "Daubechies(6)":
			f, tolerance = ppoly.BSpline(3), 1e-6
		}
		phis, psis := functions(t, w.Dual())
		for term := range w.DecomposeBetween(f, 0, 2).Terms() {
			dual := psis[term.Index]
			if term.Scaling {
				dual = phis[term.Index]
			}
			near(t, fmt.Sprint(w, term), term.Coefficient, f.Dot(dual.Op(term.Level, term.Position)), tolerance)
		}
	}
}

func TestOtherMeshesAreProjected(t *testing.T) {
	f := broken().Shift(0.123)
	for _, w := range exactFamilies() {
		d := w.DecomposeBetween(f, 1, 4)
		same(t, fmt.Sprint(w, ": the series"), series(t, w, d), d.Reconstruct(), 1e-12)
		rest := f.Sub(d.Reconstruct())
		near(t, "the residual", d.Residual(), rest.Norm(), 0)
		for k := -5; k < 22; k++ {
			near(t, fmt.Sprint(w, ": ⟨f − Pf, φ⟩"), rest.Dot(w.Phi().Op(4, k)), 0, 1e-13)
		}
		if coarse, fine := w.Decompose(f.Stretch(0.9)).Levels(); coarse != 0 || fine != 11 {
			t.Errorf("%v: levels %d to %d", w, coarse, fine)
		}
	}
	// A scaling function that is no spline has its own Gram matrix.
	w := wavelet.CDF(2, 6).Dual()
	rest := f.Sub(series(t, w, w.DecomposeBetween(f, 3, 3)))
	near(t, "⟨f − Pf, dual φ⟩", rest.Dot(w.Phi().Op(3, 4)), 0, 1e-3)
}

func TestSplinesOfHigherDegreeConverge(t *testing.T) {
	f := ppoly.BSpline(8)
	for order, w := range map[float64]wavelet.Family{1: wavelet.Haar(), 2: wavelet.Daubechies(2), 3: wavelet.CDF(3, 3), 4: wavelet.Alpert(4)} {
		near(t, fmt.Sprint(w, ": the order"), math.Log2(w.DecomposeBetween(f, 0, 4).Residual()/w.DecomposeBetween(f, 0, 5).Residual()), order, 0.02)
	}
}

func TestCompressMeetsItsTolerance(t *testing.T) {
	root := ppoly.Must(ppoly.Approximate(math.Sqrt, 0, 1))
	for _, w := range append(exactFamilies(), wavelet.Daubechies(2), wavelet.Daubechies(6), wavelet.CDF(2, 4).Dual()) {
		for i, f := range []ppoly.Poly{broken(), root.Stretch(-300).MulScalar(1e-200), randomMember(wavelet.CDF(2, 2), 4, 1000, 20)} {
			for _, relative := range []float64{0.3, 2e-3} {
				tolerance := relative * f.Norm()
				d := ppoly.Must(w.Compress(f, tolerance))
				if got := f.Sub(d.Reconstruct()).Norm(); got > tolerance || relative < 0.1 && i < 2 && got < tolerance/2 {
					t.Errorf("%v of function %d: error %g for tolerance %g", d, i, got, tolerance)
				}
			}
		}
	}
}

func TestCompressedTermsAreTheFunction(t *testing.T) {
	f := broken()
	for _, w := range exactFamilies() {
		d := ppoly.Must(w.Compress(f, 5e-3))
		same(t, w.String(), series(t, w, d), d.Reconstruct(), 1e-11)
	}
	w := wavelet.Daubechies(4)
	near(t, "the error of Daubechies' series", series(t, w, ppoly.Must(w.Compress(f, 0.03))).Sub(f).Norm(), 0, 0.0301)
}

func TestCompressAdapts(t *testing.T) {
	for _, w := range []wavelet.Family{wavelet.Alpert(4), wavelet.CDF(4, 6), wavelet.Daubechies(6)} {
		d := ppoly.Must(w.Compress(broken(), 1e-6))
		if _, fine := d.Levels(); fine < 35 || d.Len() > 1000 || d.Residual() > 1e-6 {
			t.Errorf("%v, residual %g", d, d.Residual())
		}
	}
	for _, w := range exactFamilies() {
		f := w.Psi().Op(3, 5).Add(w.Psi().Op(9, 1000).MulScalar(0.1)).Add(w.Phi().Op(-2, 0).MulScalar(1e-9))
		if d := ppoly.Must(w.Compress(f, 1e-6)); d.Len() != 2 {
			t.Errorf("two wavelets became %v", d)
		}
	}
}

func TestCompressFindsHiddenFeatures(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, w := range append(exactFamilies(), wavelet.Daubechies(3)) {
		for range 4 {
			// Coarse levels see almost nothing of a narrow function with many vanishing moments.
			hidden := wavelet.ChuiWang(4).Psi().Op(8+random.IntN(8), 0).Shift(random.Float64())
			f := hidden.Add(ppoly.BSpline(2).Op(1, 0).MulScalar(random.Float64()))
			if d := ppoly.Must(w.Compress(f, 2e-3)); d.Residual() > 2e-3 {
				t.Errorf("%v, residual %g", d, d.Residual())
			}
		}
	}
}

func TestNothingToDecompose(t *testing.T) {
	w := wavelet.CDF(2, 2)
	for _, d := range []wavelet.Decomposition{{}, w.Decompose(ppoly.Poly{}), w.Decompose(ppoly.Zero(ppoly.Piece{D: 3, B: 8}, 1)),
		w.DecomposeBetween(ppoly.Poly{}, 0, 3), ppoly.Must(w.Compress(broken(), 10)),
		w.Decompose(broken()).Keep(func(wavelet.Term) bool { return false })} {
		if d.Len() != 0 || d.Reconstruct().Norm() != 0 || d.Residual() != d.Original().Norm() {
			t.Errorf("%v is not empty", d)
		}
	}
}

func TestBadDecompositions(t *testing.T) {
	w, f := wavelet.Alpert(3), broken()
	for _, tolerance := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		_, err := w.Compress(f, tolerance)
		fails(t, err, ppoly.ErrInvalid, "tolerance")
	}
	_, err := w.Compress(f, 1e-16)
	fails(t, err, ppoly.ErrNoConvergence, "below rounding")
	_, err = wavelet.Haar().Compress(ppoly.Box(0, 0.3), 1e-11)
	fails(t, err, ppoly.ErrNoConvergence, "near x = 0.3")
	_, err = wavelet.CDF(8, 2).Compress(f, 1e-3)
	fails(t, err, ppoly.ErrNoConvergence, "rounding in the transform")
	_, err = wavelet.CDF(3, 1).Dual().Compress(f, 0.1)
	fails(t, err, ppoly.ErrNoConvergence, "does not converge")
	fails(t, ppoly.Try(func() { w.DecomposeBetween(f, 3, 2) }), ppoly.ErrInvalid, "finer")
	fails(t, ppoly.Try(func() { w.DecomposeBetween(f, 0, 40) }), ppoly.ErrTooLarge, "memory")
	fails(t, ppoly.Try(func() { w.DecomposeBetween(f, math.MinInt, 2) }), ppoly.ErrTooLarge, "limits")
	fails(t, ppoly.Try(func() { w.DecomposeBetween(f, 0, 2).Detail(2) }), ppoly.ErrInvalid, "level 2")
	fails(t, ppoly.Try(func() { w.DecomposeBetween(f, 0, 2).Keep(nil) }), ppoly.ErrInvalid, "nil")
}

func BenchmarkRoundTrip(b *testing.B) {
	for _, w := range []wavelet.Family{wavelet.Haar(), wavelet.CDF(4, 6)} {
		for _, level := range []int{16, 20} {
			f := w.DecomposeBetween(broken(), level, level).Reconstruct()
			b.Run(fmt.Sprint(w, "/", level), func(b *testing.B) {
				for b.Loop() {
					w.DecomposeBetween(f, 0, level).Reconstruct()
				}
			})
		}
	}
}
