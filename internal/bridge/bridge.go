// Package bridge lets this module's packages look inside a ppoly.Poly, and build one around their own rows, with no
// copy and no exported name.
package bridge

import (
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Parts is what a Poly consists of. Data is nil if the mesh has no cell.
type Parts struct {
	Mesh   mesh.Mesh
	Degree int
	Data   *device.Data // Legendre rows, never written again
	Bound  float64      // no coefficient is larger; +Inf if that is not known
}

// Package ppoly sets these, since it imports this package.
var (
	// Open returns the parts of a ppoly.Poly.
	Open func(poly any) Parts
	// Assemble returns the ppoly.Poly with these parts. Where the bound is near overflow it looks at the coefficients,
	// and panics in the name of op if one is not finite.
	Assemble func(op string, parts Parts) any
)
