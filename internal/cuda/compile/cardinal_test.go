//go:build cuda

package compile

import (
	"github.com/piecewisepoly/piecewise/internal/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/legendre"
)

func init() {
	otherPrograms = append(otherPrograms, program.Table(legendre.Cardinal(4), 6, 1, 0))
}
