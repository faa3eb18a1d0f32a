// Package piecewise carries the library's source inside the ppoly command, so that the command needs no clone.
// Programs and notebook cells have no use for it: they start at package [github.com/piecewisepoly/piecewise/ppoly].
package piecewise

import (
	"embed"
	"io/fs"
)

// The library's trees come whole. Of any other folder only Go files do, as a clone may also hold a user's venv or data.
//
//go:embed go.mod go.sum notebooks/*.ipynb display gpu internal kernels ppoly [^._]*/*.go [^._]*/*/*.go
var source embed.FS

// Source returns the files that cells are built from, and the tutorials.
func Source() fs.FS { return source }
