package device

import (
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// The thresholds of automatic placement, in values moved or multiplications done. `go run ./bench -placement` measures
// what they rest on.
const (
	// smallWork is done sooner on the CPU than a kernel is launched.
	smallWork = 1 << 12
	// largeWork repays an upload to a running device, given that the result stays there for the operations that follow.
	largeWork = 10 << 10
	// startWork takes the CPU as long as starting the device does. Once large operations have added up to it, starting
	// the device can at most double the time.
	startWork = 5 << 25
	// hugeWork starts the device at once: an operation on millions of cells seldom comes alone, and four repay the start.
	hugeWork = startWork / 4
	// hugeWorkInPlace does the same, for work that has little to upload.
	hugeWorkInPlace = 1 << 24
)

// forgone is the large work that the CPU has done. It is startWork or more once the device runs.
var forgone atomic.Int64

// Start places an operation whose result stays on its device.
func Start(op string, work float64, operands ...*Data) Job {
	return place(op, valuesOnGPU(operands) >= smallWork || work >= largeWork && (isHuge(work, operands) || repaysStart(work)))
}

// repaysStart adds work to what a GPU could have done.
func repaysStart(work float64) bool {
	c, err := Chosen()
	return err == nil && c.GPU != nil && forgone.Add(int64(work)) >= startWork
}

func isHuge(work float64, operands []*Data) bool {
	uploads := 0
	for _, d := range operands {
		uploads += d.Size()
	}
	return work >= hugeWork || work >= hugeWorkInPlace && float64(2*uploads) <= work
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
	if c.GPU != nil && (wantGPU || c.Mode == CUDA) {
		forgone.Store(startWork)
		return Job{op, c.GPU}
	}
	return Job{Op: op}
}
