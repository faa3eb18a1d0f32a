package bspline

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// exactValue is the recursive definition of B_j, in rationals.
func exactValue(knots []float64, j, degree int, x float64) *big.Rat {
	sum := new(big.Rat)
	if degree == 0 {
		if knots[j] <= x && x < knots[j+1] {
			sum.SetInt64(1)
		}
		return sum
	}
	gap := func(a, b float64) *big.Rat {
		return new(big.Rat).Sub(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
	}
	for i, ends := range [][2]float64{{knots[j], knots[j+degree]}, {knots[j+degree+1], knots[j+1]}} {
		if ends[0] != ends[1] {
			share := new(big.Rat).Quo(gap(x, ends[0]), gap(ends[1], ends[0]))
			sum.Add(sum, share.Mul(share, exactValue(knots, j+i, degree-1, x)))
		}
	}
	return sum
}

func TestValuesAndRowsMatchTheDefinition(t *testing.T) {
	for _, origin := range []float64{0, 1 << 40} {
		knots := []float64{-2, -2, -1, 0.5, 0.5, 0.5, 0.625, 3, 4, 4, 7, 100}
		for i := range knots {
			knots[i] += origin
		}
		for degree := range 8 {
			b, width := Basis{knots, degree}, degree+1
			breaks, spans := b.Cells()
			values, rows := make([]float64, width), make([]float64, width*width)
			for cell, span := range spans {
				b.Rows(rows, span)
				for eighths := range 8 {
					at := float64(eighths) / 8
					x := breaks[cell] + at*(breaks[cell+1]-breaks[cell])
					if got := b.Span(x); got != span {
						t.Fatalf("%v is in span %d, want %d", x, got, span)
					}
					b.Values(values, span, x)
					for j := max(span-degree, 0); j <= min(span, b.Len()-1); j++ {
						want, _ := exactValue(knots, j, degree, x).Float64()
						i := j - span + degree
						fromRow := legendre.Eval(rows[i*width:][:width], at)
						if !(math.Abs(values[i]-want) < 2e-15 && math.Abs(fromRow-want) < 2e-15) {
							t.Errorf("degree %d: B_%d(%v) is %v, and %v by its row; want %v", degree, j, x, values[i], fromRow, want)
						}
					}
				}
			}
		}
	}
}

func TestClampedBasisReproducesALineAtHighDegree(t *testing.T) {
	const degree = 60
	b := Clamped([]float64{0, 0.25, 1, 3}, degree)
	greville := make([]float64, b.Len())
	for j := range greville {
		for _, knot := range b.Knots[j+1:][:degree] {
			greville[j] += knot / degree
		}
	}
	row, want := make([]float64, degree+1), make([]float64, degree+1)
	want[0], want[1] = 2, 1
	b.Combine(row, greville, b.Span(3), make([]float64, len(row)*len(row)))
	if !slices.EqualFunc(row, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-13 }) {
		t.Errorf("x on [1, 3] has the row %v", row)
	}
	if got := b.Span(-1); got != degree {
		t.Errorf("a point on the left is in span %d", got)
	}
}

func TestNewNamesTheFault(t *testing.T) {
	for want, knots := range map[string][]float64{
		"knots[1] is NaN":       {0, math.NaN(), 2},
		"knots[2] is 1 after 2": {0, 2, 1},
		"at least 3 knots":      {0, 1},
		"every knot is 4":       {4, 4, 4},
	} {
		if _, err := New(knots, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
