package ppoly

import "github.com/piecewisepoly/piecewise/internal/analysis/roots"

// Max returns the largest value y over the bounds, one-sided limits included, and the x where f takes or approaches
// it. Of values that are equal, to within any error that f inherited, the leftmost wins.
// At a kink that lies between two float64s, y is the kink's own value. If there is no cell, y is 0.
func (f Poly) Max() (x, y float64) { return roots.Max("Max", f.core()) }

// Min is like [Poly.Max] for the smallest value.
func (f Poly) Min() (x, y float64) { return roots.Min("Min", f.core()) }

// NormMax returns the maximum norm, sup |f(x)|.
func (f Poly) NormMax() float64 { return roots.NormMax("NormMax", f.core()) }

// LocalMaxima returns the places and values of the local maxima, from left to right.
//
// Follow the graph across the bounds, with each jump drawn as a vertical line. A local maximum is where it stops
// rising and, after any level stretch, starts to fall, both by more than rounding. So kinks count, and either side of
// a jump may, with its one-sided limit as the value. A plateau counts once, at its middle. A bound counts if f falls
// away from it.
func (f Poly) LocalMaxima() (xs, ys []float64) { return roots.LocalMaxima("LocalMaxima", f.core()) }

// LocalMinima is like [Poly.LocalMaxima] for the minima.
func (f Poly) LocalMinima() (xs, ys []float64) { return roots.LocalMinima("LocalMinima", f.core()) }
