package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// The sizes from which a density is condensed, before work that costs a fit for each of its cells, and before a fitted
// sum, each of whose values costs all the cells.
const (
	manyCellsToFit = 1 << 17
	manyCellsToAdd = 1 << 15
)

// condensed returns d with a fit in place of a density of more than so many cells, if that moves little probability. The
// exact sum of two histograms has very many kinks, and each is slight.
func (d Dist) condensed(op string, cells int) Dist {
	const mostMoved = 1e-7
	if d.f == nil || d.f.Len() <= cells || d.f.Degree() == 0 {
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
	if moved > mostMoved {
		return d
	}
	d.f, d.loss = g, d.plus(lost.plus(displacing(2*moved)).times(d.share()))
	return d
}
