package core

import "github.com/piecewisepoly/piecewise/internal/mesh"

// Relabelled returns f's rows on another mesh of as many cells, such as an even one that stands in for its own.
func (f *Func) Relabelled(m mesh.Mesh) Func { return f.withMesh(m) }
