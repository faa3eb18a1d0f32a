package wavelet_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

func TestCascadeFindsSplines(t *testing.T) {
	for m := 1; m <= 6; m++ {
		w := wavelet.CDF(m, m)
		for degree := range m {
			limit := ppoly.Must(wavelet.Cascade(w.Lowpass(), wavelet.Level(4), wavelet.Degree(degree)))
			what, actual := fmt.Sprint("order ", m, " at degree ", degree), limit.Phi.Sub(w.Phi()).Norm()
			near(t, what+": the error estimate", limit.Error, actual, 0.01*actual+1e-13)
			near(t, what+": the smoothness", limit.Smoothness, float64(m)-0.5, 1e-9)
			near(t, what+": the cells", float64(limit.Phi.Len()), float64(16*m), 0)
			if degree == m-1 {
				near(t, what+": the error", actual, 0, 1e-12)
			}
		}
	}
}

func TestCascadeValuesOfDaubechies2(t *testing.T) {
	nearAll(t, "φ", wavelet.Daubechies(2).Phi().Batch([]float64{0.5, 1, 1.5, 2}),
		[]float64{(2 + math.Sqrt(3)) / 4, (1 + math.Sqrt(3)) / 2, 0, (1 - math.Sqrt(3)) / 2}, 1e-12)
}

// At degree 0 the cascade gives φ's means, so the error of an orthonormal φ is known by Pythagoras.
func TestErrorEstimateByPythagoras(t *testing.T) {
	for n := 2; n <= 4; n++ {
		limit := ppoly.Must(wavelet.Cascade(wavelet.Daubechies(n).Lowpass(), wavelet.Level(5), wavelet.Degree(0)))
		actual := math.Sqrt(1 - limit.Phi.Dot(limit.Phi))
		near(t, "the error estimate", limit.Error, actual, 0.02*actual)
	}
}

func TestErrorEstimateAgainstFinerCascade(t *testing.T) {
	for _, w := range []wavelet.Family{wavelet.Daubechies(2), wavelet.Daubechies(5), wavelet.CDF(2, 4).Dual(), wavelet.CDF(2, 2).Dual()} {
		coarse := ppoly.Must(wavelet.Cascade(w.Lowpass(), wavelet.Level(3)))
		fine := ppoly.Must(wavelet.Cascade(w.Lowpass(), wavelet.Level(10)))
		actual := coarse.Phi.Sub(fine.Phi).Norm()
		near(t, fmt.Sprint(w, ": the error estimate"), coarse.Error, actual, 0.1*actual)
	}
}

func TestSobolevExponentsOfDaubechies(t *testing.T) {
	for i, want := range []float64{0.5, 1, 1.415, 1.775, 2.096} {
		limit := ppoly.Must(wavelet.Cascade(wavelet.Daubechies(i+1).Lowpass(), wavelet.Level(1)))
		near(t, "the exponent", limit.Smoothness, want, 1e-3)
	}
}

func TestCascadeOfTenDigitFilter(t *testing.T) {
	w := wavelet.Daubechies(6)
	h := w.Lowpass()
	for i, tap := range h.Taps {
		h.Taps[i] = math.Round(tap*1e10) / 1e10
	}
	same(t, "φ", ppoly.Must(wavelet.New(h, h)).Phi(), w.Phi(), 1e-8)
}

func TestCascadeSaysWhenItFails(t *testing.T) {
	filter := func(taps ...float64) wavelet.Filter { return wavelet.Filter{Taps: scaled(math.Sqrt2, taps...)} }
	haar := wavelet.Haar().Lowpass()
	for _, c := range []struct {
		h      wavelet.Filter
		option wavelet.Option
		kind   error
		text   string
	}{
		{wavelet.CDF(3, 1).Dual().Lowpass(), wavelet.Degree(0), ppoly.ErrNoConvergence, "does not converge in L2"},
		{wavelet.CDF(4, 4).Dual().Lowpass(), wavelet.Option{}, ppoly.ErrNoConvergence, "does not converge in L2"},
		// A box on [0, 3] solves this relation, but the cascade only reaches it weakly.
		{filter(0.5, 0, 0, 0.5), wavelet.Option{}, ppoly.ErrNoConvergence, "exponent is 0,"},
		{filter(0.5, 0.6), wavelet.Option{}, ppoly.ErrNoConvergence, "multiplies the integral by 1.1"},
		{filter(0.4, 0.6), wavelet.Option{}, ppoly.ErrNoConvergence, "even taps"},
		{filter(), wavelet.Option{}, ppoly.ErrNoConvergence, "sum to 0"},
		{wavelet.Daubechies(2).Lowpass(), wavelet.Degree(3), ppoly.ErrNoConvergence, "lower the Degree"},
		{wavelet.CDF(2, 2).Dual().Lowpass(), wavelet.Degree(1), ppoly.ErrNoConvergence, "lower the Degree"},
		{filter(0.5, math.NaN()), wavelet.Option{}, ppoly.ErrInvalid, "tap 1"},
		{filter(make([]float64, 129)...), wavelet.Option{}, ppoly.ErrTooLarge, "128"},
		{haar, wavelet.Level(0), ppoly.ErrInvalid, "level"},
		{haar, wavelet.Level(64), ppoly.ErrTooLarge, "level"},
		{haar, wavelet.Degree(-1), ppoly.ErrInvalid, "degree"},
		{haar, wavelet.Degree(16), ppoly.ErrTooLarge, "degree"},
	} {
		_, err := wavelet.Cascade(c.h, wavelet.Level(4), c.option)
		fails(t, err, c.kind, c.text)
	}
}
