package ppoly_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

var shrinkers = map[string]func(ppoly.Poly, float64) (ppoly.Poly, float64){
	"Trim": ppoly.Poly.Trim, "LowerDegree": ppoly.Poly.LowerDegree, "Simplify": ppoly.Poly.Simplify,
}

// sampledGap returns max |f − g| and max |f| over points that crowd towards the ends of each of f's cells.
func sampledGap(f, g ppoly.Poly) (gap, size float64) {
	for i := range f.Len() {
		for k := range 60 {
			x := f.Break(i) + (f.Break(i+1)-f.Break(i))*(1-math.Cos(math.Pi*(float64(k)+0.01)/59.02))/2
			gap, size = max(gap, math.Abs(f.At(x)-g.At(x))), max(size, math.Abs(f.At(x)))
		}
	}
	return gap, size
}

func TestShrinkingReportsATrueAndTightBound(t *testing.T) {
	bell := func(x float64) float64 { return 1e5 * math.Exp(-60*(x-0.5)*(x-0.5)) * (2 + math.Abs(x-0.4)) }
	for kind, shape := range everyKind(seeded(1), 300, 0) {
		f := ppoly.Must(ppoly.ProjectBreaks(bell, shape.Breaks(), 6))
		for name, shrink := range shrinkers {
			for _, tolerance := range []float64{1e-2, 1e-3, 1e-6, 1e-10} {
				g, bound := shrink(f, tolerance)
				gap, size := sampledGap(f, g)
				if gap > bound+1e-15*size || bound > 4*gap || bound > tolerance*size*1.0001 {
					t.Errorf("%s(%g) of %s: the bound is %g, the gap %g and the size %g", name, tolerance, kind, bound, gap, size)
				}
				if tolerance == 1e-2 && g.Len()*(g.Degree()+1) > f.Len()*7/2 {
					t.Errorf("%s of %s leaves %d cells of degree %d", name, kind, g.Len(), g.Degree())
				}
				if name != "Trim" {
					near(t, name+"'s integral", g.Integral(), f.Integral(), 1e-14*size)
				}
			}
		}
	}
}

func TestSimplifyUndoesUpscale(t *testing.T) {
	for _, degree := range []int{0, 1, 3, 7, 20, 60} {
		functions := everyKind(seeded(2), 12, degree)
		if degree < 20 {
			functions["B-spline"] = ppoly.BSpline(degree + 1).T(1 << 30)
		}
		for name, f := range functions {
			for _, tolerance := range []float64{0, 1e-15} {
				g, _ := f.Upscale(6).Simplify(tolerance)
				if !slices.Equal(g.Breaks(), f.Breaks()) || g.Dyadic() != f.Dyadic() || g.Degree() != degree {
					t.Errorf("%s of degree %d: degree %d on %v, want %v", name, degree, g.Degree(), g.Breaks(), f.Breaks())
				}
				agree(t, name, g, f.At, 1e-13)
			}
		}
	}
}

func TestSimplifyFindsUnevenRuns(t *testing.T) {
	f := ppoly.BSpline(4).Upscale(10).Restrict(0, 3.7)
	g, _ := f.Simplify(0)
	if !slices.Equal(g.Breaks(), []float64{0, 1, 2, 3, 3.7}) {
		t.Errorf("breakpoints %v", g.Breaks())
	}
	hat := ppoly.BSpline(2)
	spiked, _ := hat.Add(hat.Op(10, 100)).Add(ppoly.Zero(hat.Support(), 5)).Simplify(0)
	if want := []float64{0, 100.0 / 1024, 101.0 / 1024, 102.0 / 1024, 1, 2}; !slices.Equal(spiked.Breaks(), want) || spiked.Degree() != 1 {
		t.Errorf("degree %d on %v, want 1 on %v", spiked.Degree(), spiked.Breaks(), want)
	}
}

func TestToleranceZeroSparesTails(t *testing.T) {
	f := ppoly.BSpline(16)
	for name, shrink := range shrinkers {
		g, _ := shrink(f, 0)
		near(t, name+" in the tail", g.At(0.9)/f.At(0.9), 1, 1e-12)
	}
}

func TestTrim(t *testing.T) {
	f := ppoly.BSpline(2).Add(ppoly.BSpline(2).T(5)).Segment(ppoly.Piece{D: 1, A: -9, B: 40})
	if g, bound := f.Trim(0); g.Support() != (ppoly.Piece{D: 1, B: 14}) || bound != 0 || g.Sub(f).Norm() != 0 {
		t.Errorf("%v with bound %v", g.Support(), bound)
	}
	g, bound := ppoly.BSpline(4).MulScalar(-30).Trim(0.3)
	near(t, "bound", bound, 5, 1e-14)
	if g.Support() != (ppoly.Piece{A: 1, B: 3}) {
		t.Errorf("support %v", g.Support())
	}
	for name, f := range everyKind(seeded(3), 8, 2) {
		if g, _ := f.MulScalar(0).Trim(0); g.Len() != 0 {
			t.Errorf("%s zero keeps %d cells", name, g.Len())
		}
	}
}

func TestShrinkingEdgeCases(t *testing.T) {
	for name, shrink := range shrinkers {
		if g, bound := shrink(ppoly.Poly{}, 0.1); g.Len() != 0 || bound != 0 {
			t.Errorf("%s of no cells: %v, %v", name, g, bound)
		}
		for _, tolerance := range []float64{-1, math.NaN(), math.Inf(1)} {
			isFault(t, ppoly.Try(func() { shrink(ppoly.BSpline(2), tolerance) }), ppoly.ErrInvalid, name, "tolerance")
		}
	}
}

func BenchmarkSimplifyMillion(b *testing.B) {
	for name, f := range map[string]ppoly.Poly{
		"upscaled": ppoly.BSpline(4).Upscale(18),
		"random":   randomOn(seeded(1), ppoly.Piece{B: 1 << 20}, 3),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Simplify(1e-10)
			}
		})
	}
}

func ExamplePoly_Simplify() {
	f, bound := ppoly.BSpline(4).Upscale(10).Simplify(0)
	fmt.Println(f.Support(), bound < 1e-14)
	// Output: {0 0 4} true
}

func ExamplePoly_Trim() {
	f, bound := ppoly.BSpline(12).Trim(1e-6)
	fmt.Printf("%v %.1e\n", f.Support(), bound)
	// Output: {0 1 11} 2.5e-08
}

func ExamplePoly_LowerDegree() {
	f, bound := ppoly.BSpline(30).LowerDegree(1e-9)
	fmt.Println(f.Degree(), bound < 1e-9)
	// Output: 8 true
}
