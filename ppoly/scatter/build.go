package scatter

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly/scatter/internal/kdtree"
)

// Partial returns the derivative of the given order along each axis, for [Cloud.Derivative]: Partial(1, 0) is ∂/∂x in
// the plane. It panics if an order is negative.
func Partial(orders ...int) []Monomial { return []Monomial{newMonomial("scatter.Partial", 1, orders)} }

// Laplacian returns the sum of the second derivatives along each axis, for [Cloud.Derivative].
// It panics unless dim is 1, 2 or 3.
func Laplacian(dim int) []Monomial {
	checkRange("scatter.Laplacian", "the number of dimensions", dim, 1, len(axisNames))
	terms := make([]Monomial, dim)
	for axis := range terms {
		terms[axis] = Monomial{scalar: 1, variables: dim}
		terms[axis].exponents[axis] = 2
	}
	return terms
}

// Derivative returns the operator that takes values at the cloud's points to a sum of their derivatives there.
// Each term is a monomial in ∂/∂x, ∂/∂y and ∂/∂z: NewMonomial(3, 2, 1) stands for 3·∂³/∂x²∂y.
//
// Where a point's nearest neighbours lie too near a line, plane or curve to determine a polynomial well, it takes others
// that are further apart. If there are none, the error names the first such point.
func (c Cloud) Derivative(terms []Monomial, opts ...Option) (Operator, error) {
	const op = "scatter.Cloud.Derivative"
	return fault.Try(op, func() Operator {
		c.checkMade(op)
		checkRange(op, "the number of terms", len(terms), 1, maxBasis)
		highest := 0
		for _, t := range terms {
			t.checkVariables(op, c.Dim(), "axes")
			highest = max(highest, t.Order())
		}
		d := c.design(op, highest, opts)
		moments := make([]float64, len(d.basis))
		for _, t := range terms {
			exponents := t.Exponents()
			i := slices.IndexFunc(d.basis, func(b monomial.Term) bool { return slices.Equal(b.Exponents, exponents) })
			moments[i] += t.scalar * newMonomial(op, 1, exponents).D(exponents...).scalar
		}
		return c.build(op, c.points, d, moments)
	})
}

// Interpolation returns the operator that takes values at the cloud's points to values at other places, given as in
// [NewCloud] by one slice for each axis. A target on a point of the cloud gets that point's value, and one outside the
// cloud is extrapolated. It fails as [Cloud.Derivative] does.
func (c Cloud) Interpolation(targets [][]float64, opts ...Option) (Operator, error) {
	const op = "scatter.Cloud.Interpolation"
	return fault.Try(op, func() Operator { return c.interpolation(op, c.targets(op, "target", targets), c.design(op, 0, opts)) })
}

func (c Cloud) interpolation(op string, targets pointSet, d design) Operator {
	moments := make([]float64, len(d.basis))
	moments[0] = 1
	return c.build(op, targets, d, moments)
}

func (c Cloud) build(op string, targets pointSet, d design, moments []float64) Operator {
	o := Operator{inputs: c.Len(), outputs: targets.count, width: d.neighbours}
	if targets.count == 0 {
		return o
	}
	if needed := max(len(d.basis), 2); d.neighbours < needed {
		panic(fault.New(op, fault.Invalid, "%s has too few neighbours: %d in a cloud of %d, where a polynomial of degree %d needs %d",
			targets.name(0), d.neighbours, c.Len(), d.degree, needed))
	}
	job := device.Start(op, float64(targets.count)*float64(d.neighbours*len(d.basis)))
	job.Check(limit.Values(targets.count, (d.neighbours+1)/2+1))
	weights := job.Alloc(targets.count, d.neighbours)
	neighbours, squaredRadii := c.search(targets, d.neighbours)
	checkUnderflow(op, targets, squaredRadii.Resident(), d.basis, moments)
	weigh := func() *device.Data {
		gains := job.Alloc(targets.count, 1)
		job.Check(job.Engine().Weigh(weights, gains, engine.Moments{
			Points: job.Use(c.points.data), Targets: job.Use(targets.data), Unit: c.points.unit,
			Neighbours: job.Use(neighbours), Reaches: job.Use(squaredRadii), Degree: d.degree, Operator: moments,
		}))
		return job.Keep(gains)
	}
	w := widener{op, c, targets, d, moments, newYardstick(d, moments)}
	if w.widenAll(weights, neighbours, squaredRadii, weigh().Host(op)) {
		checkUnderflow(op, targets, squaredRadii.Resident(), d.basis, moments)
		if job.OnGPU() { // its copies are out of date
			neighbours, squaredRadii = device.FromHost(neighbours.Resident(), (d.neighbours+1)/2), device.FromHost(squaredRadii.Resident(), 1)
			if i := slices.Index(weigh().Host(op), engine.Degenerate); i >= 0 {
				w.refuse(i, engine.Degenerate)
			}
		}
	}
	o.weights, o.neighbours = job.Keep(weights), neighbours
	return o
}

// checkUnderflow refuses weights so small that they would lose their digits, which no solve reports. A term's weights
// are about its moment divided by a power of the Gaussian window's radius,
// so the widest window has the smallest.
func checkUnderflow(op string, targets pointSet, squaredRadii []float64, basis []monomial.Term, moments []float64) {
	const smallestNormal = 0x1p-1022
	widest := floats.MaxIdx(squaredRadii)
	perRadius, underflows := 1/math.Sqrt(squaredRadii[widest])/targets.unit, false
	for i, moment := range moments {
		if moment == 0 {
			continue
		}
		// A large moment is no help, since the power is rounded first.
		if monomial.TimesPower(min(math.Abs(moment), 1), perRadius, basis[i].Order) >= smallestNormal {
			return
		}
		underflows = true
	}
	if underflows {
		panic(fault.New(op, fault.TooLarge, "the weights of %s underflow float64; use a larger unit of length", targets.name(widest)))
	}
}

// search returns each target's k nearest points, and the squared distance to the next, where the Gaussian window ends.
func (c Cloud) search(targets pointSet, k int) (neighbours, squaredRadii *device.Data) {
	width := (k + 1) / 2
	packed, squares := make([]float64, targets.count*width), make([]float64, targets.count)
	c.tree.Each(targets.count, min(k+1, c.Len()), targets.at, func(i int, found []kdtree.Neighbour) {
		indices := engine.Indices(packed[i*width:])
		for j, neighbour := range found[:k] {
			indices[j] = neighbour.Index
		}
		if len(found) > k {
			squares[i] = found[k].Squared
		} else {
			squares[i] = 2 * found[k-1].Squared
		}
	})
	return device.FromHost(packed, width), device.FromHost(squares, 1)
}
