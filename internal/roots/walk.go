package roots

import "math"

// precise returns the less noisy of two cells that meet at breakpoint i, and its value there.
func (s *survey) precise(i int) (c *cell, value float64) {
	a, b := &s.cells[i-1], &s.cells[i]
	if a.noise < b.noise {
		return a, a.right
	}
	return b, b.left
}

// signs returns the signs just before and just after breakpoint i. They are the same unless there is a jump.
func (s *survey) signs(w *worker, i int) (before, after sign) {
	if s.joints[i] == tight {
		a, b := &s.cells[i-1], &s.cells[i]
		if math.Abs(b.left) > 4*(a.noise+b.noise)+s.mostDrift*(a.size+b.size) {
			both := sign(1 - 2*differ(b.left, 1))
			return both, both
		}
	}
	if s.joints[i] != jump {
		// The side that is surer of its value decides: a steep, narrow cell must not overrule a wide one.
		a, b, surer := &s.cells[i-1], &s.cells[i], i
		if a.noise+s.drift(w, i, i-1) < b.noise+s.drift(w, i, i) {
			surer = i - 1
		}
		both := s.signAt(w, i, surer, max(a.noise, b.noise))
		return both, both
	}
	if i > 0 {
		before = s.signAt(w, i, i-1, 0)
	}
	if i < len(s.cells) {
		after = s.signAt(w, i, i, 0)
	}
	return before, after
}

// signAt judges cell j's value at breakpoint i. If it is small for the cell, noise from outside may explain it too.
func (s *survey) signAt(w *worker, i, j int, outside float64) sign {
	c, value := &s.cells[j], s.cells[j].left
	if j < i {
		value = c.right
	}
	if size := math.Abs(value); size <= c.size/16 && (size <= 2*outside || size <= s.drift(w, i, j)) {
		return 0
	}
	return signOf(value, c.noise)
}

// each calls visit on cells from to to−1 with their zeros, and with the sign at their left end.
func (s *survey) each(w *worker, from, to int, visit func(i int, left sign, zeros []zero)) {
	_, left := s.signs(w, from)
	for i := from; i < to; i++ {
		right, next := s.signs(w, i+1)
		visit(i, left, s.zeros(w, i, left, right))
		left = next
	}
}

// zeros returns the zeros of cell i, given the signs at its ends.
func (s *survey) zeros(w *worker, i int, left, right sign) []zero {
	c, row := &s.cells[i], s.row(w.buffer, i)
	if len(row) <= cubicWidth {
		// The count must also agree with the ends, which a neighbour may have judged.
		if count, t, ok := plainCubic(row, c); ok && int(left*right) == 1-2*count {
			w.zeros = append(w.zeros[:0], zero{t: t, before: left, after: right})
			return w.zeros[:count]
		}
	}
	if left == right && 2*row[0]*float64(left)-c.size > 2*c.noise {
		return nil
	}
	w.load(row, c.size, c.noise)
	return w.scan(left, right)
}
