//go:build cuda

package compile

import "github.com/piecewisepoly/piecewise/internal/engine/cuda/program"

func init() {
	otherPrograms = append(otherPrograms, program.Pack(1, 0), program.Pack(4, 25))
}
