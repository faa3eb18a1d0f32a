package ppoly

import "github.com/piecewisepoly/piecewise/internal/base/finite"

// Max returns the largest value y over the bounds, one-sided limits included, and the x where f takes or approaches
// it. Of equal values the leftmost wins. If there is no cell, y is 0.
func (f Poly) Max() (x, y float64) { return f.extreme("Max", 1) }

// Min is like [Poly.Max] for the smallest value.
func (f Poly) Min() (x, y float64) { return f.extreme("Min", -1) }

// NormMax returns the maximum norm, sup |f(x)|.
func (f Poly) NormMax() float64 {
	_, top := f.extreme("NormMax", 1)
	_, bottom := f.extreme("NormMax", -1)
	return max(top, -bottom)
}

func (f *Poly) extreme(op string, direction float64) (x, y float64) {
	if f.cells().N == 0 {
		return f.cells().Lo, 0
	}
	x, y = f.analysed(op, 0).Extreme(direction)
	return x, finite.Result(op, y)
}

// LocalMaxima returns the places and values of the local maxima, from left to right.
//
// Follow the graph across the bounds, with each jump drawn as a vertical line. A local maximum is where it stops
// rising and, after any level stretch, starts to fall, both by more than rounding. So kinks count, and either side of
// a jump may, with its one-sided limit as the value. A plateau counts once, at its middle. A bound counts if f falls
// away from it.
func (f Poly) LocalMaxima() (xs, ys []float64) { return f.localExtremes("LocalMaxima", 1) }

// LocalMinima is like [Poly.LocalMaxima] for the minima.
func (f Poly) LocalMinima() (xs, ys []float64) { return f.localExtremes("LocalMinima", -1) }

func (f *Poly) localExtremes(op string, direction float64) (xs, ys []float64) {
	xs, ys = f.analysed(op, 0).LocalExtremes(direction)
	for _, y := range ys {
		finite.Result(op, y)
	}
	return xs, ys
}
