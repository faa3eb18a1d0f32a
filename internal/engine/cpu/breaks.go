package cpu

import "github.com/piecewisepoly/piecewise/internal/mesh"

// breakRoom is a buffer for the breakpoints of a run of cells. Computing them together is much faster than one by one.
type breakRoom [run + 1]float64

// of returns the breakpoints of m's cells [from, to), read-only until the next call.
func (room *breakRoom) of(m *mesh.Mesh, from, to int) []float64 {
	if m.Listed() {
		return m.List.Breaks()[from : to+1]
	}
	breaks := room[:to+1-from]
	for i := latticeVectors(breaks[:to-from], m, from); i < len(breaks); i++ {
		breaks[i] = m.Break(from + i)
	}
	if from == 0 {
		breaks[0] = m.Lo // the formula may round differently at the end
	}
	return breaks
}

// divideByWidths divides each row of so many values by the width of its cell.
func divideByWidths(rows []float64, values int, breaks []float64) {
	for i := divideVectors(rows, values, breaks); i < len(breaks)-1; i++ {
		width := breaks[i+1] - breaks[i]
		for k := i * values; k < (i+1)*values; k++ {
			rows[k] /= width
		}
	}
}
