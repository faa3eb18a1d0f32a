package device

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// The thresholds of automatic placement. Work counts values moved or multiplications done; a sum costs 4 for each cubic
// cell. `go run ./bench -placement` measures the times that set them.
const (
	// Below smallWork, the CPU finishes in less time than a kernel launch takes.
	smallWork = 1 << 12
	// From largeWork on, uploading to a running GPU pays off, given that later operations reuse the result there.
	largeWork = 10 << 10
	// startWork takes the CPU as long as starting the GPU does. Once large operations have added up to it, starting the
	// GPU can at most double the total time.
	startWork = 5 << 25
	// startWorkHeld replaces it where a holder has started the GPU, so that a process pays only for its first allocations.
	startWorkHeld = 1 << 18
	// hugeWorkInPlace starts the GPU at once, for an operation whose operands hold at most half as many values as its work.
	hugeWorkInPlace = 1 << 24
	// lanesOfACore is the float64 products that a core starts in a cycle of a GPU, whose clock is slower.
	lanesOfACore = 14
)

// largeWorkOnCPU totals the large operations that ran on the CPU. It is at least startWork once the GPU runs.
var largeWorkOnCPU atomic.Int64

// Start places an operation whose result stays on its device, and has about as many values as its work.
func Start(op string, work float64, operands ...*Data) Job {
	return place(op, wantsGPU(work, operands) && hasRoom(work, operands), operands...)
}

// StartHeavy is Start for work that is bound by arithmetic, and whose result has so many values. On a card that is slow at
// float64, only the share of the CPU's time that it would save counts.
func StartHeavy(op string, work, results float64, operands ...*Data) Job {
	wanted := true
	if c, err := Chosen(); err == nil && c.doubleLanes > 0 && work > 16*results {
		work *= 1 - float64(lanesOfACore*runtime.GOMAXPROCS(0))/float64(c.doubleLanes)
		wanted = work > 0
	}
	return place(op, wanted && wantsGPU(work, operands) && hasRoom(results, operands), operands...)
}

func wantsGPU(work float64, operands []*Data) bool {
	if valuesOnGPU(operands) >= smallWork {
		return true
	}
	if work < largeWork {
		return false
	}
	c, err := Chosen()
	if err != nil || c.GPU == nil {
		return false
	}
	start := int64(startWork)
	if c.held {
		start = startWorkHeld
	}
	// A quarter starts it at once: more operations of that size usually follow.
	return 4*work >= float64(start) || isHugeInPlace(work, operands) || largeWorkOnCPU.Add(int64(work)) >= start
}

var leftToCPU sync.Once

// hasRoom reports whether automatic placement may give the GPU work with so many new values. It says so the first time that it may not.
func hasRoom(values float64, operands []*Data) bool {
	c, err := Chosen()
	if err != nil || c.GPU == nil || c.Mode != Auto {
		return true
	}
	for _, d := range operands {
		if d != nil && !d.onGPU && d.copied.Load() == nil {
			values += float64(d.Size())
		}
	}
	if err = c.GPU.CheckRoom(int64(min(8*values, 1<<62))); err != nil {
		leftToCPU.Do(func() { fmt.Fprintf(os.Stderr, "ppoly: work that the GPU cannot take runs on the CPU: %v\n", err) })
	}
	return err == nil
}

func isHugeInPlace(work float64, operands []*Data) bool {
	uploads := 0
	for _, d := range operands {
		uploads += d.Size()
	}
	return work >= hugeWorkInPlace && float64(2*uploads) <= work
}

// StartForHost places an operation whose result the host needs. transfers is how many values it would move between host
// and GPU. Moving them is slower than computing on the CPU, so the GPU is used only if the CPU would have to download at
// least as many operand values.
func StartForHost(op string, transfers int, operands ...*Data) Job {
	return place(op, valuesOnGPU(operands) >= max(transfers, smallWork), operands...)
}

// StartBeside places an operation on the GPU if the given operand lives there, and as StartForHost would otherwise.
func StartBeside(op string, operand *Data, others ...*Data) Job {
	return place(op, operand.OnGPU() || valuesOnGPU(others) >= max(operand.Size(), smallWork), operand)
}

// StartOnGPU places an operation on the GPU whenever there is one with room for the operands and so many new values.
func StartOnGPU(op string, values int, operands ...*Data) Job {
	return place(op, hasRoom(float64(values), operands))
}

func valuesOnGPU(operands []*Data) (values int) {
	for _, d := range operands {
		if d.OnGPU() {
			values += d.Size()
		}
	}
	return values
}

func place(op string, wantGPU bool, operands ...*Data) Job {
	c, err := Chosen()
	fault.Check(op, err)
	for _, d := range operands {
		if d != nil && d.hostOnly {
			return Job{Op: op, hostOnly: true}
		}
	}
	if c.GPU != nil && (wantGPU || c.Mode == CUDA) {
		largeWorkOnCPU.Store(startWork)
		return Job{Op: op, gpu: c.GPU}
	}
	return Job{Op: op}
}
