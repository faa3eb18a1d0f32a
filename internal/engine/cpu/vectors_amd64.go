//go:build !purego

package cpu

import "golang.org/x/sys/cpu"

// hasVectors says whether the assembly may run. Without it, the plain loops beside each call do all the work.
var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// hasWide says whether the AVX-512 loops may run too.
var hasWide = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL

// inEights reports whether those take n points.
func inEights(n int) bool { return hasWide && n%8 == 0 }
