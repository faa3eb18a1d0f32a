//go:build !purego

package cpu

import "github.com/piecewisepoly/piecewise/internal/engine"

// sweepFused sweeps a system of order 3 or more in assembly, and reports whether it could.
func (s *filterState) sweepFused(system *engine.System, y, x []float64, first, step int) bool {
	if !hasVectors || len(x) == 0 {
		return false
	}
	// A switch, because calling through a table of functions would move the state to the heap.
	state, out, in, a, b, c := &s[0], &y[:len(x)][first], &x[first], &system.Powers[0], &system.In[0], &system.Out[0]
	switch system.Order {
	case 3:
		fusedSweep3(state, out, in, len(x), step, a, b, c)
	case 4:
		fusedSweep4(state, out, in, len(x), step, a, b, c)
	case 5:
		fusedSweep5(state, out, in, len(x), step, a, b, c)
	case 6:
		fusedSweep6(state, out, in, len(x), step, a, b, c)
	case 7:
		fusedSweep7(state, out, in, len(x), step, a, b, c)
	case 8:
		fusedSweep8(state, out, in, len(x), step, a, b, c)
	default:
		return false
	}
	return true
}
