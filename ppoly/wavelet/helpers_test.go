package wavelet_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.17g, want %.17g within %g", what, got, want, tolerance)
	}
}

func nearAll(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
	for i := range got {
		near(t, what, got[i], want[i], tolerance)
	}
}

func same(t *testing.T, what string, got, want ppoly.Poly, tolerance float64) {
	t.Helper()
	near(t, "the error of "+what, got.Sub(want).Norm(), 0, tolerance*want.Norm())
}

func fails(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, kind, text)
	}
}

func scaled(factor float64, values ...float64) []float64 {
	for i := range values {
		values[i] *= factor
	}
	return values
}

func delta(equal bool) float64 {
	if equal {
		return 1
	}
	return 0
}

func functions(t *testing.T, w wavelet.Family) (phis, psis []ppoly.Poly) {
	t.Helper()
	phis, psis, err := w.Functions()
	if err != nil {
		t.Fatal(err)
	}
	return phis, psis
}

// series sums a decomposition's terms one by one, with no use of the fast transform.
func series(t *testing.T, w wavelet.Family, d wavelet.Decomposition) ppoly.Poly {
	t.Helper()
	phis, psis := functions(t, w)
	var weights []float64
	var terms []ppoly.Poly
	for term := range d.Terms() {
		g := psis[term.Index]
		if term.Scaling {
			g = phis[term.Index]
		}
		weights, terms = append(weights, term.Coefficient), append(terms, g.Op(term.Level, term.Position))
	}
	return ppoly.Combine(weights, terms)
}

// randomMember returns a combination of n adjacent translates of each scaling function.
func randomMember(w wavelet.Family, level, first, n int) ppoly.Poly {
	random := rand.New(rand.NewPCG(1, 2))
	phis, _, _ := w.Functions()
	var weights []float64
	var terms []ppoly.Poly
	for k := range n {
		for _, phi := range phis {
			weights, terms = append(weights, random.NormFloat64()), append(terms, phi.Op(level, first+k))
		}
	}
	return ppoly.Combine(weights, terms)
}

// broken jumps at 0.3 and at both ends.
func broken() ppoly.Poly {
	return ppoly.Must(ppoly.Approximate(func(x float64) float64 {
		if x < 0.3 {
			return math.Exp(x)
		}
		return math.Sin(9 * x)
	}, 0, 1))
}
