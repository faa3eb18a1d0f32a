package dist

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// maxFunctionCells leaves room for a pole at each end, which takes a cell for each halving of the distance.
const maxFunctionCells = 1 << 12

// A Continuous is a continuous distribution given by formulas, as those of gonum's stat/distuv are.
type Continuous interface {
	Prob(x float64) float64 // the density
	Quantile(p float64) float64
}

// From approximates a distribution such as distuv.Gamma{Alpha: 2, Beta: 1}. An infinite tail is cut where it holds
// about 1e-26, and [Dist.CutMass] reports how much that was. The density may have poles at the ends of its support.
// It fails as [FromDensity] does, and if the density's integral is not 1.
func From(c Continuous) (Dist, error) {
	const op = "dist.From"
	return fault.Try(op, func() Dist {
		if c == nil {
			panic(fault.New(op, fault.Invalid, "the distribution is nil"))
		}
		// Quantiles only say where to look: those of gonum are not accurate far out.
		var landmarks []float64
		for _, p := range []float64{0.01, 0.5, 0.99} {
			landmarks = append(landmarks, c.Quantile(p))
		}
		lo, hi := c.Quantile(0), c.Quantile(1)
		// Some find their quantiles by a search, which ends anywhere if the tail does not.
		if !(lo <= landmarks[0]) {
			lo = math.Inf(-1)
		}
		if !(hi >= landmarks[2]) {
			hi = math.Inf(1)
		}
		if checkInterval(landmarks[0], landmarks[2]) != nil {
			panic(fault.New(op, fault.Invalid, "%+v has the quantiles %v at 1%%, 50%% and 99%%; check its parameters", c, landmarks))
		}
		d, total := function{op: op, pdf: c.Prob}.distribution(lo, hi, landmarks[0], landmarks[2], landmarks[1])
		if math.Abs(total-1) > maxMisfit {
			panic(fault.New(op, fault.Invalid, "the density of %+v has the integral %.6g, not 1", c, total))
		}
		d.misfit = max(d.misfit, math.Abs(total-1))
		return d
	})
}

// FromDensity approximates the distribution on [lo, hi] whose density is in proportion to pdf. The limits may be
// infinite; such a tail is cut as by [From]. pdf is called from the calling goroutine, strictly between the limits.
//
// pdf is known from samples, so a lone narrow peak may be missed: set the limits near it. A value that is negative or
// not finite, or no mass, is a ppoly.ErrInvalid. A density that cannot be resolved is a ppoly.ErrNoConvergence.
func FromDensity(pdf func(float64) float64, lo, hi float64) (Dist, error) {
	const op = "dist.FromDensity"
	return fault.Try(op, func() Dist {
		switch {
		case pdf == nil:
			panic(fault.New(op, fault.Invalid, "the density is nil"))
		case !(lo < hi):
			panic(fault.New(op, fault.Invalid, "the limits %v and %v must increase", lo, hi))
		}
		fn := function{op: op, pdf: pdf}
		from, to := lo, hi
		if !finite.Is(hi - lo) {
			from, to = fn.bulk(lo, hi)
		}
		d, _ := fn.distribution(lo, hi, from, to)
		return d
	})
}

// function is the target that a Go function gives.
type function struct {
	op       string
	pdf      func(float64) float64
	maxCells int
}

func (fn function) at(x float64) float64 {
	y := fn.pdf(x)
	switch {
	case y < 0:
		panic(fault.New(fn.op, fault.Invalid, "the density is negative: %.6g at %v", y, x))
	case !finite.Is(y):
		panic(fault.New(fn.op, fault.Invalid, "the density is %v at %v", y, x))
	}
	return y
}

// inside returns the density at the float64 strictly between a and b that is nearest x, if there is one.
func (fn function) inside(x, a, b float64) float64 {
	if x <= a || x >= b {
		first, last := math.Nextafter(a, b), math.Nextafter(b, a)
		if first > last {
			return 0
		}
		x = clamp(x, first, last)
	}
	return fn.at(x)
}

// bulk returns a finite interval of [lo, hi] that holds most of the mass, by a scan over distances of every size.
func (fn function) bulk(lo, hi float64) (from, to float64) {
	anchor := clamp(0, lo, hi)
	var places, masses []float64
	for _, sign := range []float64{-1, 1} {
		for distance := 1e-30; distance < 1e30; distance *= 1.01 {
			// Formulas overflow to NaN far from their mass. If such a place matters, the fit meets it again.
			if x := anchor + sign*distance; lo < x && x < hi && x != anchor {
				if y := fn.pdf(x); finite.Is(y) && y != 0 {
					places, masses = append(places, x), append(masses, fn.at(x)*distance)
				}
			}
		}
	}
	if len(places) == 0 {
		panic(fault.New(fn.op, fault.Invalid, "found no mass between %v and %v; if it lies in a narrow peak, set the limits near it", lo, hi))
	}
	from, to = hi, lo
	least := 1e-9 * slices.Max(masses)
	for i, x := range places {
		if step := 0.02 * math.Abs(x-anchor); masses[i] >= least {
			from, to = min(from, x-step), max(to, x+step)
		}
	}
	return max(from, lo), min(to, hi)
}

// distribution approximates the function on [lo, hi], most of whose mass lies on [from, to]. It returns the integral too.
func (fn function) distribution(lo, hi, from, to float64, landmarks ...float64) (Dist, float64) {
	seeds := append([]float64{from, to}, landmarks...)
	// Approximate places jumps and kinks, and looks closely for peaks. Where it fails, as at a pole, bisection serves.
	outline, err := ppoly.Approximate(func(x float64) float64 {
		if math.Abs(x) < narrowest { // a pole at 0 overflows there
			x = math.Copysign(narrowest, from+to)
		}
		return fn.inside(x, lo, hi)
	}, from, to, ppoly.Tolerance(1e-9))
	if err == nil {
		seeds = append(seeds, outline.Breaks()...)
	}
	slices.Sort(seeds)
	seeds = slices.Compact(seeds)
	bulk, rough := 0.0, newFitter(fn, 1, 0)
	for i, x := range seeds[1:] {
		bulk += rough.roughMass(seeds[i], x)
	}
	left, cutLeft := fn.extend(from, lo, (from-to)/8, bulk)
	right, cutRight := fn.extend(to, hi, (to-from)/8, bulk)
	slices.Reverse(left)

	// A formula that cancels, as gonum's NoncentralT does, has only noise in its tails. Ask less of those until it fits.
	seeds = slices.Concat(left, seeds, right)
	fn.maxCells = len(seeds) + maxFunctionCells
	var pieces []*adapt.Piece
	var fit *fitter
	for _, floor := range []float64{negligible, 1e-14, 1e-10, 1e-7} {
		fit = newFitter(fn, bulk, floor)
		if pieces = fit.Refine(seeds...); !fit.outOfBudget {
			break
		}
	}
	f, lost, total := fit.assemble(fn.op, pieces)
	d := located(fn.op, f)
	cut := (cutLeft + cutRight) / total
	d.loss = lost.plus(loss{cut, cut})
	if finite.Is(lo) && len(left) > 0 || finite.Is(lo) && fn.inside(lo+(to-lo)/1024, lo, hi) > 0 {
		d.lo = lo + 0
	}
	if finite.Is(hi) && len(right) > 0 || finite.Is(hi) && fn.inside(hi-(hi-from)/1024, lo, hi) > 0 {
		d.hi = hi + 0
	}
	return d, total
}

// extend returns breakpoints from x towards the limit, in steps that double, until the rest is negligible beside the
// bulk. It returns the mass of that rest too.
func (fn function) extend(x, limit, step, bulk float64) (breaks []float64, rest float64) {
	for previous := math.Inf(1); x != limit; step *= 2 {
		next := x + step
		switch {
		case math.Abs(limit-x) <= 2*math.Abs(step):
			return append(breaks, limit), 0
		case math.Abs(next) > 1e290:
			panic(fault.New(fn.op, fault.NoConvergence, "the tail towards %v falls too slowly to be cut", limit))
		case next == x:
			continue
		}
		mass := newFitter(fn, 1, 0).roughMass(min(x, next), max(x, next))
		// A tail that falls as a power has masses in geometric progression, and any other falls faster.
		if rest = mass / (1 - mass/previous); mass == 0 || mass < previous && rest <= negligible*bulk {
			return breaks, max(mass, rest)
		}
		breaks, x, previous, bulk = append(breaks, next), next, mass, bulk+mass
	}
	return breaks, 0
}

// sample takes the noise from second differences over a step too small for the function to bend in. Their median
// ignores a jump. To that it adds the effect of rounding x.
func (fn function) sample(a, b float64, points []adapt.Point) {
	var roughness [fitNodes + 2]float64
	for n, p := range points {
		x, t := p.X+p.DX, p.T
		grain := epsilon * math.Abs(x)
		step := max(min(0x1p-30, t/2, (1-t)/2)*(b-a), grain)
		y, before, after := fn.inside(x, a, b), fn.inside(x-step, a, b), fn.inside(x+step, a, b)
		if points[n].Y = y; y > 0 {
			roughness[n] = (math.Abs(before-2*y+after) + math.Abs(after-before)*(grain/step)/4) / y
		}
	}
	slices.Sort(roughness[:])
	for n, p := range points {
		points[n].Noise = p.Y * max(epsilon, 2*roughness[len(roughness)/2])
	}
}

func (function) cut(a, b float64) float64               { return a + (b-a)/2 }
func (fn function) hasBudget(cells int, _ float64) bool { return cells < fn.maxCells }
