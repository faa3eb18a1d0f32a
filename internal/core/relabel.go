package core

import "github.com/piecewisepoly/piecewise/internal/mesh"

// Relabelled returns f's rows on another mesh of as many cells, such as an even one that stands in for its own.
func (f *Func) Relabelled(m mesh.Mesh) Func { return f.withMesh(m).InheritingFrom(f) }

// InheritingFrom returns f, which stands in for the original on a nearly equal interval, with the original's error.
func (f Func) InheritingFrom(original *Func) Func {
	if original.inherited == nil {
		return f
	}
	from, to := &original.mesh, &f.mesh
	slope := (to.Hi - to.Lo) / (from.Hi - from.Lo)
	return f.WithInherited(original.Inherited().Moved(-from.Lo, 1).Moved(to.Lo, slope))
}
