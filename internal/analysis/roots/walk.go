package roots

import "math"

// precise returns the less noisy of two cells that meet at breakpoint i, and its value there.
func (v *window) precise(i int) (c *cell, value float64) {
	a, b := v.cell(i-1), v.cell(i)
	if a.noise < b.noise {
		return a, a.right
	}
	return b, b.left
}

// signs returns the signs just before and just after breakpoint i. They are the same unless there is a jump.
func (v *window) signs(i int) (before, after sign) {
	if v.joint(i) == tight {
		a, b := v.cell(i-1), v.cell(i)
		if math.Abs(b.left) > 4*(a.noise+b.noise)+v.mostDrift*(a.size+b.size) {
			both := sign(1 - 2*differ(b.left, 1))
			return both, both
		}
	}
	if v.joint(i) != jump {
		// The side that is surer of its value decides: a steep, narrow cell must not overrule a wide one.
		a, b, surer := v.cell(i-1), v.cell(i), i
		if a.noise+v.drift(v.w, i, i-1) < b.noise+v.drift(v.w, i, i) {
			surer = i - 1
		}
		both := v.signAt(i, surer, max(a.noise, b.noise))
		return both, both
	}
	if i > 0 {
		before = v.signAt(i, i-1, 0)
	}
	if i < v.Mesh.N {
		after = v.signAt(i, i, 0)
	}
	return before, after
}

// signAt judges cell j's value at breakpoint i. If it is small for the cell, noise from outside may explain it too.
func (v *window) signAt(i, j int, outside float64) sign {
	c, value := v.cell(j), v.cell(j).left
	if j < i {
		value = c.right
	}
	if size := math.Abs(value); size <= c.size/16 && (size <= 2*outside || size <= v.drift(v.w, i, j)) {
		return 0
	}
	return signOf(value, c.noise)
}

// each calls visit on the block's cells with their zeros, and with the sign at their left end.
func (v *window) each(visit func(i int, left sign, zeros []zero)) {
	_, left := v.signs(v.from)
	for i := v.from; i < v.to; i++ {
		right, next := v.signs(i + 1)
		visit(i, left, v.zeros(i, left, right))
		left = next
	}
}

// zeros returns the zeros of cell i, given the signs at its ends.
func (v *window) zeros(i int, left, right sign) []zero {
	w := v.w
	c, row := v.cell(i), v.row(&w.terms, w.buffer, i)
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
