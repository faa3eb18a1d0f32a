package engine

import "unsafe"

// Neighbourhoods holds the primitives of scattered points.
type Neighbourhoods interface {
	// Vandermonde writes the value of monomial j at point i in column j of row i. A row of basis holds a scalar and
	// then an exponent for each coordinate of a point.
	Vandermonde(dst, points, basis Rows) error
	// Weigh solves for each target's row of weights. It writes to gains the sum of |w_j| after the first, which is not
	// finite if they overflow, or Degenerate for a row of zeros.
	Weigh(dst, gains Rows, m Moments) error
	// Gather writes w_0·f_0 + Σ w_j·(f_j − f_0) for each row of weights, where f_j is the value at neighbour j.
	Gather(dst, weights, neighbours, values Rows) error
}

// Moments describes the weights w_j over each target's neighbours that apply a differential operator exactly to all
// polynomials up to a degree, and have the least Σ (w_j/e_j)².
//
// The window e_j = exp(−Decay·r_j²/reach²) − exp(−Decay) ends at the reach, so a tie for the last place changes nothing.
// The nearest neighbour's is multiplied by r_1²/r_0², up to MaxBoost, so the local fit passes through a point that the
// target lies on. Polynomials are centred on that neighbour, and scaled so that all neighbours lie in [−1, 1].
type Moments struct {
	Points, Targets Rows    // coordinates, in multiples of Unit
	Unit            float64 // a coordinate of 1 is this long, in the units that derivatives are taken in
	Neighbours      Rows    // for each target, nearest first: see Indices
	Reaches         Rows    // for each target, the square of its reach
	Degree          int
	// Operator holds, for each term x^α of monomial.Basis, the operator's coefficient of ∂^α times α!.
	// Unless every target is one of the points, all but the first are zero.
	Operator []float64
}

// The constants of Moments. A neighbourhood is degenerate if, in the QR factors of its windowed Vandermonde matrix, a
// term of order n has a pivot of at most 4^−n·‖e‖·(MinPivot + Rounding·|x_0|/scale). The norm leaves out the boost.
const (
	Decay    = 2.0
	MaxBoost = 1e50
	MinPivot = 1e-7
	Rounding = 0x1p-48 // points off a line by a few units in the last place of their coordinates are still on it
)

// Degenerate stands for the gain of a target whose neighbours do not determine a polynomial.
const Degenerate = -1

// Indices views host values as indices of points, two in each.
func Indices(values []float64) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), 2*len(values))
}
