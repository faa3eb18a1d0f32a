package program

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// The shapes of work on scattered points.
const (
	GatherLanes = 8 // threads that share a row of weights
	weighBatch  = 4 // rows that one Householder sweep merges into the triangular factor
	// maxLocalTerms is the largest basis whose triangular factor stays in a thread's local storage.
	maxLocalTerms = 15
)

// Scatter holds the Vandermonde matrix and the sums over neighbours.
var Scatter = specialised("scatter.cu", "LANES=%d", GatherLanes)

// Weigh returns the solve for the weights of a neighbourhood, and how many values of scratch each thread needs.
func Weigh(dim, degree int) (p Program, scratch int) {
	terms := monomial.Basis(dim, degree)
	if len(terms) > maxLocalTerms {
		scratch = len(terms) * (len(terms) + 1) / 2
	}
	p = specialised("weigh.cu", "DIM=%d TERMS=%d BATCH=%d SCRATCH=%d DECAY=%x MAX_BOOST=%x MIN_PIVOT=%x ROUNDING=%x DEGENERATE=%d",
		dim, len(terms), weighBatch, scratch, engine.Decay, engine.MaxBoost, engine.MinPivot, engine.Rounding, engine.Degenerate)
	orders, products := "0", ""
	for c := 1; c < len(terms); c++ {
		orders += fmt.Sprint(",", terms[c].Order)
		products += fmt.Sprintf(" v[%d] = v[%d] * x[%d];", c, terms[c].Parent, terms[c].Axis)
	}
	p.prelude = fmt.Sprintf("#define ORDERS %s\n#define PRODUCTS%s\n", orders, products)
	return p, scratch
}
