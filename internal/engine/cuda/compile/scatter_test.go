//go:build cuda

package compile

import "github.com/piecewisepoly/piecewise/internal/engine/cuda/program"

func init() {
	otherPrograms = append(otherPrograms, program.Scatter)
	for dim, degree := range map[int]int{1: 0, 2: 3, 3: 6} {
		weigh, _ := program.Weigh(dim, degree)
		otherPrograms = append(otherPrograms, weigh)
	}
}
