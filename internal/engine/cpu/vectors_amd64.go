//go:build !purego

package cpu

import "golang.org/x/sys/cpu"

// hasVectors says whether the assembly may run. Without it, the plain loops beside each call do all the work.
var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA
