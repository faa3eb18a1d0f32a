package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Resample implements engine.Engine.
func (Engine) Resample(dst engine.Rows, target mesh.Mesh, first int, src engine.Rows, source mesh.Mesh) error {
	parallel.For(dst.Len, parallel.Grain(4*dst.Width*dst.Width), func(from, to int) {
		dst, src, target, source := dst, src, target, source // copies whose addresses do not send the arguments to the heap
		scratch := make([]float64, dst.Width)
		x1 := target.Break(first + from)
		cell := source.Find(x1)
		left, right := source.Break(cell), source.Break(cell+1)
		for i := from; i < to; i++ {
			x0 := x1
			x1 = target.Break(first + i + 1)
			mid := mesh.Middle(x0, x1)
			for mid >= right && cell < source.N-1 {
				cell++
				left, right = right, source.Break(cell+1)
			}
			switch {
			case mid < left || mid >= right:
				clear(dst.Row(i))
			case x0 == left && x1 == right:
				copy(dst.Row(i), src.Row(cell))
			case dst.Width == 4:
				restrictCubic((*[4]float64)(dst.Row(i)), (*[4]float64)(src.Row(cell)), (x0-left)/(right-left), (x1-x0)/(right-left))
			default:
				legendre.Restrict(dst.Row(i), src.Row(cell), (x0-left)/(right-left), (x1-x0)/(right-left), scratch)
			}
		}
	})
	return nil
}

// restrictCubic is legendre.Restrict in closed form. With s = m + w·u, it expands P_2(s) and P_3(s) in the P_k(u).
func restrictCubic(dst, c *[4]float64, start, w float64) {
	m := 2*start + w - 1
	mm, ww := m*m, w*w
	// The factors are formed first: none is much above 1, so a product overflows only where the result may.
	dst[0] = c[0] + m*c[1] + (1.5*mm+0.5*ww-0.5)*c[2] + m*(2.5*(mm+ww)-1.5)*c[3]
	dst[1] = w*c[1] + 3*m*w*c[2] + w*(7.5*mm+1.5*ww-1.5)*c[3]
	dst[2] = w*(w*c[2]) + w*(w*c[3])*(5*m)
	dst[3] = w * (w * (w * c[3]))
}
