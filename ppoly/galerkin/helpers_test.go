package galerkin_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

func fit(f func(float64) float64, lo, hi float64) ppoly.Poly {
	return ppoly.Must(ppoly.Approximate(f, lo, hi))
}

func constant(c, lo, hi float64) ppoly.Poly { return ppoly.Box(lo, hi).MulScalar(c) }

func splines(lo, hi float64, cells, degree int) *galerkin.Basis {
	return ppoly.Must(galerkin.BSplines(galerkin.Grid(lo, hi, cells), degree, galerkin.Free))
}

func functions(b *galerkin.Basis) (fs []ppoly.Poly) {
	for j := range b.Len() {
		fs = append(fs, b.Func(j))
	}
	return fs
}

func randomValues(r *rand.Rand, n int, lo, hi float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = lo + (hi-lo)*r.Float64()
	}
	return values
}

func randomPoly(r *rand.Rand, cells, degree int, lo, hi float64) ppoly.Poly {
	breaks, rows := randomValues(r, cells+1, lo, hi), make([][]float64, cells)
	slices.Sort(breaks)
	for i := range rows {
		rows[i] = randomValues(r, degree+1, -1, 1)
	}
	return ppoly.Must(ppoly.FromBreaksLegendre(breaks, rows))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %.15g, want %.15g, off by %.3g", what, got, want, got-want)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want %v with %q", err, kind, text)
	}
}

func failure[T any](_ T, err error) error { return err }
