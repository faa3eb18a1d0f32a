package spline

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// column is a value for each sample, under the name that errors give it.
type column struct {
	name   string
	values []float64
}

// samples are checked data in the order of x, for one or more series. The slices may be the caller's, and are read-only.
type samples struct {
	op     string       // the user's call, which errors name
	x, y   []float64    // y holds series after series, unless they are stored. x is nil if it stays on a GPU
	third  []float64    // slopes or weights, if there are any
	order  []int        // the caller's index of each; nil if they came in order
	mesh   mesh.Mesh    // on x, unless one is repeated
	repeat int          // the first sample with the x of the one before; 0 if there is none
	count  int          // of series
	stored *device.Data // or nil: the series in the caller's order, not yet checked, on any device
	lone   bool         // what is stored is no stack, so errors name no member
	job    device.Job
}

// distinct returns s, and panics if an x is repeated.
func (s *samples) distinct() *samples {
	if i := s.repeat; i > 0 {
		panic(fault.New(s.op, fault.Invalid, "a repeated x: x[%d] and x[%d] are both %v; Fit and Smooth take repeated measurements",
			s.place(i-1), s.place(i), s.x[i]))
	}
	return s
}

// measurementsOf returns one series, whose x may repeat.
func measurementsOf(op string, x, y []float64, third *column) *samples {
	column{"y", y}.check(op, len(x))
	return (&samples{op: op, x: x, y: y, count: 1, job: device.Job{Op: op}}).arranged(third)
}

// arranged checks x and the third column, sorts the samples and finds their mesh.
func (s *samples) arranged(third *column) *samples {
	op, x := s.op, s.x
	if third != nil {
		third.check(op, len(x))
		s.third = third.values
	}
	checkCount(op, len(x))
	var err error
	if m, ok := exactGrid(x); ok {
		s.mesh = m
	} else if s.mesh, err = mesh.FromBreaks(x); err != nil {
		column{"x", x}.check(op, len(x))
		if s.sort(); s.repeat == 0 {
			s.mesh, err = mesh.FromBreaks(s.x)
			fault.Check(op, err)
		}
	} else {
		s.mesh = s.mesh.Detached()
	}
	return s
}

// exactGrid returns the even mesh whose breakpoints are exactly x, if there is one. That takes one pass, where checking
// and classifying any breakpoints takes two slower ones.
func exactGrid(x []float64) (mesh.Mesh, bool) {
	cells := len(x) - 1
	m, err := mesh.Even(x[0], x[cells], cells)
	if err != nil || m.Listed() {
		return m, false
	}
	origin, index, step := m.Origin, float64(m.First), m.Step
	for _, v := range x[1:cells] {
		if index++; v != origin+float64(index*step) {
			return m, false
		}
	}
	return m, true
}

func checkCount(op string, n int) {
	if n < 2 {
		panic(fault.New(op, fault.Invalid, "a spline needs at least 2 samples, got %d", n))
	}
}

func checkLength(op string, n int, name string, length int) {
	if length != n {
		panic(fault.New(op, fault.Invalid, "x has %d values and %s has %d", n, name, length))
	}
}

func (c column) check(op string, n int) {
	checkLength(op, n, c.name, len(c.values))
	if finite.Is(floats.Sum(c.values)) { // quicker than a test of each value
		return
	}
	if i := finite.FirstNot(c.values); i >= 0 {
		panic(fault.New(op, fault.Invalid, "%s[%d] is %v", c.name, i, c.values[i]))
	}
}

func (s *samples) sort() {
	type place struct {
		x     float64
		index int
	}
	places := make([]place, len(s.x))
	for i, x := range s.x {
		places[i] = place{x, i}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.x, b.x), a.index-b.index) })
	s.order = make([]int, len(places))
	for i, p := range places {
		if s.repeat == 0 && i > 0 && p.x == places[i-1].x {
			s.repeat = i
		}
		s.order[i] = p.index
	}
	s.x, s.y, s.third = s.sorted(s.x), s.sorted(s.y), s.sorted(s.third)
}

func (s *samples) sorted(values []float64) []float64 {
	if values == nil {
		return nil
	}
	moved := make([]float64, len(values))
	for start := 0; start < len(values); start += len(s.order) {
		for i, from := range s.order {
			moved[start+i] = values[start+from]
		}
	}
	return moved
}

// place returns the caller's index of sample i.
func (s *samples) place(i int) int {
	if s.order == nil {
		return i
	}
	return s.order[i]
}

// values returns the series on the job's device.
func (s *samples) values() engine.Rows {
	data := s.stored
	if data == nil {
		data = device.FromHost(s.y, 1)
	}
	return s.job.Use(data).Shaped(s.count, data.Size()/s.count, 1)
}

// indices returns where each sample lies in what values returns, or nil if they are in order.
func (s *samples) indices() []int {
	if s.stored == nil {
		return nil
	}
	return s.order
}

// index is indices for sample i.
func (s *samples) index(i int) int {
	if s.stored == nil {
		return i
	}
	return s.place(i)
}

// room returns rows for a result.
func (s *samples) room(cells, width int) engine.Rows {
	return s.job.Alloc(s.count*cells, width).Shaped(s.count, cells, width)
}

// weight returns the weight of sample i.
func (s *samples) weight(i int) float64 {
	if s.third == nil {
		return 1
	}
	return s.third[i]
}

// checkWeights refuses a weight that is not allowed.
func (s *samples) checkWeights(rule string, allowed func(w float64) bool) {
	for i, w := range s.third {
		if !allowed(w) {
			panic(fault.New(s.op, fault.Invalid, "weights[%d] is %v; it must be %s", s.place(i), w, rule))
		}
	}
}
