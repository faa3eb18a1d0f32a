//go:build !amd64 || purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func evaluateVectors(_, _ []float64, _ *engine.Rows, _ *mesh.Mesh, _ engine.Outside) (done int) {
	return 0
}
