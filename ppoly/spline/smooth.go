package spline

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Smoothing describes a smoothing spline. See [Report].
type Smoothing struct {
	// Lambda is the weight of roughness, in units of w·x³. It is +Inf if cross-validation chose the straight line.
	Lambda float64
	// DegreesOfFreedom is the trace of the map from samples to fitted values: 2 for a line, and the number of
	// distinct x for interpolation.
	DegreesOfFreedom float64
	// GCV is the score n·Σ w_i·(y_i − f(x_i))²/(n − DegreesOfFreedom)² over all n samples, replicates included.
	// It is 0 for two samples.
	GCV float64
}

// Smooth returns the smoothing spline: the natural cubic spline, with a knot at each distinct x, that minimises
//
//	Σ w_i·(y_i − f(x_i))² + λ·∫f″².
//
// By default λ is a minimum of the generalised cross-validation score, and the result does not depend on the units or
// origins of x and y. That choice assumes independent errors, and smooths correlated ones too little. Smooth takes
// [Weights], [Lambda] and [Report].
//
// An x may repeat, and the scatter of its values then counts in the score. Where they are all equal, the choice of λ
// takes them for one record entered several times.
func Smooth(x, y []float64, opts ...Option) (ppoly.Poly, error) {
	return fault.Try(opSmooth, func() ppoly.Poly {
		set := settingsOf(opSmooth, opts)
		s := measurementsOf(opSmooth, x, y, set.weights)
		s.checkWeights("positive", func(w float64) bool { return w > 0 })
		fault.Check(opSmooth, limit.Values(len(x), smootherValues))
		p := newSmoother(s)
		var report Smoothing
		var invLambda float64
		if set.lambda != nil {
			report.Lambda = *set.lambda
			invLambda = 1 / max(report.Lambda/p.wUnit/p.xUnit/p.xUnit/p.xUnit, 1/maxInvLambda)
		} else {
			invLambda = p.crossValidate()
			report.Lambda = p.wUnit / invLambda * p.xUnit * p.xUnit * p.xUnit
		}
		lefts := make([]sideCost, len(p.points))
		f := p.spline(invLambda, lefts)
		if set.report != nil {
			score := p.score(invLambda, p.replicates, lefts)
			report.GCV, report.DegreesOfFreedom = score.gcv*p.wUnit*p.yUnit*p.yUnit, score.freedom
			*set.report = report
		}
		return f
	})
}

const (
	// maxInvLambda is large enough to interpolate to rounding, and small enough to keep the squares of the residuals from
	// underflowing.
	maxInvLambda = 1e100
	// smootherValues is the memory that Smooth needs for each sample.
	smootherValues = 3 + 5*searchWorkers
)

// smoother holds the pooled samples, scaled to sizes near 1. Its methods take invLambda, which is 1/λ in those units.
type smoother struct {
	samples                      *samples
	points                       []point
	replicates                   replicates
	xUnit, yOrigin, yUnit, wUnit float64
}

// point is a sample, and the width of the cell on its right.
type point struct{ y, weight, width float64 }

func newSmoother(all *samples) *smoother {
	s := all.pooled()
	lo, hi := slices.Min(all.y)/2, slices.Max(all.y)/2
	p := &smoother{samples: s, points: make([]point, len(s.x)), xUnit: s.mesh.Hi - s.mesh.Lo, yOrigin: lo + hi, yUnit: hi - lo}
	if p.yUnit == 0 {
		p.yUnit = 1
	}
	p.wUnit = geometricMean(len(s.x), s.weight)
	for i := range p.points {
		p.points[i] = point{(s.y[i] - p.yOrigin) / p.yUnit, s.weight(i) / p.wUnit, (s.x[min(i+1, s.mesh.N)] - s.x[i]) / p.xUnit}
	}
	p.replicates = p.replicatesIn(all)
	return p
}

func geometricMean(n int, at func(i int) float64) float64 {
	sum := 0.0
	for i := range n {
		sum += math.Log(at(i))
	}
	return math.Exp(sum / float64(n))
}

// sweep writes to lefts the cost of the samples before each one.
func (p *smoother) sweep(invLambda float64, lefts []sideCost) {
	var e sideCost
	for i, at := range p.points {
		lefts[i] = e
		e = e.with(at.y, at.weight).across(at.width, invLambda)
	}
}

// spline returns the result. Each cell is made from its end values and second derivatives, since differences of values
// across a narrow cell would lose the higher derivatives to cancellation. lefts is scratch.
func (p *smoother) spline(invLambda float64, lefts []sideCost) ppoly.Poly {
	p.sweep(invLambda, lefts)
	// A cell takes both moments from costs that were carried across it, whose errors shrink as it widens.
	type node struct{ f, momentBefore, momentAfter float64 }
	nodes := make([]node, len(p.points))
	var right sideCost
	for i, at := range slices.Backward(p.points) {
		right = right.across(at.width, invLambda)
		f, s, _ := minimise(lefts[i].with(at.y, at.weight), right)
		nodes[i] = node{f, lefts[i].moment(f, s), right.moment(f, -s)}
		right = right.with(at.y, at.weight)
	}
	return assemble(opSmooth, p.samples.mesh, 3, 3, func(rows []float64, from int) float64 {
		for i := range len(rows) / 4 {
			a, b, width := nodes[from+i], nodes[from+i+1], p.points[from+i].width
			scale := invLambda * width * width
			quadratic, cubic := scale*(b.momentBefore+a.momentAfter)/24, scale*(b.momentBefore-a.momentAfter)/120
			row := rows[4*i:]
			row[0], row[1] = p.yOrigin+p.yUnit*((a.f+b.f)/2-quadratic), p.yUnit*((b.f-a.f)/2-cubic)
			row[2], row[3] = p.yUnit*quadratic, p.yUnit*cubic
		}
		return largest(rows)
	})
}
