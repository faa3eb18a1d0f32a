package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// logarithms is a continuous variable X as the distributions of log(|X|/unit) where X is positive and where it is
// negative, with the probabilities of those signs. The unit is near |X|, so that a narrow spread keeps its digits.
type logarithms struct {
	unit  float64
	sides [2]term
}

func logarithmsOf(op string, d Dist) logarithms {
	l := logarithms{unit: max(math.Abs(d.quantile(0.25, 0.75)), math.Abs(d.quantile(0.75, 0.25)))}
	if size := math.Abs(d.origin); size > l.unit/4 && size < 4*l.unit { // a pole there stays resolved
		l.unit = size
	}
	d.deep = deepTails{}
	d = d.condensed(op, forSum)
	for sign, side := range [2]Dist{d, d.scale(op, -1)} {
		if f, kept := side.f.within(op, -side.origin, math.Inf(1)); kept > negligible {
			l.sides[sign] = term{kept, logarithm(op, f, side.origin, l.unit)}
			l.sides[sign].loss = l.sides[sign].plus(d.loss)
		}
	}
	return l
}

// logarithm returns the distribution of log(X/unit), where X is origin plus a variable of density f, and positive.
func logarithm(op string, f *density, origin, unit float64) Dist {
	var lost loss
	if origin+f.first() <= 0 { // the logarithm has an infinite tail to cut
		reach := min(negligible/legendre.SumAbs(f.Row(0)), f.length(0)/2)
		from := max(f.first()+reach, math.Nextafter(f.first(), math.Inf(1)))
		lost = dropping(f.massBetween(rounding.Pair{Hi: f.first()}, rounding.Pair{Hi: from}))
		f, _ = f.within(op, from, f.last())
	}
	images := f.Mesh().Breaks()
	for i, x := range images {
		size := rounding.ExactSum(origin, x)
		if images[i] = math.Log1p(size.Minus(unit) / unit); size.Hi < unit/2 || size.Hi > 2*unit {
			images[i] = math.Log(size.Hi) - math.Log(unit)
			if ratio := size.Hi / unit; ratio > faintest && ratio < tallest {
				images[i] = math.Log(ratio)
			}
		}
	}
	g, misfit := warp(op, f, images, func(lo, hi, t float64) (tau, slope float64) {
		w := hi - lo
		scale := math.Exp((t-1)*w) / -math.Expm1(-w)
		return scale * -math.Expm1(-t*w), scale * w
	})
	return Dist{f: g, lo: g.first(), hi: g.last(), loss: lost.plus(misfit)}
}

// inverted returns the logarithms of 1/X.
func (l logarithms) inverted(op string) logarithms {
	l.unit = 1 / l.unit
	for sign, side := range l.sides {
		if side.weight > 0 {
			l.sides[sign].Dist = side.scale(op, -1)
		}
	}
	return l
}

// exponential returns the variable itself.
func (l logarithms) exponential(op string) Dist {
	var parts [2]Dist
	for sign, side := range l.sides {
		if side.weight > 0 {
			parts[sign] = exponential(op, side.Dist, l.unit).scale(op, float64(1-2*sign))
		}
	}
	return mix(op, []float64{l.sides[0].weight, l.sides[1].weight}, parts[:])
}

// exponential returns the distribution of unit·exp(U).
func exponential(op string, u Dist, unit float64) Dist {
	f, moved := u.about(op, 0)
	if top := unit * math.Exp(f.last()); !(top < tallest && top > narrowest) {
		panic(fault.New(op, fault.TooLarge, "the result passes the range of float64; Truncate the operands' tails"))
	}
	var origin float64
	if max(-f.first(), f.last()) < 0.5 {
		origin = unit
	}
	f, unknown, reachesZero := withLimitAtZero(op, f)
	images := f.Mesh().Breaks()
	for i, x := range images {
		if images[i] = unit * math.Expm1(x); origin == 0 {
			images[i] = unit * math.Exp(x)
		}
		if origin == 0 && (images[i] < narrowest || i == 0 && reachesZero) {
			images[i] = 0
		}
	}
	g, misfit := warp(op, f, images, func(lo, hi, t float64) (tau, slope float64) {
		if origin+lo == 0 {
			return t, 1
		}
		growth := (hi - lo) / (origin + lo)
		w := math.Log1p(growth)
		return math.Log1p(t*growth) / w, growth / (1 + t*growth) / w
	})
	return Dist{f: g, origin: origin, lo: origin + g.first(), hi: origin + g.last(), loss: u.plus(moved).plus(misfit).plus(loss{missing: unknown})}
}

// withLimitAtZero prepares the density of a logarithm whose exponential does not vanish at 0. It replaces the left tail,
// which was cut and so falls too fast, by one flat cell, to be mapped onto an interval from 0. The exponential's density
// is then constant there: its limit if it has one, and otherwise as far up the pole as is known.
// It returns the probability that is then not known, too.
func withLimitAtZero(op string, f *density) (_ *density, unknown float64, reachesZero bool) {
	const flatFrom, poleFrom = 1e-14, 1e-22
	d := Dist{f: f, lo: f.first(), hi: f.last()}
	// The density is as large as the probability below it where the exponential's is flat, and smaller at a pole.
	from := d.quantile(flatFrom, 1)
	mass := d.PDF(from)
	if !(math.Abs(mass/flatFrom-1) <= 1e-8) {
		from, mass, unknown = d.quantile(poleFrom, 1), poleFrom, poleFrom
		if rate := d.PDF(from) / d.CDF(from); !(rate > 0 && rate < 1+1e-3) {
			return f, 0, false
		}
	}
	rest := f.between(op, from, f.last())
	rows := append(make([]float64, f.Width()), rest.Host(op)...)
	rows[0] = mass
	return densityOn(op, append([]float64{from - 1}, rest.Mesh().Breaks()...), rows), unknown, true
}

// A bend says how a smooth increasing map spreads a cell over its image [lo, hi]: the point that is t of the way across
// the image comes from tau of the way across the cell, and slope is dtau/dt.
type bend func(lo, hi, t float64) (tau, slope float64)

// warp returns the density of a map of a variable, from the images of its breakpoints and the bend between them.
// Each cell keeps its mass and its ends exactly, however the images were rounded.
func warp(op string, f *density, images []float64, b bend) (*density, loss) {
	for i := 1; i < len(images); i++ {
		images[i] = max(images[i], images[i-1])
	}
	straight, lumped := f.relocated(op, images)
	g, lost := fit(op, warped{straight, b}, straight.Mesh().Breaks()...)
	return g, lost.plus(displacing(lumped))
}

// warped is the target that bends each cell of a density.
type warped struct {
	f    *density
	bend bend
}

func (w warped) sample(a, _ float64, points []adapt.Point) {
	i := w.f.find(rounding.Pair{Hi: a})
	lo, hi := w.f.start(i), w.f.start(i+1)
	for n, p := range points {
		tau, slope := w.bend(lo, hi, rounding.ExactSum(p.X, p.DX).Minus(lo)/(hi-lo))
		points[n].Y, points[n].Noise = legendre.Eval(w.f.Row(i), tau)*slope, 4*w.f.noise[i]*slope
	}
}

func (warped) cut(a, b float64) float64              { return a + (b-a)/2 }
func (w warped) hasBudget(cells int, _ float64) bool { return cells < 2*maxCells+8*w.f.Len() }
