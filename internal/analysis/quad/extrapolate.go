package quad

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// mostSums is how many partial sums one extrapolation uses. It can remove half as many powers or logarithms.
const mostSums = 17

// A formula that cancels is biased too, where a term drops below its rounding, as the square of the distance does in
// 1 − x². The steps measure only its noise, and the bias may be biasShare times that.
const biasShare = 4

// extrapolated returns the sum of the steps and of all that would follow them, or false if they are not dying out.
//
// Beside a power or a logarithm, the steps are sums of geometric sequences, which Wynn's epsilon algorithm sums exactly.
// Later steps need less extrapolation but may be noisier. So it takes the limit of least error among those that agree with
// all later ones, which keeps a singularity just beyond the end from passing for one at the end.
func (p path) extrapolated(steps []step) (best estimate, ok bool) {
	if !dyingOut(steps) {
		return best, false
	}
	limits := make([][]estimate, len(steps))
	var before estimate
	var value rounding.Total
	for k, s := range steps {
		limits[k] = remainders(steps[max(0, k+1-mostSums) : k+1])
		for order := range limits[k] {
			limits[k][order] = limits[k][order].plus(estimate{value.Value() + s.faded, before.err + s.err, 0})
		}
		value.Add(s.value)
		before = before.plus(s.estimate)
	}
	best.err = math.Inf(1)
	lo, hi, noise := math.Inf(-1), math.Inf(1), 0.0
	for k := len(steps) - 1; k >= 2; k-- {
		limit := surest(limits[k-2:k+1], math.Sqrt(steps[k].swing/steps[k-2].swing))
		if !finite.Is(limit.err) || limit.value+limit.err < lo || limit.value-limit.err > hi {
			continue
		}
		if lo, hi = max(lo, limit.value-4*limit.err), min(hi, limit.value+4*limit.err); limit.err < best.err {
			upTo := sum(steps[:k+1])
			best, noise = limit, max(upTo.err-16*eps*upTo.size, 0)
		}
	}
	if !p.infinite() {
		best.err += biasShare * noise
	}
	best.size = max(before.size, math.Abs(best.value))
	return best, finite.Is(best.err)
}

// dyingOut reports whether the swings shrink at a rate that does not fade, as it would if they tended to a constant.
func dyingOut(steps []step) bool {
	n := len(steps)
	if n < 5 {
		return false
	}
	earlier, later := math.Log(steps[n-5].swing/steps[n-3].swing), math.Log(steps[n-3].swing/steps[n-1].swing)
	// Beneath an oscillation that fades, there may be a small part that does not.
	const same = 0.9999
	a, b, c := math.Abs(advance(steps, n-3)), math.Abs(advance(steps, n-2)), math.Abs(advance(steps, n-1))
	drifts := c > 16*steps[n-1].err && c >= same*b && b >= same*a
	return later > 1-same && later > min(0.7*earlier, 0.5) && !drifts
}

// advance returns by how much the sum that fades out in step k exceeds the one before.
func advance(steps []step, k int) float64 {
	return steps[k-1].value - steps[k-1].faded + steps[k].faded
}

// surest returns, of the limits from the last of three steps, the one that has moved least since the other two.
// If the steps shrink by a ratio near 1, many more such moves may follow.
func surest(limits [][]estimate, ratio float64) estimate {
	best := estimate{err: math.Inf(1)}
	for order := 0; order < len(limits[0]) && ratio < 1; order++ {
		limit := limits[2][order]
		moved := max(math.Abs(limit.value-limits[1][order].value), math.Abs(limit.value-limits[0][order].value))
		if limit.err += max(4, 8*ratio/(1-ratio)) * moved; limit.err < best.err {
			best = limit
		}
	}
	return best
}

// remainders returns what each order of extrapolation adds to the sum that fades out in the last step. Its error is how far
// it moves when the steps move by theirs.
func remainders(steps []step) []estimate {
	n := len(steps)
	sums, moved := make([]float64, n), make([]float64, n)
	for k := n - 2; k >= 0; k-- {
		term := advance(steps, k+1)
		sums[k], moved[k] = sums[k+1]-term, moved[k+1]-term-legendre.Sign(k)*steps[k].err/4
	}
	limits, others := wynn(sums), wynn(moved)
	result := make([]estimate, len(limits))
	for order, limit := range limits {
		result[order] = estimate{value: limit, err: math.Abs(limit - others[order])}
	}
	return result
}

// wynn returns the last entry of each even column of the epsilon table: the limits from the last 1, 3, 5, … sums.
// It spoils the sums. A column that has converged makes the later ones NaN or infinite.
func wynn(sums []float64) (limits []float64) {
	before, column := make([]float64, len(sums)+1), sums
	for order := 0; len(column) > 0; order++ {
		if order%2 == 0 {
			limits = append(limits, column[len(column)-1])
		}
		next := before[:len(column)-1]
		for i := range next {
			next[i] = before[i+1] + 1/(column[i+1]-column[i])
		}
		before, column = column, next
	}
	return limits
}
