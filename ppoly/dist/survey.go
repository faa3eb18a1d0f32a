package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// fewFloats is the length, in float64 values, of a cell that is searched one by one.
const fewFloats = 64

// node is a value of a map, with its noise.
type node struct {
	sighting
	noise float64
}

// A run is a stretch on which a map is continuous, as ascending nodes. Its mass reaches to end, which at a jump is the
// next float64 after its last node.
type run struct {
	nodes []node
	end   float64
}

// survey finds where a map of a variable is continuous, by fitting it: the cells close in on each jump, kink and pole.
type survey struct {
	op       string
	f        *density
	g        func(float64) float64
	scale    float64 // a typical value of |g|
	span     float64 // the range of its typical values
	spread   float64 // the interquartile range of the variable
	step     float64 // the height of a step that is small, yet known to be meant; infinite if none is
	probe    probe
	maxCells int
	jumps    map[float64]float64 // the float64 after each one found, by the one before
	holes    bool                // the latest trial met a value that is not finite

	runs  []run
	kinks []float64 // the values of g there
	loss            // from the places where g is not finite, or float64 too coarse
}

func newSurvey(op string, f *density, g func(float64) float64) *survey {
	s := &survey{op: op, f: f, g: g, probe: probeOf(f), step: math.Inf(1), spread: f.invert(0.75) - f.invert(0.25)}
	var sizes []float64
	least, most := math.Inf(1), math.Inf(-1)
	for p := 0.05; p < 1; p += 0.1 {
		if y := g(f.invert(p)); finite.Is(y) && y != 0 {
			sizes, least, most = append(sizes, math.Abs(y)), min(least, y), max(most, y)
		}
	}
	if slices.Sort(sizes); len(sizes) > 0 {
		s.scale, s.span = sizes[len(sizes)/2], most-least
	}
	seeds := s.probe.seeds()
	if i, found := slices.BinarySearch(seeds, 0); !found && i > 0 && i < len(seeds) { // halving would not reach it
		seeds = slices.Insert(seeds, i, 0)
	}
	s.maxCells, s.jumps = len(seeds)+maxProbeCells, map[float64]float64{}
	fitter := adapt.Fitter{Source: s, Test: s.test, Rule: adapt.RuleFor(fitWidth-1, fitNodes)}
	s.gather(fitter.Refine(seeds...))
	return s
}

func (s *survey) mass(a, b float64) float64 {
	return s.f.massBetween(rounding.Pair{Hi: a}, rounding.Pair{Hi: b})
}

// Sample implements adapt.Source. The noise is the median of fourth differences over a step too small for a smooth
// function to show in them, plus that of the effect of rounding x.
func (s *survey) Sample(t *adapt.Trial) {
	var noises []float64
	s.holes = false
	for n := range t.Points {
		p := &t.Points[n]
		x := min(p.X+p.DX, t.Hi)
		if p.Y = s.g(x); !inRange(p.Y) {
			p.Y, s.holes = 0, true
		} else if h := t.Width() * 0x1p-16; n%4 == 1 && n < fitNodes {
			fourth := s.g(x-2*h) - 4*s.g(x-h) + 6*p.Y - 4*s.g(x+h) + s.g(x+2*h)
			noises = append(noises, math.Abs(fourth)/2+math.Abs(s.g(math.Nextafter(x, t.Hi))-p.Y))
		}
	}
	if slices.Sort(noises); len(noises) > 0 {
		t.Points[0].Noise = noises[len(noises)/2]
	}
}

// test is judge, and then looks closely at a piece that seems resolved.
func (s *survey) test(t *adapt.Trial) {
	s.judge(t)
	if t.Resolved && t.Error > 16*epsilon*max(t.Peak, s.scale) && math.IsInf(s.step, 1) {
		if step := s.meantStep(t.Lo, t.Hi); step > 0 {
			s.step = step
			s.judge(t)
		}
	}
	if t.Resolved {
		s.probe.refutes(&t.Piece, t.Allowed, s.g, []float64{1})
	}
}

func (s *survey) judge(t *adapt.Trial) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, p := range t.Points {
		t.Error, least, most = max(t.Error, math.Abs(p.Residual)), min(least, p.Y), max(most, p.Y)
	}
	noise := min(t.Points[0].Noise, s.coarsestRounding(t.Peak))
	if steps := t.Width() / (epsilon * math.Abs(t.Lo)); steps > fewFloats {
		noise = max(noise, min(t.Points[0].Noise, 4*(most-least)/steps))
	}
	// A formula such as acos(1 − x) knows x only to the rounding of its spread, however near 0 it is.
	if steps := t.Width() / (epsilon * s.spread); steps > fewFloats {
		noise = max(noise, min((most-least)/steps, roundingStep*s.scale))
	}
	t.Allowed = peakTolerance*(most-least) + 16*epsilon*max(t.Peak, s.scale) + noiseMargin*noise
	_, jumps := s.jumps[t.Lo]
	t.Resolved = t.Error <= t.Allowed && !s.holes && !jumps
	t.Priority = s.mass(t.Lo, t.Hi)
	if s.holes && t.Peak == 0 && !inRange(s.g(t.Lo)) && !inRange(s.g(t.Hi)) { // there is nothing to close in on
		t.Priority = 0
	}
}

// coarsestRounding returns the largest step that may be the rounding of values near the peak. Steps that are large
// beside the function's range are meant, as cents are on a million with a spread of 1.
func (s *survey) coarsestRounding(peak float64) float64 {
	size, span := max(peak, s.scale), max(s.span, math.Abs(peak-s.scale))
	return min(roundingStep*size, max(span/maxJumps, 1024*epsilon*size), s.step/32)
}

// Cut implements adapt.Source.
func (s *survey) Cut(p *adapt.Piece, cells int) (float64, bool) {
	middle, ok := halve(p)
	if !ok || p.Priority <= negligible/16 || isFewFloats(p.Lo, p.Hi) {
		return 0, false
	}
	if after, found := s.jumps[p.Lo]; found {
		return after, true
	}
	if len(s.jumps) >= maxJumps {
		panic(tooManyJumps(s.op))
	}
	if cells > s.maxCells+cellsPerJump*len(s.jumps) {
		panic(fault.New(s.op, fault.NoConvergence, "the function has too many jumps or turns, as near %.6g", middle))
	}
	if x, ok := refutedAt(p); ok {
		return x, true
	}
	// A jump gets a piece of its own. Beside 0 that would be too narrow to fit.
	j, found := findJump(s.g, p.Lo, p.Hi, max(p.Error/8, 2*s.coarsestRounding(p.Peak)))
	if !found || j.after-j.before < narrowest {
		return middle, true
	}
	if s.jumps[j.before] = j.after; len(s.jumps) == manyJumps &&
		hasTooManyJumps(s.g, s.probe.seedsWithin(negligible), func(y float64) float64 { return 2 * s.coarsestRounding(y) }) {
		panic(tooManyJumps(s.op))
	}
	if j.before == p.Lo {
		return j.after, true
	}
	return j.before, true
}

// inRange reports whether y is finite, with room to compute.
func inRange(y float64) bool { return math.Abs(y) <= tallest }

func isFewFloats(lo, hi float64) bool { return rank(hi)-rank(lo) <= fewFloats }

// gather joins the pieces into runs.
func (s *survey) gather(pieces []*adapt.Piece) {
	const nodesInPiece = 32
	s.runs = []run{{}}
	var undefined, worst float64
	var where sighting
	for i, p := range pieces {
		switch {
		case p.Resolved:
			for k := range nodesInPiece + 1 {
				x := p.Hi
				if k < nodesInPiece {
					x = p.Lo + p.Width()*float64(k)/nodesInPiece
				}
				s.add(x, p.Allowed)
			}
			if i > 0 && i+1 < len(pieces) && p.Width() < 1.5*min(pieces[i-1].Width(), pieces[i+1].Width()) &&
				p.Width() < 1e-9*s.f.length(s.f.find(rounding.Pair{Hi: p.Lo})) {
				s.kinks = append(s.kinks, s.g(p.Lo), s.g(p.Hi))
			}
		case isFewFloats(p.Lo, p.Hi):
			s.addEachFloat(p)
		default:
			s.add(p.Lo, 0)
			s.endRun(p.Lo)
			s.add(p.Hi, 0)
			s.probe.notePole(s.g, p)
			mass := s.mass(p.Lo, p.Hi)
			if undefined += mass; mass > worst {
				worst, where.x = mass, p.Lo+p.Width()/2
			}
		}
	}
	s.endRun(s.f.last())
	s.runs = s.withoutSlivers(s.runs[:len(s.runs)-1])
	if undefined > maxUndefined || len(s.runs) == 0 {
		if where.y = s.g(where.x); inRange(where.y) {
			panic(fault.New(s.op, fault.NoConvergence, "the function cannot be resolved near %.6g", where.x))
		}
		panic(notFinite(s.op, where.x, where.y))
	}
	if s.loss = s.plus(dropping(undefined)); s.misfit > maxMisfit {
		panic(fault.New(s.op, fault.NoConvergence, "a probability of %.2g lies within rounding of a pole of the function", s.misfit))
	}
}

// withoutSlivers joins runs that only rounding sets apart to their neighbours. Each would become a point mass where the
// density has a pole.
func (s *survey) withoutSlivers(runs []run) (joined []run) {
	isSliver := func(r run) bool {
		return r.end-r.nodes[0].x <= fewFloats*epsilon*max(math.Abs(r.end), s.spread)
	}
	for i, r := range runs {
		if i == 0 || runs[i-1].end != r.nodes[0].x {
			joined = append(joined, r)
			continue
		}
		last := &joined[len(joined)-1]
		step := math.Abs(r.nodes[0].y - last.nodes[len(last.nodes)-1].y)
		switch {
		case len(last.nodes) == 1 && last.end > last.nodes[0].x: // a value at one place, as of ceil at a whole number
			last.nodes[0].y = r.nodes[0].y
		case step > roundingStep*s.scale || !isSliver(r) && !isSliver(runs[i-1]) || r.nodes[0].x <= last.nodes[len(last.nodes)-1].x:
			joined = append(joined, r)
			continue
		}
		last.nodes, last.end = append(last.nodes, r.nodes...), r.end
	}
	return joined
}

// add adds a node to the current run, if it is new and finite.
func (s *survey) add(x, noise float64) {
	r := &s.runs[len(s.runs)-1]
	if n := len(r.nodes); n == 0 || x > r.nodes[n-1].x {
		if y := s.g(x); n >= 3 && y == r.nodes[n-1].y && y == r.nodes[n-2].y && y == r.nodes[n-3].y { // three show a flat
			r.nodes[n-1].x, r.nodes[n-1].noise = x, noise
		} else if inRange(y) {
			r.nodes = append(r.nodes, node{sighting{x, y + 0}, noise})
		}
	}
}

func (s *survey) endRun(end float64) {
	if r := &s.runs[len(s.runs)-1]; len(r.nodes) > 0 {
		r.end = end
		s.runs = append(s.runs, run{})
	}
}

// addEachFloat ends the run at the jumps and poles of a very short piece, and wherever g is not finite.
func (s *survey) addEachFloat(p *adapt.Piece) {
	var xs, steps []float64
	for x := p.Lo; x < p.Hi; x = math.Nextafter(x, p.Hi) {
		step := math.Abs(s.g(math.Nextafter(x, p.Hi)) - s.g(x))
		if !(step <= tallest) {
			step = math.Inf(1)
		}
		xs, steps = append(xs, x), append(steps, step)
	}
	xs = append(xs, p.Hi)
	largest, noise := slices.Max(steps), 16*epsilon*s.scale
	for i, step := range steps {
		s.add(xs[i], noise)
		if step < largest/2 || step <= noise {
			continue
		}
		// Past a pole, the values between two float64 are a tail that is lost.
		pole := step > 1e6*s.scale && s.scale > 0 || math.IsInf(step, 1)
		if pole {
			s.loss = s.plus(dropping(s.mass(xs[i], xs[i+1])))
			s.probe.notePole(s.g, p)
		}
		if math.IsInf(step, 1) || pole && s.g(xs[i])*s.g(xs[i+1]) < 0 || standsOut(s.g, xs[i], xs[i+1]) {
			s.endRun(xs[i+1])
		}
	}
	s.add(p.Hi, noise)
}
