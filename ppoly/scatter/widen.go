package scatter

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/ppoly/scatter/internal/kdtree"
)

// A stencil is one target's neighbours and their weights.
type stencil struct {
	neighbours   []float64 // see engine.Indices
	squaredReach float64
	weights      []float64
	gain         float64
}

// A widener replaces neighbours that give wild weights with as many that are further apart.
type widener struct {
	op        string
	cloud     Cloud
	targets   pointSet
	design    design
	moments   []float64
	yardstick yardstick
}

// widenAll gives each target that needs them new neighbours and a new reach, in place, and reports whether any may have.
// Their weights go to dst, if that is in host memory. It panics for the first target that cannot be served.
func (w widener) widenAll(dst engine.Rows, neighbours, squaredReaches *device.Data, gains []float64) bool {
	packed, squares, width := neighbours.Resident(), squaredReaches.Resident(), neighbours.Size()/len(gains)
	var suspects []int
	for i, gain := range gains {
		if !(w.excess(gain, squares[i]) <= poorExcess) {
			suspects = append(suspects, i)
		}
	}
	// Batches in order keep a cloud that is degenerate throughout from being searched throughout.
	const batchSize = 1024
	for batch := range slices.Chunk(suspects, batchSize) {
		served := make([]bool, len(batch))
		parallel.For(len(batch), 8, func(from, to int) {
			for n := from; n < to; n++ {
				i := batch[n]
				s := stencil{neighbours: packed[i*width:][:width], squaredReach: squares[i], gain: gains[i]}
				if s, served[n] = w.widen(i, s); !served[n] {
					return
				}
				copy(packed[i*width:], s.neighbours)
				if squares[i] = s.squaredReach; dst.Host != nil {
					copy(dst.Row(i), s.weights)
				}
			}
		})
		if n := slices.Index(served, false); n >= 0 {
			w.refuse(batch[n], gains[batch[n]])
		}
	}
	return len(suspects) > 0
}

func (w widener) excess(gain, squaredReach float64) float64 {
	return w.yardstick.excess(gain, math.Sqrt(squaredReach)*w.targets.unit)
}

func (w widener) refuse(i int, gain float64) {
	if !finite.Is(gain) {
		panic(fault.New(w.op, fault.TooLarge, "the weights of %s overflow float64; use a smaller unit of length", w.targets.name(i)))
	}
	panic(fault.New(w.op, fault.Invalid, "%s has a degenerate neighbourhood: the points around it are too close to a line, "+
		"plane or curve, or to each other, for %d of them to determine a polynomial of degree %d; try more Neighbours or a lower Order",
		w.targets.name(i), w.design.neighbours, w.design.degree))
}

// widen returns the best stencil for target i, starting from that of its nearest points, and whether it is sound.
func (w widener) widen(i int, best stencil) (stencil, bool) {
	const growth = 1.4
	target, k := w.targets.at(i), w.design.neighbours
	nearest := w.cloud.points.at(int(engine.Indices(best.neighbours)[0]))
	// Outside the cloud the gain must grow with the distance, however well the points are spread.
	outside := 0.0
	if !w.cloud.tree.AnyBeyond(target, nearest) {
		outside = floats.Distance(target[:], nearest[:], 2)
	}
	excess := func(s stencil, span float64) float64 {
		return w.excess(s.gain, s.squaredReach) / extrapolationBound(w.design.degree, outside/span)
	}
	span := w.span(best)
	least := excess(best, span)
	if least <= poorExcess || !finite.Is(best.gain) {
		return best, finite.Is(best.gain)
	}
	found := make([]kdtree.Neighbour, k+1)
	for spacing := span / math.Sqrt(float64(k)) / growth; least > goodExcess; spacing = max(growth*spacing, span/float64(2*k)) {
		if !w.cloud.tree.Spaced(found, target, spacing) {
			break
		}
		s := stencil{neighbours: make([]float64, len(best.neighbours)), squaredReach: found[k].Squared}
		for j, neighbour := range found[:k] {
			engine.Indices(s.neighbours)[j] = neighbour.Index
		}
		// A fit across most of the cloud says little about one place within it.
		if span = w.span(s); span > w.cloud.tree.Diagonal()/2+outside {
			break
		}
		w.weigh(i, &s)
		if e := excess(s, span); e < least {
			best, least = s, e
		}
	}
	return best, least <= maxExcess
}

// span returns the greatest distance from the nearest neighbour to another.
func (w widener) span(s stencil) (span float64) {
	indices := engine.Indices(s.neighbours)[:w.design.neighbours]
	nearest := w.cloud.points.at(int(indices[0]))
	for _, index := range indices[1:] {
		other := w.cloud.points.at(int(index))
		span = max(span, floats.Distance(nearest[:], other[:], 2))
	}
	return span
}

// weigh solves on the CPU, since one target is too little work for a GPU.
func (w widener) weigh(i int, s *stencil) {
	row := func(values ...float64) engine.Rows { return engine.Rows{Host: values, Len: 1, Width: len(values)} }
	points, target, gain := w.cloud.points, w.targets.at(i), row(0)
	s.weights = make([]float64, w.design.neighbours)
	fault.Check(w.op, cpu.Engine{}.Weigh(row(s.weights...), gain, engine.Moments{
		Points:  engine.Rows{Host: points.data.Resident(), Len: points.count, Width: points.dim},
		Targets: row(target[:points.dim]...), Unit: points.unit,
		Neighbours: row(s.neighbours...), Reaches: row(s.squaredReach), Degree: w.design.degree, Operator: w.moments,
	}))
	s.gain = gain.Host[0]
}
