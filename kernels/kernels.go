// Package kernels embeds the CUDA sources. NVRTC compiles them at run time, specialised by the macros that each file
// lists at its head.
//
// The launcher copies 8 bytes for each argument, so every parameter is a pointer, a double or an i64.
package kernels

import (
	"embed"
	"io/fs"
)

//go:embed *.cu *.cuh
var files embed.FS

// Source returns the kernels (*.cu) and the headers that they share (*.cuh). It is for the CUDA engine, not for programs.
func Source() fs.FS { return files }
