package approx

import (
	"math"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// run approximates a run of the problem's cells, one after another. It is the fitter's Source, and has its Test.
type run struct {
	*Problem
	function
	splitsLeft *atomic.Int64 // for all runs together

	cell     int      // the one at hand
	size     float64  // the largest absolute value seen
	peakAt   float64  // where that was
	width    int      // the most coefficients that a piece has needed
	surveyed []sample // in the cells still to come
	checks   []sample // in this cell, in order: the survey, landmarks, and the points at which fits have failed
	pinned   []sample // in this cell: samples that finished pieces have missed
	seen     history  // in this cell
	zeros    []zero   // in this cell, in order
	scratch  []float64

	spills        bool // whether probes may reach into the two neighbouring cells
	skippedChecks bool // whether a piece was passed on a choice of its checks
}

// ruleFor samples at about twice as many points as a row has coefficients. Their number is even, so that none is the
// middle of a cell, where sin(x)/x and its like are undefined.
func ruleFor(degree int) *adapt.Rule { return adapt.RuleFor(degree, max(2*degree+4, 8)) }

// bounds returns where the function may be probed.
func (r *run) bounds() (lo, hi float64) {
	if r.spills {
		return r.Mesh.Break(max(r.cell-1, 0)), r.Mesh.Break(min(r.cell+2, r.Mesh.N))
	}
	return r.Mesh.Break(r.cell), r.Mesh.Break(r.cell + 1)
}

// cellAt returns the cell to probe at x.
func (r *run) cellAt(x float64) int {
	if r.spills {
		return r.Mesh.Find(x)
	}
	return r.cell
}

func (r *run) fitter() *adapt.Fitter {
	return &adapt.Fitter{Source: r, Test: r.test, Rule: ruleFor(r.Degree), TestEveryJoin: true}
}

// cover returns the pieces of the cells [from, to).
func (r *run) cover(from, to int) *adapt.Collector {
	var all adapt.Collector
	fitter := r.fitter()
	var cheap []*adapt.Rule // the cells of a fine mesh seldom need the full degree
	for _, degree := range []int{4, 10} {
		if degree < r.Degree {
			cheap = append(cheap, ruleFor(degree))
		}
	}
cells:
	for r.cell = from; r.cell < to; r.cell++ {
		lo, hi := r.bounds()
		r.takeSurvey(hi)
		r.seen.reset()
		r.pinned, r.zeros = r.pinned[:0], r.zeros[:0]
		for _, rule := range cheap {
			p := fitter.Try(lo, hi, rule)
			if p.Resolved && (r.seen.count <= rule.Samples() || len(r.missed(p)) == 0) {
				r.collect(&all, p)
				continue cells
			}
		}
		r.collect(&all, r.refine(fitter, lo, hi)...)
	}
	return &all
}

// refine covers [lo, hi] with pieces that pass through every sample that was taken on the way.
func (r *run) refine(fitter *adapt.Fitter, lo, hi float64) []*adapt.Piece {
	pieces := fitter.Refine(lo, hi)
	for {
		for _, p := range pieces {
			if p.Resolved && r.negligible(p) { // beside a peak that was found later
				r.setToZero(p)
			}
		}
		pieces = fitter.Join(pieces)
		missed := r.missed(pieces...)
		if len(missed) == 0 {
			return pieces
		}
		var next []*adapt.Piece
		for i, p := range pieces {
			if s, ok := missed[i]; !ok {
				next = append(next, p)
			} else if r.spendSplit(s.x) {
				r.pinned = append(r.pinned, s)
				next = append(next, fitter.Refine(p.Lo, s.x, p.Hi)...)
			} else {
				return pieces
			}
		}
		pieces = next
	}
}

// collect adds pieces to the result, each with its error at the degree that the result is now sure to have.
func (r *run) collect(all *adapt.Collector, pieces ...*adapt.Piece) {
	for _, p := range pieces {
		r.width = max(r.width, p.Needed)
	}
	for _, p := range pieces {
		p.Error = min(p.Error, p.WholeRowError+legendre.SumAbs(p.Row[min(r.width, len(p.Row)):]))
		if r.doubt != nil {
			p.Error += max(r.doubt(r.cell, p.Lo), r.doubt(r.cell, mesh.Middle(p.Lo, p.Hi)), r.doubt(r.cell, p.Hi))
		}
		all.Add(p)
	}
}

// Cut implements adapt.Source. It cuts at a jump or a kink if there is one, and otherwise in the middle.
func (r *run) Cut(p *adapt.Piece, _ int) (float64, bool) {
	lo, hi := p.Lo, p.Hi
	switch {
	case math.Nextafter(lo, hi) == hi: // the cell holds one float
		y := r.at(lo, 0)
		rounding := 4 * eps * math.Abs(y)
		p.Row = []float64{y}
		p.Verdict = adapt.Verdict{Resolved: true, Error: rounding, WholeRowError: rounding, Allowed: math.Inf(1), Peak: math.Abs(y), Needed: 1}
		return 0, false
	case hi-lo < narrowest:
		r.fail(lo, r.noLimit(roundest(lo, hi)))
		return 0, false
	case !r.spendSplit(lo):
		return 0, false
	}
	r.addCheck(sample{p.Worst.X, p.Worst.Y})
	if math.Abs(p.Worst.Residual) < leastTolerance*p.Peak { // it is smooth, and only spans too much
		return mesh.Middle(lo, hi), true
	}
	if r.formula != nil {
		r.patchHoleNear(p)
	}
	// A singular end would draw the search for an edge to itself.
	if p.Singular != lo && p.Singular != hi {
		if edge, ok := r.edge(lo, hi); ok && lo < edge && edge < hi {
			// Cutting off a sliver is no progress, so the next cut beside it will be in the middle.
			if min(edge-lo, hi-edge) < (hi-lo)/1024 {
				p.Singular = edge
			}
			return edge, true
		} else if ok {
			p.Singular = edge
		}
	}
	return mesh.Middle(lo, hi), true
}

// allowCells raises MaxCells, as far as memory lasts.
func (r *run) allowCells(more int) {
	if limit.Values(r.MaxCells+more, 4*(r.Degree+1+bookkeeping)) == nil {
		r.MaxCells += more
		r.splitsLeft.Add(2 * int64(more))
	}
}

// spendSplit reports whether one more split, near x, is allowed.
func (r *run) spendSplit(x float64) bool {
	if r.splitsLeft.Add(-1) >= 0 {
		return true
	}
	r.fail(x, r.tooManyCells(x))
	return false
}

// fail ends the fit with an error about the point x, unless the problem is lenient. The cause may be a hole, so it
// tries a patch first.
func (r *run) fail(x float64, err error) {
	if r.formula != nil && (!r.lenient || r.formula.worthTrying()) {
		r.patchHole(x)
	}
	if !r.lenient {
		panic(err)
	}
}
