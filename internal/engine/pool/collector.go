package pool

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// collectEvery is how many bytes are handed out between collections. Taking that much from the driver costs about
	// as long as collecting a small heap.
	collectEvery = 256 << 20
	// After a collection, the next waits restFactor times as long as that one took. So even a program with a large heap
	// spends at most a third of its time collecting.
	restFactor = 2
)

// collector runs Go's garbage collector while the device works, so that finding dead blocks delays no caller.
type collector struct {
	since int64 // bytes handed out since the last collection began
	busy  atomic.Bool
	ended atomic.Bool
	next  atomic.Pointer[time.Time]
}

// count notes a request, and starts a collection if one is due.
func (c *collector) count(bytes int64) {
	c.since += bytes
	if next := c.next.Load(); c.since < collectEvery || c.busy.Load() || next != nil && time.Now().Before(*next) {
		return
	}
	c.since = 0
	c.busy.Store(true)
	go func() {
		start := time.Now()
		runtime.GC()
		next := time.Now().Add(restFactor * time.Since(start))
		c.next.Store(&next)
		c.ended.Store(true)
		c.busy.Store(false)
	}()
}

// finished reports, once, that a collection has ended.
func (c *collector) finished() bool { return c.ended.Swap(false) }
