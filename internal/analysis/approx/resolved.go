package approx

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	eps = 0x1p-52
	// leastTolerance is the smallest relative residual that rounding lets a fit reach.
	leastTolerance = 8 * eps
	// mostNoise is the relative noise in a function's values that is accepted without a Tolerance.
	mostNoise = 1e-9
	// tiny is an error that counts as none, because subnormal numbers are that coarse.
	tiny = 0x1p-1068
)

// test is the adapt.Test. A cell is resolved if its residuals are within the tolerance or are explained by noise, and
// if it also passes through the earlier samples that lie in it.
func (r *run) test(t *adapt.Trial) {
	t.Priority = -t.Lo // from left to right, so that an error names the first place
	// Half of the tolerance is kept back for what lies between the samples.
	t.Allowed = max(max(r.Tolerance/2, leastTolerance)*r.size, tiny)
	if worst := t.WorstPoint(); math.Abs(worst.Residual) > t.Allowed {
		if worst = r.allowForNoise(t); !(worst.Excess() <= t.Allowed) {
			if t.Worst = *worst; worst.DX != 0 {
				t.Worst = adapt.Point{X: worst.X + worst.DX, Y: r.at(worst.X+worst.DX, 0)}
			}
			return
		}
	}
	t.Shorten(t.Allowed)
	t.Resolved = r.passesChecks(t, 2*t.Allowed)
	t.Allowed += t.Nodes()[0].Noise
	t.Error = t.Allowed // shortening uses up the allowance
}

// allowForNoise raises the allowed error by what noise in the values, or the rounding of x, explains. It returns the
// worst point.
func (r *run) allowForNoise(t *adapt.Trial) *adapt.Point {
	if r.noise != nil {
		for i := range t.Points {
			p := &t.Points[i]
			p.Noise = r.noise(r.cell, p.X, p.DX)
		}
	}
	worst, gap, rounding := t.WorstPoint(), ulp(t.Lo, t.Hi), 0.0
	if r.noise == nil || t.Width() <= 16*gap {
		rounding = 4 * r.risePerFloat(t.Nodes(), gap)
	}
	switch excess := worst.Excess(); {
	case excess <= t.Allowed:
	case excess <= t.Allowed+rounding && len(t.Row) > r.Degree && (r.tooFewFloats(t) || stalled(t.Row)):
		t.Allowed += rounding
	case excess <= mostNoise*r.size+4*rounding:
		t.Allowed += r.measuredNoise(t, worst)
	}
	return worst
}

// stalled reports whether a row's coefficients have stopped falling, or are too few to tell.
func stalled(row []float64) bool {
	const span = 10
	n := len(row)
	if n < span+3 {
		return true
	}
	pair := func(k int) float64 { return math.Abs(row[k]) + math.Abs(row[k+1]) } // symmetry may null every other one
	return pair(n-2) >= pair(n-2-span)/64
}

// risePerFloat returns how much the function typically changes over a gap between floats. A jump does not count.
func (r *run) risePerFloat(nodes []adapt.Point, gap float64) float64 {
	r.scratch = r.scratch[:0]
	for i := 1; i < len(nodes); i++ {
		if a, b := &nodes[i-1], &nodes[i]; a.X+a.DX < b.X+b.DX {
			r.scratch = append(r.scratch, math.Abs(b.Y-a.Y)*(gap/(b.X+b.DX-(a.X+a.DX))))
		}
	}
	if len(r.scratch) < 3 {
		return 0
	}
	return median(r.scratch)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// measuredNoise returns the residual that noise would explain near a point, from second differences of the residual.
// Over so short a stretch a true residual is straight, and a jump or kink bends it in too few places to move the median.
func (r *run) measuredNoise(t *adapt.Trial, near *adapt.Point) float64 {
	const points, spacing, peakToMedian = 13, 1.0 / 10007, 6
	step := math.Copysign(t.Width()*spacing, 0.5-near.T)
	r.scratch = r.scratch[:0]
	var before, last float64
	for i := range points {
		_, jitter := math.Modf(float64(i*i) * math.Phi) // rounding errors at even steps can lie on a line
		x := near.X + near.DX + (float64(i+1)+jitter/64)*step
		residual := r.at(x, 0) - legendre.Eval(t.Row, (x-t.Lo)/t.Width())
		if i >= 2 {
			r.scratch = append(r.scratch, math.Abs(residual-2*last+before))
		}
		before, last = last, residual
	}
	return peakToMedian * median(r.scratch)
}

// passesChecks reports whether the fit is within the limit of the earlier samples in its cell. If not, it sets Worst.
func (r *run) passesChecks(t *adapt.Trial, limit float64) bool {
	// Of very many, an even choice is enough, and keeps a long run of joins from taking quadratic time.
	from, to := r.checkAfter(t.Lo), r.checkAfter(math.Nextafter(t.Hi, t.Lo))
	for i := from; i < to; i += 1 + (to-from)/(2*surveyPoints) {
		s := r.checks[i]
		miss := math.Abs(s.y - legendre.Eval(t.Row[:t.Needed], (s.x-t.Lo)/t.Width()))
		if miss > limit && (r.noise == nil || miss > limit+2*r.noise(r.cell, s.x, 0)) {
			t.Worst = adapt.Point{X: s.x, Y: s.y}
			return false
		}
	}
	return true
}
