//go:build !purego

package cpu

import "github.com/piecewisepoly/piecewise/internal/mesh"

// inFours returns how many of n cells the assembly takes.
func inFours(n int) int {
	if !hasVectors {
		return 0
	}
	return n &^ 3
}

// latticeVectors writes the leading points of m's formula from the given index on.
func latticeVectors(points []float64, m *mesh.Mesh, from int) (done int) {
	if done = inFours(len(points)); done > 0 {
		lattice(&points[0], done, float64(m.First+from), m.Step, m.Origin)
	}
	return done
}

func divideVectors(rows []float64, values int, breaks []float64) (done int) {
	if done = inFours(len(breaks) - 1); done > 0 {
		divideRows(&rows[:done*values][0], values, &breaks[0], done)
	}
	return done
}
