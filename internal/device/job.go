package device

import (
	"github.com/piecewisepoly/piecewise/internal/cpu"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/fault"
)

// The thresholds of automatic placement, in values moved or multiplications done. BenchmarkPlacement measures them.
const (
	// largeWork repays an upload, given that the result stays on the device for the operations that follow.
	largeWork = 1 << 21
	// smallWork is done sooner on the CPU than a kernel is launched.
	smallWork = 1 << 12
)

// Job is one operation, placed on a device. Its methods panic with an error that names the operation.
type Job struct {
	Op  string
	gpu engine.GPU // nil on the CPU
}

// Start places an operation whose result stays on its device.
func Start(op string, work float64, operands ...*Data) Job {
	return place(op, work >= largeWork || valuesOnGPU(operands) >= smallWork)
}

// StartForHost places an operation whose result the host needs, and which on a GPU would send the given number of
// values over the bus. That costs more than the CPU's work, unless it saves a larger download.
func StartForHost(op string, transfers int, operands ...*Data) Job {
	return place(op, valuesOnGPU(operands) >= max(transfers, smallWork))
}

// StartBeside places an operation on the GPU if the given operand lives there, and as StartForHost would otherwise.
func StartBeside(op string, operand *Data, others ...*Data) Job {
	return place(op, operand.OnGPU() || valuesOnGPU(others) >= max(operand.Size(), smallWork))
}

// StartOnGPU places an operation on the GPU whenever there is one.
func StartOnGPU(op string) Job { return place(op, true) }

func valuesOnGPU(operands []*Data) (values int) {
	for _, d := range operands {
		if d.OnGPU() {
			values += d.Size()
		}
	}
	return values
}

func place(op string, wantGPU bool) Job {
	c, err := Chosen()
	fault.Check(op, err)
	if wantGPU || c.Mode == CUDA {
		return Job{op, c.GPU}
	}
	return Job{Op: op}
}

// Engine returns the engine that runs the job.
func (j Job) Engine() engine.Engine {
	if j.gpu != nil {
		return j.gpu
	}
	return cpu.Engine{}
}

// OnGPU reports whether the job runs on a GPU.
func (j Job) OnGPU() bool { return j.gpu != nil }

// Check panics with err unless it is nil.
func (j Job) Check(err error) { fault.Check(j.Op, err) }

// Alloc returns rows for a result.
func (j Job) Alloc(rows, width int) engine.Rows {
	r, err := j.Engine().Alloc(rows, width)
	j.Check(err)
	return r
}

// Use returns an operand's rows on the job's device.
func (j Job) Use(d *Data) engine.Rows { return d.on(j.Op, j.gpu) }

// Keep turns rows that the job has filled into Data.
func (j Job) Keep(rows engine.Rows) *Data { return &Data{home: rows, gpu: j.gpu} }

// Load returns a copy of values on the job's device.
func (j Job) Load(values []float64) engine.Rows {
	rows := j.Alloc(len(values), 1)
	if j.gpu == nil {
		copy(rows.Host, values)
	} else {
		j.Check(j.gpu.Upload(rows, values))
	}
	return rows
}

// streamChunk bounds the device memory that Stream needs.
const streamChunk = 1 << 24

// Stream runs an element-wise step from one host slice to another of the same length, which may be the same slice.
func (j Job) Stream(dst, src []float64, step func(dst, src engine.Rows) error) {
	if j.gpu == nil {
		j.Check(step(engine.Rows{Host: dst, Len: len(dst), Width: 1}, engine.Rows{Host: src, Len: len(src), Width: 1}))
		return
	}
	rows := j.Alloc(min(len(src), streamChunk), 1)
	for from := 0; from < len(src); from += streamChunk {
		rows.Len = min(len(src)-from, streamChunk)
		j.Check(j.gpu.Upload(rows, src[from:from+rows.Len]))
		j.Check(step(rows, rows))
		j.Check(j.gpu.Download(dst[from:from+rows.Len], rows, 0))
	}
}
