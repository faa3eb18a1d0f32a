package unzeroed

import "syscall"

// adviseHugePages spares a large array most of its page faults and address translations, as NumPy does.
func adviseHugePages(memory []byte) {
	if len(memory) >= 4<<20 {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice
	}
}
