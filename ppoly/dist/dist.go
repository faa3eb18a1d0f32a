// Package dist does arithmetic on random variables whose densities are piecewise polynomials, and which
// may have point masses.
//
//	gap := dist.Uniform(20.0, 20.3).Sub(dist.Normal(19.8, 0.05))
//	fmt.Println(gap.CDF(0), gap.Quantile(0.999))
//
// The operands of every operation are independent, even if they are one value: x.Add(x) is the sum of two draws, and
// x.Scale(2) is twice one draw. Results are exact while they stay small. After that they are fitted, to an accuracy
// that is relative in the tails too, and [Dist.ErrorEstimate] says what that cost.
//
// As in package ppoly, algebra panics with a *ppoly.Error on misuse, and functions that take outside data return errors.
package dist

import (
	"fmt"
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Dist is the distribution of a real random variable with a piecewise polynomial density, point masses, or both.
// It is a small, immutable value that goroutines may share. The zero value is no distribution: its methods panic.
type Dist struct {
	// The continuous part is origin plus a variable of density f, so that a narrow spread far from 0 keeps its digits.
	f      *density // nil if there are only point masses
	origin float64
	deep   deepTails
	beyond *fringe // where the probability lies that was cut from the tails
	points *points // nil if there are none
	lo, hi float64 // the support, which reaches beyond f where its tails were dropped
	loss
}

// loss is what separates a Dist from the variable that it stands for.
type loss struct {
	cut     float64 // the probability dropped from the tails, by Truncate too
	misfit  float64 // an estimate of the largest error in a probability
	missing float64 // the probability that either tail may lack
}

func (l loss) plus(m loss) loss {
	return loss{l.cut + m.cut - l.cut*m.cut, l.misfit + m.misfit, l.missing + m.missing}
}

func (l loss) times(share float64) loss {
	return loss{share * l.cut, share * l.misfit, share * l.missing}
}

// dropping returns the loss of dropping a probability from the tails.
func dropping(p float64) loss { return loss{p, p, p} }

// share returns the probability of the continuous part.
func (d Dist) share() float64 {
	if d.points == nil {
		return 1
	}
	return d.points.rest
}

func (d Dist) check(op string) {
	if d == (Dist{}) {
		panic(fault.New(op, fault.Invalid, "the zero Dist is no distribution; make one with a function such as dist.Uniform"))
	}
}

// Bounds returns the least and the greatest value that the variable can take: for a sum, the worst cases.
// An infinite tail ends where it was cut.
func (d Dist) Bounds() (lo, hi float64) {
	d.check("Dist.Bounds")
	return d.lo, d.hi
}

// Density returns the density as a Poly. It may dip below zero by its error, which [Dist.PDF] never does, and it ends
// short of the bounds where the tails are negligible. It panics if float64 cannot tell its ends apart.
// Point masses are no part of it, so its integral is what they leave of 1.
func (d Dist) Density() ppoly.Poly {
	const op = "Dist.Density"
	d.check(op)
	if d.f == nil {
		return ppoly.Poly{}
	}
	f, _ := d.about(op, 0)
	return ppoly.Poly(f.Times(op, d.share()))
}

// CutMass returns the probability that was cut from the tails, of this variable and of those that it was made from:
// by [Dist.Truncate], or because a tail was infinite or negligible. What remains is scaled to a total of 1.
func (d Dist) CutMass() float64 {
	d.check("Dist.CutMass")
	return d.cut
}

// ErrorEstimate returns an estimate of the largest error in any probability, apart from rounding. It adds up the
// errors of all the steps that led here, and is 0 if they were all exact. In the tails the error is far smaller.
func (d Dist) ErrorEstimate() float64 {
	d.check("Dist.ErrorEstimate")
	return min(d.misfit, 1)
}

// String returns the bounds, the mean and the standard deviation. Where the tails are too heavy for those, it has the
// median and the quartiles.
func (d Dist) String() string {
	if d == (Dist{}) {
		return "no distribution (the zero Dist)"
	}
	var centre, spread float64
	heavy := ppoly.Try(func() { centre, spread = d.Mean(), d.StdDev() }) != nil
	if heavy {
		centre, spread = d.Quantile(0.5), d.Quantile(0.75)-d.Quantile(0.25)
	}
	if math.Abs(centre) < 1e-12*spread {
		centre = 0
	}
	// Places get six digits, and more where the spread is small beside them.
	digits := 6
	if spread > 0 {
		digits += int(clamp(math.Log10(math.Abs(centre)/spread)-2, 0, 11))
	}
	text := fmt.Sprintf("distribution on [%.*g, %.*g] with ", digits, d.lo, digits, d.hi)
	if heavy {
		text += fmt.Sprintf("heavy tails, median %.*g and interquartile range %.6g", digits, centre, spread)
	} else {
		text += fmt.Sprintf("mean %.*g and standard deviation %.6g", digits, centre, spread)
	}
	switch masses := d.points.list(); {
	case len(masses) == 1:
		text += fmt.Sprintf("; a point mass of %.6g at %.15g", masses[0].p, masses[0].x)
	case len(masses) > 1:
		text += fmt.Sprintf("; %d point masses hold %.6g", len(masses), d.points.total())
	}
	return text
}

// originFor returns an origin for [lo, hi] whose subtraction from any point there is exact.
func originFor(lo, hi float64) float64 {
	switch {
	case lo > 0 && hi <= 2*lo:
		return lo
	case hi < 0 && lo >= 2*hi:
		return hi
	}
	return 0
}

// about returns the density of the variable minus origin, and what rounding its breakpoints cost.
func (d Dist) about(op string, origin float64) (*density, loss) {
	if origin == d.origin {
		return d.f, loss{}
	}
	return d.f.mapped(op, 1, d.origin-origin)
}

// finished returns d, unless it has left the range of float64.
func (d Dist) finished(op string) Dist {
	if !finite.Is(d.origin) || !finite.Is(d.hi-d.lo) {
		panic(fault.New(op, fault.TooLarge, "the bounds [%v, %v] pass the range of float64", d.lo, d.hi))
	}
	return d
}
