package spline

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// The search takes a fixed number of scores, so its time is linear in the samples.
const (
	gridPoints    = 36
	goldenSteps   = 18
	searchWorkers = 4 // at most; each has its own scratch
)

// crossValidate returns the slack with the lowest score. The score can have several minima, so a grid in log(slack)
// looks from the straight line to near interpolation, and a golden section then refines its best point.
func (p *smoother) crossValidate() float64 {
	n, total := len(p.points), 0.0
	for _, at := range p.points {
		total += at.weight
	}
	// A wave of length 2π·r is halved where λ = density·r⁴.
	lo := -math.Log(100 * total)
	hi := min(math.Log(1e6)-3*math.Log(geometricMean(n-1, func(i int) float64 { return p.points[i].width })), math.Log(maxSlack))
	step := (hi - lo) / (gridPoints - 1)

	var scores [gridPoints]float64
	parallel.For(gridPoints, max(gridPoints/searchWorkers, parallel.Grain(16*n)), func(from, to int) {
		lefts := make([]evidence, n)
		for i := from; i < to; i++ {
			scores[i], _ = p.score(math.Exp(lo+float64(i)*step), lefts)
		}
	})
	best := 0
	for i, score := range scores {
		// A gain that rounding could explain goes to the smoother spline.
		if score < scores[best]*(1-1e-9)-1e-26 {
			best = i
		}
	}
	switch best {
	case 0:
		return 0
	case gridPoints - 1:
		return math.Exp(hi)
	}
	lefts := make([]evidence, n)
	return math.Exp(goldenSection(lo+float64(best)*step, step, scores[best], func(logSlack float64) float64 {
		score, _ := p.score(math.Exp(logSlack), lefts)
		return score
	}))
}

// goldenSection returns a minimum of f within radius of x, where f is lowest, and less than it is at that distance.
func goldenSection(x, radius, lowest float64, f func(float64) float64) float64 {
	// The bracket reaches from x by these signed distances, of which long is the larger.
	long, short := radius, -radius
	for range goldenSteps {
		move := (2 - math.Phi) * long
		if value := f(x + move); value < lowest {
			x, lowest, long, short = x+move, value, long-move, -move
		} else {
			long = move
		}
		if math.Abs(long) < math.Abs(short) {
			long, short = short, long
		}
	}
	return x
}
