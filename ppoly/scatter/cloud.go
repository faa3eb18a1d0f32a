package scatter

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly/scatter/internal/kdtree"
)

const (
	maxPoints     = math.MaxInt32
	maxNeighbours = 1024
	// farthest is the distance, in a cloud's unit, from which float64 can no longer tell its points apart.
	farthest = 0x1p53
)

// Cloud is distinct points in one to three dimensions, ready for searches. It is an immutable value that goroutines may
// share. The zero value has no points.
type Cloud struct {
	points pointSet
	tree   *kdtree.Tree
}

// NewCloud returns the cloud with these coordinates, one slice for each axis: NewCloud(x, y). They are copied.
// Unequal lengths, a coordinate that is not finite and two points in one place are errors that name the first.
func NewCloud(coordinates ...[]float64) (Cloud, error) {
	const op = "scatter.NewCloud"
	return fault.Try(op, func() Cloud {
		checkRange(op, "the number of axes (one slice of coordinates each)", len(coordinates), 1, len(axisNames))
		checkRange(op, "the number of points", len(coordinates[0]), 1, maxPoints)
		fault.Check(op, limit.Values(len(coordinates[0]), len(coordinates)+8)) // with the tree
		_, exponent := math.Frexp(checkCoordinates(op, "point", coordinates))
		points := newPointSet(op, "point", coordinates, math.Ldexp(1, exponent-1))
		c := Cloud{points, kdtree.New(points.count, points.at)}
		c.checkDistinct(op, coordinates)
		return c
	})
}

func (c Cloud) checkDistinct(op string, coordinates [][]float64) {
	var mu sync.Mutex
	first, duplicate := c.Len(), 0
	c.tree.Each(c.Len(), min(2, c.Len()), c.points.at, func(i int, found []kdtree.Neighbour) {
		for _, other := range found {
			if other.Squared == 0 && int(other.Index) != i {
				mu.Lock()
				if i < first {
					first, duplicate = i, int(other.Index)
				}
				mu.Unlock()
			}
		}
	})
	if first == c.Len() {
		return
	}
	if slices.ContainsFunc(coordinates, func(axis []float64) bool { return axis[first] != axis[duplicate] }) {
		panic(fault.New(op, fault.TooLarge, "points %d and %d are too close to tell apart in a cloud with coordinates as large as %.0e; "+
			"drop the outliers, or split the cloud", first, duplicate, checkCoordinates(op, "point", coordinates)))
	}
	panic(fault.New(op, fault.Invalid, "%s coincides with point %d; drop one, or average their values", c.points.name(first), duplicate))
}

// Len returns the number of points.
func (c Cloud) Len() int { return c.points.count }

// Dim returns the number of dimensions.
func (c Cloud) Dim() int { return c.points.dim }

// String returns the number of points and of dimensions.
func (c Cloud) String() string {
	if c.Len() == 1 {
		return fmt.Sprintf("1 point in %d-D", c.Dim())
	}
	return fmt.Sprintf("%d points in %d-D", c.Len(), c.Dim())
}

// Nearest returns the indices of the k points nearest to a place, nearest first.
// It panics unless k is from 1 to 1024 and at most Len, and the place has a finite coordinate for each axis.
func (c Cloud) Nearest(k int, place ...float64) []int {
	const op = "scatter.Cloud.Nearest"
	target := c.targets(op, "place", columns(place))
	checkRange(op, "the number of neighbours", k, 1, min(c.Len(), maxNeighbours))
	found, indices := make([]kdtree.Neighbour, k), make([]int, k)
	c.tree.Nearest(found, target.at(0))
	for i, neighbour := range found {
		indices[i] = int(neighbour.Index)
	}
	return indices
}

func (c Cloud) checkMade(op string) {
	if c.Len() == 0 {
		panic(fault.New(op, fault.Invalid, "the cloud has no points; make it with NewCloud"))
	}
}

// targets checks the coordinates of places to evaluate at, and scales them to the cloud's unit.
func (c Cloud) targets(op, noun string, coordinates [][]float64) pointSet {
	c.checkMade(op)
	if len(coordinates) != c.Dim() {
		panic(fault.New(op, fault.Invalid, "each %s has %d coordinates, but the cloud has %d axes", noun, len(coordinates), c.Dim()))
	}
	checkRange(op, "the number of "+noun+"s", len(coordinates[0]), 0, maxPoints)
	checkCoordinates(op, noun, coordinates)
	return newPointSet(op, noun, coordinates, c.points.unit)
}

// columns returns the coordinates of points, one slice for each axis.
func columns(points ...[]float64) [][]float64 {
	coordinates := make([][]float64, len(points[0]))
	for _, point := range points {
		for axis, x := range point {
			coordinates[axis] = append(coordinates[axis], x)
		}
	}
	return coordinates
}

// checkCoordinates returns the largest absolute coordinate.
func checkCoordinates(op, noun string, coordinates [][]float64) (largest float64) {
	for axis, values := range coordinates {
		if len(values) != len(coordinates[0]) {
			panic(fault.New(op, fault.Invalid, "x has %d coordinates, but %s has %d", len(coordinates[0]), axisNames[axis], len(values)))
		}
	}
	for i := range coordinates[0] {
		for axis, values := range coordinates {
			if !finite.Is(values[i]) {
				panic(fault.New(op, fault.Invalid, "%s of %s %d is %v", axisNames[axis], noun, i, values[i]))
			}
			largest = max(largest, math.Abs(values[i]))
		}
	}
	return largest
}

// pointSet holds coordinates divided by unit, a power of two. That is exact, and keeps squared distances in range.
type pointSet struct {
	noun       string // what errors call a point
	count, dim int
	unit       float64
	data       *device.Data // made on the host
}

func newPointSet(op, noun string, coordinates [][]float64, unit float64) pointSet {
	p := pointSet{noun: noun, count: len(coordinates[0]), dim: len(coordinates), unit: unit}
	fault.Check(op, limit.Values(p.count, p.dim))
	scaled := make([]float64, 0, p.count*p.dim)
	for i := range p.count {
		for axis, values := range coordinates {
			x := values[i] / unit
			if math.Abs(x) > farthest {
				panic(fault.New(op, fault.TooLarge, "%s of %s %d is %v, too far away to tell the cloud's points apart", axisNames[axis], noun, i, values[i]))
			}
			scaled = append(scaled, x)
		}
	}
	p.data = device.FromHost(scaled, p.dim)
	return p
}

func (p pointSet) at(i int) (point kdtree.Point) {
	copy(point[:p.dim], p.data.Resident()[i*p.dim:])
	return point
}

func (p pointSet) name(i int) string {
	point, texts := p.at(i), make([]string, p.dim)
	for axis := range texts {
		texts[axis] = fmt.Sprint(point[axis] * p.unit)
	}
	return fmt.Sprintf("%s %d at (%s)", p.noun, i, strings.Join(texts, ", "))
}
