package wavelet_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

func TestPublishedValues(t *testing.T) {
	var zero wavelet.Family
	for _, haar := range []wavelet.Family{zero, wavelet.Haar(), wavelet.CDF(1, 1), wavelet.Daubechies(1), wavelet.ChuiWang(1)} {
		same(t, "Haar's φ", haar.Phi(), ppoly.Box(0, 1), 1e-15)
		same(t, "Haar's ψ", haar.Dual().Psi(), ppoly.Box(0, 0.5).Sub(ppoly.Box(0.5, 1)), 1e-15)
	}
	for orders, want := range map[[2]int][]float64{
		{2, 2}: scaled(math.Sqrt2/8, -1, 2, 6, 2, -1),
		{2, 4}: scaled(math.Sqrt2/128, 3, -6, -16, 38, 90, 38, -16, -6, 3),
		{3, 3}: scaled(math.Sqrt2/64, 3, -9, -7, 45, 45, -7, -9, 3),
	} {
		nearAll(t, fmt.Sprint("the dual filter ", orders), wavelet.CDF(orders[0], orders[1]).Dual().Lowpass().Taps, want, 3e-16)
	}
	for m, weights := range map[int][]float64{
		2: scaled(1.0/12, 1, -6, 10, -6, 1),
		3: scaled(1.0/480, 1, -29, 147, -303, 303, -147, 29, -1),
	} {
		var want ppoly.Poly
		for n, weight := range weights {
			want = want.Add(ppoly.BSpline(m).T(n).Stretch(0.5).MulScalar(weight))
		}
		same(t, "Chui and Wang's ψ", wavelet.ChuiWang(m).Psi(), want, 2e-15)
	}
	near(t, "the norm of Chui and Wang's ψ", wavelet.ChuiWang(2).Psi().Norm(), 0.5, 1e-15)
	_, psis := functions(t, wavelet.Alpert(2))
	for _, x := range []float64{0.1, 0.6, 0.9} {
		alpert := func(i int, x float64) float64 { return psis[i].At((x+1)/2) / math.Sqrt2 }
		even, odd := math.Sqrt(1.5)*(2*x-1), math.Sqrt(0.5)*(3*x-2)
		nearAll(t, "Alpert's functions", []float64{alpert(0, x), alpert(0, -x), alpert(1, x), alpert(1, -x)},
			[]float64{even, even, odd, -odd}, 2e-15)
	}
}

func TestLawsOfFunctions(t *testing.T) {
	for _, c := range []struct {
		w                    wavelet.Family
		moments, dualMoments int
		tolerance            float64 // the cascade's error, or rounding
	}{
		{wavelet.Haar(), 1, 1, 1e-15},
		{wavelet.ChuiWang(2), 2, 2, 1e-13},
		{wavelet.ChuiWang(5), 5, 0, 1e-12},
		{wavelet.ChuiWang(8), 8, 0, 1e-10},
		{wavelet.Alpert(1), 1, 1, 1e-15},
		{wavelet.Alpert(5), 5, 5, 1e-14},
		{wavelet.CDF(1, 3), 3, 1, 1e-4},
		{wavelet.CDF(2, 2), 2, 2, 1e-3},
		{wavelet.CDF(3, 7), 7, 3, 1e-3},
		{wavelet.Daubechies(3), 3, 3, 2e-4},
		{wavelet.Daubechies(6), 6, 6, 2e-7},
	} {
		t.Run(c.w.String(), func(t *testing.T) {
			phis, psis := functions(t, c.w)
			dualPhis, dualPsis := functions(t, c.w.Dual())
			for i := range phis {
				for l := range phis {
					for k := -2; k <= 2; k++ {
						one := delta(i == l && k == 0)
						near(t, "⟨φ, dual φ⟩", phis[i].Dot(dualPhis[l].T(k)), one, c.tolerance)
						near(t, "⟨ψ, dual ψ⟩", psis[i].Dot(dualPsis[l].T(k)), one, c.tolerance)
						near(t, "⟨φ, dual ψ⟩", phis[i].Dot(dualPsis[l].T(k)), 0, c.tolerance)
						near(t, "⟨ψ, dual φ⟩", psis[i].Dot(dualPhis[l].T(k)), 0, c.tolerance)
						near(t, "⟨ψ, finer dual ψ⟩", psis[i].Dot(dualPsis[l].Op(1, k)), 0, c.tolerance)
					}
				}
				for n := range c.moments + i {
					near(t, "a moment of ψ", psis[i].Moment(n, 0.5), 0, 1e-10)
				}
				if next := psis[i].Moment(c.moments+i, 0.5); math.Abs(next) < 1e-8 {
					t.Errorf("ψ%d has a vanishing moment too many: %g", i, next)
				}
				for n := range c.dualMoments {
					near(t, "a moment of the dual ψ", dualPsis[i].Moment(n, 0.5), 0, 1e-10)
				}
			}
			if len(phis) == 1 {
				same(t, "the two-scale relation", c.w.Lowpass().Refine(phis[0]), phis[0], 4*c.tolerance)
				same(t, "ψ", c.w.Highpass().Refine(phis[0]), psis[0], 1e-15)
				near(t, "∫ dual φ", dualPhis[0].Integral(), 1, 1e-11)
			}
		})
	}
}

func TestHighestOrders(t *testing.T) {
	families := []wavelet.Family{wavelet.CDF(8, 24), wavelet.CDF(7, 1), wavelet.CDF(1, 23)}
	for n := 1; n <= 40; n += 3 {
		families = append(families, wavelet.Daubechies(n))
	}
	for _, w := range families {
		h, dual := w.Lowpass(), w.Dual().Lowpass()
		products := map[int]float64{}
		for i, a := range h.Taps {
			for j, b := range dual.Taps {
				products[h.First+i-dual.First-j] += a * b
			}
		}
		for shift, got := range products {
			if shift%2 == 0 {
				near(t, fmt.Sprint(w, " at shift ", shift), got, delta(shift == 0), 2e-15)
			}
		}
	}
	_, psis := functions(t, wavelet.Alpert(32))
	for i, psi := range psis {
		near(t, "the norm", psi.Norm(), 1, 1e-14)
		near(t, "the projection on polynomials", psi.Project(ppoly.Piece{B: 1}, 31+i).Norm(), 0, 1e-13)
		near(t, "an inner product", psi.Dot(psis[(i+2)%32]), 0, 1e-14)
	}
	w := wavelet.ChuiWang(8)
	for k := -8; k < 16; k++ {
		near(t, "Chui and Wang's ⟨ψ, φ⟩", w.Psi().Dot(w.Phi().T(k)), 0, 1e-16)
	}
}

func TestBadFamilies(t *testing.T) {
	fails(t, ppoly.Try(func() { wavelet.CDF(2, 3) }), ppoly.ErrInvalid, "both even or both odd")
	fails(t, ppoly.Try(func() { wavelet.CDF(2, 26) }), ppoly.ErrTooLarge, "limit is 24")
	fails(t, ppoly.Try(func() { wavelet.Daubechies(0) }), ppoly.ErrInvalid, "at least 1")
	fails(t, ppoly.Try(func() { wavelet.Daubechies(41) }), ppoly.ErrTooLarge, "limit is 40")
	fails(t, ppoly.Try(func() { wavelet.ChuiWang(9) }), ppoly.ErrTooLarge, "limit is 8")
	fails(t, ppoly.Try(func() { wavelet.Alpert(33) }), ppoly.ErrTooLarge, "limit is 32")
	fails(t, ppoly.Try(func() { wavelet.Alpert(2).Lowpass() }), ppoly.ErrInvalid, "matrices")
	fails(t, ppoly.Try(func() { wavelet.CDF(3, 1).Dual().Psi() }), ppoly.ErrNoConvergence, "dual of CDF(3, 1)")
	hat := wavelet.CDF(2, 2).Lowpass()
	_, err := wavelet.New(hat, hat)
	fails(t, err, ppoly.ErrInvalid, "not biorthogonal")
	_, err = wavelet.New(hat, wavelet.Filter{})
	fails(t, err, ppoly.ErrNoConvergence, "the dual filter")
}

func TestFiltersAreCopies(t *testing.T) {
	wavelet.Haar().Lowpass().Taps[0] = 7
	near(t, "Haar's tap", wavelet.Haar().Lowpass().Taps[0], math.Sqrt2/2, 0)
}
