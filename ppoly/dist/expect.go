package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// maxUndefined is the probability on which a user's function of X may be NaN, as the logarithm of a normal variable far
// from 0 is.
const maxUndefined = 1e-12

// Expect returns E[g(X)]. g may have jumps, kinks and integrable singularities. It is called from the calling
// goroutine, a million times or more: the samples are less than 1e-6 apart, in probability and as a share of the range.
//
// Expect panics as [Dist.Mean] does, with a ppoly.ErrNoConvergence if the integral diverges or cannot be resolved, and
// with a ppoly.ErrInvalid if g is not finite where X has mass.
func (d Dist) Expect(g func(float64) float64) float64 {
	const op = "Dist.Expect"
	d.check(op)
	checkFunction(op, g)
	var sum signedTotal
	working := d.f
	d.overTails(op, func(d Dist) float64 {
		sum = signedTotal{}
		for _, m := range d.points.list() {
			sum.Add(m.p * finiteAt(op, g, m.meant()))
		}
		if d.f != nil {
			(&integrand{op: op, d: d, g: g, probe: probe{f: d.f, lo: working.first(), hi: working.last()}}).addTo(&sum)
		}
		if sum.size == 0 && d.deep.f != nil { // all of it may lie in the tails
			return tailTolerance
		}
		return d.missedShare(func(x float64) float64 { return offPole(g, x, d.lo, d.hi) }, sum.size)
	})
	if !finite.Is(sum.Value()) {
		panic(fault.New(op, fault.TooLarge, "the expectation passes the range of float64"))
	}
	return sum.Value()
}

func checkFunction(op string, g func(float64) float64) {
	if g == nil {
		panic(fault.New(op, fault.Invalid, "the function is nil"))
	}
}

func finiteAt(op string, g func(float64) float64, x float64) float64 {
	y := g(x)
	if !finite.Is(y) {
		panic(notFinite(op, x, y))
	}
	return y
}

func notFinite(op string, x, y float64) error {
	return fault.New(op, fault.Invalid, "the function is %v at %v, where the variable has mass; Truncate or Clamp it first", y, x)
}

// offPole returns g(x), or if that is not finite, g at the next float64 towards the middle of [lo, hi].
func offPole(g func(float64) float64, x, lo, hi float64) float64 {
	if y := g(x); finite.Is(y) {
		return y
	}
	return g(beside(x, math.Copysign(1, (hi-x)-(x-lo))))
}

// integrand is g times the density of d, as the Source and the Test of a fitter.
type integrand struct {
	op       string
	d        Dist
	g        func(float64) float64
	probe    probe
	size     float64 // about the integral of its absolute value
	maxCells int
	jumps    map[float64]jump // by the cut that was made for each
	tooMany  bool             // of them, so the fit ends. It may be good enough if they are low
	between  float64          // the doubt about the probability between a jump's two sides
	least    float64          // the leastDensity of the latest trial
}

func (in *integrand) addTo(sum *signedTotal) {
	fitter := adapt.Fitter{Source: in, Test: in.judge, Rule: adapt.RuleFor(fitWidth-1, fitNodes)}
	if f := in.d.f; f.Len() > forFit.cells && f.Width() < fitWidth/2 { // on such narrow cells a low degree serves
		fitter.Rule = adapt.RuleFor(f.Degree()+3, f.Degree()+6)
	}
	seeds := in.probe.seeds()
	for i, x := range seeds[1:] {
		in.size += math.Abs(fitter.Try(seeds[i], x, fitter.Rule).Row[0]) * (x - seeds[i])
	}
	in.maxCells, in.jumps = len(seeds)+maxProbeCells, map[float64]jump{}
	fitter.Test = in.test
	pieces := fitter.Refine(seeds...)
	doubt, worst := in.between, adapt.Piece{}
	for _, p := range pieces {
		sum.Add(p.Row[0] * p.Width())
		if doubt += p.Priority; p.Priority > worst.Priority {
			worst = *p
		}
		if !p.Resolved || p.Error > troughTolerance*p.Peak {
			in.probe.notePole(in.local, p)
		}
	}
	// A pole may be too faint to add to the doubt within float64, and still have no integral.
	for _, pole := range append(in.probe.poles, -in.d.origin) {
		size := func(x float64) float64 { return math.Abs(in.local(x)) }
		if near := (Dist{f: in.d.f, loss: in.d.loss}).approaches(size, pole); math.IsInf(near.integral(), 1) {
			doubt, worst.Lo = math.Inf(1), pole
		}
	}
	if !(doubt <= tailTolerance*sum.size) {
		if in.tooMany {
			panic(tooManyJumps(in.op))
		}
		panic(fault.New(in.op, fault.NoConvergence, "the integral diverges, or cannot be resolved near %.6g", in.d.origin+worst.Lo))
	}
}

// local returns g at a place about the origin.
func (in *integrand) local(x float64) float64 { return in.g(clamp(in.d.origin+x, in.d.lo, in.d.hi)) }

// reach returns the least and the greatest x at which g speaks for a piece.
func (in *integrand) reach(p *adapt.Piece) (lo, hi float64) {
	d := in.d
	lo, hi = clamp(d.origin+p.Lo, d.lo, d.hi), clamp(d.origin+p.Hi, d.lo, d.hi)
	if j, ok := in.jumps[p.Lo]; ok {
		lo = j.after
	}
	if j, ok := in.jumps[p.Hi]; ok {
		hi = j.before
	}
	return lo, hi
}

// Sample implements adapt.Source.
func (in *integrand) Sample(t *adapt.Trial) {
	moveEndsInside(t)
	d, i := in.d, in.d.f.find(rounding.Pair{Hi: t.Lo})
	lo, hi := in.reach(&t.Piece)
	in.least = in.leastDensity(i)
	for n := range t.Points {
		p := &t.Points[n]
		at := rounding.ExactSum(p.X, p.DX)
		y, value := in.at(at, lo, hi), d.f.value(i, at)
		if math.Abs(value) < in.least {
			y = 0
		}
		p.Y, p.Noise = y*value*d.share(), math.Abs(y)*max(d.f.noise[i], in.least/noiseMargin)*d.share()
	}
}

// leastDensity returns the value below which a cell's density counts as 0. It is positive where the density vanishes at 0,
// since a pole of g there would magnify what is left of it, which is only its error, without bound.
func (in *integrand) leastDensity(cell int) float64 {
	d, zero := &in.d, -in.d.origin
	if zero < d.f.start(cell) || zero > d.f.start(cell+1) {
		return 0
	}
	left := math.Abs(d.f.value(cell, rounding.Pair{Hi: zero}))
	if left >= d.blur(cell) {
		return 0
	}
	return noiseMargin * (left + d.f.noise[cell] + min(d.missing, negligible)/d.f.length(cell))
}

// at returns g at a place about the origin, which it keeps between lo and hi.
func (in *integrand) at(place rounding.Pair, lo, hi float64) float64 {
	d := &in.d
	x := clamp(place.Minus(-d.origin), lo, hi)
	y := offPole(in.g, x, d.lo, d.hi)
	if finite.Is(y) {
		return y
	}
	if below, above := d.f.sides(d.f.find(place), place); min(below, above) > maxUndefined || !math.IsNaN(y) && min(below, above) > negligible {
		panic(notFinite(in.op, x, y))
	}
	return 0
}

// test is judge, and then holds a piece that seems resolved to the probe's samples.
func (in *integrand) test(t *adapt.Trial) {
	if in.judge(t); !t.Resolved {
		return
	}
	lo, hi := in.reach(&t.Piece)
	share, cell := in.d.share(), in.d.f.find(rounding.Pair{Hi: t.Lo})
	g := func(x float64) float64 {
		at := rounding.Pair{Hi: x}
		if in.least > 0 && math.Abs(in.d.f.value(cell, at)) < in.least {
			return 0
		}
		return share * in.at(at, lo, hi)
	}
	if in.probe.refutes(&t.Piece, t.Allowed, g, slices.Clone(in.probe.densityOn(t.Lo, t.Hi))) {
		t.Priority = t.Error * t.Width()
	}
}

// judge leaves in Priority what a piece may add to the error of the integral.
func (in *integrand) judge(t *adapt.Trial) {
	noise := 0.0
	for _, p := range t.Points {
		t.Error, noise = max(t.Error, math.Abs(p.Residual)), max(noise, p.Noise)
	}
	leftOut := 0.0    // the density below the least adds about as much as that level does above it
	if in.least > 0 { // the noise rises with g, and its peak at an end must not excuse the whole piece
		noise = 0
		for _, p := range t.Points[:len(t.Points)-2] {
			noise += p.Noise / float64(len(t.Points)-2)
		}
		leftOut = 4 * noiseMargin * noise * t.Width()
	}
	// Rounding x makes a staircase of g, which no halving mends. A jump or a pole is followed to the last float64.
	steps := t.Width() / (epsilon * math.Abs(in.d.origin+t.Lo))
	if steps > 1024 {
		noise += 2 * t.Peak / steps
	}
	t.Allowed = max(noiseMargin*noise+peakTolerance*t.Peak, epsilon/16*in.size/t.Width())
	t.Resolved = t.Error <= t.Allowed
	if t.Priority = t.Error * t.Width(); t.Resolved {
		t.Priority /= fitNodes // noise averages out
	}
	t.Priority += leftOut
	if steps < 4 { // g is not known between two float64, where a pole of the density can hold much mass
		d := in.d
		x := clamp(d.origin+t.Lo, d.lo, d.hi)
		inwards := math.Copysign(1, (d.hi-x)-(x-d.lo))
		change := math.Abs(offPole(in.g, beside(beside(x, inwards), inwards), d.lo, d.hi) - offPole(in.g, x, d.lo, d.hi))
		if finite.Is(change) {
			t.Priority += change * d.share() * d.f.massBetween(rounding.Pair{Hi: t.Lo}, rounding.Pair{Hi: t.Hi})
		}
	}
}

// Cut implements adapt.Source.
func (in *integrand) Cut(p *adapt.Piece, cells int) (float64, bool) {
	middle, ok := halve(p)
	d := in.d
	in.tooMany = in.tooMany || len(in.jumps) >= maxJumps
	if !ok || cells >= in.maxCells+cellsPerJump*len(in.jumps) || in.tooMany || p.Width() <= epsilon*math.Abs(d.origin+middle)/2 {
		return 0, false
	}
	if x, ok := refutedAt(p); ok {
		return x, true
	}
	g := func(x float64) float64 { return in.g(clamp(x, d.lo, d.hi)) }
	// The very ends are left out, as they are from the samples.
	lo, hi := in.reach(p)
	margin, at := endMargin*p.Width(), rounding.Pair{Hi: middle}
	least := max(p.Error/8, 2*roundingStep*p.Peak) / (d.share() * math.Abs(d.f.value(d.f.find(at), at)))
	if j, found := findJump(g, lo+margin, hi-margin, least); found {
		if cut := j.after - d.origin - (j.after-j.before)/2; p.Lo < cut && cut < p.Hi {
			if in.jumps[cut] = j; len(in.jumps) == manyJumps {
				in.tooMany = hasTooManyJumps(in.local, in.probe.seedsWithin(tailTolerance/100),
					func(y float64) float64 { return 2 * roundingStep * y })
			}
			gap := d.f.massBetween(rounding.ExactSum(j.before, -d.origin), rounding.ExactSum(j.after, -d.origin))
			in.between += j.height * d.share() * gap / 2
			return cut, true
		}
	}
	return middle, true
}
