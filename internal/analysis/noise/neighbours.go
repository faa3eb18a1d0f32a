package noise

// negligibleNoise is the noise, relative to a cell's size, that the cell takes from a neighbour without question.
const negligibleNoise = 0x1p-16

// raiseToNeighbours raises each cell's noise to the own noise of the neighbours that it is continuous with, in two
// cases: that noise is negligible for the cell, or the whole cell lies below it from both sides. A small cell that
// leads on to a still smaller one, or to zero at a bound, keeps its own noise: it is a true tail, like a B-spline's.
func (w *Window) raiseToNeighbours() {
	from, to := w.finalRange()
	last, previous := w.Mesh().N-1, w.Cell(max(from-1, 0)).Noise
	for i := from; i < to; i++ {
		c := w.Cell(i)
		var left, right float64
		if w.continuity(i) == continuous {
			left = previous
		}
		if w.continuity(i+1) == continuous {
			right = w.Cell(i + 1).Noise
		}
		previous = c.Noise // before it is raised, so that noise travels one cell only
		larger := max(left, right)
		switch {
		case larger <= negligibleNoise*c.Size:
			c.Noise = max(c.Noise, larger)
		case c.Size > 0 && (c.Size <= left || i == 0 && SignOf(c.Left, c.Noise) != 0) &&
			(c.Size <= right || i == last && SignOf(c.Right, c.Noise) != 0) && c.Size <= larger:
			c.Noise = larger
		}
	}
}
