package ppoly_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func TestOperandsKeepTheirValuesAtTheirOwnBreakpoints(t *testing.T) {
	ones := ppoly.Zero(ppoly.Piece{B: 120}, 0).Pow(0).Stretch(0.1)
	for a := 2.0; a < 100; a++ {
		box := ppoly.Box(a/10, (a+1)/10)
		near(t, "a sum", ppoly.Box(0, 0.1).Add(box).At(a/10), 1, 1e-15)
		near(t, "a sum inside", ones.Add(box).At(a/10), 2, 1e-15)
		near(t, "a product at the left end", ones.Mul(box).At(a/10), 1, 1e-15)
		near(t, "a product at the right end", box.Mul(ones).At((a+1)/10), 1, 1e-15)
	}
	near(t, "cells across a gap", float64(ppoly.Box(0, 0.1).Add(ppoly.Box(1e5, 100000.1)).Len()), 3, 0)
}

func TestLargeEvenMeshesStayEven(t *testing.T) {
	f := randomOn(seeded(40), ppoly.Piece{B: 50_000}, 1).Stretch(0.1)
	sum := f.Add(f.Shift(0.7))
	near(t, "cells", float64(sum.Len()), 50_007, 0)
	near(t, "cells of a convolution", float64(sum.Convolution(f).Len()), 100_007, 0)
}

func TestSegmentEndsOnItsPiece(t *testing.T) {
	for _, breaks := range [][]float64{{0, 0.1, 1 + 0x1p-52}, {0x1p-60, 1 - 0x1p-53}} {
		if lo, hi := randomBetween(seeded(41), breaks, 1).Segment(ppoly.Piece{B: 1}).Bounds(); lo != 0 || hi != 1 {
			t.Errorf("from %v, the bounds are %v and %v", breaks, lo, hi)
		}
	}
}

func TestCellsTooNarrowToMoveAreDroppedOnlyIfTheyDoNotMatter(t *testing.T) {
	root := ppoly.Must(ppoly.Approximate(math.Sqrt, 0, 1))
	for name, c := range map[string]struct {
		f ppoly.Poly
		x float64
	}{"T": {root.T(1), 1.25}, "Shift": {root.Shift(0.125), 0.375}, "mirrored": {root.Stretch(-1).T(2), 1.75}, "Upscale": {root.T(1).Upscale(3), 1.25}} {
		near(t, name, c.f.At(c.x), 0.5, 1e-14)
		near(t, name+"'s integral", c.f.Integral(), 2.0/3, 1e-14)
	}
	spike := ppoly.Box(0, 1e-30).MulScalar(1e30).Add(ppoly.Box(0, 1))
	isFault(t, ppoly.Try(func() { spike.T(1) }), ppoly.ErrTooLarge, "apart")
	isFault(t, ppoly.Try(func() { ppoly.BSpline(9).Shift(0x1p54) }), ppoly.ErrTooLarge, "apart")
}

func TestConvolvingARestrictionCostsLittleMore(t *testing.T) {
	coarse := ppoly.BSpline(4).Restrict(0.3, 3.3)
	fine := ppoly.BSpline(4).Upscale(13).Restrict(0.3, 3.3)
	agree(t, "Convolution", fine.Convolution(fine), oracle(coarse).Convolution(oracle(coarse)).At, 1e-13)
}

func TestNarrowConvolutionFarFromTheOrigin(t *testing.T) {
	for _, d := range []int{13, 14, 18, 20} {
		narrow, far := ppoly.BSpline(4).S(d), ppoly.BSpline(4).T(1<<40)
		// Next to the whole numbers the true breakpoints are closer than float64 can hold.
		xs := []float64{1<<40 + 0.01, 1<<40 + 1.5, 1<<40 + 2.25, 1<<40 + 3.99}
		agreeAt(t, "Convolution", xs, narrow.Convolution(far), oracle(narrow).Convolution(oracle(far)).At, 1e-13)
	}
}

func TestCombineJudgesWasteOverAllTerms(t *testing.T) {
	terms := make([]ppoly.Poly, 200)
	for i := range terms {
		terms[i] = ppoly.BSpline(2).T(i * 1_000_000)
	}
	sum := ppoly.Combine(slices.Repeat([]float64{1}, len(terms)), terms)
	near(t, "cells", float64(sum.Len()), 599, 0)
	near(t, "Integral", sum.Integral(), 200, 1e-12)
}

func TestBreakpointsThatRoundToAPieceAreDyadic(t *testing.T) {
	thirds := randomBetween(seeded(42), breaksBy(2, func(i float64) float64 { return (i - 5) * (1.0 / 3) }), 1)
	if f := thirds.Stretch(3); !f.Dyadic() {
		t.Errorf("%v is not dyadic", f.Breaks())
	}
}

func TestPowersThatOverflowAreAnError(t *testing.T) {
	f := randomOn(seeded(43), ppoly.Piece{B: 1}, 255).MulScalar(1e150)
	isFault(t, ppoly.Try(func() { f.Description() }), ppoly.ErrTooLarge, "Description")
}

func TestASteepSliverDoesNotHideItsNeighboursRoot(t *testing.T) {
	for _, width := range []float64{1e-15, 1e-14, 1e-13, 1e-12} {
		f := ppoly.Must(ppoly.FromBreaks([]float64{0, 1, 1 + width, 2}, [][]float64{{1, -1.02}, {0.1, 10}, {1, 0}}))
		near(t, "the first root", f.Roots()[0], 1/1.02, 1e-15)
		near(t, "Abs", f.Abs().At(0.999), 0.01898, 1e-15)
	}
}
