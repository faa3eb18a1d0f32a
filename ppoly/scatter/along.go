package scatter

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter/internal/kdtree"
)

// Along returns the field with these values at the cloud's points on the segment between two places, as a continuous
// function of the distance from the first. In one dimension, Shift by the left end makes it a function of x.
//
// Its cells are about as wide as the points near them are apart, and it has the accuracy of [Cloud.Interpolation] with
// the same options, but need not pass through the values at points on the segment. Values must be finite.
func (c Cloud) Along(values, from, to []float64, opts ...Option) (ppoly.Poly, error) {
	const op = "scatter.Cloud.Along"
	return fault.Try(op, func() ppoly.Poly {
		d := c.design(op, 0, opts)
		checkValues(op, len(values), c.Len())
		if i := finite.FirstNot(values); i >= 0 {
			panic(fault.New(op, fault.Invalid, "value %d is %v", i, values[i]))
		}
		if len(from) != len(to) {
			panic(fault.New(op, fault.Invalid, "the ends have %d and %d coordinates", len(from), len(to)))
		}
		ends := c.targets(op, "end", columns(from, to))
		length := floats.Distance(from, to, 2)
		if length == 0 || !finite.Is(length) {
			panic(fault.New(op, fault.Invalid, "the segment from %v to %v has length %v", from, to, length))
		}
		breaks := c.cutSegment(ends.at(0), ends.at(1), length/c.points.unit)
		nodes := lobattoNodes(max(d.degree, 1))
		samples := c.interpolation(op, c.targets(op, "sample", samplePlaces(from, to, breaks, nodes)), d).apply(op, values)
		floats.Scale(length, breaks)
		f, err := ppoly.FromBreaksLegendre(breaks, legendreRows(op, samples, nodes))
		fault.Check(op, err)
		return ppoly.Poly(core.Func(f).WithOutside(engine.Unknown))
	})
}

// narrowestCell is the least fraction of a segment that a cell takes, far enough above rounding to keep breaks apart.
const narrowestCell = 0x1p-40

// cutSegment returns breakpoints from 0 to 1, halving each cell until at most two points lie within its width of its middle.
func (c Cloud) cutSegment(from, to kdtree.Point, length float64) []float64 {
	breaks, found := []float64{0}, make([]kdtree.Neighbour, min(3, c.Len()))
	var cut func(start, width float64)
	cut = func(start, width float64) {
		var middle kdtree.Point
		for axis := range middle {
			middle[axis] = from[axis] + (start+width/2)*(to[axis]-from[axis])
		}
		c.tree.Nearest(found, middle)
		if width <= narrowestCell || width*length <= math.Sqrt(found[len(found)-1].Squared) {
			breaks = append(breaks, start+width)
			return
		}
		cut(start, width/2)
		cut(start+width/2, width/2)
	}
	cut(0, 1)
	return breaks
}

// lobattoNodes returns the Chebyshev points of [0, 1], ends included.
func lobattoNodes(degree int) []float64 {
	nodes := make([]float64, degree+1)
	for i := range nodes {
		nodes[i] = (1 - math.Cos(math.Pi*float64(i)/float64(degree))) / 2
	}
	return nodes
}

// samplePlaces returns the coordinates of every cell's nodes. Adjacent cells share one.
func samplePlaces(from, to, breaks, nodes []float64) [][]float64 {
	coordinates := columns(from)
	for axis := range coordinates {
		for cell, start := range breaks[:len(breaks)-1] {
			for _, node := range nodes[1:] {
				t := start + node*(breaks[cell+1]-start)
				coordinates[axis] = append(coordinates[axis], from[axis]+t*(to[axis]-from[axis]))
			}
		}
	}
	return coordinates
}

// legendreRows returns, for each cell, the polynomial through its samples.
func legendreRows(op string, samples, nodes []float64) [][]float64 {
	width := len(nodes)
	table := mat.NewDense(width, width, nil)
	for k := range width {
		unit := append(make([]float64, k), 1)
		for i, node := range nodes {
			table.Set(i, k, legendre.Eval(unit, node))
		}
	}
	fault.Check(op, table.Inverse(table))
	values := make([]float64, 0, (len(samples)-1)/(width-1)*width)
	for ; len(samples) > 1; samples = samples[width-1:] {
		for k := range width {
			values = append(values, floats.Dot(table.RawRowView(k), samples[:width]))
		}
	}
	if !finite.All(values...) {
		panic(fault.New(op, fault.TooLarge, "the field overflows float64 on the segment; scale the values down"))
	}
	return slices.Collect(slices.Chunk(values, width))
}
