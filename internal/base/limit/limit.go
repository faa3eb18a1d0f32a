// Package limit refuses arrays that would not fit in memory, since Go cannot recover from trying.
package limit

import (
	"fmt"
	"math"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Arrays up to these sizes in bytes are not checked against the machine's memory, or against a cap on the process.
const (
	alwaysFits     = 16 << 20
	alwaysFitsACap = 1 << 20
)

// assumedMemory is used where the system does not report its memory.
const assumedMemory = 16 << 30

// Memory returns the bytes of memory that this process can hope to use.
var Memory = sync.OnceValue(func() int64 {
	memory := min(machineMemory(), math.MaxInt)
	for _, c := range processCaps() {
		memory = min(memory, c.size)
	}
	return memory
})

// Values returns an error if rows×width float64 values exceed half of the machine's memory, or half of what a cap on
// the process leaves.
func Values(rows, width int) error {
	bytes := 8 * float64(rows) * float64(width)
	if bytes <= alwaysFitsACap {
		return nil
	}
	if c, exceeded := exceededCap(bytes); exceeded {
		return fault.Cause(fault.TooLarge, "%d × %d values need %s; the limit is %s, half of the memory left of this process's %s of %s",
			rows, width, Bytes(bytes), Bytes(float64(c.room()/2)), Bytes(float64(c.size)), c.name)
	}
	if bytes <= alwaysFits || bytes <= float64(Memory()/2) {
		return nil
	}
	return fault.Cause(fault.TooLarge, "%d × %d values need %s; the limit is %s, half of this machine's memory",
		rows, width, Bytes(bytes), Bytes(float64(Memory()/2)))
}

// Bytes formats a size for a message.
func Bytes(n float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for n >= 1024 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", n, units[0])
}
