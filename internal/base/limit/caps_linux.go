package limit

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// processCaps returns the caps that are set. They can change, so they are looked up each time.
func processCaps() (caps []processCap) {
	space, data := softLimit(syscall.RLIMIT_AS), softLimit(syscall.RLIMIT_DATA)
	if min(space, data) == math.MaxInt64 {
		return nil
	}
	// Without /proc the counts stay 0, and the caps themselves still hold.
	var pages, dataPages, other int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &pages, &other, &other, &other, &other, &dataPages)
	page := int64(os.Getpagesize())
	if space < math.MaxInt64 {
		caps = append(caps, processCap{name: "address space (ulimit -v)", size: space, mapped: pages * page, reserve: 128 << 20})
	}
	if data < math.MaxInt64 {
		caps = append(caps, processCap{name: "data (ulimit -d)", size: data, mapped: dataPages * page, reserve: 16 << 20})
	}
	return caps
}

// softLimit returns math.MaxInt64 for a resource that has no limit.
func softLimit(resource int) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}
