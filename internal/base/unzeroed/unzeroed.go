// Package unzeroed allocates large results without clearing them.
package unzeroed

import (
	"strings"
	"unsafe"
)

// Floats returns n values with arbitrary contents, for a caller that writes them all. Zeroing would cost a third of
// most operations, on one core.
func Floats(n int) []float64 {
	if n == 0 {
		return []float64{}
	}
	// strings.Builder is the only public way to get unzeroed memory. It is on the heap, and aligned because its size is a
	// multiple of 8.
	var memory strings.Builder
	memory.Grow(8 * n)
	memory.WriteByte(0)
	start := unsafe.StringData(memory.String())
	adviseHugePages(unsafe.Slice(start, 8*n))
	return unsafe.Slice((*float64)(unsafe.Pointer(start)), n)
}
