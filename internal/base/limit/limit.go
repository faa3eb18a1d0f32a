// Package limit refuses arrays that would not fit in memory, since Go cannot recover from trying.
package limit

import (
	"fmt"
	"math"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// alwaysFits is the size in bytes up to which the machine's memory is not looked up.
const alwaysFits = 16 << 20

// assumedMemory is used where the system does not report its memory.
const assumedMemory = 16 << 30

// Memory returns the bytes of memory that this process can hope to use.
var Memory = sync.OnceValue(func() int64 { return min(machineMemory(), math.MaxInt) })

// Values returns an error if rows×width float64 values exceed half of the machine's memory.
func Values(rows, width int) error {
	bytes := 8 * float64(rows) * float64(width)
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
