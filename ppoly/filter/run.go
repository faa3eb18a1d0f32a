package filter

import (
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// workPerSample counts the multiplications of a filter of low order, for the choice between CPU and GPU.
const workPerSample = 8

// start is the initial condition of each signal: a boundary, or if resumed is set, the outputs before it.
type start struct {
	boundary Boundary
	resumed  bool
	outputs  *device.Data
	shape    engine.Lines // of the outputs
}

func from(outputs *device.Data, shape engine.Lines) start {
	return start{resumed: true, outputs: outputs, shape: shape}
}

func signal(n int) engine.Lines { return engine.Lines{Count: 1, Len: n} }

func rowsOf(m gpu.Matrix) engine.Lines {
	rows, cols := m.Dims()
	return engine.Lines{Count: rows, Len: cols}
}

func columnsOf(m gpu.Matrix) engine.Lines {
	rows, cols := m.Dims()
	return engine.Lines{Count: cols, Len: rows, Columns: true}
}

func (f Filter) onSlice(op string, x []float64, s start) []float64 {
	return f.run(device.StartForHost(op, 2*len(x)), device.FromHost(x, 1), signal(len(x)), s).Host(op)
}

func (f Filter) onArray(op string, x gpu.Array, lines engine.Lines, s start) (y gpu.Array) {
	data := device.Held(&x)
	job := device.StartBeside(op, data)
	if !job.OnGPU() {
		job = device.Start(op, float64(workPerSample*data.Size()))
	}
	device.Hold(&y, f.run(job, data, lines, s))
	return y
}

func (f Filter) onMatrix(op string, m gpu.Matrix, lines engine.Lines, s start) gpu.Matrix {
	return f.onArray(op, m.Array(), lines, s).Reshape(m.Dims())
}

func (f Filter) run(job device.Job, x *device.Data, lines engine.Lines, s start) *device.Data {
	f.check(job.Op, lines, s)
	r, err := f.design.Extended(engine.Extension(s.boundary), max(lines.Len, 1))
	job.Check(err)
	if x.Size() == 0 {
		return nil
	}
	if s.resumed {
		r = f.design.Resumed(job.Use(s.outputs))
	}
	r.Reversed = f.reversed
	y := job.Alloc(x.Size(), 1)
	job.Check(job.Engine().Recur(y, job.Use(x), lines, r))
	return job.Keep(y)
}

func (f Filter) check(op string, lines engine.Lines, s start) {
	switch {
	case f.design == nil:
		panic(fault.New(op, fault.Invalid, "the zero Filter has no weights; make one with Causal, Gaussian or the like"))
	case !s.boundary.known():
		panic(fault.New(op, fault.Invalid, "%v is none of Zero, Clamp, Periodic, Mirror and Reflect", s.boundary))
	case !s.resumed:
		// The other cases concern given outputs.
	case f.design.TwoSided():
		panic(fault.New(op, fault.Invalid, "%v runs both ways; only Causal and Anticausal filters start from given outputs", f))
	case s.shape.Count != lines.Count:
		panic(fault.New(op, fault.Invalid, "outputs are given for %d signals, and there are %d", s.shape.Count, lines.Count))
	case s.shape.Len != f.design.Order():
		panic(fault.New(op, fault.Invalid, "%d outputs are given for a signal, and a filter of order %d needs %[2]d", s.shape.Len, f.design.Order()))
	}
}
