package spline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// The search takes a fixed number of scores, so its time is linear in the samples.
const (
	gridPoints    = 36
	goldenSteps   = 18
	searchWorkers = 4 // at most; each has its own scratch
)

// score is the outcome of cross-validation at one λ.
type score struct {
	gcv, freedom   float64
	effectiveCount float64 // about how many independent residuals gcv rests on
}

// score cross-validates. lefts is scratch.
func (p *smoother) score(invLambda float64, r replicates, lefts []sideCost) score {
	n := float64(len(p.points))
	if n == 2 { // the line passes through both means
		return score{(n + r.count) * r.squares / max(r.count*r.count, 1), 2, max(r.count, 1)}
	}
	p.sweep(invLambda, lefts)
	var right sideCost
	var squares, factors, squaredFactors float64
	for i, at := range slices.Backward(p.points) {
		right = right.across(at.width, invLambda)
		predicted, _, variance := minimise(lefts[i], right)
		// The residual is the leave-one-out error times this factor, which is 1 minus the sample's leverage.
		factor := 1 / (1 + at.weight*variance)
		residual := factor * (at.y - predicted)
		squares += at.weight * residual * residual
		factors += factor
		squaredFactors += factor * factor
		right = right.with(at.y, at.weight)
	}
	// Neighbouring residuals are strongly correlated, so two count as one. Those of replicates are independent.
	rest := factors + r.count
	return score{(n + r.count) * (squares + r.squares) / (rest * rest), n - factors, max(1, rest*rest/(2*squaredFactors+r.count))}
}

// upperLimit returns the 99% upper confidence limit of the score.
func (s score) upperLimit() float64 {
	return s.gcv * s.effectiveCount / distuv.ChiSquared{K: s.effectiveCount}.Quantile(0.01)
}

// clearlyBelow reports whether one score is lower than another by more than rounding could explain.
func clearlyBelow(a, b float64) bool { return a < b*(1-1e-9)-1e-26 }

// bestMinimum returns the local minimum with the lowest upper limit, the first in a tie. Near interpolation the score
// rests on the few closest samples, and by chance often dips below the real minimum.
func bestMinimum(scores []score) (best int) {
	lowest := math.Inf(1)
	for i, s := range scores {
		if i > 0 && !clearlyBelow(s.gcv, scores[i-1].gcv) || i+1 < len(scores) && clearlyBelow(scores[i+1].gcv, s.gcv) {
			continue
		}
		if upperLimit := s.upperLimit(); clearlyBelow(upperLimit, lowest) {
			best, lowest = i, upperLimit
		}
	}
	return best
}

// crossValidate chooses 1/λ. The score can have several minima, so a grid in log(1/λ) scans from the straight
// line to near interpolation, and a golden section then refines one of its points.
func (p *smoother) crossValidate() float64 {
	n, total, r := len(p.points), 0.0, p.replicates.withoutCopies()
	for _, at := range p.points {
		total += at.weight
	}
	// Smoothing halves the amplitude of a wave of length 2π·r when λ = r⁴ times the weight per unit length.
	lo := -math.Log(100 * total)
	hi := min(math.Log(1e6)-3*math.Log(geometricMean(n-1, func(i int) float64 { return p.points[i].width })), math.Log(maxInvLambda))
	step := (hi - lo) / (gridPoints - 1)

	scores := make([]score, gridPoints)
	parallel.For(gridPoints, max(gridPoints/searchWorkers, parallel.Grain(16*n)), func(from, to int) {
		lefts := make([]sideCost, n)
		for i := from; i < to; i++ {
			scores[i] = p.score(math.Exp(lo+float64(i)*step), r, lefts)
		}
	})
	best := bestMinimum(scores)
	switch best {
	case 0:
		return 0
	case gridPoints - 1:
		return math.Exp(hi)
	}
	lefts := make([]sideCost, n)
	return math.Exp(goldenSection(lo+float64(best)*step, step, scores[best].gcv, func(logInvLambda float64) float64 {
		return p.score(math.Exp(logInvLambda), r, lefts).gcv
	}))
}

// goldenSection returns a minimum of f within radius of x, given lowest = f(x), which is below f(x ± radius).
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
