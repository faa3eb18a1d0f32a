package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// maxFunctionCells leaves room for a pole at each end, which takes a cell for each halving of the distance.
const maxFunctionCells = 1 << 12

// function is the target that a Go function on (lo, hi) gives.
type function struct {
	op     string
	pdf    func(float64) float64
	lo, hi float64
	peak   float64 // a value that is typical of the bulk

	seen []sighting // the samples of a scan, if there was one
	mass float64    // the integral by those

	poles    [2]*pole
	origin   float64 // of the fit's cells
	maxCells int
}

func (fn function) at(x float64) float64 { return fn.checked(x, fn.pdf(x)) }

// checked returns the value y at x, or 0 if it is negative by rounding.
func (fn function) checked(x, y float64) float64 {
	switch {
	case !finite.Is(y) && fn.hasFadedAt(x):
		return 0
	case y < -peakRounding*fn.peak:
		panic(fault.New(fn.op, fault.Invalid, "the density is negative: %.6g at %v", y, x))
	case !finite.Is(y):
		panic(fault.New(fn.op, fault.Invalid, "the density is %v at %v", y, x))
	}
	return max(y, 0)
}

// inside returns the float64 strictly between a and b that is nearest x, and whether there is one.
func inside(x, a, b float64) (float64, bool) {
	if a < x && x < b {
		return x, true
	}
	first, last := math.Nextafter(a, b), math.Nextafter(b, a)
	if first > last || a >= b {
		return x, false
	}
	return clamp(x, first, last), true
}

// distribution approximates the function, most of whose mass lies on [from, to]. It returns the integral too.
func (fn function) distribution(from, to float64, landmarks ...float64) (Dist, float64) {
	seeds := fn.outline(from, to, landmarks)
	fn.poles = [2]*pole{fn.poleAt(fn.lo, 1, to-from), fn.poleAt(fn.hi, -1, to-from)}
	bulk, rough := 0.0, newFitter(fn, 1, 0)
	for i, x := range seeds[1:] {
		bulk += rough.roughMass(seeds[i], x)
	}
	bulk = max(bulk, fn.mass)
	// fitTo fits the function with its tails, down to a probability. The cells are about the origin.
	fitTo := func(origin, depth float64, floors ...float64) (*density, loss, float64) {
		left, cutLeft := fn.extend(from, fn.lo, (from-to)/8, bulk, depth)
		right, cutRight := fn.extend(to, fn.hi, (to-from)/8, bulk, depth)
		slices.Reverse(left)
		local := fn
		local.origin = origin
		f, lost, total := local.fitOn(slices.Concat(left, seeds, right), bulk, floors...)
		return f, lost.plus(dropping((cutLeft + cutRight) / total)), total
	}

	// A lone pole becomes the origin, where cells can be as narrow as it needs.
	origin := 0.0
	if lower, upper := fn.poles[0], fn.poles[1]; lower != nil && upper == nil {
		origin = lower.at
	} else if lower == nil && upper != nil {
		origin = upper.at
	}
	// A formula that cancels, as gonum's NoncentralT does, has only noise in its tails. Ask less of those until it fits.
	f, lost, total := fitTo(origin, negligible, negligible, 1e-14, 1e-10, 1e-7)
	d := Dist{f: f, origin: origin, lo: origin + f.first(), hi: origin + f.last()}
	if origin == 0 {
		d = located(fn.op, f)
	}
	d.loss = lost
	// A formula may overflow or underflow on its way to a tiny value. Its tail then ends there.
	pdf, first, last := fn.pdf, d.lo, d.hi
	fn.pdf = func(x float64) float64 {
		if y := pdf(x); finite.Is(y) || first <= x && x <= last {
			return y
		}
		return 0
	}
	for _, depth := range []float64{deepest, 1e-100} {
		if d.deep.f == nil && d.missing < 1e-20 {
			d.deep, _ = fault.Try(fn.op, func() deepTails {
				f, lost, _ := fitTo(origin, depth, depth)
				lost.missing += fn.beyondEnds(f)
				f, _ = f.mapped(fn.op, 1, origin-d.origin)
				return deepTails{f, 1, lost.missing}
			})
		}
	}
	d.beyond = d.cutTails(fn.op, fn.lo, fn.hi)
	if finite.Is(fn.lo) && (from > fn.lo || fn.isPositiveBeside(fn.lo, to)) {
		d.lo = fn.lo + 0
	}
	if finite.Is(fn.hi) && (to < fn.hi || fn.isPositiveBeside(fn.hi, from)) {
		d.hi = fn.hi + 0
	}
	return d, total
}

// beyondEnds estimates the probability past the ends of a fit. A formula that overflows inside ends abruptly, where its
// tail does not.
func (fn function) beyondEnds(f *density) (p float64) {
	if left, _ := legendre.Ends(f.Row(0)); !finite.Is(fn.lo) {
		p += math.Abs(left) * (f.middle() - f.first())
	}
	if _, right := legendre.Ends(f.Row(f.Len() - 1)); !finite.Is(fn.hi) {
		p += math.Abs(right) * (f.last() - f.middle())
	}
	return p
}

func (fn function) isPositiveBeside(end, other float64) bool {
	x, ok := inside(end+(other-end)/1024, fn.lo, fn.hi)
	return ok && fn.at(x) > 0
}

// outline returns the breakpoints on [from, to] to start from.
func (fn function) outline(from, to float64, landmarks []float64) []float64 {
	seeds := append([]float64{from, to}, landmarks...)
	// Approximate places jumps and kinks, and looks closely for peaks. Where it fails, as at a pole, bisection serves.
	outline, err := ppoly.Approximate(func(x float64) float64 {
		if math.Abs(x) < narrowest { // a pole at 0 overflows there
			x = math.Copysign(narrowest, from+to)
		}
		if x, ok := inside(x, fn.lo, fn.hi); ok {
			return fn.at(x)
		}
		return 0
	}, from, to, ppoly.Tolerance(1e-9))
	if err == nil {
		seeds = append(seeds, outline.Breaks()...)
	} else if from < 0 && 0 < to {
		seeds = append(seeds, 0)
	}
	slices.Sort(seeds)
	return slices.Compact(seeds)
}

// fitOn fits the function between the seeds, by the first floor that the budget allows. It returns the integral too.
func (fn function) fitOn(seeds []float64, bulk float64, floors ...float64) (*density, loss, float64) {
	for i := range seeds {
		seeds[i] -= fn.origin
	}
	seeds = slices.Compact(seeds)
	fn.maxCells = len(seeds) + maxFunctionCells
	var pieces []*adapt.Piece
	var fit *fitter
	for _, floor := range floors {
		fit = newFitter(fn, bulk, floor)
		if pieces = fit.Refine(seeds...); !fit.outOfBudget {
			break
		}
	}
	if fit.outOfBudget && fit.floor < negligible {
		panic(fault.New(fn.op, fault.NoConvergence, "the far tails are too noisy"))
	}
	if p, first := fn.poles[0], pieces[0]; p != nil && first.Lo == p.at-fn.origin {
		p.fill(fn, first)
	}
	if p, last := fn.poles[1], pieces[len(pieces)-1]; p != nil && last.Hi == p.at-fn.origin {
		p.fill(fn, last)
	}
	f, lost, total := fit.assemble(fn.op, pieces)
	// Values below the range of float64 were not seen.
	lost.missing += leastNoise * (seeds[len(seeds)-1] - seeds[0]) / total
	return f, lost, total
}

// extend returns breakpoints from x towards the limit, in steps that double, until the rest is below depth times the
// bulk or the values fade away. It returns the mass of that rest too.
func (fn function) extend(x, limit, step, bulk, depth float64) (breaks []float64, rest float64) {
	for previous := math.Inf(1); x != limit; step *= 2 {
		next := x + step
		switch {
		case math.Abs(limit-x) <= 2*math.Abs(step):
			return append(breaks, limit), 0
		case next == x:
			continue
		}
		mass := newFitter(fn, 1, 0).roughMass(min(x, next), max(x, next))
		// A tail that falls as a power has masses in geometric progression, and any other falls faster.
		if rest = mass / (1 - mass/previous); mass >= previous {
			rest = math.Inf(1)
		}
		faded := mass < faintest*math.Abs(step) || math.Abs(next) > 1e290
		switch {
		case mass == 0 || rest <= depth*bulk || faded && rest <= 1e-10*bulk:
			// What lies just beyond x may have fallen between the samples.
			if fn.at(math.Nextafter(x, next))*math.Abs(step) > max(1e6*depth*bulk, 1e6*mass) {
				return append(breaks, next), 0
			}
			return breaks, max(mass, min(rest, bulk))
		case faded && mass > faintest*bulk && math.Abs(next) > 1e100:
			panic(fault.New(fn.op, fault.NoConvergence, "the tail towards %v falls too slowly to be cut", limit))
		}
		breaks, x, previous, bulk = append(breaks, next), next, mass, bulk+mass
	}
	return breaks, 0
}

// leastNoise is the rounding of values that are subnormal, with a margin.
const leastNoise = 1e-315

// sample takes the noise from second differences over a step too small for the function to bend in. Their median
// ignores a jump. To that it adds the effect of rounding x.
func (fn function) sample(a, b float64, points []adapt.Point) {
	var roughness [fitNodes + 2]float64
	lo, hi := max(fn.origin+a, fn.lo), min(fn.origin+b, fn.hi)
	for n, p := range points {
		exact := rounding.ExactSum(p.X, p.DX).Add(rounding.Pair{Hi: fn.origin})
		x, t, pole := exact.Hi, p.T, fn.poleNear(exact.Hi)
		value := func(x float64) float64 {
			x, ok := inside(x, lo, hi)
			switch {
			case pole != nil:
				return pole.value(fn, x, math.Abs(exact.Minus(pole.at)))
			case ok:
				return fn.at(x)
			}
			return 0
		}
		grain := epsilon * math.Abs(x)
		step := max(min(0x1p-30, t/2, (1-t)/2)*(b-a), grain)
		y, before, after := value(x), value(x-step), value(x+step)
		if points[n].Y = y; y > 0 {
			roughness[n] = (math.Abs(before-2*y+after) + math.Abs(after-before)*(grain/step)/4) / y
		}
	}
	slices.Sort(roughness[:])
	for n, p := range points {
		points[n].Noise = p.Y*max(epsilon, 2*roughness[len(roughness)/2]) + leastNoise
	}
}

func (function) cut(a, b float64) float64               { return a + (b-a)/2 }
func (fn function) hasBudget(cells int, _ float64) bool { return cells < fn.maxCells }
