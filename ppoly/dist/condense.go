package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// condensing says from how many cells a density is condensed, and how much probability that may move.
type condensing struct {
	cells     int
	mostMoved float64
}

var (
	// forFit is for work that costs a fit for each cell, and is only slow without it.
	forFit = condensing{1 << 17, 1e-5}
	// forSum is for a fitted sum, each of whose values costs all the cells. It would lose more by running out of budget.
	forSum = condensing{1 << 15, 1e-4}
)

// condensed returns d with a fit in place of a density of many cells, if that moves little probability. The exact sum of
// two histograms has very many kinks, and each is slight.
func (d Dist) condensed(op string, c condensing) Dist {
	if d.f == nil || d.f.Len() <= c.cells || d.f.Degree() == 0 {
		return d
	}
	fitter := newFitter(smoothed{d.f, maxCells}, 1, negligible)
	fitter.CostlySamples = true
	pieces := fitter.Refine(d.f.first(), d.f.last())
	for _, p := range pieces { // the error is measured below
		p.Error = min(p.Error, p.Allowed)
	}
	g, lost, _ := fitter.assemble(op, pieces)
	moved, cell := 0.0, 0
	for i := range d.f.Len() {
		x := d.f.start(i)
		for cell+1 < g.Len() && x >= g.start(cell+1) {
			cell++
		}
		below, _ := g.sides(cell, rounding.Pair{Hi: x})
		moved = max(moved, math.Abs(below-d.f.below[i]))
	}
	if moved > c.mostMoved {
		return d
	}
	d.f, d.loss = g, d.plus(lost.plus(displacing(2*moved)).times(d.share()))
	return d
}
