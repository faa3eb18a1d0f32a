package spline

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Fit returns the spline on the given knots that minimises Σ w_i·(y_i − f(x_i))². It takes [Weights] and [Degree], and
// is cubic by default. An x may repeat.
//
// The result spans the samples and the knots together, so the ends may be listed or left out, and no knots at all give
// one polynomial. Knots must not decrease; each repeat of an inner one gives up one continuous derivative there.
// If the samples do not determine the spline, the error names the interval that has too few.
func Fit(x, y, knots []float64, opts ...Option) (ppoly.Poly, error) {
	return fault.Try(opFit, func() ppoly.Poly {
		set := settingsOf(opFit, opts)
		s := measurementsOf(opFit, x, y, set.weights)
		s.checkWeights("0 or more", func(w float64) bool { return w >= 0 })
		s = s.pooled()
		degree := min(3, len(s.x)-1)
		if set.degree != nil {
			degree = *set.degree
		}
		basis := s.basisOn(knots, degree)
		s.checkDetermines(basis)
		return combination(opFit, basis, s.leastSquares(basis))
	})
}

func (s *samples) basisOn(knots []float64, degree int) bspline.Basis {
	fault.Check(s.op, bspline.CheckKnots(knots))
	lo, hi := s.mesh.Lo, s.mesh.Hi
	if len(knots) > 0 {
		lo, hi = min(lo, knots[0]), max(hi, knots[len(knots)-1])
	}
	_, err := mesh.FromBreaks([]float64{lo, hi})
	fault.Check(s.op, err)
	breaks := append(make([]float64, 0, len(knots)+2), lo)
	for i, t := range knots {
		if t == lo || t == hi {
			continue
		}
		if i > degree && t == knots[i-degree-1] {
			panic(fault.New(s.op, fault.Invalid, "knots[%d] to knots[%d] are all %v, and degree %d allows only %d alike", i-degree-1, i, t, degree, degree+1))
		}
		breaks = append(breaks, t)
	}
	return bspline.Clamped(append(breaks, hi), degree)
}

// eachRow visits the samples of positive weight in order, with the values there of the B-splines from first on.
func (s *samples) eachRow(basis bspline.Basis, visit func(i, first int, values []float64)) {
	values, span := make([]float64, basis.Degree+1), basis.Degree
	for i, x := range s.x {
		for span < basis.Len()-1 && x >= basis.Knots[span+1] {
			span++
		}
		if s.weight(i) > 0 {
			basis.Values(values, span, x)
			visit(i, span-basis.Degree, values)
		}
	}
}

// checkDetermines tests Schoenberg and Whitney's condition: each B-spline in turn needs a sample of its own.
func (s *samples) checkDetermines(basis bspline.Basis) {
	// Samples are matched greedily. B-spline unmatched is the first without one, and the B-splines
	// [group, unmatched) have taken every sample so far in their supports.
	group, unmatched := 0, 0
	s.eachRow(basis, func(_, first int, values []float64) {
		reaches := func(j int) bool { return j >= first && j <= first+basis.Degree && values[j-first] > 0 }
		if reaches(unmatched) {
			if unmatched++; !reaches(unmatched) {
				group = unmatched
			}
		}
	})
	if unmatched == basis.Len() {
		return
	}
	lo, hi := basis.Knots[group], basis.Knots[unmatched+basis.Degree+1]
	if group == unmatched {
		panic(fault.New(s.op, fault.Invalid, "the fit is not determined: no sample of positive weight lies between %v and %v; remove a knot there", lo, hi))
	}
	panic(fault.New(s.op, fault.Invalid, "the fit is not determined: between %v and %v it needs at least %d samples of positive weight at distinct x and has %d; remove a knot there or lower the degree",
		lo, hi, unmatched-group+1, unmatched-group))
}

// leastSquares returns the coefficients of the fit. It builds a banded QR factorisation by Givens rotations, one sample
// at a time, because the normal equations would square the condition number.
func (s *samples) leastSquares(basis bspline.Basis) []float64 {
	n, width := basis.Len(), basis.Degree+1
	fault.Check(s.op, limit.Values(n, width))
	band, coeffs, sizes := make([]float64, n*width), make([]float64, n), make([]float64, n)
	s.eachRow(basis, func(i, first int, values []float64) {
		scale := math.Sqrt(s.weight(i))
		for k, v := range values {
			sizes[first+k] = max(sizes[first+k], v)
			values[k] = scale * v
		}
		y := scale * s.y[i]
		for j := first; len(values) > 0; j, values = j+1, values[1:] {
			if values[0] == 0 {
				continue
			}
			row := band[j*width:][:len(values)]
			length := math.Hypot(row[0], values[0])
			cos, sin := row[0]/length, values[0]/length
			for k, v := range values {
				row[k], values[k] = cos*row[k]+sin*v, cos*v-sin*row[k]
			}
			coeffs[j], y = cos*coeffs[j]+sin*y, cos*y-sin*coeffs[j]
		}
	})
	lightest := math.Sqrt(s.lightestWeight())
	for j := n - 1; j >= 0; j-- {
		row := band[j*width:][:min(width, n-j)]
		if !(row[0] > minPivot*lightest*sizes[j]) {
			panic(fault.New(s.op, fault.Invalid, "the fit is not determined: the samples between %v and %v lie too close together; remove a knot there or lower the degree",
				basis.Knots[j], basis.Knots[j+width]))
		}
		for k, v := range row[1:] {
			coeffs[j] -= v * coeffs[j+1+k]
		}
		coeffs[j] /= row[0]
	}
	return coeffs
}

// minPivot is the size, relative to its column, below which a pivot is mostly rounding error.
const minPivot = 1e-14

// lightestWeight returns the smallest positive weight.
func (s *samples) lightestWeight() float64 {
	if s.third == nil {
		return 1
	}
	return slices.Min(slices.DeleteFunc(slices.Clone(s.third), func(w float64) bool { return w == 0 }))
}
