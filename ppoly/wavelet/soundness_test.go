package wavelet_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

// ripple is a cubic spline on [0, samples − 1] that stays between 2 and 4.
func ripple(samples int) ppoly.Poly {
	y := make([]float64, samples)
	for i := range y {
		y[i] = 3 + math.Cos(float64(i)/7)
	}
	return ppoly.Must(spline.Uniform(0, 1, y, 3, filter.Mirror))
}

func TestAnUnstableTransformIsRefused(t *testing.T) {
	w, f := wavelet.CDF(8, 2), ripple(100_000)
	fails(t, ppoly.Try(func() { w.Decompose(f) }), ppoly.ErrNoConvergence, "CDF(8, 2) is unstable over 19 levels")
	near(t, "after three levels, the value", w.DecomposeBetween(f, -3, 0).Reconstruct().At(5000.5), f.At(5000.5), 1e-5)
	for _, tolerance := range []float64{1e-3, 1e-9} {
		_, err := w.Compress(broken(), tolerance)
		fails(t, err, ppoly.ErrNoConvergence, "rounding in the transform of CDF(8, 2)")
	}
}

func TestEveryTransformComesBackOrIsRefused(t *testing.T) {
	sound := []wavelet.Family{wavelet.Haar(), wavelet.Daubechies(7), wavelet.Alpert(5), wavelet.CDF(3, 7).Dual(), wavelet.ChuiWang(3).Dual()}
	var doubtful []wavelet.Family
	for m := 1; m <= 8; m++ {
		sound = append(sound, wavelet.ChuiWang(m), wavelet.CDF(m, 24-m%2))
		for n := 2 - m%2; n <= 8; n += 2 {
			if m <= 4 {
				sound = append(sound, wavelet.CDF(m, n))
			} else {
				doubtful = append(doubtful, wavelet.CDF(m, n))
			}
		}
	}
	f := ripple(64)
	for i, w := range append(sound, doubtful...) {
		want := w.DecomposeBetween(f, 2, 2).Reconstruct() // no transform at all
		for _, levels := range []int{3, 10, 20} {
			var d wavelet.Decomposition
			if err := ppoly.Try(func() { d = w.DecomposeBetween(f, 2-levels, 2) }); err == nil {
				same(t, fmt.Sprint(d), d.Reconstruct(), want, 1e-8)
			} else if fails(t, err, ppoly.ErrNoConvergence, "unstable"); i < len(sound) || levels == 3 {
				t.Errorf("refused: %v", err)
			}
		}
	}
}

func TestFiltersOfTenDigitsAreNotRefused(t *testing.T) {
	rounded := func(h wavelet.Filter) wavelet.Filter {
		for i, tap := range h.Taps {
			h.Taps[i] = math.Round(tap*1e10) / 1e10
		}
		return h
	}
	w, f := wavelet.CDF(3, 7), ripple(2000)
	custom := ppoly.Must(wavelet.New(rounded(w.Lowpass()), rounded(w.Dual().Lowpass())))
	near(t, "the value", custom.Decompose(f).Reconstruct().At(500.5), f.At(500.5), 1e-6)
}

func TestDecomposeDoesNotLoseANarrowPeak(t *testing.T) {
	peak := func(width float64) ppoly.Poly {
		return ppoly.Must(spline.Linear([]float64{0, 0.3 - width, 0.3, 0.3 + width, 1}, []float64{0, 0, 1e-200, 0, 0}))
	}
	for _, w := range []wavelet.Family{wavelet.Haar(), wavelet.CDF(2, 4), wavelet.Daubechies(3), wavelet.Alpert(2)} {
		f := peak(2e-4)
		same(t, w.String(), w.Decompose(f).Reconstruct(), f, 0.1)
	}
	fails(t, ppoly.Try(func() { wavelet.Haar().Decompose(peak(1e-9)) }), ppoly.ErrNoConvergence, "too narrow for level 20")
}

func TestRoughFunctionsAreExactCellMeans(t *testing.T) {
	for _, w := range []wavelet.Family{wavelet.CDF(2, 2).Dual(), wavelet.CDF(3, 3).Dual()} {
		finer := ppoly.Must(wavelet.Cascade(w.Lowpass(), wavelet.Level(11))).Phi
		same(t, w.String(), w.Phi(), finer.Project(w.Phi().Support(), 0), 1e-10)
	}
}
