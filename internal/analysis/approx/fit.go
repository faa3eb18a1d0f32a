package approx

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	// loudestNoise is the relative noise in a function's values that is put up with unasked.
	loudestNoise = 1e-9
	// tiny is an error that counts as none, because subnormal numbers are that coarse.
	tiny = 0x1p-1068
)

// point is a sample in a trial, at x+dx, which is t of the way across the cell.
type point struct{ x, dx, t, y, residual, noise float64 }

// trial is the last fit that was tried.
type trial struct {
	points  []point // the nodes, then the two ends
	row     []float64
	needed  int    // after success, how much of the row the tolerance needs
	worst   sample // after failure, where it failed
	scratch []float64
}

// ulp returns the widest gap between floats in [lo, hi].
func ulp(lo, hi float64) float64 {
	x := max(math.Abs(lo), math.Abs(hi))
	return x - math.Nextafter(x, -1)
}

// fits tries one polynomial on [lo, hi], and reports whether it is good enough.
func (f *fitter) fits(lo, hi float64, r *rule) bool {
	if f.err != nil {
		return false
	}
	floats := (hi - lo) / ulp(lo, hi)
	// Each pass of the solver shrinks the effect of rounding the nodes by this factor. Too small a one is no use.
	gain := floats / float64(len(r.analysis)*len(r.analysis))
	coarse := f.Noise == nil && gain < 64
	if f.sampleCell(lo, hi, r, coarse); f.err != nil {
		return false
	}
	passes := 2 // the second removes the first one's own rounding
	if f.Noise == nil && !coarse && gain < 1<<26 {
		passes = int(math.Ceil(52 / math.Log2(gain)))
	}
	f.solve(r, passes)

	// Half is kept back for what lies between the samples.
	allowed := max(max(f.Tolerance/2, finest)*f.size, tiny)
	if worst := f.worstPoint(); math.Abs(worst.residual) > allowed {
		if f.Noise != nil {
			for i := range f.points {
				p := &f.points[i]
				p.noise = f.Noise(f.cell, p.x, p.dx)
			}
			worst = f.worstPoint()
		}
		excess := math.Abs(worst.residual) - worst.noise
		rounding := 0.0
		if f.Noise == nil || floats <= 16 {
			rounding = 4 * f.risePerFloat(len(r.nodes), ulp(lo, hi))
		}
		switch {
		case excess <= allowed:
		case excess <= allowed+rounding && r == f.rules[len(f.rules)-1] && (coarse || stalled(f.row)):
			allowed += rounding
		case excess <= loudestNoise*f.size+4*rounding:
			allowed += f.measuredNoise(lo, hi, worst)
		}
		if !(excess <= allowed) {
			f.worst = sample{worst.x + worst.dx, worst.y}
			if worst.dx != 0 {
				f.worst.y = f.at(f.worst.x, 0)
			}
			return false
		}
	}
	f.shorten(r, allowed)
	return f.satisfiesWitnesses(lo, hi, 2*allowed)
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

// sampleCell evaluates the function at the nodes and just inside the ends. The value at a breakpoint itself does not
// count, so that it may belong to either side of a jump.
func (f *fitter) sampleCell(lo, hi float64, r *rule, coarse bool) {
	width := hi - lo
	inset := width * 0x1p-400 // beside 0, this keeps squares from underflowing
	first, last := max(math.Nextafter(lo, hi), lo+inset), min(math.Nextafter(hi, lo), hi-inset)
	first = min(first, last)
	f.points = f.points[:0]
	for _, t := range r.nodes {
		p := point{x: lo, dx: width * t, t: t}
		if f.Noise == nil {
			p.x, p.dx = min(max(lo+p.dx, first), last), 0
			if !coarse {
				p.t = (p.x - lo) / width
			}
		}
		if p.y = f.at(p.x, p.dx); f.err != nil {
			return
		}
		f.points = append(f.points, p)
	}
	for side, end := range [2][2]float64{{lo, first}, {hi, last}} {
		p := point{x: end[1], t: (end[1] - lo) / width}
		switch y := f.Value(f.cell, end[0], 0); {
		case math.IsNaN(y):
			// A formula that gives 0/0 here cancels badly nearby, so only the nodes speak for this end.
			p = f.points[side*(len(r.nodes)-1)]
			p.noise = math.Inf(1)
		case math.IsInf(y, 0):
			f.at(end[0], 0)
		default:
			p.y = f.at(p.x, 0)
		}
		f.points = append(f.points, p)
	}
}

// solve sets the row and the residuals.
func (f *fitter) solve(r *rule, passes int) {
	f.row = slices.Grow(f.row[:0], len(r.analysis))[:len(r.analysis)]
	clear(f.row)
	f.row[0] = f.points[len(r.nodes)/2].y // so that a constant comes out exactly
	for i := range f.points {
		f.points[i].residual = f.points[i].y - f.row[0]
	}
	for range passes {
		for k, weights := range r.analysis {
			sum := 0.0
			for i, w := range weights {
				sum += w * f.points[i].residual
			}
			f.row[k] += sum
		}
		for i := range f.points {
			p := &f.points[i]
			p.residual = p.y - legendre.Eval(f.row, p.t)
		}
	}
}

// worstPoint returns the point whose residual is furthest above its noise.
func (f *fitter) worstPoint() *point {
	worst := &f.points[0]
	for i := range f.points {
		if p := &f.points[i]; math.Abs(p.residual)-p.noise > math.Abs(worst.residual)-worst.noise {
			worst = p
		}
	}
	return worst
}

// risePerFloat returns how much the function typically changes over a gap between floats. A jump does not count.
func (f *fitter) risePerFloat(nodes int, gap float64) float64 {
	f.scratch = f.scratch[:0]
	for i := 1; i < nodes; i++ {
		if a, b := &f.points[i-1], &f.points[i]; a.x+a.dx < b.x+b.dx {
			f.scratch = append(f.scratch, math.Abs(b.y-a.y)*(gap/(b.x+b.dx-(a.x+a.dx))))
		}
	}
	if len(f.scratch) < 3 {
		return 0
	}
	return median(f.scratch)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// measuredNoise returns the residual that noise would explain near a point. Over so short a stretch a true residual
// is straight, and a jump or kink bends it in too few places to move the median.
func (f *fitter) measuredNoise(lo, hi float64, near *point) float64 {
	const points, spacing, peakToMedian = 13, 1.0 / 10007, 6
	step := math.Copysign((hi-lo)*spacing, 0.5-near.t)
	f.scratch = f.scratch[:0]
	var before, last float64
	for i := range points {
		_, jitter := math.Modf(float64(i*i) * math.Phi) // rounding errors at even steps can lie on a line
		x := near.x + near.dx + (float64(i+1)+jitter/64)*step
		residual := f.at(x, 0) - legendre.Eval(f.row, (x-lo)/(hi-lo))
		if i >= 2 {
			f.scratch = append(f.scratch, math.Abs(residual-2*last+before))
		}
		before, last = last, residual
	}
	return peakToMedian * median(f.scratch)
}

// shorten finds how few coefficients keep the residuals within what is allowed.
func (f *fitter) shorten(r *rule, allowed float64) {
	for f.needed = len(f.row); f.needed > 1; f.needed-- {
		c := f.row[f.needed-1]
		for i, basis := range r.basis[f.needed-1] {
			p := &f.points[i]
			if p.residual += c * basis; math.Abs(p.residual) > allowed+p.noise {
				return
			}
		}
	}
}

func (f *fitter) satisfiesWitnesses(lo, hi, allowed float64) bool {
	// Of very many, an even choice is enough, and keeps a long run of joins from taking quadratic time.
	from, to := f.witnessAfter(lo), f.witnessAfter(math.Nextafter(hi, lo))
	for i := from; i < to; i += 1 + (to-from)/(2*surveyPoints) {
		w := f.witnesses[i]
		miss := math.Abs(w.y - legendre.Eval(f.row[:f.needed], (w.x-lo)/(hi-lo)))
		if miss > allowed && (f.Noise == nil || miss > allowed+2*f.Noise(f.cell, w.x, 0)) {
			f.worst = w
			return false
		}
	}
	return f.err == nil
}
