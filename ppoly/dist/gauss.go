package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	fitWidth = 24 // the length of a fitted row
	// A cell is sampled at Gauss points, of which those beyond fitWidth measure the error, and beside both ends.
	gaussCount  = 32
	sampleCount = gaussCount + 2
	endMargin   = 0x1p-44
)

// samplePlaces are the places of a cell's samples, from 0 to 1, and basis holds each p_k there.
var samplePlaces, basis = func() (places [sampleCount]float64, values [fitWidth][sampleCount]float64) {
	copy(places[:], legendre.Gauss(gaussCount).Nodes)
	places[gaussCount], places[gaussCount+1] = endMargin, 1-endMargin
	for k := range values {
		unit := make([]float64, k+1)
		unit[k] = 1
		for n, t := range places {
			values[k][n] = legendre.Eval(unit, t)
		}
	}
	return places, values
}()

// project sets row to the L2 projection of the sampled function, and returns the largest residual.
// Each coefficient comes from what the earlier ones left, so rounding shrinks with the coefficients.
func project(row *[fitWidth]float64, values *[sampleCount]float64) (residual float64) {
	left, weights := *values, legendre.Gauss(gaussCount).Weights
	for k := range row {
		c := 0.0
		for n, w := range weights {
			c += w * left[n] * basis[k][n]
		}
		c *= float64(2*k + 1)
		row[k] = c
		for n := range left {
			left[n] -= c * basis[k][n]
		}
	}
	for _, r := range left {
		residual = max(residual, math.Abs(r))
	}
	return residual
}

// evalFour returns a row's values at t = start + scale·node for four nodes. Their recurrences overlap in the
// processor, which makes this several times faster than four calls of legendre.Eval.
func evalFour(row, nodes []float64, start, scale float64) (a, b, c, d float64) {
	start, scale = 2*start-1, 2*scale
	sa, sb, sc, sd := start+scale*nodes[0], start+scale*nodes[1], start+scale*nodes[2], start+scale*nodes[3]
	var a2, b2, c2, d2 float64
	steps := legendre.Steps[:len(row)]
	for k := len(row) - 1; k >= 0; k-- {
		rise, fall, coeff := steps[k].Rise, steps[k].Fall, row[k]
		a, a2 = rise*sa*a+(fall*a2+coeff), a
		b, b2 = rise*sb*b+(fall*b2+coeff), b
		c, c2 = rise*sc*c+(fall*c2+coeff), c
		d, d2 = rise*sd*d+(fall*d2+coeff), d
	}
	return a, b, c, d
}
