package ppoly_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/exact"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// This package's tests are the conformance suite: with the cuda tag and PPOLY_DEVICE=cuda they all run on the GPU.

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x9e3779b9)) }

// randomRows returns Legendre rows that oscillate at full degree, in few enough bits to keep the oracle quick.
func randomRows(rng *rand.Rand, cells, degree int) [][]float64 {
	rows := make([][]float64, cells)
	for i := range rows {
		rows[i] = make([]float64, degree+1)
		for k := range rows[i] {
			rows[i][k] = (float64(rng.IntN(1024)) - 511.5) / 512
		}
	}
	return rows
}

func randomOn(rng *rand.Rand, p ppoly.Piece, degree int) ppoly.Poly {
	return ppoly.Must(ppoly.FromLegendre(p, randomRows(rng, p.B-p.A, degree)))
}

func randomBetween(rng *rand.Rand, breaks []float64, degree int) ppoly.Poly {
	return ppoly.Must(ppoly.FromBreaksLegendre(breaks, randomRows(rng, len(breaks)-1, degree)))
}

func breaksBy(cells int, at func(i float64) float64) []float64 {
	breaks := make([]float64, cells+1)
	for i := range breaks {
		breaks[i] = at(float64(i))
	}
	return breaks
}

// everyKind returns a function on each kind of mesh, all near [−1, 2].
func everyKind(rng *rand.Rand, cells, degree int) map[string]ppoly.Poly {
	n := float64(cells)
	level := int(math.Log2(n)) - 1
	return map[string]ppoly.Poly{
		"dyadic":    randomOn(rng, ppoly.Piece{D: level, A: -cells / 3, B: cells - cells/3}, degree),
		"uniform":   randomOn(rng, ppoly.Piece{B: cells}, degree).Stretch(2.7 / n).Shift(-0.7),
		"even list": randomBetween(rng, breaksBy(cells, func(i float64) float64 { return (29*i - 9*n) / (10 * n) }), degree),
		"uneven":    randomBetween(rng, breaksBy(cells, func(i float64) float64 { return 3*math.Pow((i+0.8*rng.Float64())/n, 2) - 1 }), degree),
	}
}

// oracle returns f in exact rationals.
func oracle(f ppoly.Poly) exact.Function { return exact.New(f.Breaks(), f.Legendre(), exact.Legendre) }

// probes returns points inside up to 40 of f's cells, the first and last included.
func probes(f ppoly.Poly) []float64 {
	var xs []float64
	for n := range min(f.Len(), 40) {
		i := n
		if f.Len() > 40 {
			i = n * (f.Len() - 1) / 39
		}
		for _, t := range []float64{1.0 / 256, 5.0 / 16, 11.0 / 16, 255.0 / 256} {
			if x := f.Break(i) + t*(f.Break(i+1)-f.Break(i)); x < f.Break(i+1) {
				xs = append(xs, x)
			}
		}
	}
	return xs
}

// agreeAt fails unless got and want differ at the points by at most tolerance times want's size there.
func agreeAt(t testing.TB, name string, xs []float64, got ppoly.Poly, want func(float64) float64, tolerance float64) {
	t.Helper()
	var worst, size, where float64
	for i, value := range got.Batch(xs) {
		truth := want(xs[i])
		if gap := math.Abs(value - truth); !(gap <= worst) {
			worst, where = gap, xs[i]
		}
		size = max(size, math.Abs(truth))
	}
	if len(xs) == 0 || !(worst <= tolerance*size) {
		t.Errorf("%s: off by %.3g at %v, of %d points; the size is %.3g and the tolerance %g", name, worst, where, len(xs), size, tolerance)
	}
}

func agree(t testing.TB, name string, got ppoly.Poly, want func(float64) float64, tolerance float64) {
	t.Helper()
	agreeAt(t, name, probes(got), got, want, tolerance)
}

type reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

func near(t reporter, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v within %g", name, got, want, tolerance)
	}
}

// isFault fails unless err is a *ppoly.Error of the kind, whose text holds each of the words.
func isFault(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	var typed *ppoly.Error
	if !errors.As(err, &typed) || !errors.Is(err, kind) {
		t.Errorf("got %v, want a *ppoly.Error of kind %q with %q", err, kind, words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}
