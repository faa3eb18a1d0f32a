// Package approx approximates Go functions, compositions and quotients, with the fitter of package adapt. It supplies
// what such functions need: samples that allow for the rounding of x, a test that tells noise from error, and cuts at
// jumps and kinks.
package approx

import (
	"math"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Problem says where to approximate, and how well.
type Problem struct {
	Op        string
	Mesh      mesh.Mesh // all of its breakpoints are kept
	Tolerance float64   // relative to the largest value seen
	Degree    int
	MaxCells  int
}

// function is what is approximated.
type function struct {
	// value returns the function at x+dx, which lies in the given cell of the problem's mesh.
	value func(cell int, x, dx float64) float64
	// noise, if not nil, bounds the rounding error of value, and promises that value does not round x+dx.
	// If it is nil, dx is always 0.
	noise      func(cell int, x, dx float64) float64
	concurrent bool // whether several goroutines may call value and noise
}

// Function approximates a Go function, which it calls from this goroutine only.
func (p *Problem) Function(f func(float64) float64) core.Func {
	return p.solve(function{value: func(_ int, x, _ float64) float64 { return f(x) }})
}

func (p *Problem) solve(fn function) core.Func {
	n := p.Mesh.N
	if n == 0 {
		return core.Zero(p.Op, p.Mesh, 0)
	}
	if n > p.MaxCells {
		panic(fault.New(p.Op, fault.Invalid, "the breakpoints alone make %d cells, and MaxCells is %d", n, p.MaxCells))
	}
	const bookkeeping = 16 // words for a piece and its share of the survey
	fault.Check(p.Op, limit.Values(n, p.Degree+1+bookkeeping))
	grain := n
	if fn.concurrent {
		grain = parallel.Grain(64)
	}
	var splitsLeft atomic.Int64
	// Splitting makes more cells than remain after joining.
	splitsLeft.Store(int64(min(2*float64(p.MaxCells-n)+2048, float64(limit.Memory()/16)/float64(p.Degree+1+2*bookkeeping))))
	runs, results := make([]*run, parallel.Chunks(n, grain)), make([]*adapt.Collector, parallel.Chunks(n, grain))
	p.inChunks(grain, func(from, to int) {
		runs[from/grain] = &run{Problem: p, function: fn, splitsLeft: &splitsLeft}
		runs[from/grain].survey(from, to)
	})
	size := 0.0
	for _, r := range runs {
		size = max(size, r.size)
	}
	p.inChunks(grain, func(from, to int) {
		runs[from/grain].size = size
		results[from/grain] = runs[from/grain].cover(from, to)
	})
	cells := 0
	for _, pieces := range results {
		for lo := range pieces.All {
			if cells++; cells > p.MaxCells {
				panic(p.tooManyCells(lo))
			}
		}
	}
	return adapt.Assemble(p.Op, p.Mesh, results...)
}

// inChunks runs body over the mesh's cells on every core. If several chunks fail, it raises the leftmost error, so that
// the message does not depend on timing.
func (p *Problem) inChunks(grain int, body func(from, to int)) {
	errs := make([]error, parallel.Chunks(p.Mesh.N, grain))
	parallel.For(p.Mesh.N, grain, func(from, to int) { errs[from/grain] = fault.Catch(func() { body(from, to) }) })
	for _, err := range errs {
		fault.Check(p.Op, err)
	}
}

func (p *Problem) tooManyCells(x float64) error {
	return fault.New(p.Op, fault.NoConvergence, "%d cells of degree %d ran out near x = %v; raise Tolerance if the function "+
		"is noisy there, or else MaxCells or Degree", p.MaxCells, p.Degree, x)
}

// run approximates a run of the problem's cells, one after another. It is the fitter's Source, and has its Test.
type run struct {
	*Problem
	function
	splitsLeft *atomic.Int64 // for all runs together

	cell     int      // the one at hand
	size     float64  // the largest absolute value seen
	surveyed []sample // in the cells still to come
	checks   []sample // in this cell, in order: the survey, and the points at which fits have failed
	scratch  []float64
}

// ruleFor samples at about twice as many points as a row has coefficients. Their number is even, so that none is the
// middle of a cell, where sin(x)/x and its like are undefined.
func ruleFor(degree int) *adapt.Rule { return adapt.RuleFor(degree, max(2*degree+4, 8)) }

// cover returns the pieces of the cells [from, to).
func (r *run) cover(from, to int) *adapt.Collector {
	var pieces adapt.Collector
	fitter := adapt.Fitter{Source: r, Test: r.test, Rule: ruleFor(r.Degree)}
	var cheap []*adapt.Rule // the cells of a fine mesh seldom need the full degree
	for _, degree := range []int{4, 10} {
		if degree < r.Degree {
			cheap = append(cheap, ruleFor(degree))
		}
	}
cells:
	for r.cell = from; r.cell < to; r.cell++ {
		lo, hi := r.Mesh.Break(r.cell), r.Mesh.Break(r.cell+1)
		r.takeSurvey(hi)
		for _, rule := range cheap {
			if p := fitter.Try(lo, hi, rule); p.Resolved {
				pieces.Add(p)
				continue cells
			}
		}
		for _, p := range fitter.Join(fitter.Refine(lo, hi)) {
			pieces.Add(p)
		}
	}
	return &pieces
}

// Cut implements adapt.Source. It cuts at a jump or a kink if there is one, and otherwise in the middle.
func (r *run) Cut(p *adapt.Piece, _ int) (float64, bool) {
	lo, hi := p.Lo, p.Hi
	switch {
	case math.Nextafter(lo, hi) == hi: // the cell holds one float
		p.Row, p.Verdict = []float64{r.at(lo, 0)}, adapt.Verdict{Resolved: true, Allowed: math.Inf(1), Needed: 1}
		return 0, false
	case hi-lo < narrowest:
		panic(r.noLimit(roundest(lo, hi)))
	case r.splitsLeft.Add(-1) < 0:
		panic(r.tooManyCells(lo))
	}
	r.addCheck(sample{p.Worst.X, p.Worst.Y})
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
