package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// maxPreimages bounds the searches of one Map, each a bisection: about half a minute.
const maxPreimages = 1 << 25

// Map returns the distribution of g(X). g may be any function that is monotone between finitely many turns, jumps and
// poles, such as x², sin, 1/x or floor. Where it is constant, the result has a point mass. g is sampled as
// by [Dist.Expect].
//
// Map panics with a ppoly.ErrInvalid if g is not finite where X has mass, and with a ppoly.ErrNoConvergence if g cannot
// be resolved.
func (d Dist) Map(g func(float64) float64) Dist {
	const op = "Dist.Map"
	d.check(op)
	checkFunction(op, g)
	d = d.condensed(op, forFit)
	var masses []point
	for _, m := range d.points.list() {
		masses = append(masses, m.through(op, g, d.lo, d.hi))
	}
	var part Dist
	if d.f != nil {
		part = d.mapDensity(op, g)
	}
	result := mixWithPoints(op, []float64{d.share()}, []Dist{part}, sortPoints(masses))
	result.loss, result.beyond = result.plus(d.loss), result.beyond.or(d.beyond.through(g))
	// The bounds reach past the density, to the worst cases.
	worst := []float64{result.lo, result.hi}
	for _, x := range []float64{d.lo, d.hi} {
		if y := g(x); finite.Is(y) && d.missing > 0 {
			worst = append(worst, y)
		}
	}
	return result.widened(op, worst...)
}

func (d Dist) mapDensity(op string, g func(float64) float64) Dist {
	f, moved := d.about(op, 0)
	// The ends of a density can pass its bounds by a rounding, where g need not be defined.
	inBounds := func(x float64) float64 { return g(clamp(x, d.lo, d.hi)) }
	s := newSurvey(op, f, inBounds)
	branches, masses := s.split()
	im := image{survey: s}
	weight := 0.0
	for _, b := range branches {
		if mass := s.mass(b.nodes[0].x, b.end); b.lo < b.hi {
			im.branches, weight = append(im.branches, b), weight+mass
		} else if mass > maxUndefined {
			masses = append(masses, point{x: b.lo, p: mass})
		}
	}
	var part Dist
	if weight > 0 {
		part = im.distribution()
	}
	masses = sortPoints(masses)
	result := mixWithPoints(op, []float64{weight}, []Dist{part}, masses)
	result.loss = result.plus(moved).plus(f.magnifying(0, inBounds)).plus(s.loss).plus(displacing(math.Abs(1 - weight - totalOf(masses))))
	density := Dist{f: f, loss: d.loss}
	result.beyond = density.sketchThrough(inBounds, s.probe.poles...).or(result.continuous().sketch(levelOf(negligible))).rarerThan(result.missing)
	return result
}

// image is the distribution of a map's values on its branches, as the Source and the Test of a fitter. What is fitted
// on a cell is the probability from the cell's left end, since that takes no derivative of the map.
type image struct {
	*survey
	branches  []branch
	preimages int

	// Of the latest trial:
	noise  float64
	stairs float64 // how many of the map's least steps it spans
}

func (im *image) distribution() Dist {
	seeds := im.seeds()
	im.maxCells = len(seeds) + maxProbeCells/4
	fitter := adapt.Fitter{Source: im, Test: im.test, Rule: adapt.RuleFor(fitWidth, fitNodes)}
	pieces := fitter.Refine(seeds...)
	breaks, rows, width := seeds[:1:1], make([][]float64, len(pieces)), 1
	var worst, unknown, total float64
	lo, hi := seeds[0], seeds[len(seeds)-1]
	for i, p := range pieces {
		// The test left the mass in Peak. With that as its integral, a cell's error does not reach the other cells.
		rows[i] = []float64{p.Peak / p.Width()}
		if p.Resolved && p.Needed > 2 {
			rows[i] = make([]float64, p.Needed-1)
			legendre.Derivative(p.Needed).Apply(rows[i], p.Row[:p.Needed], 1/p.Width())
			rows[i][0] = p.Peak / p.Width()
		}
		if !p.Resolved && math.Nextafter(p.Lo, p.Hi) < p.Hi {
			p.Error = p.Peak
		}
		// What moves within a few float64 values has only been rounded, unless there are few in all.
		if !isFewFloats(p.Lo, p.Hi) || rank(hi)-rank(lo) < fewFloats*fewFloats {
			unknown = max(unknown, p.Error)
		}
		breaks, width, worst, total = append(breaks, p.Hi), max(width, len(rows[i])), max(worst, p.Error), total+p.Peak
	}
	if unknown > maxMisfit*total && unknown > maxUndefined {
		panic(fault.New(im.op, fault.NoConvergence,
			"the result is resolved only to %.2g in probability; the function is too noisy, or so flat that its values round to a few numbers", unknown))
	}
	all := make([]float64, len(rows)*width)
	for i, row := range rows {
		copy(all[i*width:], row)
	}
	d := fromCells(im.op, breaks, all)
	d.loss = loss{misfit: 2 * worst / total, missing: negligible}
	return d
}

// seeds returns the values at which the result may not be smooth: at the ends of branches, at the kinks of the map and at
// the breakpoints of the density.
func (im *image) seeds() []float64 {
	var seeds []float64
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, b := range im.branches {
		seeds, lo, hi = append(seeds, b.lo, b.hi), min(lo, b.lo), max(hi, b.hi)
		for i := im.f.find(rounding.Pair{Hi: b.nodes[0].x}) + 1; i < im.f.Len() && im.f.start(i) < b.nodes[len(b.nodes)-1].x; i++ {
			seeds = append(seeds, im.g(im.f.start(i)))
		}
	}
	seeds = slices.DeleteFunc(append(seeds, im.kinks...), func(y float64) bool { return !(lo <= y && y <= hi) })
	slices.Sort(seeds)
	kept := seeds[:1]
	for _, y := range seeds {
		if y-kept[len(kept)-1] > narrowest {
			kept = append(kept, y)
		}
	}
	if len(kept) == 1 {
		panic(fault.New(im.op, fault.TooLarge, "float64 cannot resolve the density on [%v, %v]", lo, hi))
	}
	kept[len(kept)-1] = hi
	return kept
}

// Sample implements adapt.Source.
func (im *image) Sample(t *adapt.Trial) {
	im.noise, im.stairs = 0, 0
	im.preimages += len(im.branches) / 256 // passing over so many costs about as much as one search
	for k := range im.branches {
		b := &im.branches[k]
		if b.hi <= t.Lo || b.lo >= t.Hi {
			continue
		}
		if im.preimages += len(t.Points); im.preimages > maxPreimages {
			panic(fault.New(im.op, fault.TooLarge, "the function has %d monotone parts on a density of %d cells, which is too much", len(im.branches), im.f.Len()))
		}
		from, step := b.preimage(im.g, rounding.Pair{Hi: t.Lo})
		var to rounding.Pair
		var mass float64
		for n := range t.Points { // the last is the right end
			p := &t.Points[n]
			var own float64
			to, own = b.preimage(im.g, rounding.ExactSum(p.X, p.DX))
			if step = min(step, own); to.Add(from.Neg()).Hi >= 0 {
				mass = im.f.massBetween(from, to)
			} else {
				mass = im.f.massBetween(to, from)
			}
			p.Y += mass
		}
		if math.IsInf(step, 1) {
			step = 0
		}
		step = max(step, epsilon/2*max(-t.Lo, t.Hi))
		i, j := im.f.find(from), im.f.find(to)
		length := min(math.Abs(to.Add(from.Neg()).Hi), im.f.length(i)+im.f.length(j))
		im.noise += mass*(2*step/t.Width()+noiseMargin*epsilon) + noiseMargin*max(im.f.noise[i], im.f.noise[j])*length
		im.stairs = max(im.stairs, t.Width()/step)
	}
}

func (im *image) test(t *adapt.Trial) {
	for _, p := range t.Points {
		t.Error = max(t.Error, math.Abs(p.Residual))
	}
	t.Peak = t.Ends()[1].Y
	if im.stairs > 1.5 { // a pole is no noise, and is followed as far as the map's steps allow
		im.noise = min(im.noise, 1e-3*t.Peak)
	}
	t.Allowed = max(peakTolerance/10*t.Peak, im.noise, negligible)
	// Coefficients that are noise would be magnified in the derivative.
	if t.Resolved, t.Priority = t.Error <= t.Allowed, t.Error; t.Resolved {
		if t.Error = max(t.Error, t.Shorten(2*t.Error+2*epsilon*t.Peak)); t.Error > t.Peak/100 {
			t.Needed, t.Error = 1, t.Peak/2
		}
		// The map is not quite straight between its steps, which shows beside a pole.
		t.Error = max(t.Error, t.Peak/(8*max(im.stairs*im.stairs, 1)))
	}
}

// Cut implements adapt.Source.
func (im *image) Cut(p *adapt.Piece, cells int) (float64, bool) {
	middle, ok := halve(p)
	return middle, ok && cells < im.maxCells
}
