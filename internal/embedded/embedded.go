// Package embedded hands out files that only a public folder can embed, so that those folders export nothing.
package embedded

import "io/fs"

// Each is set by importing the package that embeds it.
var (
	// Source is what cells are built from, and the tutorials. The module's root embeds it.
	Source fs.FS
	// Kernels is the kernels (*.cu) and the headers that they share (*.cuh). Package kernels embeds it.
	Kernels fs.FS
)
