package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

const (
	fitWidth = 24 // the length of a fitted row
	fitNodes = 32
	// endMargin is how far inside a cell its ends are sampled, as a share of its width.
	endMargin = 0x1p-44
	// A cell's error may be peakTolerance of its largest value and troughTolerance of its smallest. The second keeps
	// cells narrow in the tails, since a row is only as accurate as its largest value.
	peakTolerance   = 1e-13
	troughTolerance = 1e-10
	// noiseMargin is how much a fit magnifies the noise in its samples.
	noiseMargin = 8
	// witnessMargin keeps the worst of many noisy samples from passing for a feature.
	witnessMargin = 64
	// maxMisfit is the error in a probability beyond which a fit is refused.
	maxMisfit = 1e-2
	// narrowest keeps cells clear of the subnormal numbers.
	narrowest = 1e-290
)

// A target is a density that is known point by point.
type target interface {
	// sample sets the value and its rounding error at each point of the cell [a, b].
	sample(a, b float64, points []adapt.Point)
	// cut returns the best place near the middle of [a, b] for a breakpoint.
	cut(a, b float64) float64
	// hasBudget reports whether a fit of so many cells may be refined further, when its worst cell has the given
	// relative error.
	hasBudget(cells int, worstError float64) bool
}

// An integrable target also knows its integral over a cell. That reveals features that fall between the samples.
type integrable interface {
	mass(a, b float64) (mass, uncertainty float64)
}

// A witnessed target has been sampled more densely than a fit does it.
type witnessed interface {
	// worstMiss returns the largest difference between a piece and those samples.
	worstMiss(p *adapt.Piece) float64
}

// fitter fits a target with the fitter of package adapt. It is that fitter's Source, and has its Test.
type fitter struct {
	adapt.Fitter
	target
	total       float64 // about the target's integral
	floor       float64 // the share of the total that any cell may be off by
	outOfBudget bool
}

func newFitter(t target, total, floor float64) *fitter {
	f := &fitter{target: t, total: total, floor: floor}
	f.Fitter = adapt.Fitter{Source: f, Test: f.test, Rule: adapt.RuleFor(fitWidth-1, fitNodes)}
	return f
}

// fit approximates a target of integral 1, starting from the cells between the seeds.
func fit(op string, t target, seeds ...float64) (*density, loss) {
	f := newFitter(t, 1, negligible)
	f.CostlySamples = true
	result, lost, _ := f.assemble(op, f.Refine(seeds...))
	return result, lost
}

// roughMass returns the integral of one polynomial fitted on [a, b].
func (f *fitter) roughMass(a, b float64) float64 { return f.Try(a, b, f.Rule).Row[0] * (b - a) }

// Sample implements adapt.Source.
func (f *fitter) Sample(t *adapt.Trial) {
	moveEndsInside(t)
	f.sample(t.Lo, t.Hi, t.Points)
}

// moveEndsInside keeps a trial's samples clear of a jump or a pole at its ends.
func moveEndsInside(t *adapt.Trial) {
	for side, place := range [2]float64{endMargin, 1 - endMargin} {
		t.Ends()[side] = adapt.Point{X: t.Lo, DX: place * t.Width(), T: place}
	}
}

// test is the adapt.Test. It asks for relative accuracy, down to the noise or to a negligible probability.
func (f *fitter) test(t *adapt.Trial) {
	allowed, trough, mostNoise := math.Inf(1), math.Inf(1), 0.0
	for i := range t.Points {
		p := &t.Points[i]
		allowed = min(allowed, max(troughTolerance*p.Y, noiseMargin*p.Noise))
		trough = min(trough, p.Y)
		mostNoise, t.Error = max(mostNoise, p.Noise), max(t.Error, math.Abs(p.Residual))
	}
	allowed = min(allowed, max(peakTolerance*t.Peak, noiseMargin*mostNoise))
	if known, ok := f.target.(integrable); ok {
		mass, uncertainty := known.mass(t.Lo, t.Hi)
		if missed := mass/t.Width() - t.Row[0]; math.Abs(missed) > uncertainty/t.Width()+allowed {
			t.Row[0] += missed
			t.Error += math.Abs(missed)
		}
	}
	floor := f.floor * f.total / t.Width()
	// A cell that reaches far past the cut would spread its error to where a moment magnifies it, so it must have its shape.
	if f.floor == negligible && trough < floor/1e4 && max(t.Peak, t.Row[0]) > floor/4 {
		floor = min(floor, 1e-6*t.Peak)
	}
	t.Allowed = max(allowed, floor)
	if seen, ok := f.target.(witnessed); ok && t.Error <= t.Allowed {
		if miss := seen.worstMiss(&t.Piece); miss > witnessMargin*t.Allowed {
			t.Error = miss
		}
	}
	t.Resolved = t.Error <= t.Allowed
	// The relative error goes first, so that if the budget runs out, the far tails are what is left undone.
	t.Priority = t.Error / (math.Abs(t.Row[0]) + 1e-12*f.total/t.Width())
	if t.Resolved {
		// Only coefficients that are rounding are dropped, so that dropping them adds nothing to the error.
		t.Shorten(min(t.Allowed, t.Error+8*epsilon*t.Peak))
		t.Error += min(t.Error, mostNoise) // where the residuals are noise, the samples may be off by as much again
	}
}

// Cut implements adapt.Source.
func (f *fitter) Cut(p *adapt.Piece, cells int) (float64, bool) {
	switch _, ok := halve(p); {
	case !ok:
		if p.Error > 1e-3*p.Peak {
			flatten(p)
		}
	case !f.hasBudget(cells, p.Priority):
		if f.outOfBudget = true; p.Error > p.Row[0] {
			flatten(p)
		}
	default:
		return f.cut(p.Lo, p.Hi), true
	}
	return 0, false
}

// halve returns the middle of a piece, and whether the piece is wide enough to be cut there.
func halve(p *adapt.Piece) (middle float64, ok bool) {
	middle = p.Lo + p.Width()/2
	return middle, p.Lo < middle && middle < p.Hi && p.Width() > narrowest
}

// flatten keeps only the mass of a piece that is so far from resolved that its polynomial would swing below zero.
func flatten(p *adapt.Piece) {
	p.Error = min(p.Error+p.Peak, 2*math.Abs(p.Row[0]))
	p.Row, p.Needed = []float64{max(p.Row[0], 0)}, 1
}

// assemble returns the density that the pieces make, what was lost, and their integral.
func (f *fitter) assemble(op string, pieces []*adapt.Piece) (*density, loss, float64) {
	var all adapt.Collector
	_, massesKnown := f.target.(integrable)
	drop := min(f.floor, negligible)
	pieces, dropped := withoutTails(pieces, drop)
	found, misfit, local := 0.0, 0.0, 0.0
	span := meshOf(op, []float64{pieces[0].Lo, pieces[len(pieces)-1].Hi})
	for _, p := range f.Join(pieces) {
		all.Add(p)
		found += p.Row[0] * p.Width()
		if massesKnown && !p.Resolved { // its integral is right, so its error does not reach the probabilities in other cells
			misfit, local = misfit+p.Allowed*p.Width(), max(local, p.Error*p.Width())
		} else {
			misfit += p.Error * p.Width()
		}
	}
	if misfit += local; misfit > maxMisfit*found && found > 0 {
		panic(fault.New(op, fault.NoConvergence,
			"the density is resolved only to %.2g in probability; it may be too rough or noisy, or have too strong a pole", misfit/found))
	}
	result, _ := newDensity(op, adapt.Assemble(op, span, &all), 0)
	return result, loss{dropped, misfit/found + dropped, max(dropped, f.floor)}, found
}

// withoutTails drops the pieces at each end that hold no more than a share of the mass, and returns the share that it
// dropped. That comes before joining, which would merge them into a neighbour.
func withoutTails(pieces []*adapt.Piece, share float64) (_ []*adapt.Piece, dropped float64) {
	mass := func(p *adapt.Piece) float64 { return max(p.Row[0], 0) * p.Width() }
	total, left, right := 0.0, 0.0, 0.0
	for _, p := range pieces {
		total += mass(p)
	}
	if !(total > 0 && finite.Is(total)) {
		return pieces, 0
	}
	for left+mass(pieces[0]) <= share*total {
		left, pieces = left+mass(pieces[0]), pieces[1:]
	}
	for n := len(pieces) - 1; right+mass(pieces[n]) <= share*total; n-- {
		right, pieces = right+mass(pieces[n]), pieces[:n]
	}
	return pieces, (left + right) / total
}

// nearestCut chooses, among the places offered, the one inside (a, b) that is nearest the middle.
type nearestCut struct{ a, b, best, distance float64 }

func newNearestCut(a, b float64) nearestCut { return nearestCut{a, b, a + (b-a)/2, math.Inf(1)} }

// offer offers f's breakpoints, moved by shift.
func (c *nearestCut) offer(f *density, shift float64) {
	middle := c.a + (c.b-c.a)/2
	i := f.find(rounding.ExactSum(middle, -shift))
	for _, x := range [2]float64{f.start(i), f.start(i + 1)} {
		// A place within rounding of an end is that end, reached by another sum.
		x, margin := x+shift, 4*epsilon*math.Abs(x+shift)
		if c.a+margin < x && x < c.b-margin && math.Abs(x-middle) < c.distance {
			c.best, c.distance = x, math.Abs(x-middle)
		}
	}
}
