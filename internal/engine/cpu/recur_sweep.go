package cpu

import "github.com/piecewisepoly/piecewise/internal/engine"

// filterState is the state of an engine.System, padded with zeros.
type filterState [engine.MaxOrder]float64

// times returns m·s for a square matrix. It skips zeros in s, since a power of an unstable system may have overflowed,
// and Inf·0 is NaN.
func (s *filterState) times(m []float64, order int) (product filterState) {
	for k, v := range s[:order] {
		if v != 0 {
			for i := range order {
				product[i] += m[i*order+k] * v
			}
		}
	}
	return product
}

// sweep advances s over x, from the start on side 0 and from the end on side 1, and adds the outputs to y.
func (s *filterState) sweep(system *engine.System, y, x []float64, side int) {
	first, step := side*(len(x)-1), 1-2*side
	switch {
	case system.Order == 1:
		s.sweep1(system, y, x, first, step)
	case system.Order == 2:
		s.sweep2(system, y, x, first, step)
	case s.sweepFused(system, y, x, first, step): // the assembly has done it
	case system.Order <= 4:
		s.sweep4(system, y, x, first, step)
	default:
		s.sweepAny(system, y, x, first, step)
	}
}

// sweep1 is sweep for order 1. It takes two steps at a time, which halves the dependency chain.
func (s *filterState) sweep1(system *engine.System, y, x []float64, j, step int) {
	a, in, out, v := system.Powers[0], system.In[0], system.Out[0], s[0]
	y = y[:len(x)]
	if square := system.Powers[1]; system.Reach > 0 {
		for ; uint(j+step) < uint(len(x)); j += 2 * step {
			u := in * x[j]
			y[j] += out * (a*v + u)
			v = square*v + (a*u + in*x[j+step])
			y[j+step] += out * v
		}
	}
	for ; uint(j) < uint(len(x)); j += step {
		v = a*v + in*x[j]
		y[j] += out * v
	}
	s[0] = v
}

func (s *filterState) sweep2(system *engine.System, y, x []float64, j, step int) {
	a, in, out := [4]float64(system.Powers), [2]float64(system.In), [2]float64(system.Out)
	s0, s1 := s[0], s[1]
	for y = y[:len(x)]; uint(j) < uint(len(x)); j += step {
		s0, s1 = in[0]*x[j]+a[0]*s0+a[1]*s1, in[1]*x[j]+a[2]*s0+a[3]*s1
		y[j] += out[0]*s0 + out[1]*s1
	}
	s[0], s[1] = s0, s1
}

func (s *filterState) sweep4(system *engine.System, y, x []float64, j, step int) {
	var a [4][4]float64
	var in, out [4]float64
	for i := range system.Order {
		copy(a[i][:], system.Powers[i*system.Order:][:system.Order])
		in[i], out[i] = system.In[i], system.Out[i]
	}
	s0, s1, s2, s3 := s[0], s[1], s[2], s[3]
	for y = y[:len(x)]; uint(j) < uint(len(x)); j += step {
		s0, s1, s2, s3 = in[0]*x[j]+a[0][0]*s0+a[0][1]*s1,
			in[1]*x[j]+a[1][0]*s0+(a[1][1]*s1+a[1][2]*s2),
			in[2]*x[j]+a[2][0]*s0+a[2][1]*s1+(a[2][2]*s2+a[2][3]*s3), // the last row at order 3
			in[3]*x[j]+a[3][0]*s0+a[3][1]*s1+(a[3][2]*s2+a[3][3]*s3)
		y[j] += out[0]*s0 + out[1]*s1 + (out[2]*s2 + out[3]*s3)
	}
	s[0], s[1], s[2], s[3] = s0, s1, s2, s3
}

func (s *filterState) sweepAny(system *engine.System, y, x []float64, j, step int) {
	type entries struct{ in, left, middle, right, last, out float64 }
	var all [engine.MaxOrder]entries
	last := system.Order - 1
	a, lastRow := system.Power(0), system.Power(0)[last*system.Order:]
	for i := range last {
		diagonal := i * (system.Order + 1)
		all[i] = entries{system.In[i], 0, a[diagonal], a[diagonal+1], lastRow[i], system.Out[i]}
		if i > 0 {
			all[i].left = a[diagonal-1]
		}
	}
	rows, in, corner, out := all[:last], system.In[last], lastRow[last], system.Out[last]
	for y = y[:len(x)]; uint(j) < uint(len(x)); j += step {
		u, left, middle, sum := x[j], 0.0, s[0], y[j]
		final := in * u
		for i := range rows {
			e, right := &rows[i], s[i+1]
			s[i] = e.in*u + e.left*left + (e.middle*middle + e.right*right)
			final += e.last * middle
			sum += e.out * s[i]
			left, middle = middle, right
		}
		s[last] = final + corner*middle
		y[j] = sum + out*s[last]
	}
}
