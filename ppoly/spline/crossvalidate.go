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

// score is the outcome of cross-validation at one slack.
type score struct {
	gcv, freedom float64
	witnesses    float64 // about how many independent residuals gcv rests on
}

// score cross-validates. lefts is scratch.
func (p *smoother) score(slack float64, lefts []evidence) score {
	n := float64(len(p.points))
	if n == 2 {
		return score{0, 2, 1}
	}
	p.sweep(slack, lefts)
	var right evidence
	var squares, shares, squaredShares float64
	for i, at := range slices.Backward(p.points) {
		right = right.across(at.width, slack)
		predicted, _, variance := meet(lefts[i], right)
		// The residual is this share of the error made without the sample, and the share is 1 minus its leverage.
		share := 1 / (1 + at.weight*variance)
		residual := share * (at.y - predicted)
		squares += at.weight * residual * residual
		shares += share
		squaredShares += share * share
		right = right.with(at.y, at.weight)
	}
	// Neighbours' residuals mirror each other, so two count as one.
	return score{n * squares / (shares * shares), n - shares, max(1, shares*shares/squaredShares/2)}
}

// ceiling returns an upper confidence limit of the score.
func (s score) ceiling() float64 {
	return s.gcv * s.witnesses / distuv.ChiSquared{K: s.witnesses}.Quantile(0.01)
}

// beats reports whether one score is lower than another by more than rounding could explain.
func beats(a, b float64) bool { return a < b*(1-1e-9)-1e-26 }

// mostCredible returns the local minimum with the lowest ceiling, and of equals the first. Near interpolation the score
// rests on the few closest samples, and by chance often dips below the real minimum.
func mostCredible(scores []score) (best int) {
	lowest := math.Inf(1)
	for i, s := range scores {
		if i > 0 && !beats(s.gcv, scores[i-1].gcv) || i+1 < len(scores) && beats(scores[i+1].gcv, s.gcv) {
			continue
		}
		if ceiling := s.ceiling(); beats(ceiling, lowest) {
			best, lowest = i, ceiling
		}
	}
	return best
}

// crossValidate chooses the slack. The score can have several minima, so a grid in log(slack) looks from the straight
// line to near interpolation, and a golden section then refines one of its points.
func (p *smoother) crossValidate() float64 {
	n, total := len(p.points), 0.0
	for _, at := range p.points {
		total += at.weight
	}
	// A wave of length 2π·r is halved where λ = density·r⁴.
	lo := -math.Log(100 * total)
	hi := min(math.Log(1e6)-3*math.Log(geometricMean(n-1, func(i int) float64 { return p.points[i].width })), math.Log(maxSlack))
	step := (hi - lo) / (gridPoints - 1)

	scores := make([]score, gridPoints)
	parallel.For(gridPoints, max(gridPoints/searchWorkers, parallel.Grain(16*n)), func(from, to int) {
		lefts := make([]evidence, n)
		for i := from; i < to; i++ {
			scores[i] = p.score(math.Exp(lo+float64(i)*step), lefts)
		}
	})
	best := mostCredible(scores)
	switch best {
	case 0:
		return 0
	case gridPoints - 1:
		return math.Exp(hi)
	}
	lefts := make([]evidence, n)
	return math.Exp(goldenSection(lo+float64(best)*step, step, scores[best].gcv, func(logSlack float64) float64 {
		return p.score(math.Exp(logSlack), lefts).gcv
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
