package engine

import "github.com/piecewisepoly/piecewise/internal/mesh"

// Bases holds the primitives of many functions packed in one buffer. Each is one launch on a GPU.
type Bases interface {
	// EvaluatePack writes the value of function j at point i in column j of row i. If which has rows, dst has one
	// column, and row i takes function which[i] alone.
	EvaluatePack(dst, xs, which Rows, p Pack) error
	// DotPack writes the inner product of each function with f, which lives on m.
	DotPack(dst Rows, p Pack, f Rows, m mesh.Mesh) error
	// CombinePack writes the weighted sum of the functions on m, which refines all their meshes.
	CombinePack(dst Rows, m mesh.Mesh, p Pack, weights Rows, c Cover) error
}
