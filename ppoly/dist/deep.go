package dist

import "math"

const (
	// deepest is the probability down to which the tails of a formula are kept.
	deepest = 1e-270
	// faintest is the least density that still has all its digits, with room to compute.
	faintest = 1e-295
)

// deepTails is a second fit of a density that came from a formula, which follows its tails about as far as float64 can.
// A Dist cannot keep the formula, and arithmetic on so many cells would be slow, so only what needs them reads them:
// Truncate, and expectations over heavy tails.
type deepTails struct {
	f       *density // nil if there is none
	scale   float64  // the continuous part is the origin plus scale times a variable of density f
	missing float64
}

// deepened returns d with the deep fit as its density, if it has one.
func (d Dist) deepened(op string) (Dist, bool) {
	f, scale := d.deep.f, math.Abs(d.deep.scale)
	if f == nil {
		return d, false
	}
	fits := func(i int) bool {
		return f.Row(i)[0] > faintest*max(scale, 1) && max(-f.start(i), f.start(i+1))*scale < 1e300
	}
	from, to := 0, f.Len()
	for from < to && !fits(from) {
		from++
	}
	for from < to && !fits(to-1) {
		to--
	}
	missing := d.deep.missing + f.below[from] + f.above[to]
	if missing > d.missing && missing > negligible {
		return d, false
	}
	f, _ = f.within(op, f.start(from), f.start(to))
	d.f, _ = f.mapped(op, d.deep.scale, 0)
	d.deep, d.missing, d.beyond = deepTails{}, missing, d.beyond.rarerThan(missing)
	d.lo, d.hi = min(d.lo, d.origin+d.f.first()), max(d.hi, d.origin+d.f.last())
	return d, true
}

// farSides is continuousSides, by the deep fit if x lies far out.
func (d Dist) farSides(op string, x float64) (below, above float64) {
	if below, above = d.continuousSides(x); min(below, above)*epsilon < d.share()*negligible {
		if deep, ok := d.deepened(op); ok {
			return deep.continuousSides(x)
		}
	}
	return below, above
}
