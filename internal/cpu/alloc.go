package cpu

import (
	"strings"
	"unsafe"
)

// Unzeroed returns n values with arbitrary contents, for a caller that writes them all. Zeroing would cost a third of
// most operations, on one core.
func Unzeroed(n int) []float64 {
	if n == 0 {
		return []float64{}
	}
	// A Builder is the one public way to such memory. It comes from the heap, aligned, as its size is a multiple of 8.
	var memory strings.Builder
	memory.Grow(8 * n)
	memory.WriteByte(0)
	start := unsafe.StringData(memory.String())
	adviseHugePages(unsafe.Slice(start, 8*n))
	return unsafe.Slice((*float64)(unsafe.Pointer(start)), n)
}
