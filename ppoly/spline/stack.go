package spline

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// LinearStack is [Linear] for each row of y. Like all fits to many series, it runs where y lives.
func LinearStack(x []float64, y gpu.Matrix, opts ...Option) (ppoly.Stack, error) {
	return interpolateEach("spline.LinearStack", x, y, opts, byRule(engine.Linear))
}

// PchipStack is [Pchip] for each row of y.
func PchipStack(x []float64, y gpu.Matrix, opts ...Option) (ppoly.Stack, error) {
	return interpolateEach("spline.PchipStack", x, y, opts, byRule(engine.Pchip))
}

// AkimaStack is [Akima] for each row of y.
func AkimaStack(x []float64, y gpu.Matrix, opts ...Option) (ppoly.Stack, error) {
	return interpolateEach("spline.AkimaStack", x, y, opts, byRule(engine.Akima))
}

// CubicStack is [Cubic] for each row of y. The equations are factored once.
func CubicStack(x []float64, y gpu.Matrix, opts ...Option) (ppoly.Stack, error) {
	return interpolateEach(opCubicStack, x, y, opts, func(s *samples, set settings) core.Func {
		if set.ends == periodic {
			s.checkPeriods()
		}
		return s.interpolant(slopeSystem{s, set.ends, set.endSlopes}.factored())
	})
}

// FitStack is [Fit] for each row of y. The series share the knots and the weights, so the problem is factored once.
func FitStack(x []float64, y gpu.Matrix, knots []float64, opts ...Option) (ppoly.Stack, error) {
	return sweepEach(opFitStack, x, y, opts, func(s *samples, set settings) core.Func {
		s, basis := s.forFit(knots, set)
		return s.fitEach(basis)
	})
}

// SmoothStack is [Smooth] for each row of y. Each series gets a λ of its own, unless [CommonLambda] or [Lambda] says
// otherwise. [Reports] takes the place of [Report].
func SmoothStack(x []float64, y gpu.Matrix, opts ...Option) (ppoly.Stack, error) {
	return sweepEach(opSmoothStack, x, y, opts, (*samples).smooth)
}

func interpolateEach(op string, x []float64, y gpu.Matrix, opts []Option, build method) (ppoly.Stack, error) {
	return fault.Try(op, func() ppoly.Stack {
		set := settingsOf(op, opts)
		return ppoly.Stack(build(seriesOf(op, x, y, nil).distinct(), set))
	})
}

// sweepEach is for a method that goes through a series sample by sample.
func sweepEach(op string, x []float64, y gpu.Matrix, opts []Option, build method) (ppoly.Stack, error) {
	return fault.Try(op, func() ppoly.Stack {
		set := settingsOf(op, opts)
		s := seriesOf(op, x, y, set.weights)
		s.checkStored()
		// On a GPU each series has one thread, which is far slower than a core.
		const leastSeries = 128
		if s.count < leastSeries {
			s.job = device.Start(op, 0)
		}
		return ppoly.Stack(build(s, set))
	})
}

// seriesOf returns a series for each row of y. An x may repeat.
func seriesOf(op string, x []float64, y gpu.Matrix, weights *column) *samples {
	rows, columns := y.Dims()
	switch {
	case columns != len(x) && rows == len(x):
		panic(fault.New(op, fault.Invalid, "y is %d×%d, so member 0 has %[2]d values for %[1]d of x; a series must be a row, and these seem to be columns", rows, columns))
	case columns != len(x):
		panic(fault.New(op, fault.Invalid, "y is %d×%d, so member 0 has %[2]d values for %d of x", rows, columns, len(x)))
	case rows == 0:
		panic(fault.New(op, fault.Invalid, "y has no rows, and a stack needs at least one member"))
	}
	data := device.Held(&y)
	return (&samples{op: op, x: x, count: rows, stored: data, job: device.StartBeside(op, data)}).arranged(weights)
}

// checkStored panics if a stored value is not finite.
func (s *samples) checkStored() {
	if finite.Is(s.stored.Largest(s.op)) {
		return
	}
	values := s.stored.Host(s.op)
	if s.lone {
		column{"y", values}.check(s.op, len(values))
	}
	i := finite.FirstNot(values)
	member, sample := i/len(s.x), i%len(s.x)
	panic(fault.New(s.op, fault.Invalid, "member %d: y[%[1]d][%d] is %v", member, sample, values[i]))
}

// checkPeriods panics unless each stored series ends as it starts. It fetches only their ends and sizes.
func (s *samples) checkPeriods() {
	s.checkStored()
	cells, err := mesh.NewDyadic(0, 0, len(s.x))
	fault.Check(s.op, err)
	steps := core.FromData(s.op, cells, s.stored, 1, 0)
	firsts, lasts := steps.Column(s.op, s.place(0)), steps.Column(s.op, s.place(s.mesh.N))
	for j, size := range steps.Peaks(s.job).Host(s.op) {
		if !isPeriod(firsts[j], lasts[j], size) {
			panic(fault.InMember(s.op, j, s.unequalEnds(fmt.Sprintf("y[%d]", j), firsts[j], lasts[j])))
		}
	}
}
