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

// room returns the bytes that are left for arrays. The heap never unmaps, but it reuses its idle part,
// except for the gaps between live arrays that are too short. Those are taken as a quarter of what is live.
func (c processCap) room() int64 {
	const heap = "/memory/classes/heap/"
	sizes := []metrics.Sample{{Name: heap + "free:bytes"}, {Name: heap + "released:bytes"}, {Name: heap + "objects:bytes"}}
	metrics.Read(sizes)
	idle, live := int64(sizes[0].Value.Uint64()+sizes[1].Value.Uint64()), int64(sizes[2].Value.Uint64())
	unmapped := c.size - c.mapped - c.reserve
	return max(unmapped, unmapped+idle-live/4, idle-live/4-c.reserve, 0)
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
