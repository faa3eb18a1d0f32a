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

// test is the adapt.Test. A cell is resolved if its residuals are within the tolerance or are explained by noise, if
// without a tolerance they are small beside the local size too, and if it passes through the earlier samples in it.
func (r *run) test(t *adapt.Trial) {
	t.Priority = r.priority(t)
	if r.negligible(&t.Piece) {
		r.setToZero(&t.Piece)
		t.Resolved = r.passesChecks(t, t.Allowed)
		return
	}
	// Half of the tolerance is kept back for what lies between the samples.
	t.Allowed = max(max(r.Tolerance/2, leastTolerance)*r.size, tiny)
	worst := t.WorstPoint()
	if math.Abs(worst.Residual) > t.Allowed {
		worst = r.allowForNoise(t)
	}
	if !(worst.Excess() <= t.Allowed) {
		r.setWorst(t, worst)
		return
	}
	t.WholeRowError = wholeRowError(t)
	least := math.Inf(1)
	if r.Tolerance == 0 {
		var ok bool
		if least, ok = r.accurateLocally(t, worst); !ok {
			r.setWorst(t, worst)
			return
		}
	}
	// A tail that sinks into its error would have false roots. It is cut until it lies wholly there, and counts as zero.
	switch {
	case least > 2*t.WholeRowError:
		t.Error = t.WholeRowError + 2*t.Shorten(min(t.Allowed, least/8))
	case t.Peak <= drownedPeak*t.WholeRowError:
		t.WholeRowError += t.Peak + t.Shorten(t.Allowed)
		t.Error = t.WholeRowError
	default:
		r.setWorst(t, &adapt.Point{X: worst.X, DX: worst.DX, Y: worst.Y})
		return
	}
	t.Resolved = r.passesChecks(t, 2*t.Allowed)
	t.Allowed += t.Nodes()[0].Noise
}

// priority orders the pieces from left to right, so that an error names the first place.
func (r *run) priority(t *adapt.Trial) float64 {
	switch {
	case t.Lo <= r.peakAt && r.peakAt <= t.Hi: // the others are judged by the largest value, so it is found first
		return math.Inf(1)
	case r.lenient: // no hopeless place may use up the cells
		return t.Width()
	}
	return -t.Lo
}

// setWorst records where a fit failed, at a float.
func (r *run) setWorst(t *adapt.Trial, worst *adapt.Point) {
	if t.Worst = *worst; worst.DX != 0 {
		t.Worst = adapt.Point{X: worst.X + worst.DX, Y: r.at(worst.X+worst.DX, 0), Residual: worst.Residual}
	}
}

// wholeRowError estimates a fit's largest error from its residuals.
func wholeRowError(t *adapt.Trial) float64 {
	nodes, residual := t.Nodes(), 0.0
	for i := range nodes {
		if size := math.Abs(nodes[i].Residual); size > residual {
			residual = size
		}
	}
	// An end that only its noise excuses may lie across a jump, and says nothing about this side.
	believable := 16*residual + t.Allowed
	for _, end := range t.Ends() {
		residual = max(residual, min(math.Abs(end.Residual), believable))
	}
	// Where a function is steep at an end, few nodes see the noise of rounding its argument, and the fit follows those.
	slope := 0.0
	for k, c := range t.Row {
		slope += float64(k*(k+1)) * math.Abs(c)
	}
	unseen := min(6*residual, slope*(eps*max(math.Abs(t.Lo), math.Abs(t.Hi))/t.Width()))
	return 2*residual + unseen + nodes[len(nodes)/2].Noise + 4*eps*t.Peak
}

// allowForNoise raises the allowed error by what noise in the values, or the rounding of x, explains. It returns the
// worst point.
func (r *run) allowForNoise(t *adapt.Trial) *adapt.Point {
	r.setKnownNoise(t)
	worst, gap, rounding := t.WorstPoint(), ulp(t.Lo, t.Hi), 0.0
	if r.noise == nil || t.Width() <= 16*gap {
		rounding = 4 * r.risePerFloat(t.Nodes(), gap)
	}
	switch excess := worst.Excess(); {
	case excess <= t.Allowed:
	case excess <= t.Allowed+rounding && len(t.Row) > r.Degree && (r.tooFewFloats(t) || stalled(t.Row)):
		t.Allowed += rounding
	case excess <= mostNoise*r.size+4*rounding:
		noise := r.measuredNoise(t, worst)
		if excess > t.Allowed+noise && excess <= mostNoise*r.size && len(t.Row) > r.Degree && stalled(t.Row) {
			noise = max(noise, 2*r.coarseNoise(t, worst.X+worst.DX, excess/4, 16*excess))
		}
		t.Allowed += noise
	}
	return worst
}

func (r *run) setKnownNoise(t *adapt.Trial) {
	if r.noise != nil && t.Points[0].Noise == 0 {
		for i := range t.Points {
			p := &t.Points[i]
			p.Noise = r.noise(r.cell, p.X, p.DX)
		}
	}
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
