// Package kernels embeds the CUDA sources. NVRTC compiles them at run time, specialised by the macros that each file
// lists at its head.
//
// The launcher copies 8 bytes for each argument, so every parameter is a pointer, a double or an i64.
package kernels

import (
	"embed"

	"github.com/piecewisepoly/piecewise/internal/embedded"
)

//go:embed *.cu *.cuh
var files embed.FS

func init() { embedded.Kernels = files }
