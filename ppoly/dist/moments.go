package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Mean returns E[X].
func (d Dist) Mean() float64 {
	d.check("Dist.Mean")
	return d.origin + d.f.mean()
}

// Variance returns E[(X − mean)²].
func (d Dist) Variance() float64 {
	moment, unit := d.central("Dist.Variance", 2)
	return moment * unit * unit
}

// StdDev returns the square root of the variance.
func (d Dist) StdDev() float64 {
	moment, unit := d.central("Dist.StdDev", 2)
	return math.Sqrt(moment) * unit
}

// Skewness returns E[(X − mean)³]/σ³.
func (d Dist) Skewness() float64 { return d.standardised("Dist.Skewness", 3) }

// ExKurtosis returns the excess kurtosis E[(X − mean)⁴]/σ⁴ − 3, which is 0 for a normal distribution.
func (d Dist) ExKurtosis() float64 { return d.standardised("Dist.ExKurtosis", 4) - 3 }

// Moment returns E[(X − centre)^n]. It panics unless 0 ≤ n ≤ 255 and the centre and the result are finite.
func (d Dist) Moment(n int, centre float64) float64 {
	const op = "Dist.Moment"
	d.check(op)
	if n < 0 || n > legendre.MaxDegree || !finite.Is(centre) {
		panic(fault.New(op, fault.Invalid, "the order is %d and the centre %v; they must be from 0 to %d, and finite", n, centre, legendre.MaxDegree))
	}
	moment := d.f.moment(n, centre-d.origin, 1)
	if !finite.Is(moment) {
		panic(fault.New(op, fault.TooLarge, "the moment of order %d passes the range of float64", n))
	}
	return moment
}

// ExpectedShortfall returns the mean of the outcomes above the quantile of p, as for a loss: 0.975 gives the mean of
// the worst 2.5%. It is the mean at 0 and the upper bound at 1. For the lower tail, use
// −d.Scale(−1).ExpectedShortfall(p). It panics unless 0 ≤ p ≤ 1.
func (d Dist) ExpectedShortfall(p float64) float64 {
	const op = "Dist.ExpectedShortfall"
	d.check(op)
	checkProbability(op, p)
	switch p {
	case 0:
		return d.Mean()
	case 1:
		return d.hi
	}
	// The quantile is taken about the origin, where it has all its digits.
	local := Dist{f: d.f, lo: d.f.first(), hi: d.f.last()}
	threshold := local.quantile(p, 1-p)
	tail := d.f.between(op, threshold, local.hi)
	return min(d.origin+(threshold+tail.moment(1, threshold, 1)/(1-p)), d.hi)
}

// central returns a moment about the mean, in a unit that keeps it within float64 at any scale.
func (d Dist) central(op string, n int) (moment, unit float64) {
	d.check(op)
	_, exponent := math.Frexp(d.f.last() - d.f.first())
	unit = math.Ldexp(0.5, exponent)
	return d.f.moment(n, d.f.mean(), unit), unit
}

func (d Dist) standardised(op string, n int) float64 {
	variance, unit := d.central(op, 2)
	return d.f.moment(n, d.f.mean(), math.Sqrt(variance)*unit)
}

func (f *density) mean() float64 {
	centre := f.middle()
	return centre + f.moment(1, centre, 1)
}

// moment returns ∫ ((x − centre)/unit)^n·f(x) dx.
func (f *density) moment(n int, centre, unit float64) float64 {
	var sum rounding.Total
	scratch, masses := make([]float64, n+1), make([]float64, 0, fitWidth)
	for i := range f.Len() {
		w := f.length(i)
		masses = masses[:0]
		for _, c := range f.Row(i) {
			masses = append(masses, c*w)
		}
		sum.Add(legendre.Moment(masses, n, (f.start(i)-centre+w/2)/unit, w/2/unit, scratch))
	}
	return sum.Value()
}
