//go:build cuda

package compile

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
)

func init() {
	otherPrograms = append(otherPrograms, program.Table(legendre.Cardinal(4), 6, 1, 0))
}
