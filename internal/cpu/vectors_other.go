//go:build !amd64 || purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func evaluateVectors(_, _ []float64, _ *engine.Rows, _ *mesh.Mesh, _ engine.Outside) (done int) {
	return 0
}

func applyVectors(_ []float64, _ int, _ *legendre.Table, _, _ strided, _ float64) (done int) {
	return 0
}
