package limit

import (
	"runtime"
	"runtime/metrics"
)

// A processCap is a limit on what this process may map, whatever the machine has.
type processCap struct {
	name         string
	size, mapped int64
	reserve      int64 // for the runtime, which maps memory in large steps
}

// room returns the bytes that are left for arrays. The heap never unmaps, but it reuses its idle part.
func (c processCap) room() int64 {
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	return max(c.size-c.mapped-c.reserve, 0) + int64(idle[0].Value.Uint64()+idle[1].Value.Uint64())
}

// exceededCap returns a cap under which bytes are more than half of the room, if there is one.
func exceededCap(bytes float64) (processCap, bool) {
	for _, c := range processCaps() {
		if bytes <= float64(c.room()/2) {
			continue
		}
		runtime.GC() // garbage may be all that is in the way
		if bytes > float64(c.room()/2) {
			return c, true
		}
	}
	return processCap{}, false
}
