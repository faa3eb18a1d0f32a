// Package parallel spreads loops over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// chunkCost is the work, in multiplications or values moved, that repays waking another core.
const chunkCost = 1 << 16

// Grain returns how many items of the given cost make one chunk.
func Grain(itemCost int) int { return max(1, chunkCost/max(1, itemCost)) }

// Chunks returns how many times For calls its body.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// For calls body on [0, grain), [grain, 2·grain), … up to n. The chunks do not depend on the number of
// cores, so results combined by chunk repeat exactly. A panic in body resumes in the caller.
func For(n, grain int, body func(from, to int)) {
	if n <= grain {
		if n > 0 {
			body(0, n)
		}
		return
	}
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		workers sync.WaitGroup
	)
	chunks := Chunks(n, grain)
	work := func() {
		defer func() {
			if r := recover(); r != nil {
				failure.CompareAndSwap(nil, &r)
			}
		}()
		for c := int(next.Add(1)) - 1; c < chunks && failure.Load() == nil; c = int(next.Add(1)) - 1 {
			body(c*grain, min(n, (c+1)*grain))
		}
	}
	for range min(chunks, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
}

// All reports whether test holds on every chunk of For. It starts no more chunks once one has failed.
func All(n, grain int, test func(from, to int) bool) bool {
	if !test(0, min(n, grain)) { // most failures show at once, before any core is woken
		return false
	}
	if n <= grain {
		return true
	}
	var failed atomic.Bool
	For(n-grain, grain, func(from, to int) {
		if !failed.Load() && !test(grain+from, grain+to) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// Alone reports whether ForEach would make a single call. Making that call directly saves allocating a closure, which
// is a fifth of the time of a small operation.
func Alone(count, n, grain int) bool { return count == 1 && n <= grain }

// ForEach is For on each of count loops of length n, which share the cores. Each loop is cut as For would cut it
// alone, and its chunks start in order. Short loops are handed out several at a time.
func ForEach(count, n, grain int, body func(loop, from, to int)) {
	switch {
	case n == 0:
	case Alone(count, n, grain):
		body(0, 0, n)
	default:
		chunks := Chunks(n, grain)
		For(count*chunks, max(1, grain/n), func(first, last int) {
			for c := first; c < last; c++ {
				from := c % chunks * grain
				body(c/chunks, from, min(n, from+grain))
			}
		})
	}
}
