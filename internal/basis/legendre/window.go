package legendre

// Window is scratch space for restricting a row to part of its cell.
type Window struct{ row, scratch [MaxWidth]float64 }

// Onto returns the row on [x0, x1] of the polynomial whose row on [lo, hi] is c. It is valid until the next call.
func (w *Window) Onto(x0, x1 float64, c []float64, lo, hi float64) []float64 {
	if x0 == lo && x1 == hi {
		return c
	}
	Restrict(w.row[:len(c)], c, (x0-lo)/(hi-lo), (x1-x0)/(hi-lo), w.scratch[:len(c)])
	return w.row[:len(c)]
}
