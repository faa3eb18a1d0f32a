package ppoly_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestBSplinesSumToOne(t *testing.T) {
	const count = 3000
	for _, step := range []float64{1, 0.1} {
		n4, terms := ppoly.BSpline(4).Stretch(step), make([]ppoly.Poly, count)
		for i, k := range seeded(21).Perm(count) {
			terms[i] = n4.Shift(float64(k) * step)
		}
		sum := ppoly.Combine(slices.Repeat([]float64{2}, count), terms)
		near(t, "cells", float64(sum.Len()), count+3, 0)
		agree(t, "the sum", sum.Restrict(3*step, count*step), func(float64) float64 { return 2 }, 1e-12)
	}
}

func TestCombineOnUnrelatedMeshes(t *testing.T) {
	rng := seeded(22)
	terms, weights := []ppoly.Poly{{}}, []float64{3}
	for degree := range 4 {
		kinds := everyKind(rng, 3000+500*degree, degree)
		for _, name := range []string{"dyadic", "uniform", "even list", "uneven"} {
			terms, weights = append(terms, kinds[name]), append(weights, rng.NormFloat64())
		}
	}
	agree(t, "Combine", ppoly.Combine(weights, terms), func(x float64) (sum float64) {
		for i, f := range terms {
			sum += weights[i] * f.At(x)
		}
		return sum
	}, 1e-11)
}

func TestCombineChecksItsArguments(t *testing.T) {
	near(t, "cells of no terms", float64(ppoly.Combine(nil, nil).Len()), 0, 0)
	isFault(t, ppoly.Try(func() { ppoly.Combine([]float64{1}, nil) }), ppoly.ErrInvalid, "1 weights for 0")
	isFault(t, ppoly.Try(func() { ppoly.Combine([]float64{1, math.NaN()}, make([]ppoly.Poly, 2)) }), ppoly.ErrInvalid, "weight 1 is NaN")
}

func TestAddScalarKeepsTheSupport(t *testing.T) {
	for name, f := range everyKind(seeded(23), 9, 2) {
		raised := f.AddScalar(2.5)
		agree(t, name, raised, func(x float64) float64 { return f.At(x) + 2.5 }, 1e-15)
		if !slices.Equal(raised.Breaks(), f.Breaks()) {
			t.Errorf("%s: the mesh changed", name)
		}
	}
	isFault(t, ppoly.Try(func() { identity().AddScalar(math.Inf(1)) }), ppoly.ErrInvalid, "AddScalar")
}
